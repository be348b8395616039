"""The whole of adjudication as one function, and what it gives."""

from collections import defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain

from annotator.adjudication.cases import AttributeCase, Case, EntityCase, RelationCase
from annotator.adjudication.comparing import Comparison
from annotator.adjudication.decisions import Entry, Log, Step
from annotator.adjudication.details import ATTRIBUTES, attribute_cases, write_gold
from annotator.adjudication.draft import Node, RelationNode
from annotator.adjudication.fates import Fate, FateOutcome
from annotator.adjudication.marks import Mark
from annotator.adjudication.placing import Placer
from annotator.adjudication.rules import DUPLICATE, Rulebook, Ruling
from annotator.collector import collector_paused
from annotator.layer import Layer


def adjudicate(
    text: str, layers: Mapping[str, Layer], book: Rulebook, steps: Sequence[Step] = ()
) -> "Outcome":
    """Gold from the annotators' layers, which are keyed by their names, and people's steps."""
    with collector_paused():
        return Outcome(Comparison(text, layers, book), steps)


class Outcome:
    """`differing` are the cases that are differences."""

    def __init__(self, comparison: Comparison, steps: Sequence[Step]) -> None:
        self.text, self.layers, self.book = comparison.text, comparison.layers, comparison.book
        self._comparison, self.extents, self.steps = comparison, comparison.extents, steps
        self._log = Log(steps)
        self._hindering: dict[tuple[Node, str], list[RelationNode]] = {}
        placer = Placer(comparison, self._log)
        placer.place_entities()
        placer.place_relations()

        self.draft, self.cases, self._placements = placer.draft, placer.cases, placer.placements
        self.attributes_of = attribute_cases(self.draft, self._log, self.book.settings)
        self.cases += [case for own in self.attributes_of.values() for case in own]
        self.differing = [case for case in self.cases if case.kinds]
        self.open = sum([case.state == "open" for case in self.differing])
        self.undecided = sum([case.state != "decided" for case in self.differing])
        self.opposites = sum([c.opposite and c.state != "decided" for c in self.differing])

    @cached_property
    def gold(self) -> Layer:
        """It leaves out what is still open."""
        return write_gold(self.draft, self.attributes_of)

    @property
    def flagged(self) -> bool:
        """Whether an annotator asked for a look at something."""
        return any(item.flagged for layer in self.layers.values() for item in layer.items)

    def after(self, step: Step) -> "Outcome":
        return self.under([*self.steps, step])

    @collector_paused()
    def under(self, steps: Sequence[Step]) -> "Outcome":
        """What the same layers and rules give with another log."""
        return Outcome(self._comparison, steps)

    @cached_property
    def by_id(self) -> dict[str, Case]:
        return {case.id: case for case in self.differing}

    @cached_property
    def case_of(self) -> dict[Mark, EntityCase]:
        return {m: case for case in self.cases if isinstance(case, EntityCase) for m in case.marks}

    @cached_property
    def makers(self) -> defaultdict[Node, list[EntityCase | RelationCase]]:
        """The cases behind each gold item."""
        makers: defaultdict[Node, list[EntityCase | RelationCase]] = defaultdict(list)
        for case in self.cases:
            if isinstance(case, EntityCase | RelationCase):
                for node in dict.fromkeys(case.nodes):
                    makers[node].append(case)
        return makers

    @cached_property
    def touching(self) -> defaultdict[Node, list[RelationNode]]:
        touching: defaultdict[Node, list[RelationNode]] = defaultdict(list)
        for relation in self.draft.relations.values():
            touching[relation.source].append(relation)
            touching[relation.target].append(relation)
        return touching

    @cached_property
    def every_case(self) -> dict[str, Case]:
        return {case.id: case for case in self.cases}

    @cached_property
    def relied_on(self) -> set[Node]:
        """Items with a decided attribute, decided relations, and the ends of either."""
        decided = [case for case in self.cases if case.entry and not isinstance(case, EntityCase)]
        return {each for case in decided for node in case.nodes for each in (node, *node.ends)}

    @cached_property
    def named_as_ends(self) -> set[str]:
        """The names by which people's relations find their ends."""
        chosen = [each for entry in self._log.latest.values() for each in entry.decision.relations]
        return {name for relation in chosen for name in relation.source + relation.target}

    def hindering(self, node: Node, label: str) -> list[RelationNode]:
        """The relations that would be invalid if this entity alone had this label."""
        if (node, label) not in self._hindering:
            self._hindering[node, label] = [
                relation
                for relation in self.touching[node]
                if not relation.is_valid(self.book.schema, {node: label})
            ]
        return self._hindering[node, label]

    @cached_property
    def resting_on(self) -> defaultdict[Case, list[RelationCase]]:
        """For an entity's case, the differences whose relations all have an end there."""
        found: defaultdict[Case, list[RelationCase]] = defaultdict(list)
        for case in self.differing:
            if isinstance(case, RelationCase) and case.links:
                ends = [{self.case_of[k.source], self.case_of[k.target]} for k in case.links]
                for end in set.intersection(*ends):
                    found[end].append(case)
        return found

    @cached_property
    def rejected(self) -> dict[Hashable, Case]:
        """What people left out altogether, under the keys that the draft would give it."""
        return {key: case for case in self.cases if case.entry for key in self._rejected(case)}

    def _rejected(self, case: Case) -> Iterator[Hashable]:
        if case.entry is None or case.entry.decision.entities or case.entry.decision.relations:
            return
        if isinstance(case, EntityCase):
            yield from [(mark.extent, mark.label) for mark in case.marks]
        elif isinstance(case, RelationCase):
            named = self.draft.named
            for link in case.links:
                yield named.get(link.source.id), link.label, named.get(link.target.id)

    @cached_property
    def _drawn_again(self) -> dict[Case, Entry]:
        items = chain[tuple[Hashable, Node]](
            self.draft.entities.items(), self.draft.relations.items()
        )
        return {
            case: node.entry
            for key, node in items
            if node.entry
            and not node.items
            and (case := self.rejected.get(key))
            and case.entry
            and node.entry.order > case.entry.order
        }

    def in_force(self, case: Case) -> Entry | None:
        """Its decision, unless gold has lost all that it chose or an edit drew what it rejected."""
        if case.entry is None:
            return None
        if isinstance(case, RelationCase) and case.entry.decision.relations and not case.made:
            return case.entry if case.state == "open" else None
        return self._drawn_again.get(case, case.entry)

    @property
    def standing(self) -> set[str]:
        """The steps of which something still holds."""
        removals = [e for e in self._log.added if not (e.decision.entities or e.decision.relations)]
        return {e.step for e in [*removals, *map(self.in_force, self.cases)] if e}

    @cached_property
    def fates(self) -> list[Fate]:
        questions: dict[Node, set[str]] = {}
        for case in self.differing:
            if isinstance(case, AttributeCase) and case.state == "open":
                questions.setdefault(case.node, set()).add(case.name)
        repeated = set(filter(_repeats, self.draft.relations.values()))
        fates = []
        for items, rulings, place, changed in self._placements:
            outcome: FateOutcome
            asked = gold = None
            if isinstance(place, str):
                outcome = place
            else:
                gold, outcome = place.id, "kept"
                if len(place.items) > 1:
                    outcome, asked = "merged", questions.get(place)
                    if place in repeated:
                        rulings += (DUPLICATE,)
                    if place.pooled:
                        rulings += (ATTRIBUTES,)
            rules, reason = explained(rulings)
            for annotator, item in items:
                own = "open" if asked and not asked.isdisjoint(item.attributes) else outcome
                fates.append(Fate(annotator, item.id, own, rules, reason, gold, changed))
        return fates


def explained(rulings: tuple[Ruling, ...]) -> tuple[tuple[str, ...], str]:
    """The rules' names, and what they weighed."""
    if len(rulings) == 1:
        return (rulings[0].rule,), rulings[0].reason
    reasons = dict.fromkeys([ruling.reason for ruling in rulings if ruling.reason])
    return tuple(dict.fromkeys([ruling.rule for ruling in rulings])), "; ".join(reasons)


def _repeats(relation: RelationNode) -> bool:
    return len({link.annotator for link in relation.links}) < len(relation.links)
