import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]


@pytest.mark.servers
def test_the_wheel_holds_every_file_and_runs_the_demo_outside_the_checkout(tmp_path, tiny_model):
    source, site = tmp_path / "source", tmp_path / "site"
    litter = shutil.ignore_patterns("__pycache__", "*.egg-info")
    for folder in ("src", "flows", "tasks"):
        shutil.copytree(ROOT / folder, source / folder, symlinks=True, ignore=litter)
    for file in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / file, source)
    expected = {
        str(Path(folder, name).relative_to(source / "src"))
        for folder, _, names in os.walk(source / "src", followlinks=True)
        for name in names
    }
    subprocess.run([sys.executable, "-m", "build", "--outdir", tmp_path, source], check=True)
    with zipfile.ZipFile(next(tmp_path.glob("*.whl"))) as wheel:
        assert {name for name in wheel.namelist() if ".dist-info/" not in name} == expected
        wheel.extractall(site)

    script = f"""
import sys, spanloop.cli, spanloop.flows
assert spanloop.flows.__file__.startswith({str(site)!r})
sys.exit(spanloop.cli.main(["demo", "--model", {str(tiny_model)!r}]))
"""
    # A server that other tests started must not stand in for the embedded one.
    environment = {name: value for name, value in os.environ.items() if not name.startswith("PREFECT_")}
    demo = subprocess.run(
        [sys.executable, "-c", script],
        cwd=tmp_path,
        env=environment | {"PYTHONPATH": str(site)},
        capture_output=True,
        text=True,
    )
    assert (demo.returncode, demo.stderr) == (0, "")
    assert "invented" in demo.stdout
    assert "Stop:" in demo.stdout
    assert (tmp_path / "spanloop-demo" / "workspace" / "mlflow.db").exists()
