"""What a decision rests on. It holds those items in place, so no later run can pull them away."""

from collections.abc import Iterable, Iterator
from itertools import chain

from msgspec import structs

from annotator.adjudication import wording
from annotator.adjudication.cases import EntityCase, chosen_link
from annotator.adjudication.decisions import NEEDED, ChosenEntity, ChosenRelation, Decision, End
from annotator.adjudication.draft import EntityNode, Node, RelationNode
from annotator.adjudication.identity import digest
from annotator.adjudication.marks import Link, Mark
from annotator.adjudication.outcome import Outcome
from annotator.adjudication.rules import longest_span
from annotator.spans import overlap

_HELD = "Kept for another decision"


def held(outcome: Outcome, nodes: Iterable[Node]) -> Iterator[Decision]:
    """Decisions that keep gold items as they are, with the ends of relations among them."""
    for node in nodes:
        if isinstance(node, RelationNode):
            yield from held(outcome, node.ends)
        for case in outcome.makers[node]:
            if case.entry is None and isinstance(case, EntityCase):
                yield case.decision(NEEDED, _HELD, entities=case.chosen)
            elif case.entry is None and not isinstance(case, EntityCase) and case.state == "ruled":
                yield case.decision(NEEDED, _HELD, relations=tuple(case.chosen))


def last_of_each(decisions: Iterable[Decision]) -> tuple[Decision, ...]:
    return tuple({decision.case: decision for decision in decisions}.values())


def taking(case: EntityCase, marks: Iterable[Mark]) -> tuple[ChosenEntity, ...]:
    """These marks as gold. Each of the others joins the one that it overlaps most."""
    groups = {mark: [mark] for mark in sorted(marks, key=lambda mark: mark.key)}
    for other in case.marks:
        if groups and other not in groups:
            groups[max(groups, key=lambda mark: overlap(mark.extent, other.extent))].append(other)
    chosen = []
    for mark, members in groups.items():
        first = longest_span(members)
        names = first.id, *sorted([member.id for member in members if member is not first])
        chosen.append(ChosenEntity(names, mark.label, mark.spans))
    return tuple(chosen)


class Keeping:
    """Annotators' relations made fit for gold, and what that takes of the entities.

    An end that gold lacks comes back. An end whose label does not allow the relation gets its
    author's label, in place of the merged one or, if something else needs that, beside it.
    """

    def __init__(self, outcome: Outcome, links: Iterable[Link], rivals: Iterable[Link]) -> None:
        """Those of the `rivals` that say the same as one of the `links` go into gold with it."""
        self.outcome = outcome
        self.relations: dict[ChosenRelation, str] = {}
        """Each with its words."""
        self.changes: list[str] = []
        self._entities: dict[EntityCase, list[ChosenEntity]] = {}
        self._used: set[str] = set()
        self._relabelled: dict[Node, str] = {}
        distinct = {link.id: link for link in links}
        made = {link: chosen for link in distinct.values() if (chosen := self._keep(link))}
        by_meaning = {self._meaning(link): chosen for link, chosen in made.items()}
        for link in rivals:
            if link.id not in distinct and (same := by_meaning.get(self._meaning(link))):
                source = *same.source[:-1], link.source.id
                target = *same.target[:-1], link.target.id
                chosen = ChosenRelation(link.label, source, target, link.id)
                self.relations[chosen] = self.relations[same]

    @property
    def title(self) -> str:
        title = wording.listed(self.relations.values())
        return f"{title}, with {wording.listed(self.changes)}" if self.changes else title

    def needs(self) -> Iterator[Decision]:
        for case, entities in self._entities.items():
            if tuple(entities) != case.chosen:
                text = self.outcome.text
                title = wording.listed(wording.entity(text, e.spans, e.label) for e in entities)
                yield case.decision(NEEDED, title, entities=tuple(entities))
            elif case.entry is None:
                yield case.decision(NEEDED, _HELD, entities=case.chosen)

    def _meaning(self, link: Link) -> tuple[ChosenEntity | None, str, ChosenEntity | None]:
        return self._home(link.source), link.label, self._home(link.target)

    def _keep(self, link: Link) -> ChosenRelation | None:
        text, marks = self.outcome.text, (link.source, link.target)
        now = [self._home(mark) or mark for mark in marks]
        labels = [end.label for end in now]
        if not self.outcome.book.schema.allows(link.label, *labels):
            if not link.valid_for_author:
                return None
            labels = [mark.label for mark in marks]
        same_place = self.outcome.extents[now[0].spans] == self.outcome.extents[now[1].spans]
        if now[0] is now[1] or (same_place and labels[0] == labels[1]):
            return None
        source, target = (
            self._end(mark, label, link.annotator)
            for mark, label in zip(marks, labels, strict=True)
        )
        chosen = structs.replace(chosen_link(link), source=source, target=target)
        self.relations[chosen] = wording.relation(text, now[0].spans, link.label, now[1].spans)
        return chosen

    def _home(self, mark: Mark) -> ChosenEntity | None:
        case = self.outcome.case_of[mark]
        return next((e for e in self._entities.get(case, case.chosen) if mark.id in e.names), None)

    def _end(self, mark: Mark, label: str, annotator: str) -> End:
        case = self.outcome.case_of[mark]
        entities = self._entities.setdefault(case, list(case.chosen))
        end: End = (mark.id,)
        home = self._home(mark)
        if home is None:
            side = [own for own in case.marks if annotator in own.annotators]
            entities += [ChosenEntity(end, label, mark.spans)] if entities else taking(case, side)
            self.changes.append(wording.entity(self.outcome.text, mark.spans, label))
        elif home.label != label:
            words = wording.quoted(self.outcome.text, home.spans)
            node = self.outcome.draft.named.get(mark.id)
            if case.entry is None and node is not None and self._can_relabel(home, node, label):
                entities[entities.index(home)] = structs.replace(home, label=label)
                self._relabelled[node] = label
                self.changes.append(f"{words} as {label}")
            else:
                beside = ChosenEntity(("e" + digest(home.names[0], label),), label, home.spans)
                if all(entity.names != beside.names for entity in entities):
                    entities.append(beside)
                    self.changes.append(f"{words} also as {label}")
                end = beside.names + end
        self._used.add(mark.id)
        return end

    def _can_relabel(self, home: ChosenEntity, node: EntityNode, label: str) -> bool:
        outcome, labels = self.outcome, self._relabelled | {node: label}
        # Another end's new label can mend or break only the relations between the two.
        between = [
            relation
            for other in self._relabelled
            for relation in min(outcome.touching[node], outcome.touching[other], key=len)
            if node in relation.ends
        ]
        return self._used.isdisjoint(home.names) and all(
            relation.is_valid(outcome.book.schema, labels)
            for relation in chain(outcome.hindering(node, label), between)
        )
