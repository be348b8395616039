import itertools
import math
import re

import pytest

from tests.requirements import need_ml

need_ml()

import torch  # noqa: E402

from ml.tagger.crf import Transitions, bio_transitions, crf_loss  # noqa: E402
from ml.tagger.decoding import decode, decode_independent  # noqa: E402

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
    for row, decoded in enumerate(decode(emissions, lengths, transitions)):
        weights = path_weights(emissions[row, : lengths[row]].tolist(), learned)
        assert tuple(decoded.tags) == max(weights, key=weights.get)
        found += [chance for *_, chance in decoded.entities(lengths[row])]
        for entity in entities(decoded.tags):
            holding = sum(weight for path, weight in weights.items() if entity in entities(path))
            expected.append(holding / sum(weights.values()))
    assert found
    assert found == pytest.approx(expected, abs=1e-5)


def test_an_entity_that_runs_into_the_look_ahead_ends_with_its_sentence():
    emissions = 20 * torch.eye(5)[None, [0, 1, 2, 2, 3]]
    [decoded] = decode(emissions, [5], bio_transitions(5))
    assert list(decoded.entities(3)) == [(0, 1, 2, pytest.approx(1))]


def test_the_loss_and_its_gradients_equal_flairs(on_cpu):
    from flair.data import Dictionary
    from flair.models.sequence_tagger_utils.crf import CRF
    from flair.models.sequence_tagger_utils.viterbi import ViterbiLoss

    torch.manual_seed(0)
    names = Dictionary(add_unk=False)
    for name in NAMES:
        names.add_item(name)
    names.set_start_stop_tags()
    crf, lengths = CRF(names, 7, init_from_state_dict=False), [6, 4, 1]
    scores, tags = torch.randn(3, 6, 7, requires_grad=True), torch.randint(5, (3, 6))
    weights = crf.transitions
    in_a_row = torch.cat([row[:length] for row, length in zip(tags, lengths, strict=True)])
    flairs = ViterbiLoss(names)((crf(scores), torch.tensor(lengths), weights), in_a_row)
    moves = Transitions(weights[:5, 5], weights[:5, :5], weights[6, :5])
    ours = crf_loss(scores[..., :5], tags, lengths, moves)
    torch.testing.assert_close(ours, flairs)
    gradients = (torch.autograd.grad(loss, (scores, weights)) for loss in (ours, flairs))
    torch.testing.assert_close(*gradients)


@pytest.mark.parametrize("seed", range(3))
def test_independent_tags_get_the_probability_of_every_way_to_spell_their_entity(seed):
    torch.manual_seed(seed)
    chances = (2 * torch.randn(6, 4, len(NAMES))).softmax(-1)

    def spelled(path):
        """In capitals, a tag begins an entity. One that continues nothing does so too."""
        letters = "".join(NAMES[t][-1].upper() if t % 2 else NAMES[t][-1] for t in path)
        found = re.finditer("[Aa]a*|[Bb]b*", letters)
        return [(each[0][0].lower(), each.start(), each.end() - 1) for each in found]

    for rows, decoded in zip(chances.tolist(), decode_independent(chances, [4] * 6), strict=True):
        ours = {("ab"[n], first, last): chance for n, first, last, chance in decoded.entities(4)}
        expected = dict.fromkeys(spelled([row.index(max(row)) for row in rows]), 0)
        for path in itertools.product(range(len(NAMES)), repeat=4):
            for entity in expected.keys() & spelled(path):
                expected[entity] += math.prod(row[tag] for row, tag in zip(rows, path, strict=True))
        assert ours == pytest.approx(expected, abs=1e-5)
