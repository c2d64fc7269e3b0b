"""From logits to the likeliest spans, on the device that holds the logits."""

from dataclasses import dataclass

import torch
from torch.nn.functional import max_pool1d, pad

CANDIDATES = 6  # More than are shown, since some turn out to differ only in punctuation.


@dataclass(frozen=True)
class Decoded:
    """One row a question, with its likeliest spans first."""

    first: torch.Tensor  # [questions, spans]: tokens of the context.
    last: torch.Tensor
    probability: torch.Tensor  # 0 where a short context has no further span.
    no_answer: torch.Tensor  # [questions]: the probability that there is none.
    entropy: torch.Tensor


def decode(logits: torch.Tensor, edges: torch.Tensor, null: torch.Tensor, max_answer: int) -> Decoded:
    """`logits` is [questions, tokens, 2] with -inf as padding, and `edges` says where a span may start
    and end. `null` is [questions, 2]: the logits of "no answer", -inf where that is no option."""
    distribution = torch.cat([null[:, None], logits], dim=1).log_softmax(dim=1)
    entropy = torch.special.entr(distribution.exp()).sum(dim=1).mean(dim=-1)
    start, end = distribution[:, 1:].masked_fill(~edges, -torch.inf).unbind(dim=-1)

    # The best k spans begin at the k starts whose own best span is best, so this search is exact.
    end = pad(end, (0, max_answer - 1), value=-torch.inf)
    best_end = max_pool1d(end[:, None], max_answer, stride=1)[:, 0]
    firsts = (start + best_end).topk(min(CANDIDATES, start.shape[1])).indices
    lasts = (firsts[..., None] + torch.arange(max_answer, device=logits.device)).flatten(1)
    firsts = firsts.repeat_interleave(max_answer, dim=1)
    scores, picks = (start.gather(1, firsts) + end.gather(1, lasts)).topk(min(CANDIDATES, lasts.shape[1]))
    no_answer = distribution[:, 0].sum(dim=-1).exp()
    return Decoded(firsts.gather(1, picks), lasts.gather(1, picks), scores.exp(), no_answer, entropy)
