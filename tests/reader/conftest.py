import pytest

from spanloop.demo.sample import clinic_notes
from spanloop.reader.model import Reader


@pytest.fixture
def reader(tiny_model):
    return Reader.load(tiny_model, "cpu", max_length=64)


@pytest.fixture(scope="session")
def notes():
    return clinic_notes(8, seed=1)
