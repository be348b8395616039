"""How far two layers agree, in seven modes. Counts add up over documents; ratios come last."""

from collections.abc import Sequence

from msgspec import Struct

from annotator.layer import Layer
from annotator.matching import (
    Candidate,
    Content,
    best_matching,
    check_candidates,
    components,
    is_one_to_one,
    overlaps,
)
from annotator.scores import (
    LabelScore,
    ModeScore,
    Scores,
    label_score,
    mean,
    mean_mode_score,
    mode_score,
)
from annotator.spans import Extent, extent

__all__ = [
    "ENTITY_MODES",
    "MODES",
    "RELATION_MODES",
    "Counts",
    "LabelScore",
    "ModeScore",
    "Scores",
    "compare",
    "mean_scores",
    "score",
]

# Within each kind, two items that match in one mode also match in every later one.
ENTITY_MODES = ("S1T1", "S0T1", "S0T0")
RELATION_MODES = ("R1S1T1", "R1S0T1", "R1S0T0", "R0S0T0")
MODES = ENTITY_MODES + RELATION_MODES

_S1T1, _S0T1, _S0T0, _R0S0T0 = range(4)

Rows = dict[str, list[int]]
"""For each label: its items in A and in B, then its matched items in A and in B, mode by mode."""


class Counts(Struct, omit_defaults=True):
    """What scores are made from, for one document or summed over many."""

    documents: int = 0
    entities: Rows = {}
    relations: Rows = {}

    def add(self, other: "Counts") -> None:
        self._shift(other, 1)

    def subtract(self, other: "Counts") -> None:
        self._shift(other, -1)

    def swapped(self) -> "Counts":
        """The counts with A and B exchanged."""
        return Counts(self.documents, _swapped(self.entities), _swapped(self.relations))

    def _shift(self, other: "Counts", sign: int) -> None:
        self.documents += sign * other.documents
        for rows, changes in (self.entities, other.entities), (self.relations, other.relations):
            for label, change in list(changes.items()):
                old = rows.get(label) or [0] * len(change)
                rows[label] = [count + sign * step for count, step in zip(old, change, strict=True)]
                # Running totals must equal a rebuild, which knows nothing of labels once used.
                if not any(rows[label]):
                    del rows[label]


def compare(text: str, a: Layer, b: Layer) -> Counts:
    """The counts of one document that both authors have submitted."""
    a_entities = [(extent(text, entity.spans), entity.label) for entity in a.entities]
    b_entities = [(extent(text, entity.spans), entity.label) for entity in b.entities]
    entity_candidates = _entity_candidates(a_entities, b_entities)
    entities = _count(a_entities, b_entities, entity_candidates, len(ENTITY_MODES))
    if not a.relations and not b.relations:
        return Counts(1, entities)
    a_ends, b_ends = _ends(a), _ends(b)
    relations = _count(
        [(a_entities[source], a_entities[target], label) for source, target, label in a_ends],
        [(b_entities[source], b_entities[target], label) for source, target, label in b_ends],
        _relation_candidates(a_ends, b_ends, entity_candidates) if a_ends and b_ends else [],
        len(RELATION_MODES),
    )
    return Counts(1, entities, relations)


def score(counts: Counts) -> Scores:
    modes = {}
    for names, rows in (ENTITY_MODES, counts.entities), (RELATION_MODES, counts.relations):
        for step, name in enumerate(names, 1):
            labels = {
                label: label_score(row[0], row[1], row[2 * step], row[2 * step + 1])
                for label, row in rows.items()
            }
            modes[name] = mode_score(labels, mean(label.f1 for label in labels.values()))
    return Scores(counts.documents, modes)


def mean_scores(scores: Sequence[Scores]) -> Scores:
    """Over several pairs: counts are summed, and ratios averaged where they are defined."""
    names = scores[0].modes if scores else MODES
    return Scores(
        sum(pair.documents for pair in scores),
        {name: mean_mode_score([pair.modes[name] for pair in scores]) for name in names},
    )


def _swapped(rows: Rows) -> Rows:
    return {label: [row[i ^ 1] for i in range(len(row))] for label, row in rows.items()}


def _entity_candidates(a: list[tuple[Extent, str]], b: list[tuple[Extent, str]]) -> list[Candidate]:
    candidates = []
    for i, shared in enumerate(overlaps([item[0] for item in a], [item[0] for item in b])):
        a_extent, a_label = a[i]
        for j, overlap in shared.items():
            same_extent, same_label = a_extent == b[j][0], a_label == b[j][1]
            strictest = (_S1T1 if same_extent else _S0T1) if same_label else _S0T0
            candidates.append(Candidate(i, j, same_label, same_extent, overlap, strictest))
    return candidates


def _ends(layer: Layer) -> list[tuple[int, int, str]]:
    place = {entity.id: i for i, entity in enumerate(layer.entities)}
    return [(place[r.source], place[r.target], r.label) for r in layer.relations]


def _relation_candidates(
    a: list[tuple[int, int, str]], b: list[tuple[int, int, str]], entities: list[Candidate]
) -> list[Candidate]:
    partners: dict[int, dict[int, Candidate]] = {}
    for candidate in entities:
        partners.setdefault(candidate.a, {})[candidate.b] = candidate
    joining: dict[int, dict[int, list[tuple[int, bool]]]] = {}
    for j, (source, target, _) in enumerate(b):
        joining.setdefault(source, {}).setdefault(target, []).append((j, True))
        joining.setdefault(target, {}).setdefault(source, []).append((j, False))

    candidates: list[Candidate] = []
    for i, (source, target, label) in enumerate(a):
        if source not in partners or target not in partners:
            continue
        found: dict[int, Candidate] = {}
        for b_source, first in partners[source].items():
            # Intersecting views walks the smaller one, so an entity with many relations is cheap.
            for b_target in joining.get(b_source, {}).keys() & partners[target].keys():
                second = partners[target][b_target]
                for j, forward in joining[b_source][b_target]:
                    candidate = _joined(i, j, first, second, label == b[j][2], forward)
                    found[j] = _better_way(found[j], candidate) if j in found else candidate
        candidates += found.values()
        check_candidates(len(candidates))
    return candidates


def _joined(
    i: int, j: int, first: Candidate, second: Candidate, same_label: bool, forward: bool
) -> Candidate:
    strictest = max(first.strictest, second.strictest) if same_label and forward else _R0S0T0
    same_extents = first.same_extents + second.same_extents
    return Candidate(i, j, same_label, same_extents, first.overlap + second.overlap, strictest)


def _better_way(one: Candidate, other: Candidate) -> Candidate:
    """Relations whose ends all overlap match both forwards and backwards."""
    better = max(one, other, key=lambda way: (way.same_extents, way.overlap))
    better.strictest = min(one.strictest, other.strictest)
    return better


def _count(
    a: Sequence[Content], b: Sequence[Content], candidates: list[Candidate], modes: int
) -> Rows:
    rows: Rows = {}
    width = 2 + 2 * modes
    for side, items in (0, a), (1, b):
        for item in items:
            if item[-1] not in rows:
                rows[item[-1]] = [0] * width
            rows[item[-1]][side] += 1

    uncontested = candidates
    if not is_one_to_one(candidates):
        groups = components(candidates)
        uncontested = [group[0] for group in groups if len(group) == 1]
        contested = [candidate for group in groups if len(group) > 1 for candidate in group]
        for mode in range(modes):
            for pair in best_matching([c for c in contested if c.strictest <= mode], a, b):
                rows[a[pair.a][-1]][2 + 2 * mode] += 1
                rows[b[pair.b][-1]][3 + 2 * mode] += 1
    for pair in uncontested:
        a_row, b_row = rows[a[pair.a][-1]], rows[b[pair.b][-1]]
        for column in range(2 + 2 * pair.strictest, width, 2):
            a_row[column] += 1
            b_row[column + 1] += 1
    return rows
