import json

import pytest
from fastapi.testclient import TestClient
from sequences import stand_in

from spanloop import Campaign
from spanloop.campaign.errors import analyse_errors
from spanloop.core.prediction import Prediction, Span
from spanloop.labels.page.app import create_app
from spanloop.tracking.report import documents

# By shop: the label and the model's answer.
SHOPS = {
    "right": ("red lamp", "red lamp"),
    "edges": ("red lamp", "lamp"),
    "place": ("red lamp", "Order"),
    "missed": ("red lamp", ""),
    "<b>invented": ("[no answer]", "lamp"),
}


@pytest.fixture
def project(quick, monkeypatch):
    rows = [
        {
            "question": "What was sold?",
            "context": f"Order {n} of {shop} was a red lamp.",
            "answer": label,
            "Shop": shop,
        }
        for shop, (label, _) in SHOPS.items()
        for n in range(4)
    ]
    (quick.folder / "test.jsonl").write_text("".join(json.dumps(row) + "\n" for row in rows))

    def answer(reader, question):
        return Prediction((Span(SHOPS[question.context.split()[3]][1], 0, 0.5),), 1.0, 8)

    monkeypatch.setattr(stand_in.StandInReader, "answer", answer)
    quick.set(sampling={"strategy": "random"}, stop={"max_labels": 10}).ok("run")
    return quick


def test_mistakes_are_sorted_by_kind_and_slices_by_score(project):
    found = json.loads(project.ok("errors", "--json"))
    assert found["kinds"] == {"wrong place": 4, "wrong edges": 4, "missed answer": 4, "invented answer": 4}
    assert {m["columns"]["Shop"]: m["kind"] for m in found["mistakes"]}["edges"] == "wrong edges"
    scores = [one["f1"] for one in found["slices"]]
    assert scores == sorted(scores) and {one["by"] for one in found["slices"]} == {"Shop", "answer length"}

    *_, edges, right = Campaign(project.file).errors(by="shop").slices
    assert (edges.value, edges.f1, right.f1, right.questions) == (
        "edges",
        pytest.approx(66.67, abs=0.01),
        100,
        4,
    )
    assert right.f1_low == pytest.approx(51, abs=0.1)
    assert "label: red lamp\n    model: Order" in project.ok("errors")
    assert "question word, answer length, passage length, Shop" in project.refused("errors", "--by", "town")


def test_the_users_text_is_in_their_report_and_on_the_page_but_not_in_mlflow(project):
    project.ok("report", project.folder / "report.html")
    assert "Shop: <bdi>&lt;b&gt;invented" in (project.folder / "report.html").read_text()
    with project.open() as campaign:
        state = campaign.state()
        with documents(state, analyse_errors(campaign, state)) as folder:
            mirrored = (folder / "report.html").read_text()
        client = TestClient(create_app(campaign, "t" * 16))
        assert client.get("/mistakes").status_code == 403
        page = client.get("/mistakes", params={"token": "t" * 16}).text
    assert "answer length" in mirrored and "Shop" not in mirrored and "lamp" not in mirrored
    assert "Order 0 of &lt;b&gt;invented was a red lamp." in page


def test_there_are_no_errors_without_a_champion(quick):
    quick.ok("run", "--rounds", 0)
    assert "No champion" in quick.refused("errors")
