import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def real_data():
    """The folder of public data sets that docs/development.md lists."""
    folder = os.environ.get("SPANLOOP_DATA")
    if not folder:
        pytest.skip("SPANLOOP_DATA is not set")
    return Path(folder)
