"""Fine-tune a reader."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import chain, islice

import numpy as np
import torch

from spanloop.core.errors import InputError, SpanloopError
from spanloop.core.example import Example
from spanloop.core.recipe import Recipe
from spanloop.core.reporting import Progress, no_progress
from spanloop.reader.device import to_device
from spanloop.reader.graphs import GraphedStep, Tensors
from spanloop.reader.model import Forward, Reader
from spanloop.reader.targets import MAX_SPANS, Target, training_set
from spanloop.reader.weights import Average, rate_groups

CHECK_EVERY = 50  # Reading the loss waits for the device, so not every step does.


@dataclass(frozen=True)
class Trained:
    losses: list[float]  # One a step.
    learning_rate: float
    unfit: int  # Questions left out because no window holds a whole answer.


def train(
    reader: Reader,
    examples: Sequence[Example],
    recipe: Recipe,
    *,
    seed: int,
    variants: Sequence[Example] = (),
    progress: Progress = no_progress,
) -> Trained:
    """Train in place. The same seed gives the same weights on one CPU machine.

    `variants`, augmented copies of the examples, take every second place in the batches. They add no steps.
    """
    recipe = recipe.suited_to(reader.model.config.hidden_size, reader.answers_questions)
    data = training_set(reader.windower, examples, recipe)
    if not data.groups:
        raise InputError(f"None of the {len(examples)} answers fits in one window. Raise model.max_length.")
    steps, peak = recipe.steps(data.windows_per_epoch), recipe.learning_rate
    assert peak is not None
    augmented = training_set(reader.windower, variants, recipe, data.limits)

    groups = rate_groups(reader.model, recipe)
    weights = [weight for group in groups.values() for weight in group]
    average = Average(weights)
    losses = torch.zeros(steps, device=reader.device)
    peaks = peak * torch.tensor(list(groups), device=reader.device)
    rates = torch.zeros_like(peaks)
    # The model stays in evaluation mode: dropout costs time, and training is short.
    with reader.computing(exact=False) as forward:
        graphed = forward.packs and reader.device.type == "cuda"
        by_rate = [{"params": group, "lr": rate} for group, rate in zip(groups.values(), rates, strict=True)]
        optimiser = torch.optim.AdamW(
            by_rate, weight_decay=recipe.weight_decay, fused=True, capturable=graphed
        )
        scaler = torch.amp.GradScaler(reader.device.type, enabled=forward.half == torch.float16)

        def step(tensors: Tensors) -> torch.Tensor:
            loss = _losses(forward, **tensors).mean()
            scaler.scale(loss).backward()
            scaler.unscale_(optimiser)
            torch.nn.utils.clip_grad_norm_(
                weights, recipe.max_gradient_norm, foreach=reader.device.type != "mps"
            )
            scaler.step(optimiser)
            scaler.update()
            optimiser.zero_grad()
            return loss.detach()

        @torch.no_grad()
        def window_losses(windows: list[Target]) -> list[float]:
            return _losses(forward, **_tensors(forward, windows)).tolist()

        targets = data.shuffled(np.random.default_rng(seed), window_losses if recipe.hard_windows else None)
        if augmented.groups:
            copies = augmented.shuffled(np.random.default_rng([seed, 1]))
            targets = chain.from_iterable(zip(targets, copies, strict=True))
        run: Callable[[Tensors], torch.Tensor] = GraphedStep(step) if graphed else step
        for done in range(steps):
            torch.mul(peaks, _schedule(recipe, done, steps), out=rates)
            losses[done] = run(_tensors(forward, list(islice(targets, recipe.batch_size))))
            if done + 1 > steps / 2 and (steps - 1 - done) % recipe.average_every == 0:
                average.add()
            if (done + 1) % CHECK_EVERY == 0:
                _require_finite([losses], peak)
            progress(done + 1, steps)
    average.apply()
    _require_finite([losses, *weights], peak)
    # Some of the labels must not take back what all of them have shown, such as that answers can be long.
    reader.limits = data.limits.widened_by(reader.limits) if recipe.warm else data.limits
    reader.answers_questions = True  # As it would be when saved and loaded.
    return Trained(losses.tolist(), peak, data.unfit)


def _schedule(recipe: Recipe, done: int, steps: int) -> float:
    """The share of the peak rate: up, then partly down. Averaging stands in for the rest of the decay."""
    rising = (done + 1) / (recipe.warm_up * steps)
    falling = (steps - done) / ((1 - recipe.warm_up) * steps)
    return min(rising, 1, max(falling, recipe.final_rate))


def _tensors(forward: Forward, targets: list[Target]) -> Tensors:
    """The model's inputs and the loss's. The latter have one shape in every batch, as a graph needs."""
    batch = forward.batch([target.window for target in targets])
    allowed = np.zeros((len(targets), forward.reader.windower.max_length), dtype=bool)
    spans = np.full((len(targets), MAX_SPANS, 2), -1)
    for row, target in enumerate(targets):
        window = target.window
        allowed[row, 0] = True
        allowed[row, window.context_at : window.context_at + window.stop - window.first] = True
        spans[row, : len(target.spans)] = target.spans
    places = batch.starts[:, None] + np.arange(allowed.shape[1]) * allowed
    arrays = {**batch.inputs, "places": places, "allowed": allowed, "spans": spans}
    return {name: to_device(torch.from_numpy(array), forward.reader.device) for name, array in arrays.items()}


def _losses(
    forward: Forward, places: torch.Tensor, allowed: torch.Tensor, spans: torch.Tensor, **inputs: torch.Tensor
) -> torch.Tensor:
    """The negative log of the probability that each window gives to all its right spans together."""
    logits = forward(inputs).index_select(0, places.flatten()).view(*places.shape, 2)
    distribution = logits.masked_fill(~allowed[..., None], -torch.inf).log_softmax(dim=1)
    likelihoods = distribution.gather(1, spans.clamp(min=0)).sum(dim=-1)
    return -likelihoods.masked_fill(spans[..., 0] < 0, -torch.inf).logsumexp(dim=1)


def _require_finite(tensors: list[torch.Tensor], learning_rate: float) -> None:
    if not torch.stack([tensor.detach().sum() for tensor in tensors]).isfinite().all():
        raise SpanloopError(
            f"Training diverged: the loss is not finite. Lower model.learning_rate (now {learning_rate:g}) "
            "and run again. The labels are kept."
        )
