import time
from collections.abc import Collection

from spanloop.campaign import Campaign
from spanloop.evaluation_sets import score
from spanloop.example import question_key
from spanloop.ledger import rounds
from spanloop.tasks.step import step


@step
def evaluate(campaign: Campaign, round_id: int, only: Collection[str] | None = None) -> None:
    """Have a round's model answer the sets that it has not answered yet, and keep its answers."""
    from spanloop import models

    state = campaign.state()
    round_, had = state.round(round_id), state.scores.get(round_id, {})
    missing = [own for name, own in state.sets.items() if name not in had and (only is None or name in only)]
    if not missing:
        return
    results = []
    with models.load(campaign, round_) as reader:
        began = time.monotonic()
        for own in missing:
            with campaign.ledger.read() as db:
                questions, examples = own.questions(db), own.examples(db)
            predictions = models.answer(reader, questions, f"Round {round_.number}: evaluating on {own.name}")
            answers = {
                str(question_key(question)): (prediction.text, prediction.confidence)
                for question, prediction in zip(questions, predictions, strict=True)
            }
            results.append((own, score(examples, answers), answers))
    with campaign.ledger.write() as db:
        for own, found, answers in results:
            rounds.save_evaluation(db, round_id, own.identity, own.version, found, answers)
        if not had:  # A later set must not change what the round cost.
            rounds.record(db, round_id, time.monotonic() - began)
