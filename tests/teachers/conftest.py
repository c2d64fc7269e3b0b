import pytest
from teachers.chat_server import ChatServer


@pytest.fixture
def chat(monkeypatch):
    monkeypatch.setattr("spanloop.assistants.chat.PAUSES", (0.001, 0.001))
    with ChatServer() as server:
        yield server
        server.shutdown()
