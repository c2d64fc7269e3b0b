"""Score candidates on Ray. Questions and predictions travel in files, so workers need the workspace."""

import json
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from prefect.task_runners import TaskRunner

from spanloop.campaign import OpenCampaign
from spanloop.config import Config
from spanloop.core.example import Question
from spanloop.core.prediction import Prediction, Span
from spanloop.ledger.rounds import Round
from spanloop.sampling import Predict
from spanloop.steps.models import saved_folder
from spanloop.tasks.cluster import ray_cluster
from spanloop.tasks.step import step


@contextmanager
def rank_on_ray(campaign: OpenCampaign, round_: Round) -> Iterator[Predict]:
    """Score candidates in shards, on the campaign's Ray cluster."""
    assert campaign.config.ray
    checkpoint = saved_folder(campaign, round_)
    campaign.readers.drop_trained()  # A worker may need this machine's GPU.
    with ray_cluster(campaign.config.ray) as runner:
        yield partial(score_shards, runner, campaign.config, checkpoint)


@step
def score_shard(checkpoint: Path, device: str, shard: Path) -> Path:
    from spanloop.reader.inference import predict
    from spanloop.reader.model import Reader

    questions = [Question(*row) for row in json.loads(shard.read_bytes())]
    with Reader.load(checkpoint, device) as reader:
        predictions = predict(reader, questions, exact=False)
    scored = shard.with_suffix(".scored")
    scored.write_text(json.dumps([astuple(prediction) for prediction in predictions]))
    return scored


def score_shards(
    runner: TaskRunner[Any], config: Config, checkpoint: Path, questions: Sequence[Question]
) -> list[Prediction]:
    from spanloop.reader.answering import chunks
    from spanloop.reader.inference import CPU_BATCH_TOKENS, GPU_BATCH_TOKENS

    assert config.ray
    # In 16 bits a score depends on its batch. Shards of whole chunks have the batches of one process.
    whole = chunks(questions, GPU_BATCH_TOKENS if config.ray.gpus else CPU_BATCH_TOKENS)
    parts = np.array_split(np.arange(len(whole)), config.ray.shards)
    shards = [[i for chunk in part for i in whole[chunk]] for part in parts if len(part)]
    predictions: dict[int, Prediction] = {}
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=checkpoint.parent) as scratch:
        futures = []
        for number, places in enumerate(shards):
            file = Path(scratch) / f"{number}.json"
            file.write_text(json.dumps([astuple(questions[i]) for i in places]))
            arguments = {"checkpoint": checkpoint, "device": config.model.device, "shard": file}
            futures.append(runner.submit(score_shard, arguments))
        for places, future in zip(shards, futures, strict=True):
            for i, (spans, *rest) in zip(places, json.loads(future.result().read_bytes()), strict=True):
                predictions[i] = Prediction(tuple(Span(*span) for span in spans), *rest)
    return [predictions[i] for i in range(len(questions))]
