"""A round's model: from memory, from its folder, or trained from what the ledger recorded."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from spanloop.campaign import OpenCampaign, checkpoints
from spanloop.campaign.evaluation_sets import EvaluationSet, score
from spanloop.core.errors import SpanloopError
from spanloop.core.example import Example, Question, question_key
from spanloop.core.label import by_question, labelled
from spanloop.core.phrases import counted
from spanloop.core.prediction import Prediction
from spanloop.core.reporting import progress_bar, say, warn
from spanloop.core.spec import TrainingLog
from spanloop.learner.examples import with_replay
from spanloop.ledger import facts, labels, pool, rounds
from spanloop.ledger.facts import Facts
from spanloop.ledger.rounds import Round, Score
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


def train_round(
    campaign: OpenCampaign, round_: Round, variants: Sequence[Example] | None = None
) -> TrainingLog:
    """Fit a round's model and save it. It stays in memory for the steps that follow."""
    fitted = _fit_round(campaign, round_, variants)
    checkpoints.write(checkpoints.folder(campaign.config, round_), fitted.reader.save)
    return fitted.log


def _fit_round(campaign: OpenCampaign, round_: Round, variants: Sequence[Example] | None = None) -> "Fitted":
    parent = None
    if round_.parent_id:
        parent = take_reader(campaign, campaign.state().curve.round(round_.parent_id))
    campaign.readers.drop_trained()

    from spanloop.learner.fit import fit

    config = campaign.config
    with progress_bar(f"Round {round_.number}: training") as progress:
        fitted = fit(
            replace(round_.spec, checkpoint=config.checkpoint(round_.spec.checkpoint)),
            training_examples(campaign, round_),
            device=config.model.device,
            cache=campaign.readers,
            parent=parent,
            variants=variants,
            progress=progress,
        )
    if fitted.log.unfit:
        say(f"Left out {counted(fitted.log.unfit, 'answer')} too long for a window of model.max_length.")
    campaign.readers.keep(checkpoints.folder(config, round_), fitted.reader)
    return fitted


def saved_folder(campaign: OpenCampaign, round_: Round) -> Path:
    """Find a round's model folder. If it is missing or damaged, the model is trained again first."""
    folder = checkpoints.folder(campaign.config, round_)
    if not checkpoints.is_whole(folder):
        say(f"The model of round {round_.number} is missing or damaged; training it again from the ledger.")
        fitted = _fit_round(campaign, round_)
        _score_again(campaign, round_)  # First, so that no kill leaves new weights with the old ones' score.
        checkpoints.write(folder, fitted.reader.save)
    return folder


def _score_again(campaign: OpenCampaign, round_: Round) -> None:
    """Give a rebuilt model scores of its own. On another machine or on a GPU it gets other weights."""
    curve = campaign.state().curve
    before = curve.scores.get(round_.id, {})
    with campaign.ledger.write() as db:  # A set that comes back must not find the old weights' answers.
        rounds.keep_evaluations(db, round_.id, [test_set.identity for test_set in curve.sets.values()])
    if answer_sets(campaign, round_, [curve.sets[name] for name in before]) != before and curve.promotion:
        with campaign.ledger.write() as db:  # The champion is to be chosen again.
            facts.update(db, Facts(champion=replace(curve.promotion, scores="")))


def answer_sets(campaign: OpenCampaign, round_: Round, sets: Sequence[EvaluationSet]) -> dict[str, Score]:
    """Have a round's model answer these sets, and keep its answers with their scores."""
    reader, results = reader_of(campaign, round_), []
    for test_set in sets:
        with campaign.ledger.read() as db:
            questions, examples = test_set.questions(db), test_set.examples(db)
        predictions = answer(reader, questions, f"Round {round_.number}: evaluating on {test_set.name}")
        answers = {
            str(question_key(question)): (prediction.text, prediction.confidence)
            for question, prediction in zip(questions, predictions, strict=True)
        }
        results.append((test_set, score(examples, answers, campaign.config.language), answers))
    with campaign.ledger.write() as db:
        for test_set, found, answers in results:
            rounds.save_evaluation(db, round_.id, test_set.identity, test_set.version, found, answers)
    return {test_set.name: found for test_set, found, _ in results}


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
    """Put the champion's weights on this disk for the registry. A failure must not end the campaign."""
    if champion := campaign.state().curve.champion:
        try:
            saved_folder(campaign, champion)
        except SpanloopError as error:
            warn(f"The registry lacks the champion. {error}")


def answer(
    reader: "Reader", questions: Sequence[Question], description: str, exact: bool = True
) -> list[Prediction]:
    """Answer questions under a progress bar."""
    from spanloop.reader.inference import predict

    with progress_bar(description) as progress:
        return predict(reader, questions, exact=exact, progress=progress)
