"""axe-core finds no fault with the roles, labels and contrasts of any view."""

from pathlib import Path

import pytest
from pages import NOTE, PHONE, ask
from queues import doubt_all

from spanloop.core.prediction import Span

pytestmark = pytest.mark.servers

AXE = Path(__file__).parents[2] / ".venv-axe/node_modules/axe-core/axe.min.js"
_RUN = """async () => (await axe.run()).violations.flatMap(
  ({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`)
)"""


def violations(page):
    if not page.evaluate("'axe' in window"):
        page.evaluate(f"() => {{ {AXE.read_text()} }}")  # The page's policy allows no script to be added.
    return page.evaluate(_RUN)


@pytest.mark.skipif(not AXE.exists(), reason="axe-core is not installed; see .ci/install-axe")
@pytest.mark.parametrize(
    "screen", [{}, {"color_scheme": "dark", "viewport": PHONE["viewport"]}], ids=["light", "dark"]
)
def test_every_view_passes_axe(unstarted, visit, screen):
    document = f"{NOTE}\f{NOTE}"
    ask(unstarted, document, document, suggestions=(Span("March 2019", NOTE.index("March"), 0.8),))
    unstarted.set(labels={"instructions": "Be brief."})
    ana = visit(None, **screen)
    found = {"start": violations(ana.page)}
    ana.page.fill("#name", "Ana")
    ana.press("Enter")
    ana.sees("Q0")
    ana.press("f", *"pain")
    found["labelling"] = violations(ana.page)
    ana.press("Enter")
    ana.sees("Q1")
    ana.press("n")
    ana.sees("The batch is done", "#idle")
    found["idle"] = violations(ana.page)
    doubt_all(unstarted, (5, 9))
    found["review"] = violations(ana.reviews().page)
    ana.page.goto(ana.page.url.replace("/?", "/mistakes?"))
    found["mistakes"] = violations(ana.page)
    assert {view: faults for view, faults in found.items() if faults} == {}
