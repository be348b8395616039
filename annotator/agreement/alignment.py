"""Pairing the items of two layers, in all seven modes at once."""

from collections.abc import Sequence

from msgspec import Struct

from annotator.agreement.outcomes import MODES_OF, Kind, Outcome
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
from annotator.schema import INFERRED, Schema
from annotator.spans import Extent, Extents, Span

_S1T1, _S0T1, _S0T0, _R0S0T0 = range(4)


class Items(Struct, gc=False):
    """A layer, cut down to what agreement looks at. A relation names its ends by their place."""

    entities: list[tuple[Extent, str]]
    relations: list[tuple[int, int, str]]
    schema: Schema

    def of(self, kind: Kind) -> Sequence[Content]:
        return self.entities if kind == "entities" else self.relations

    def for_ties(self) -> "Items":
        """The same under the labels' first names."""
        entities, relations = self.schema.first_entities, self.schema.first_relations
        if not (entities or relations):
            return self
        return Items(
            [(place, entities.get(label, label)) for place, label in self.entities],
            [(a, b, relations.get(label, label)) for a, b, label in self.relations],
            INFERRED,
        )


class Case(Struct, gc=False):
    """An outcome, with the places of its items among their layers' entities or relations."""

    a: int | None
    b: int | None
    outcome: Outcome


def items_of(extents: Extents, layer: Layer, schema: Schema = INFERRED) -> Items:
    place = {entity.id: i for i, entity in enumerate(layer.entities)}
    return Items(
        [(extents[entity.spans], entity.label) for entity in layer.entities],
        [(place[r.source], place[r.target], r.label) for r in layer.relations],
        schema,
    )


def align(a: Items, b: Items) -> list[Case]:
    """Every item of both layers is in exactly one case."""
    candidates = _entity_candidates(a.entities, b.entities)
    cases = _cases("entities", a, b, candidates)
    if a.relations or b.relations:
        candidates = _relation_candidates(a.relations, b.relations, candidates)
        cases += _cases("relations", a, b, candidates)
    return cases


def span_of(case: Case, a: Items, b: Items) -> Span:
    """From where the case's first item begins in the text to where it ends."""
    items, place = (b, case.b or 0) if case.a is None else (a, case.a)
    ends = (place,) if case.outcome.kind == "entities" else items.relations[place][:2]
    extents = [items.entities[end][0] for end in ends]
    return min(each[0][0] for each in extents), max(each[-1][1] for each in extents)


def _ranks(kind: Kind, a: Items, b: Items) -> list[list[Content]]:
    """For each side, what breaks ties between its items. A number stands for an entity."""
    sides = a.for_ties(), b.for_ties()
    order = {entity: n for n, entity in enumerate(sorted({*sides[0].entities, *sides[1].entities}))}
    ranks = []
    for side in sides:
        numbers = [order[entity] for entity in side.entities]
        contents: list[Content] = [(number,) for number in numbers]
        if kind == "relations":
            contents = [(numbers[one], numbers[two], label) for one, two, label in side.relations]
        ranks.append(_told_apart(contents))
    return ranks


def _entity_candidates(a: list[tuple[Extent, str]], b: list[tuple[Extent, str]]) -> list[Candidate]:
    candidates = []
    for i, shared in enumerate(overlaps([item[0] for item in a], [item[0] for item in b])):
        a_extent, a_label = a[i]
        for j, overlap in shared.items():
            same_extent, same_label = a_extent == b[j][0], a_label == b[j][1]
            strictest = (_S1T1 if same_extent else _S0T1) if same_label else _S0T0
            candidates.append(Candidate(i, j, same_label, same_extent, overlap, strictest))
    return candidates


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


def _cases(kind: Kind, first: Items, second: Items, candidates: list[Candidate]) -> list[Case]:
    a, b, modes = first.of(kind), second.of(kind), len(MODES_OF[kind])
    pairs, a_modes, b_modes = _matchings(kind, first, second, candidates)
    cases = [
        Case(c.a, c.b, Outcome(kind, a[c.a][-1], b[c.b][-1], a_modes[c.a], b_modes[c.b]))
        for c in pairs
    ]
    paired, loosest = len(cases), 1 << (modes - 1)
    if paired < len(a):
        for i, bits in enumerate(a_modes):
            if bits < loosest:
                cases.append(Case(i, None, Outcome(kind, a[i][-1], None, bits, 0)))
    if paired < len(b):
        for j, bits in enumerate(b_modes):
            if bits < loosest:
                cases.append(Case(None, j, Outcome(kind, None, b[j][-1], 0, bits)))
    return cases


def _matchings(
    kind: Kind, a: Items, b: Items, candidates: list[Candidate]
) -> tuple[list[Candidate], list[int], list[int]]:
    """The loosest mode's pairs, and for each item of A and of B the modes that match it."""
    a_modes, b_modes, modes = [0] * len(a.of(kind)), [0] * len(b.of(kind)), len(MODES_OF[kind])
    uncontested, won = candidates, []
    if not is_one_to_one(candidates):
        groups = components(candidates)
        uncontested = [group[0] for group in groups if len(group) == 1]
        contested = [candidate for group in groups if len(group) > 1 for candidate in group]
        a_ranks, b_ranks = _ranks(kind, a, b)
        for mode in range(modes):
            won = best_matching([c for c in contested if c.strictest <= mode], a_ranks, b_ranks)
            for pair in won:
                a_modes[pair.a] |= 1 << mode
                b_modes[pair.b] |= 1 << mode
    for pair in uncontested:
        a_modes[pair.a] = b_modes[pair.b] = (1 << modes) - (1 << pair.strictest)
    return uncontested + won, a_modes, b_modes


def _told_apart(items: Sequence[Content]) -> list[Content]:
    """Repeated items are numbered, so that the layers' order cannot sway which of them wins."""
    seen: dict[Content, int] = {}
    numbered: list[Content] = []
    for item in items:
        seen[item] = number = seen.get(item, 0) + 1
        numbered.append((item, number))
    return numbered
