"""A round's model: from memory, from its folder, or trained from what the ledger recorded."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from spanloop.campaign import OpenCampaign, checkpoints
from spanloop.campaign.assistant import machine_examples
from spanloop.campaign.evaluation_sets import EvaluationSet, score
from spanloop.core.errors import InputError, SpanloopError
from spanloop.core.example import TEST, Example, Question, question_key
from spanloop.core.label import by_question, labelled
from spanloop.core.phrases import counted
from spanloop.core.prediction import Prediction
from spanloop.core.reporting import progress_bar, say, warn
from spanloop.learner.choice import Validation
from spanloop.learner.examples import with_replay
from spanloop.ledger import facts, labels, machine_answers, pool, rounds
from spanloop.ledger.facts import Facts
from spanloop.ledger.rounds import Predictions, Role, Round, Score
from spanloop.reader.cache import StartingModel

if TYPE_CHECKING:
    from spanloop.learner.fit import Fitted
    from spanloop.reader.model import Reader


def starting_model(campaign: OpenCampaign, latest: Round | None) -> StartingModel:
    """Get the checkpoint that new rounds start from. A curve keeps the Hub's revision that it began with."""
    checkpoint = campaign.config.training.checkpoint
    revision = latest.spec.revision if latest and not Path(checkpoint).is_dir() else None
    return campaign.readers.start(checkpoint, revision, campaign.config.seed)


def training_examples(campaign: OpenCampaign, round_: Round) -> list[Example]:
    """Read what a round trains on, in its recorded order."""
    with campaign.ledger.read() as db:
        history = {label.id: label for label in labels.history(db)}
        gold = by_question(history[i] for i in round_.label_ids)
        examples = {i: labelled(question, gold[i]) for i, question in pool.fetch(db, gold).items()}
        of_parent = {
            i for other in rounds.all_rounds(db) if other.id == round_.parent_id for i in other.label_ids
        }
    learned = [example for i, example in examples.items() if all(label.id in of_parent for label in gold[i])]
    return with_replay(list(examples.values()), learned, round_.spec.recipe, round_.spec.seed)


def _machine_examples(campaign: OpenCampaign, round_: Round) -> list[Example]:
    """Read the assistant's answers that a round was given."""
    if not round_.machine_labels:
        return []
    with campaign.ledger.read() as db:
        answers = machine_answers.all_answers(db)
        by_key = {one.key: one for one in answers if one.assistant == round_.spec.assistant}
        return list(machine_examples(db, by_key, round_.machine_labels).values())


def open_relative(
    campaign: OpenCampaign,
    round_: Round,
    role: Role,
    label_ids: Sequence[int],
    labels: int,
    fingerprints: dict[str, str],
) -> Round:
    """Record a model that is trained as a finished round was, and with its choices, but on other labels."""
    assert round_.training
    blends = (round_.training.blend,) if round_.training.blend else ()
    odds = (round_.training.no_answer_odds,) if round_.training.no_answer_odds else ()
    with campaign.ledger.write() as db:
        new_id = rounds.open_round(
            db,
            label_ids,
            curve=round_.curve,
            number=round_.number,
            labels=labels,
            spec=replace(
                round_.spec, recipe=replace(round_.spec.recipe, blends=blends, no_answer_odds=odds), parts=()
            ),
            settings=round_.settings,
            fingerprints=fingerprints,
            parent_id=round_.id if round_.parent_id else None,  # A warm round's refit goes on from it.
            role=role,
            of_round=round_.id,
            machine_labels=round_.learned_machine_labels,
        )
        return next(new for new in rounds.all_rounds(db) if new.id == new_id)


def train_round(campaign: OpenCampaign, round_: Round, variants: Sequence[Example] | None = None) -> "Fitted":
    """Fit a round's model and save it. It stays in memory for the steps that follow."""
    fitted = fit_round(campaign, round_, variants)
    checkpoints.write(checkpoints.folder(campaign.config, round_), fitted.reader.save)
    return fitted


def fit_round(campaign: OpenCampaign, round_: Round, variants: Sequence[Example] | None = None) -> "Fitted":
    """Fit a round's model, and hold it in memory."""
    curve, parent, validation = campaign.state().curve, None, None
    if round_.parent_id:
        parent = take_reader(campaign, curve.round(round_.parent_id))
    if round_.role == "round" and TEST in curve.sets:
        with campaign.ledger.read() as db:
            validation = Validation(curve.sets[TEST].examples(db), campaign.config.language)
    campaign.readers.drop_trained()

    from spanloop.learner.assisted import fit_assisted
    from spanloop.learner.fit import fit

    config, of_machine = campaign.config, _machine_examples(campaign, round_)
    fitting = partial(fit_assisted, machine_labels=of_machine) if of_machine else partial(fit, parent=parent)
    with progress_bar(f"{title(round_)}: training") as progress:
        fitted = fitting(
            replace(round_.spec, checkpoint=config.checkpoint(round_.spec.checkpoint)),
            training_examples(campaign, round_),
            validation=validation,
            earlier=round_.training,
            device=config.model.device,
            cache=campaign.readers,
            variants=variants,
            progress=progress,
        )
    if fitted.log.unfit and round_.role != "part":
        say(f"Left out {counted(fitted.log.unfit, 'answer')} too long for a window of model.max_length.")
    campaign.readers.keep(checkpoints.folder(config, round_), fitted.reader)
    return fitted


def saved_folder(campaign: OpenCampaign, round_: Round) -> Path:
    """Find a round's model folder. If it is missing or damaged, the model is trained again first."""
    folder = checkpoints.folder(campaign.config, round_)
    if not checkpoints.is_whole(folder):
        if round_.role == "student":
            raise InputError(
                "The student's files are missing or damaged. Train it again with `spanloop distil`."
            )
        say(f"The model of round {round_.number} is missing or damaged; training it again from the ledger.")
        fitted = fit_round(campaign, round_)
        # First, so that no kill leaves new weights with the old ones' score.
        _score_again(campaign, round_, as_stored(fitted.answers))
        checkpoints.write(folder, fitted.reader.save)
    return folder


def _score_again(campaign: OpenCampaign, round_: Round, choice_answers: Predictions) -> None:
    """Give a rebuilt model scores of its own. On another machine or on a GPU it gets other weights."""
    curve = campaign.state().curve
    before = curve.scores.get(round_.id, {})
    with campaign.ledger.write() as db:  # A set that comes back must not find the old weights' answers.
        rounds.keep_evaluations(db, round_.id, [test_set.identity for test_set in curve.sets.values()])
        rounds.save_choice_answers(db, round_.id, choice_answers)
    if answer_sets(campaign, round_, [curve.sets[name] for name in before]) != before and curve.promotion:
        with campaign.ledger.write() as db:  # The champion is to be chosen again.
            facts.update(db, Facts(champion=replace(curve.promotion, scores="")))


def answer_sets(campaign: OpenCampaign, round_: Round, sets: Sequence[EvaluationSet]) -> dict[str, Score]:
    """Have a round's model answer these sets, and keep its answers with their scores."""
    results = [(test_set, *answer_set(campaign, round_, test_set)) for test_set in sets]
    with campaign.ledger.write() as db:
        for test_set, found, answers in results:
            rounds.save_evaluation(db, round_.id, test_set.identity, test_set.version, found, answers)
    return {test_set.name: found for test_set, found, _ in results}


def answer_set(campaign: OpenCampaign, round_: Round, test_set: EvaluationSet) -> tuple[Score, Predictions]:
    """Answer and score a set. Questions that chose the model's settings keep their fair answers."""
    reader = reader_of(campaign, round_)
    with campaign.ledger.read() as db:
        questions, examples = test_set.questions(db), test_set.examples(db)
        fair = rounds.choice_answers(db, round_.id)
    keys = [str(question_key(question)) for question in questions]
    rest = [question for key, question in zip(keys, questions, strict=True) if key not in fair]
    predictions = answer(reader, rest, f"{title(round_)}: evaluating on {test_set.name}") if rest else []
    answers = {key: fair[key] for key in keys if key in fair}
    answers |= as_stored(dict(zip(rest, predictions, strict=True)))
    return score(examples, answers, campaign.config.language), answers


def as_stored(answers: Mapping[Question, Prediction]) -> Predictions:
    return {str(question_key(question)): (one.text, one.confidence) for question, one in answers.items()}


def title(round_: Round) -> str:
    """Name a round's model in a progress bar."""
    if round_.role == "student":
        return "The student"
    roles = {"round": "", "part": f" on {counted(round_.labels, 'label')}", "refit": " with the test labels"}
    return f"Round {round_.number}{roles[round_.role]}"


def reader_of(campaign: OpenCampaign, round_: Round) -> "Reader":
    """Get a round's model. It is the campaign's, and lasts until another round's is needed."""
    from spanloop.reader.model import Reader

    folder = checkpoints.folder(campaign.config, round_)
    if campaign.readers.trained(folder) is None:
        campaign.readers.drop_trained()
        saved_folder(campaign, round_)
    reader = campaign.readers.trained(folder) or Reader.load(folder, campaign.config.model.device)
    campaign.readers.keep(folder, reader)
    return reader


def take_reader(campaign: OpenCampaign, round_: Round) -> "Reader":
    """Get a round's model for the caller to keep, or to train further."""
    reader_of(campaign, round_)
    return campaign.readers.take(checkpoints.folder(campaign.config, round_))


def restore_champion(campaign: OpenCampaign) -> None:
    """Put the served model's weights on this disk for the registry. A failure must not end the campaign."""
    if served := campaign.state().curve.served:
        try:
            saved_folder(campaign, served)
        except SpanloopError as error:
            warn(f"The registry lacks the champion. {error}")


def answer(
    reader: "Reader", questions: Sequence[Question], description: str, exact: bool = True
) -> list[Prediction]:
    """Answer questions under a progress bar."""
    from spanloop.reader.inference import predict

    with progress_bar(description) as progress:
        return predict(reader, questions, exact=exact, progress=progress)
