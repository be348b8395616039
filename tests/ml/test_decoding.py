import itertools
import math

import pytest

from tests.requirements import need_ml

need_ml()

import torch  # noqa: E402

from ml.decoding import Transitions, bio_transitions, decode  # noqa: E402

NAMES = ["O", "B-a", "I-a", "B-b", "I-b"]


def entities(path):
    """Each as (label, first, last); None if the tags are not valid IOB2."""
    found = []
    for index, name in enumerate(NAMES[tag] for tag in path):
        if name[0] == "B":
            found.append((name[2], index, index))
        elif name[0] == "I":
            if not found or found[-1][::2] != (name[2], index - 1):
                return None
            found[-1] = (*found[-1][:2], index)
    return found


def path_weights(emissions, learned):
    first, between, last = (scores.tolist() for scores in learned)
    return {
        path: math.exp(
            first[path[0]]
            + sum(scores[tag] for scores, tag in zip(emissions, path, strict=True))
            + sum(between[later][earlier] for earlier, later in itertools.pairwise(path))
            + last[path[-1]]
        )
        for path in itertools.product(range(len(NAMES)), repeat=len(emissions))
        if entities(path) is not None
    }


@pytest.mark.parametrize("seed", range(5))
def test_tags_and_probabilities_equal_those_from_listing_every_path(seed):
    torch.manual_seed(seed)
    lengths = [5, 5, 4, 3, 2, 1]
    emissions = 2 * torch.randn(len(lengths), 5, len(NAMES))
    learned = Transitions(torch.randn(5), torch.randn(5, 5), torch.randn(5))
    transitions = Transitions(*map(torch.add, learned, bio_transitions(len(NAMES))))
    found, expected = [], []
    for row, decoded in enumerate(decode(emissions, torch.tensor(lengths), transitions)):
        weights = path_weights(emissions[row, : lengths[row]].tolist(), learned)
        assert tuple(decoded.tags) == max(weights, key=weights.get)
        for entity in entities(decoded.tags):
            holding = sum(weight for path, weight in weights.items() if entity in entities(path))
            expected.append(holding / sum(weights.values()))
            found.append(decoded.probability(*entity[1:]))
    assert found
    assert found == pytest.approx(expected, abs=1e-5)
