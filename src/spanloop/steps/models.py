"""A round's model: from memory, from its folder, or trained from what the ledger recorded."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING

from spanloop.campaign import OpenCampaign, checkpoints
from spanloop.core.errors import SpanloopError
from spanloop.core.example import Example, Question
from spanloop.core.label import by_question, labelled
from spanloop.core.phrases import counted
from spanloop.core.prediction import Prediction
from spanloop.core.reporting import progress_bar, say, warn
from spanloop.core.spec import TrainingLog
from spanloop.learner.examples import with_replay
from spanloop.ledger import batches, labels, pool, rounds
from spanloop.ledger.rounds import Round
from spanloop.reader.cache import StartingModel

if TYPE_CHECKING:
    from spanloop.reader.model import Reader


def starting_model(campaign: OpenCampaign, latest: Round | None) -> StartingModel:
    """Get the checkpoint that new rounds start from. A curve keeps the Hub's revision that it began with."""
    checkpoint = campaign.config.training.checkpoint
    revision = latest.spec.revision if latest and not Path(checkpoint).is_dir() else None
    return campaign.readers.start(checkpoint, revision, campaign.config.seed)


def training_examples(campaign: OpenCampaign, round_: Round) -> list[Example]:
    """Read what a round trains on, in its recorded order."""
    with campaign.ledger.read() as db:
        recorded = rounds.label_ids(db, round_.id)
        of_parent = set(rounds.label_ids(db, round_.parent_id)) if round_.parent_id else set()
        history = {label.id: label for label in labels.history(db)}
        # Since the round was recorded, questions may have become test data.
        held = {ask.question_id for ask in batches.all_asks(db) if ask.held}
        gold = by_question(history[i] for i in recorded if history[i].question_id not in held)
        examples = {i: labelled(question, gold[i]) for i, question in pool.fetch(db, gold).items()}
    learned = [example for i, example in examples.items() if all(label.id in of_parent for label in gold[i])]
    return with_replay(list(examples.values()), learned, round_.spec.recipe, round_.spec.seed)


def train_round(
    campaign: OpenCampaign, round_: Round, variants: Sequence[Example] | None = None
) -> TrainingLog:
    """Fit a round's model and save it. It stays in memory for the steps that follow."""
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
    folder = checkpoints.folder(config, round_)
    checkpoints.write(folder, fitted.reader.save)
    campaign.readers.keep(folder, fitted.reader)
    return fitted.log


def saved_folder(campaign: OpenCampaign, round_: Round) -> Path:
    """Find a round's model folder. If it is missing or damaged, the model is trained again first."""
    folder = checkpoints.folder(campaign.config, round_)
    if not checkpoints.is_whole(folder):
        say(f"The model of round {round_.number} is missing or damaged; training it again from the ledger.")
        train_round(campaign, round_)
    return folder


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
