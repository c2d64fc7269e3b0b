"""Write the champion or its student as a folder that answers without torch."""

import os
import shutil
import tempfile
from pathlib import Path

from spanloop.campaign import OpenCampaign, checkpoints
from spanloop.campaign.evaluation_sets import score
from spanloop.campaign.outputs import refuse_campaign_files
from spanloop.campaign.state import State
from spanloop.campaign.student import NO_STUDENT
from spanloop.campaign.thresholds import promise
from spanloop.core.errors import InputError, SpanloopError
from spanloop.core.example import TEST, digest
from spanloop.core.reporting import progress_bar
from spanloop.ledger.rounds import Round, Score
from spanloop.reader.limits import Limits
from spanloop.serving.packaged import CARD, GRAPH, TOKENIZER, Arithmetic, OnnxReader, PackageCard
from spanloop.steps.answering import served_round
from spanloop.steps.models import as_stored, saved_folder, title

MOST_LOSS = 0.5  # Points of F1 that int8 may cost on the test set.
NO_TEST_SET = "A package is checked on the test set, which has no labels now."
FILES = {CARD, TOKENIZER, GRAPH, f"{GRAPH}.data"}


def package_source(state: State, served: Round | None) -> str | None:
    """Digest all that a package of a model is made from. None: it cannot be packaged."""
    test_set = state.curve.sets.get(TEST)
    if served is None or test_set is None:
        return None
    return digest(served.id, served.opened_at, test_set.version, state.config.champion.precision)


def package(campaign: OpenCampaign, folder: Path, student: bool = False) -> PackageCard:
    """Package the served model or the student, in int8 if that costs little. It replaces an older one."""
    state = campaign.state()
    served, twin = _student(state) if student else (served_round(state.curve), state.curve.champion)
    source = package_source(state, served)
    if source is None or twin is None:
        raise InputError(NO_TEST_SET)
    if folder != checkpoints.package_folder(campaign.config, served):
        refuse_campaign_files(campaign.config, folder)
    folder = folder.resolve()
    if folder.exists() and not (folder.is_dir() and {path.name for path in folder.iterdir()} <= FILES):
        raise InputError(f"{folder} holds other files than a package. Name a new folder.")

    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".package-", dir=folder.parent) as name:
        scratch = Path(name)
        # A refit has seen the test set, so its twin is measured in its place.
        limits, max_length = _export(campaign, twin, scratch, quantised=True)
        scores = {
            arithmetic: _score(campaign, state, OnnxReader(scratch / arithmetic, limits, max_length))
            for arithmetic in ("fp32", "int8")
        }
        arithmetic: Arithmetic = "int8" if scores["fp32"].f1 - scores["int8"].f1 < MOST_LOSS else "fp32"
        if served != twin:
            limits, max_length = _export(campaign, served, scratch, quantised=arithmetic == "int8")
        curve = campaign.state().curve  # Read again, since the model may have been rebuilt.
        scored = curve.student if student else curve.champion_point
        fair_f1 = scored.f1 if scored else scores["fp32"].f1
        precision = campaign.config.champion.precision
        card = PackageCard(
            campaign=campaign.config.name,
            round=served.number,
            refitted=served != twin,
            arithmetic=arithmetic,
            # These weights were chosen on the test set, so only the difference is taken from here.
            f1=fair_f1 + scores[arithmetic].f1 - scores["fp32"].f1,
            int8_loss=scores["fp32"].f1 - scores["int8"].f1,
            test_questions=state.curve.sets[TEST].size,
            precision=precision,
            thresholds=promise(scores[arithmetic].tally, precision).thresholds,
            limits=limits,
            max_length=max_length,
            source=source,
            student=student,
        )
        card.write(scratch / arithmetic)
        for file in (scratch / arithmetic).iterdir():  # ONNX lets only their owner read the weights.
            shutil.copymode(scratch / arithmetic / CARD, file)
        if folder.exists():
            os.rename(folder, scratch / "earlier")
        os.rename(scratch / arithmetic, folder)
    return card


def _student(state: State) -> tuple[Round, Round]:
    """Find the student. It has not seen the test set, and so is its own twin."""
    if state.curve.student is None:
        raise InputError(NO_STUDENT)
    return state.curve.student.round, state.curve.student.round


def _export(campaign: OpenCampaign, round_: Round, scratch: Path, quantised: bool) -> tuple[Limits, int]:
    """Write a round's graph and tokenizer into `fp32`, and into `int8` if asked. Returns how it reads."""
    from spanloop.reader.model import Reader
    from spanloop.reader.onnx_export import export_onnx
    from spanloop.serving.quantising import quantise

    checkpoint = saved_folder(campaign, round_)
    with progress_bar(f"{title(round_)}: packaging"), Reader.load(checkpoint, "cpu") as reader:
        for arithmetic in ("fp32", "int8"):
            shutil.rmtree(scratch / arithmetic, ignore_errors=True)
            (scratch / arithmetic).mkdir()
            reader.tokenizer.backend_tokenizer.save(str(scratch / arithmetic / TOKENIZER))
        try:
            export_onnx(reader, scratch / "fp32" / GRAPH)
        except RuntimeError as error:
            raise SpanloopError(
                f"torch cannot export a model of the type {reader.model.config.model_type} to ONNX. "
                "Serve it from MLflow, or answer with `spanloop predict`."
            ) from error
        if quantised:
            quantise(scratch / "fp32" / GRAPH, scratch / "int8" / GRAPH)
        return reader.limits, reader.windower.max_length


def _score(campaign: OpenCampaign, state: State, reader: OnnxReader) -> Score:
    with campaign.ledger.read() as db:
        examples = state.curve.sets[TEST].examples(db)
    questions = [example.without_answers() for example in examples]
    with progress_bar("Checking the package on the test set"):
        answers = as_stored(dict(zip(questions, reader.predict(questions), strict=True)))
    return score(examples, answers, campaign.config.language)
