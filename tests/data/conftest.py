import json

import pytest


@pytest.fixture
def put(tmp_path):
    """Write a file and return its path. Records become JSON Lines or JSON, by the name."""

    def write(name, content, encoding="utf-8"):
        if not isinstance(content, str | bytes):
            lines = content if name.endswith(".jsonl") else [content]
            content = "".join(json.dumps(line) + "\n" for line in lines)
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else content.encode(encoding))
        return str(path)

    return write
