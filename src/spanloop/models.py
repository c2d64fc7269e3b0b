"""A round's model, made from what the round recorded."""

import time
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from spanloop import checkpoints
from spanloop.augment import augment, needs_wordnet, require_wordnet
from spanloop.campaign import Campaign
from spanloop.console import progress_bar, say, warn
from spanloop.example import Example, Question, short_hash
from spanloop.label import by_question, labelled
from spanloop.ledger import batches, facts, labels, pool, rounds
from spanloop.ledger.rounds import Round
from spanloop.phrases import counted
from spanloop.reader.device import describe
from spanloop.reader.inference import predict
from spanloop.reader.model import Reader
from spanloop.reader.prediction import Prediction
from spanloop.reader.recipe import Recipe
from spanloop.reader.replay import warm_start
from spanloop.reader.training import train
from spanloop.sampling import load_strategy


def check_setup(campaign: Campaign) -> str:
    """Fail now, and not after labels were bought, if a round could not be run. Returns the device."""
    config = campaign.config
    load_strategy(config.sampling.strategy)
    if config.augment.eda and needs_wordnet(config.augment.eda.operations):
        require_wordnet()
    model = config.model
    with progress_bar(f"Loading {model.name}"):
        reader = Reader.load(config.checkpoint(model.name), model.device, model.max_length)
    with reader, campaign.ledger.write() as db:
        facts.put(
            db, "checkpoints", (facts.get(db, "checkpoints") or {}) | {model.name: reader.answers_questions}
        )
        return describe(reader.device)


def training_plan(campaign: Campaign, round_: Round) -> tuple[list[Example], Recipe]:
    """What the round trains on, and how."""
    with campaign.ledger.read() as db:
        recorded = rounds.label_ids(db, round_.id)
        before = set(rounds.label_ids(db, round_.parent_id)) if round_.parent_id else set()
        history = {label.id: label for label in labels.history(db)}
        # Since the round was recorded, questions may have become test data.
        held = {ask.question_id for ask in batches.all_asks(db) if ask.held}
        gold = by_question(history[i] for i in recorded if history[i].question_id not in held)
        examples = {i: labelled(question, gold[i]) for i, question in pool.fetch(db, gold).items()}
    recipe = Recipe(round_.settings.get("epochs"), round_.settings.get("learning_rate"))
    if round_.parent_id is None:
        return list(examples.values()), recipe
    old = {i: example for i, example in examples.items() if all(label.id in before for label in gold[i])}
    new = [example for i, example in examples.items() if i not in old]
    return warm_start(new, list(old.values()), recipe, _seed(round_))


def variants(campaign: Campaign, round_: Round) -> list[Example]:
    if "eda" not in round_.settings or not round_.labels:
        return []
    examples = training_plan(campaign, round_)[0]
    found = augment(examples, **round_.settings["eda"], seed=_seed(round_))
    if len(found) < len(examples) / 2:
        made = f"{counted(len(found), 'variant')} of {counted(len(examples), 'label')}"
        warn(f"EDA made {made}. It leaves text that is not English alone.")
    return found


def build(campaign: Campaign, round_: Round, augmented: Sequence[Example]) -> None:
    """Train the round's model and save it. The first time, the ledger notes how that went."""
    config, settings, began = campaign.config, round_.settings, time.monotonic()
    examples, recipe = training_plan(campaign, round_)
    start: str | Path = config.checkpoint(settings["name"])
    if round_.parent_id:
        start = checkpoint(campaign, campaign.state().round(round_.parent_id))
    with Reader.load(start, config.model.device, settings.get("max_length"), settings["seed"]) as reader:
        training: dict[str, object] = {"device": describe(reader.device)}
        if examples:
            with progress_bar(f"Round {round_.number}: training") as progress:
                trained = train(
                    reader, examples, recipe, seed=_seed(round_), variants=augmented, progress=progress
                )
            last = trained.losses[-max(len(trained.losses) // 10, 1) :]
            training |= {"steps": len(trained.losses), "loss": sum(last) / len(last), "unfit": trained.unfit}
            training |= {"learning_rate": trained.learning_rate, "variants": len(augmented)}
            if trained.unfit:
                say(f"Left out {counted(trained.unfit, 'answer')} too long for a window of model.max_length.")
        else:
            reader.limits = replace(reader.limits, abstains=settings.get("abstains", False))
        checkpoints.write(checkpoints.folder(config, round_), reader.save)
    if round_.training is None:
        with campaign.ledger.write() as db:
            rounds.record(db, round_.id, time.monotonic() - began, training=training)


def checkpoint(campaign: Campaign, round_: Round) -> Path:
    """The round's model folder, trained again if it is missing or damaged."""
    folder = checkpoints.folder(campaign.config, round_)
    if not checkpoints.is_whole(folder):
        say(f"The model of round {round_.number} is missing or damaged; training it again from the ledger.")
        build(campaign, round_, variants(campaign, round_))
    return folder


def load(campaign: Campaign, round_: Round) -> Reader:
    return Reader.load(checkpoint(campaign, round_), campaign.config.model.device)


def answer(
    reader: Reader, questions: Sequence[Question], description: str, exact: bool = True
) -> list[Prediction]:
    with progress_bar(description) as progress:
        return predict(reader, questions, exact=exact, progress=progress)


def _seed(round_: Round) -> int:
    return short_hash(round_.settings["seed"], round_.labels) % 2**32
