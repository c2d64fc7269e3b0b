import os
import socket
from contextlib import ExitStack, contextmanager
from threading import Thread

import pytest
import uvicorn
from browser import launched
from pages import Person

from spanloop.labels.page.app import create_app

TOKEN = "a-token-for-these-tests"


@pytest.fixture(scope="module")
def browser():
    with launched(os.environ.get("SPANLOOP_BROWSER", "chromium")) as browser:
        yield browser


@contextmanager
def served(project):
    """Serve the page from a thread, which starts sooner than `spanloop annotate`. Yields its link."""
    with project.open() as campaign, socket.create_server(("127.0.0.1", 0)) as listener:
        server = uvicorn.Server(uvicorn.Config(create_app(campaign, TOKEN), log_config=None, ws="none"))
        thread = Thread(target=server.run, args=([listener],))
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}/?token={TOKEN}"
        finally:
            server.should_exit = True
            thread.join()


@pytest.fixture
def visit(browser, unstarted):
    """Opens the page under a name. No test may cause a script error or a request to another host."""
    faults, own_link = [], None

    def signed_in(name="Ana", link=None, clock=False, **options):
        nonlocal own_link
        if link is None:
            link = own_link = own_link or stack.enter_context(served(unstarted))
        context = browser.new_context(**{"viewport": {"width": 1280, "height": 800}} | options)
        page, allowed = stack.enter_context(context).new_page(), (link.partition("?")[0], "data:")
        page.on("pageerror", lambda error: faults.append(error))
        page.on("request", lambda request: request.url.startswith(allowed) or faults.append(request.url))
        if clock:
            page.clock.install()
        page.goto(link)
        if name:
            page.fill("#name", name)
            page.keyboard.press("Enter")
        return Person(page)

    with ExitStack() as stack:
        yield signed_in
    assert not faults
