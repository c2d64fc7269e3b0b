import re
import signal
import socket
import subprocess
import sys

import httpx
import psutil
import pytest
from browser import browser_page
from fastapi import APIRouter, FastAPI
from fastapi.testclient import TestClient
from mirrors import add_models

from spanloop import SpanloopError
from spanloop.tracking.mlflow_private import remove_assistant


def test_mistakes_are_named(unstarted):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is taken" in unstarted.refused("ui", "--port", taken.getsockname()[1])
    assert "not allowed" in unstarted.refused("ui", "--port", 70000)
    assert "Tracking is off" in unstarted.set(tracking=False).refused("ui")


def test_the_assistant_that_mlflow_really_serves_is_taken_out(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))  # It keeps its settings there.
    from mlflow.server.fastapi_app import create_fastapi_app

    app = create_fastapi_app()
    client = TestClient(app, base_url="http://127.0.0.1:5000", client=("127.0.0.1", 50000))
    assert client.get("/ajax-api/3.0/mlflow/assistant/config").status_code == 200
    remove_assistant(app)
    assert client.get("/ajax-api/3.0/mlflow/assistant/config").status_code == 404
    assert client.get("/health").status_code == 200


@pytest.mark.parametrize("prefix", ["/helper", "/v2/assistant"])
def test_an_assistant_that_has_moved_is_refused(prefix):
    from mlflow.server.assistant.api import assistant_router

    app, moved = FastAPI(), APIRouter(prefix=prefix)
    moved.get("/config")(lambda: "settings")
    app.include_router(moved)
    if "assistant" in prefix:  # Part of it is where we look, and part is not.
        app.include_router(assistant_router)
    with pytest.raises(SpanloopError, match="cannot shut it off"):
        remove_assistant(app)


@pytest.mark.servers
def test_the_link_lands_on_the_verdict_and_the_next_on_the_charts(copy):
    add_models(copy, 60, 65, 70)  # Not in MLflow yet.
    command = [sys.executable, "-m", "spanloop", "ui", "--port", "0", "--config", copy.file]
    ui = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    try:
        first, link = (re.search(r"http\S+", ui.stdout.readline())[0] for _ in range(2))
        base = link.partition("/#")[0]
        with browser_page(1600, 2000) as page:
            page.goto(first, timeout=120_000)
            page.frame_locator("iframe").get_by_text("What to do").wait_for(timeout=60_000)
            page.goto(link)
            for name in ("f1/test", "em/test", "cost/total", "roi/saturation_probability"):
                page.get_by_text(f"notes ({name})").wait_for(timeout=60_000)
            page.wait_for_function(
                "[...document.querySelectorAll('.js-plotly-plot')].some(plot => "
                "plot.data?.some(line => String(line.x) === '10,20,30,40,50,60'))"
            )
        run_id = re.search(r"runs/(\w+)", link)[1]
        report = httpx.get(f"{base}/get-artifact", params={"run_uuid": run_id, "path": "report.html"})
        assert "What the labels bought" in report.text
        assert httpx.get(f"{base}/ajax-api/3.0/mlflow/assistant/config").status_code == 404
        assert not httpx.get(base, headers={"Host": "other.example"}).is_success
        assert {own.laddr.ip for own in ui.net_connections()} == {"127.0.0.1"}
        assert ui.children() == []
        ui.send_signal(signal.SIGINT)
        assert (ui.communicate(timeout=20)[1], ui.returncode) == ("", 0)
    finally:
        if ui.poll() is None:
            ui.kill()
