import re
import signal
import socket
import subprocess
import sys

import httpx
import psutil
import pytest
from browser import browser_page
from mirrors import add_models


def test_mistakes_are_named(unstarted):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "is taken" in unstarted.refused("ui", "--port", taken.getsockname()[1])
    assert "not allowed" in unstarted.refused("ui", "--port", 70000)
    assert "Tracking is off" in unstarted.set(tracking=False).refused("ui")


@pytest.mark.servers
def test_the_link_lands_on_the_charts(copy):
    add_models(copy, 60, 65, 70)  # Not in MLflow yet.
    command = [sys.executable, "-m", "spanloop", "ui", "--port", "0", "--config", copy.file]
    ui = psutil.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE, text=True)
    try:
        link = re.search(r"http\S+", ui.stdout.readline())[0]
        base = link.partition("/#")[0]
        with browser_page(1600, 2000) as page:
            page.goto(link, timeout=120_000)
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
