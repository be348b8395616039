"""From a tagger's scores to its best tags, and the probability of each entity that they spell.

Tags are numbers: 0 is `O`, and label number n begins with 2n + 1 and continues with 2n + 2.
"""

from typing import NamedTuple

import torch
from torch import Tensor

IMPOSSIBLE = -10_000.0
"""Flair's score for a transition that must not happen."""


class Transitions(NamedTuple):
    first: Tensor
    between: Tensor
    """Indexed by the later tag, then the earlier one, as in Flair."""
    last: Tensor


class Decoded(NamedTuple):
    """One window's best tags, with what `probability` needs."""

    tags: list[int]
    marginal: list[float]
    """The probability of the token's tag."""
    continuing: list[float]
    """The probability, given the token's tag, that the next token continues its entity."""

    def probability(self, first: int, last: int) -> float:
        """That an entity with this label starts at one token and ends at the other, exactly.

        Tags given the text form a Markov chain, so this is a product along the entity.
        """
        probability = self.marginal[first] * (1 - self.continuing[last])
        for index in range(first, last):
            probability *= self.continuing[index]
        return probability


def bio_transitions(count: int) -> Transitions:
    """Scores that only forbid continuing an entity that has not begun."""
    tags = torch.arange(count)
    continues = (tags > 0) & (tags % 2 == 0)
    stray = continues[:, None] & (tags[:, None] != _continuation(tags))
    return Transitions(continues * IMPOSSIBLE, stray * IMPOSSIBLE, torch.zeros(count))


def decode(emissions: Tensor, lengths: Tensor, transitions: Transitions) -> list[Decoded]:
    """Viterbi and forward-backward over a padded batch, with no wait for the device per token."""
    # A shift per token changes no probability, and keeps the sums small enough for float32.
    emissions = emissions.float().log_softmax(-1)
    steps = torch.arange(1, emissions.shape[1] + 1, device=emissions.device)
    has_next = steps < lengths.to(emissions.device)[:, None]
    tags = _best_tags(emissions, has_next, transitions)
    before = _forward(emissions, transitions)
    after = _backward(emissions, has_next, transitions)

    following = _continuation(tags)
    continuing = (
        transitions.between[following, tags]
        + _pick((emissions + after).roll(-1, dims=1), following)
        - _pick(after, tags)
    )
    continuing = torch.where(has_next, continuing.exp().clamp(max=1), 0)
    marginal = _pick((before + after).softmax(-1), tags)
    rows = zip(lengths.tolist(), tags.tolist(), marginal.tolist(), continuing.tolist(), strict=True)
    return [Decoded(*(values[:length] for values in row)) for length, *row in rows]


def _continuation(tags: Tensor) -> Tensor:
    return tags + tags % 2


def _pick(scores: Tensor, tags: Tensor) -> Tensor:
    return scores.gather(-1, tags[..., None])[..., 0]


def _best_tags(emissions: Tensor, has_next: Tensor, transitions: Transitions) -> Tensor:
    best = transitions.first + emissions[:, 0]
    pointers = []
    for index in range(1, emissions.shape[1]):
        scores, pointer = (best[:, None, :] + transitions.between).max(-1)
        best = torch.where(has_next[:, index - 1, None], scores + emissions[:, index], best)
        pointers.append(pointer)
    path = [(best + transitions.last).argmax(-1)]
    for index in reversed(range(len(pointers))):
        path.append(torch.where(has_next[:, index], _pick(pointers[index], path[-1]), path[-1]))
    return torch.stack(path[::-1], dim=1)


def _forward(emissions: Tensor, transitions: Transitions) -> Tensor:
    """The log score of all the ways to reach each tag, its own emission included."""
    scores = [transitions.first + emissions[:, 0]]
    for index in range(1, emissions.shape[1]):
        reached = (scores[-1][:, None, :] + transitions.between).logsumexp(-1)
        scores.append(reached + emissions[:, index])
    return torch.stack(scores, dim=1)


def _backward(emissions: Tensor, has_next: Tensor, transitions: Transitions) -> Tensor:
    """The log score of all the ways from each tag to the window's end."""
    scores = [transitions.last.expand_as(emissions[:, 0])]
    for index in reversed(range(emissions.shape[1] - 1)):
        onward = scores[-1] + emissions[:, index + 1]
        summed = (onward[:, :, None] + transitions.between).logsumexp(1)
        scores.append(torch.where(has_next[:, index, None], summed, transitions.last))
    return torch.stack(scores[::-1], dim=1)
