"""Labelling in Label Studio: against an imitation, and with the marker `servers` against the real one."""

from functools import partial

import httpx
import pytest
from studio_servers import Imitation, real_server

from spanloop import InputError
from spanloop.campaign.situation import situation
from spanloop.core.example import Answer, Example
from spanloop.core.label import Entry
from spanloop.core.prediction import Span
from spanloop.labels.label_studio import client, exchange, form
from spanloop.labels.request import exchange_labels
from spanloop.ledger import batches, labels, pool
from spanloop.ledger.batches import Request
from spanloop.steps.prepare import take_in

PASSAGE = "🙂 <b>Ada</b> & $question came at 9.\r\nBo left with a cake.\0"
ANN, BO = "ann@example.com", "bo@example.com"


def span(text, **more):
    start = PASSAGE.index(text)
    value = {"start": start, "end": start + len(text), "text": "unreliable", "labels": ["Answer"]}
    return {"from_name": "answer", "to_name": "context", "type": "labels", "value": value, **more}


def choice(name, **more):
    return {
        "from_name": "flag",
        "to_name": "context",
        "type": "choices",
        "value": {"choices": [name]},
        **more,
    }


class Server:
    def __init__(self, url, token):
        self.url, self.token = url, token
        self.http = httpx.Client(
            base_url=f"{url}/api", headers={"Authorization": f"Token {token}"}, timeout=60
        )
        self.users = {ANN: 1}
        for email in (BO, "cy@example.com"):
            self.users[email] = self.call("POST", "users/", {"email": email, "username": email[:2]})["id"]

    def call(self, method, path, body=None, **params):
        reply = self.http.request(method, path, json=body, params=params).raise_for_status()
        return reply.json() if reply.content else None


class Team:
    """A campaign with the questions a to f, and its people in Label Studio."""

    def __init__(self, project, server):
        self.project, self.server, self.call = project, server, server.call
        project.write("pool.jsonl", [Example(name, f"Who is {name}?", PASSAGE) for name in "abcdef"])
        project.set(labels={"source": "label-studio", "url": server.url, "cost_per_label": 1})

    def ask(self, names, role="train", **request):
        with self.project.open() as campaign:
            take_in(campaign)
            exchange_labels(campaign)
            with campaign.ledger.write() as db:
                requests = [Request(pool.find(db, name), **request) for name in names]
                details = batches.HoldoutDetails(len(names)) if role == "test" else batches.TrainingDetails()
                batches.open_batch(db, 1, requests, details)
        return self

    def exchange(self):
        with self.project.open() as campaign:
            exchange(campaign)
            return campaign.state()

    def projects(self):
        uid = self.project.state().facts.uid
        return [p for p in self.call("GET", "projects/", page_size=100)["results"] if uid in p["description"]]

    def tasks(self):
        [project] = self.projects()
        return self.call("GET", "tasks/", project=project["id"], fields="all", page_size=100)["tasks"]

    def task(self, name):
        return [task for task in self.tasks() if task["data"]["example_id"] == name][-1]

    def open_tasks(self):
        return "".join(task["data"]["example_id"] for task in self.tasks() if not task["is_labeled"])

    def annotate(self, name, *result, by=ANN, **fields):
        body = {"result": result, "completed_by": self.server.users[by], **fields}
        made = self.call("POST", f"tasks/{self.task(name)['id']}/annotations/", body)
        return f"annotations/{made['id']}/"

    def labels(self):
        """After an exchange: who says what of each question."""
        state = self.exchange()
        with self.project.open() as campaign, campaign.ledger.read() as db:
            names = {i: question.id for i, question in pool.fetch(db, state.labels.current).items()}
        return {
            names[i]: {label.annotator: [a.text for a in label.answers] or label.kind for label in own}
            for i, own in state.labels.current.items()
        }


@pytest.fixture(scope="session")
def running(tmp_path_factory):
    with real_server(tmp_path_factory.mktemp("label-studio")) as (url, token):
        yield Server(url, token)


@pytest.fixture
def imitation():
    return Imitation()


@pytest.fixture
def wire(imitation, monkeypatch):
    """All HTTP goes to `wire.handler`."""
    transport = httpx.MockTransport(imitation)
    monkeypatch.setattr(httpx, "Client", partial(httpx.Client, transport=transport))
    return transport


@pytest.fixture
def imitated(wire):
    return Server("http://studio.test", Imitation.LEGACY)


@pytest.fixture(params=["imitated", pytest.param("running", marks=pytest.mark.servers)])
def team(request, unstarted, monkeypatch):
    server = request.getfixturevalue(request.param)
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", server.token)
    return Team(unstarted, server)


only_imitated = pytest.mark.parametrize("team", ["imitated"], indirect=True)


def test_a_batch_goes_out_and_every_kind_of_reply_comes_back(team):
    team.ask("abcde").exchange()
    assert team.open_tasks() == "abcde"
    assert team.task("a")["data"]["context"] == PASSAGE.replace("\0", "\ufffd")
    team.annotate("a", span("9.\r\nBo "), lead_time=12.5)
    team.annotate("b", choice(form.NO_ANSWER), by=BO, lead_time=50_000)
    team.annotate("c", was_cancelled=True, lead_time=3)
    team.annotate("d", span("Bo"), choice(form.BAD_QUESTION))
    assert team.labels() == {
        "a": {ANN: ["9.\r\nBo"]},
        "b": {BO: "answer"},
        "c": {ANN: "skip"},
        "d": {ANN: "flag"},
    }

    state = team.exchange()
    assert state.labels.history[0].answers == (Answer("9.\r\nBo", PASSAGE.index("9")),)
    assert [label.seconds for label in state.labels.history] == [12.5, 600, 3, None]
    assert (state.labels.pending, state.spending.so_far.total) == (1, 2)
    assert (team.open_tasks(), len(team.tasks())) == ("e", 5)


def test_likely_suggestions_are_sent_and_their_acceptance_is_recorded(team):
    bo = Span("Bo", PASSAGE.index("Bo"), 0.9)
    team.ask("ab", suggestions=(bo,)).ask("cd", suggestions=(Span("", 0, 0.8),))
    team.ask("e", suggestions=(Span("Bo", bo.start, 0.01),)).ask("f", "test", suggestions=(bo,)).exchange()
    offered = {task["data"]["example_id"]: task["predictions"] for task in team.tasks()}
    assert offered["e"] == offered["f"] == []
    assert offered["a"][0]["model_version"] == team.projects()[0]["model_version"]
    accepted = {name: offered[name][0]["result"][0] | {"origin": "prediction"} for name in "abcd"}
    team.annotate("a", accepted["a"])
    team.annotate("b", accepted["b"], choice(form.NO_ANSWER, origin="manual"))
    team.annotate("c", accepted["c"])
    team.annotate("d", accepted["d"], span("cake", origin="manual"))
    assert team.labels() == {
        "a": {ANN: ["Bo"]},
        "b": {ANN: "answer"},
        "c": {ANN: "answer"},
        "d": {ANN: ["cake"]},
    }
    state = team.exchange()
    assert [state.labels.current[i][0].suggested for i in sorted(state.labels.current)] == [
        True,
        False,
        True,
        False,
    ]


def test_edits_and_deletions_follow_and_are_paid_once(team):
    team.ask("ab").exchange()
    first, second = team.annotate("a", span("Bo"), lead_time=10), team.annotate("b", span("Bo"))
    team.exchange()
    for text, lead_time in (("cake", 14), ("Bo", 15)):
        team.call("PATCH", first, {"result": [span(text)], "lead_time": lead_time})
        assert team.labels()["a"] == {ANN: [text]}
    state = team.exchange()
    assert [label.seconds for label in state.labels.history] == [10, None, 4, 1]

    team.call("DELETE", second)
    team.call("DELETE", f"tasks/{team.task('a')['id']}/")
    assert team.labels() == {"a": {ANN: ["Bo"]}}
    assert (team.open_tasks(), len(team.tasks())) == ("b", 1)
    team.annotate("b", span("cake"))
    assert team.exchange().spending.so_far.total == 2


def test_a_retracted_label_does_not_come_back(team):
    team.ask("a").exchange()
    annotation = team.annotate("a", span("Bo"))
    team.exchange()
    team.call("PATCH", annotation, {"result": [span("Bo")]})
    team.exchange()
    team.project.ok("retract", "a")
    team.call("PATCH", f"tasks/{team.task('a')['id']}/", {"overlap": 1})  # So that it is read again.
    assert team.labels() == team.labels() == {}
    assert [task["is_labeled"] for task in team.tasks()] == [True, False]
    team.annotate("a", span("cake"))
    assert team.labels() == {"a": {ANN: ["cake"]}}


def test_invalid_annotations_are_reported_kept_and_asked_again(team, capsys):
    team.ask("abcde").exchange()
    beyond = span("Bo")
    beyond["value"]["end"] = 1000
    empty = team.annotate("a")
    team.annotate("b", beyond)
    team.annotate("c", span("Bo"), choice(form.NO_ANSWER))
    edited = team.task("d")
    team.call("PATCH", f"tasks/{edited['id']}/", {"data": edited["data"] | {"context": f"Note: {PASSAGE}"}})
    team.annotate("d", span("Bo"))
    spoiled = team.annotate("e", span("Bo"))
    team.exchange()
    team.call("PATCH", spoiled, {"result": []})

    assert team.labels() == {}
    causes = [line.partition("is not used: ")[2] for line in capsys.readouterr().err.splitlines()]
    assert causes == [
        "it is empty.",
        f"the answer's span {PASSAGE.index('Bo')}-1000 holds no text of the context.",
        "it has both a span and no answer.",
        "the task's text was changed.",
        "it is empty.",
    ]
    assert "invalid annotations" in situation(team.exchange()).reason
    assert team.open_tasks() == "abcde"
    assert [len(task["annotations"]) for task in team.tasks()] == [1] * 5 + [0] * 5

    team.call("PATCH", empty, {"result": [span("cake")]})
    for name in "bcde":
        team.annotate(name, span("cake"))
    assert team.labels() == {name: {ANN: ["cake"]} for name in "abcde"}
    assert team.open_tasks() == ""
    assert team.project.state().facts.label_studio_fault is None


def test_two_people_answer_and_a_third_decides(team):
    team.ask("ab", wanted=2).exchange()
    team.annotate("a", span("Bo"))
    team.annotate("b", span("Bo"))
    assert team.exchange().labels.pending == 2
    team.annotate("a", span("cake"), by=BO)
    team.annotate("b", choice(form.NO_ANSWER), by=BO)
    assert team.exchange().labels.pending == 1
    assert (team.open_tasks(), team.task("b")["overlap"]) == ("b", 3)
    team.annotate("b", span("Bo"), by="cy@example.com")
    assert team.exchange().labels.pending == 0
    assert (team.open_tasks(), len(team.tasks())) == ("", 2)


def test_what_was_answered_elsewhere_or_erased_is_closed(team):
    team.ask("abc").ask("d", wanted=2).exchange()
    (team.project.folder / "back.csv").write_text("id,answer\na,Bo\nd,Bo\n")
    team.project.ok("import", team.project.folder / "back.csv", "--annotator", ANN)
    team.project.ok("forget", "b")
    team.exchange()
    assert team.open_tasks() == "cd"

    team.annotate("d", was_cancelled=True)  # She has answered it already.
    assert team.labels()["d"] == {ANN: ["Bo"]}
    assert team.open_tasks() == "cd"


def test_no_more_is_open_than_the_budget_pays_for(team):
    for limit, expected in ((2, "ab"), (3, "abc"), (1, "a"), (4, "abcd")):
        team.project.set(stop={"max_labels": limit})
        (team.ask("abcd") if limit == 2 else team).exchange()
        assert team.open_tasks() == expected
    assert len(team.tasks()) == 4


@pytest.mark.parametrize("dies_after", ["create_project", "add_tasks"])
def test_a_crash_sends_nothing_twice(team, monkeypatch, dies_after):
    send = getattr(client.Client, dies_after)

    def send_and_die(*arguments):
        send(*arguments)
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(client.Client, dies_after, send_and_die)
        team.ask("abc", wanted=2).exchange()
    if dies_after == "create_project":
        team.ask("abc", wanted=2)
    team.exchange()
    assert [(task["data"]["example_id"], task["overlap"]) for task in team.tasks()] == [(n, 2) for n in "abc"]


def test_a_project_may_be_renamed_or_deleted(team):
    team.project.set(labels={"instructions": "Mind <script>"})
    team.ask("ab").exchange()
    [project] = team.projects()
    assert "Mind &lt;script&gt;" in project["expert_instruction"]
    team.annotate("a", span("Bo"))
    team.call("PATCH", f"projects/{project['id']}/", {"title": "Ours", "description": "Ours"})
    assert team.labels() == {"a": {ANN: ["Bo"]}}
    team.call("DELETE", f"projects/{project['id']}/")
    assert team.labels() == {"a": {ANN: ["Bo"]}}
    assert team.open_tasks() == "b"


def test_changes_are_found_on_every_page(team, monkeypatch):
    monkeypatch.setattr(client, "PAGE", 2)
    monkeypatch.setattr(client, "STAMPS_A_PAGE", 3)
    team.ask("abcdef").exchange()
    for name in "abcef":
        team.annotate(name, span("Bo"))
    assert set(team.labels()) == set("abcef")
    team.call("DELETE", f"tasks/{team.task('d')['id']}/")
    team.exchange()
    assert team.open_tasks() == "d"


def test_both_kinds_of_token_work_and_are_never_kept(team, monkeypatch, capsys):
    for wrong in ("0123abcd", "not.a.token"):
        monkeypatch.setenv("LABEL_STUDIO_API_KEY", wrong)
        refusal = team.project.refused("run")
        assert "refuses the token" in refusal and wrong not in refusal
    assert team.project.state().labels.batches == []

    tokens = [team.call("POST", "token/")["token"], team.server.token]
    for name, token in zip("ab", tokens, strict=True):
        monkeypatch.setenv("LABEL_STUDIO_API_KEY", token)
        team.ask(name).exchange()
    assert team.open_tasks() == "ab"
    kept = b"".join(file.read_bytes() for file in team.project.folder.rglob("*") if file.is_file())
    kept += "".join(capsys.readouterr()).encode()
    assert not any(token.encode() in kept for token in tokens)


@pytest.mark.parametrize("team", [pytest.param("running", marks=pytest.mark.servers)], indirect=True)
def test_the_labelling_stream_hands_out_just_what_is_needed(team):
    def stream():
        """Ann labels until Label Studio has nothing more for her."""
        seen = ""
        while (reply := team.server.http.get(f"projects/{team.projects()[0]['id']}/next/")).is_success:
            seen += reply.json()["data"]["example_id"] + "+" * len(reply.json()["predictions"])
            team.call("POST", f"tasks/{reply.json()['id']}/annotations/", {"result": [span("Bo")]})
        return seen

    team.project.set(labels={"overlap": 1})
    team.ask("ab", wanted=2).ask("cd").ask(
        "e", suggestions=(Span("Bo", PASSAGE.index("Bo"), 0.9),)
    ).exchange()
    team.annotate("a", choice(form.NO_ANSWER), by=BO)
    team.annotate("b", span("Bo"), by=BO)
    team.annotate("b", choice(form.NO_ANSWER), by="cy@example.com")
    with team.project.open() as campaign, campaign.ledger.write() as db:
        labels.add(db, Entry(pool.find(db, "c"), "dee", "page"))
    team.exchange()
    assert stream() == "abde+"
    team.exchange()
    assert (stream(), team.open_tasks()) == ("", "a")


@only_imitated
def test_an_access_token_that_runs_out_is_renewed(team, imitation, wire, monkeypatch):
    def expiring(request):
        if request.url.path.endswith("import"):
            imitation.access = "second"
        return imitation(request)

    wire.handler = expiring
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", Imitation.PERSONAL)
    team.ask("a").exchange()
    assert team.open_tasks() == "a"


def unreachable(request):
    raise httpx.ConnectError("refused")


@only_imitated
@pytest.mark.parametrize(
    ("handler", "cause"),
    [
        (unreachable, "cannot be reached (ConnectError)"),
        (lambda request: httpx.Response(503, text=PASSAGE), "answers HTTP 503"),
        (lambda request: httpx.Response(404), "answers HTTP 404"),
        (lambda request: httpx.Response(200, text="<html>Log in"), "does not answer as Label Studio does"),
    ],
)
def test_an_outage_leaves_the_campaign_waiting_with_the_reason(team, imitation, wire, handler, cause):
    team.ask("a").project.set(tracking=False)
    wire.handler = handler
    assert f"http://studio.test {cause}." in team.project.ok("run")
    status = team.project.status()
    assert (status["state"], cause in status["reason"]) == ("waiting_for_labels", True)
    wire.handler = imitation
    assert cause not in team.project.ok("run")
    assert team.open_tasks() == "a"


@only_imitated
def test_a_poll_that_finds_nothing_new_takes_two_requests(team, imitation, wire):
    team.ask("abc").exchange()
    team.exchange()
    requests = []
    wire.handler = lambda request: requests.append(request.method) or imitation(request)
    team.exchange()
    assert requests == ["GET", "GET"]


@only_imitated
@pytest.mark.parametrize(
    "result", [[None], 7, [{"from_name": "answer"}], [span("Bo") | {"value": {"start": "1"}}]]
)
def test_a_malformed_annotation_holds_up_no_other(team, result):
    team.ask("ab").exchange()
    team.call("PATCH", team.annotate("a"), {"result": result})
    team.annotate("b", span("Bo"))
    assert team.labels() == {"b": {ANN: ["Bo"]}}


@pytest.mark.parametrize(
    ("url", "token", "advice"),
    [
        ("", "abc", "labels.url"),
        ("studio.test", "abc", "must look like"),
        ("http://ann:secret@studio.test", "abc", "no user in it"),
        ("http://studio.test", "", "Set LABEL_STUDIO_API_KEY"),
        ("http://studio.test", "Token secret", "Set LABEL_STUDIO_API_KEY"),
    ],
)
def test_a_missing_address_or_token_is_named(monkeypatch, url, token, advice):
    monkeypatch.setenv("LABEL_STUDIO_URL", url)
    monkeypatch.setenv("LABEL_STUDIO_API_KEY", token)
    with pytest.raises(InputError, match=advice) as error:
        client.Client(None)
    assert "secret" not in str(error.value)
