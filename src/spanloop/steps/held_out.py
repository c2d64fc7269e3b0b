"""Keep test data out of training."""

from functools import partial

from spanloop.campaign import OpenCampaign
from spanloop.campaign.evaluation_sets import held_out
from spanloop.campaign.holdout import takes_documents
from spanloop.campaign.state import State, read_state
from spanloop.core.example import TEST, Example
from spanloop.core.label import labelled
from spanloop.core.phrases import counted
from spanloop.core.reporting import say
from spanloop.learner.documents import Documents, document_of
from spanloop.learner.split import overlapping_test_data
from spanloop.ledger import Transaction, facts, given_sets, pool
from spanloop.ledger.batches import ProbeDetails
from spanloop.ledger.facts import Facts


def hold_test_data(campaign: OpenCampaign) -> None:
    """Mark in the pool all that must not be trained on, if the pool or a test set has changed."""
    by = campaign.config.holdout.unit
    with campaign.ledger.read() as db:  # People's labels need not wait while the whole pool is read.
        state = read_state(db, campaign.config)
        if not state.split_is_stale:
            return
        bought, questions_only = _bought_test_data(db, state)
        held = overlapping_test_data(
            by,
            [*_given_test_data(db, state), *bought.values()],
            pool.passages(db),
            partial(pool.on_passages, db),
            list(questions_only.values()),
        )
        of_documents = _of_test_documents(db, state) - held
        held |= bought.keys() | questions_only.keys() | of_documents
        held_before, passages = pool.held(db), pool.count_passages(db)
    with campaign.ledger.write() as db:
        pool.set_held(db, list(held - held_before), True)
        pool.set_held(db, list(held_before - held), False)
        facts.update(
            db, Facts(split=state.split_key, pool_at_start=state.facts.pool_at_start or pool.count_free(db))
        )
        facts.update(db, Facts(pool_passages=passages))
        left_out = pool.count_held(db)

    if held != held_before and left_out:
        shared = "whose context, or a near copy of it, is or was" if by == "context" else "that are or were"
        if of_documents:
            shared = "whose document, or a near copy of whose context, is or was"
        say(f"Left out {counted(left_out, 'pool question')} {shared} in a test set.")
    if released := held_before - held:
        say(f"{counted(len(released), 'question')} may be trained on again, as no test set overlaps them.")
    if lost := (held - held_before - bought.keys() - questions_only.keys()) & state.labels.training.keys():
        say(f"{counted(len(lost), 'training label')} now overlap a test set, and will not be trained on.")


def overlapping_file_sets(db: Transaction, state: State) -> set[int]:
    """Find the ids of the pool's questions that overlap a test or unseen set from a file."""
    tests = _given_test_data(db, state)
    if not tests:
        return set()
    by = state.config.holdout.unit
    overlapping = overlapping_test_data(by, tests, pool.passages(db), partial(pool.on_passages, db))
    return overlapping | _of_test_documents(db, state, bought=False)


def _of_test_documents(db: Transaction, state: State, bought: bool = True) -> set[int]:
    """Find the pool's questions whose documents are held out whole.

    Two files may number their documents alike, so a test file's names count only where the user says so.
    """
    holdout, sets = state.config.holdout, held_out(state.labels.batches, test_file=TEST in state.facts.sets)
    whole = {one.id for of_set in sets.values() for one in of_set if bought and takes_documents(holdout, one)}
    names = [document_of(e, holdout) for e in _given_test_data(db, state)] if holdout.names_documents else []
    if not whole and not holdout.names_documents:
        return set()
    documents = Documents(pool.documents(db, holdout.column))
    documents.check_column(holdout, given_sets.examples(db, TEST))
    tested = (ask.question_id for ask in state.labels.asks if ask.batch_id in whole)
    return documents.questions_with(tested, names)


def _given_test_data(db: Transaction, state: State) -> list[Example]:
    return [example for name in state.facts.sets for example in given_sets.all_so_far(db, name)]


def _bought_test_data(db: Transaction, state: State) -> tuple[dict[int, Example], dict[int, Example]]:
    """Read the test questions that came from the pool: those that take their passages along, and the rest."""
    sets = held_out(state.labels.batches, test_file=TEST in state.facts.sets)
    details = {batch.id: batch.details for of_set in sets.values() for batch in of_set}
    batch_of = {
        ask.question_id: details[ask.batch_id] for ask in state.labels.asks if ask.batch_id in details
    }
    with_passages, alone = {}, {}
    for question_id, question in pool.fetch(db, batch_of).items():
        example, batch = labelled(question, state.labels.outcomes[question_id].gold), batch_of[question_id]
        # A probe of questions about passages that were trained on cannot take those passages away.
        if isinstance(batch, ProbeDetails) and batch.known_passages:
            alone[question_id] = example
        else:
            with_passages[question_id] = example
    return with_passages, alone
