"""The chat protocol against `transformers serve` on loopback, with a small instruction-tuned model."""

import subprocess
from contextlib import closing

import pytest
from ops.processes import BIN, answers, environment, free_port, wait_for

from spanloop import Answer, Example, Question
from spanloop.assistants.chat import ChatAssistant
from spanloop.assistants.interface import NoReply
from spanloop.config import AssistantSection

pytestmark = pytest.mark.servers

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"
LABELLED = [
    Example("a", "Where does Bo live?", "Bo lives in Oslo.", (Answer("Oslo", 12),)),
    Example("b", "Where does Li live?", "Li lives in Lima.", (Answer("Lima", 12),)),
]
QUESTION = Question("q", "Where does Ann live?", "Ann lives in Paris.")


@pytest.fixture
def url(real_data, tmp_path):
    """It needs a download, as the tests on public data do, and is skipped along with them."""
    port, log = free_port(), tmp_path / "server.log"
    command = [BIN / "transformers", "serve", MODEL, "--host", "127.0.0.1", "--port", str(port)]
    with (
        log.open("w") as output,
        subprocess.Popen(
            [*command, "--device", "cpu", "--dtype", "float32"],
            env=environment(HF_HUB_DISABLE_TELEMETRY="1", HF_HUB_DISABLE_UPDATE_CHECK="1"),
            stdout=output,
            stderr=subprocess.STDOUT,
        ) as server,
    ):
        try:
            wait_for(lambda: server.poll() is not None or answers(f"http://127.0.0.1:{port}/health"))
            assert server.poll() is None, log.read_text()
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            server.kill()


def ask(url, **keys):
    section = AssistantSection(model=MODEL, url=url, cost_per_million_input_tokens=1e6, **keys)
    with closing(ChatAssistant(section, "", LABELLED)) as assistant:
        return assistant.answer([QUESTION])[0], assistant.most_cost(QUESTION)


def test_a_real_server_answers_counts_its_tokens_and_refuses(url):
    said, most = ask(url, max_tokens=30)
    assert said.answer == Answer("Paris", 13)
    assert 50 < said.cost < most / 2  # The tokens that the server counted.
    assert ask(url, max_tokens=1)[0].answer is None
    with pytest.raises(NoReply, match="HTTP 404"):
        ask(url.removesuffix("/v1"))
