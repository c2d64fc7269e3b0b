import pytest

from spanloop.augment import has_wordnet, needs_wordnet
from spanloop.core.spec import OPERATIONS


@pytest.fixture(scope="session")
def wordnet():
    if not has_wordnet():
        pytest.skip("WordNet is not installed: see docs/eda.md")


@pytest.fixture(scope="session", params=OPERATIONS)
def operation(request):
    if needs_wordnet([request.param]):
        request.getfixturevalue("wordnet")
    return request.param
