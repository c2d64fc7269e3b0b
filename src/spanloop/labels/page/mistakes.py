"""A page that shows the champion's wrong answers to the test set, with their texts."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from spanloop.campaign import OpenCampaign
from spanloop.campaign.errors import analyse_errors
from spanloop.core.phrases import counted
from spanloop.ledger import asked

MOST = 25  # Of each kind.


def mistakes_page(campaign: OpenCampaign, token: str) -> str:
    state = campaign.state()
    found = analyse_errors(campaign, state) if state.curve.champion_point else None
    with campaign.ledger.read() as db:  # Whoever is still to answer a question must do so unprompted.
        waiting = {row.name for row in asked.headings(db).values() if row.needs}
    pages = Environment(loader=PackageLoader(__package__, ""), autoescape=True, undefined=StrictUndefined)
    pages.filters["counted"] = counted
    mistakes = [mistake for mistake in found.mistakes if mistake.id not in waiting] if found else []
    return pages.get_template("mistakes.html").render(found=found, mistakes=mistakes, most=MOST, token=token)
