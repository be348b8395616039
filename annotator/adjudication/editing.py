"""Free edits of gold. An edit is a decision like any other, with items of the person's making."""

from collections.abc import Iterable, Iterator

from msgspec import structs

from annotator.adjudication import wording
from annotator.adjudication.cases import (
    EntityCase,
    RelationCase,
    attribute_source,
    attribute_sources,
    case_id,
)
from annotator.adjudication.decisions import (
    EDIT,
    ChosenEntity,
    ChosenRelation,
    Decision,
    Details,
    End,
)
from annotator.adjudication.draft import EntityNode, Node, RelationNode
from annotator.adjudication.ends import held, last_of_each
from annotator.adjudication.identity import digest
from annotator.adjudication.outcome import Outcome
from annotator.edits import Operation, apply_edits
from annotator.errors import InputError
from annotator.layer import Entity, Layer, Relation


def edit(outcome: Outcome, operations: Iterable[Operation]) -> tuple[Decision, ...]:
    """The decisions that bring gold to where the operations do. None if they change nothing."""
    after = apply_edits(outcome.text, outcome.book.schema, outcome.gold, operations)
    editor = _Editor(outcome, after)
    made = [*editor.entity_decisions(), *editor.relation_decisions(), *editor.attribute_decisions()]
    return last_of_each([*held(outcome, editor.rests_on), *made])


class _Editor:
    def __init__(self, outcome: Outcome, after: Layer) -> None:
        self.outcome = outcome
        self.old_entities = {entity.id: entity for entity in outcome.gold.entities}
        self.old_relations = {relation.id: relation for relation in outcome.gold.relations}
        self.entities = {entity.id: entity for entity in after.entities}
        self.relations = {relation.id: relation for relation in after.relations}
        self.rests_on: list[Node] = []

    def entity_decisions(self) -> Iterator[Decision]:
        for case in self.outcome.cases:
            if isinstance(case, EntityCase):
                edited = [self._entity(*pair) for pair in zip(case.chosen, case.made, strict=True)]
                entities = tuple([entity for entity in edited if entity is not None])
                if entities != case.chosen:
                    title = self._entity_title(entities, case.chosen)
                    yield case.decision(EDIT, title, entities=entities)
        for id, new in self.entities.items():
            if id not in self.old_entities:
                added = (ChosenEntity((id,), new.label, new.spans, _details(None, None, new)),)
                title = self._entity_title(added, ())
                yield Decision("n" + digest("entity", id), (), EDIT, title, entities=added)

    def relation_decisions(self) -> Iterator[Decision]:
        for case in self.outcome.cases:
            if isinstance(case, RelationCase) and any(map(self._touched, case.made.values())):
                edited = {self._relation(*pair): pair[1].id for pair in case.chosen.items()}
                relations = tuple([relation for relation in edited if relation is not None])
                ids = [id for relation, id in edited.items() if relation is not None]
                first = next(iter(case.made.values()))
                title = self._relation_title(ids) if ids else f"Remove {first.label}"
                yield case.decision(EDIT, title, relations=relations)
        for id, new in self.relations.items():
            if id not in self.old_relations:
                self._check(new)
                ends = self._end(new.source), self._end(new.target)
                added = ChosenRelation(new.label, *ends, id=id, details=_details(None, None, new))
                title = self._relation_title([id])
                yield Decision("n" + digest("relation", id), (), EDIT, title, relations=(added,))

    def attribute_decisions(self) -> Iterator[Decision]:
        items: list[tuple[Entity | Relation | None, Entity | Relation]]
        items = [(self.old_entities.get(id), new) for id, new in self.entities.items()]
        items += [(self.old_relations.get(id), new) for id, new in self.relations.items()]
        for old, new in items:
            before = old.attributes if old else {}
            for name in sorted(before.keys() | new.attributes.keys()):
                if (value := new.attributes.get(name)) == before.get(name):
                    continue
                sources: tuple[str, ...] = (attribute_source(new.id, name, None),)
                if old is not None:
                    node = self._rest_on(new.id)
                    sources = attribute_sources(node, name)
                title = wording.attribute(name, value)
                yield Decision(case_id(sources), sources, EDIT, title, attribute=name, value=value)

    def _entity(self, chosen: ChosenEntity, node: EntityNode) -> ChosenEntity | None:
        old, new = self.old_entities[node.id], self.entities.get(node.id)
        if new is None:
            return None
        if _same_but_attributes(old, new):
            return chosen
        details = _details(node.details, old, new)
        return ChosenEntity(chosen.names, new.label, new.spans, details)

    def _touched(self, node: RelationNode) -> bool:
        """One that went with its entity is not: it comes back if the entity does."""
        if (new := self.relations.get(node.id)) is None:
            return node.source.id in self.entities and node.target.id in self.entities
        return not _same_but_attributes(self.old_relations[node.id], new)

    def _relation(self, chosen: ChosenRelation, node: RelationNode) -> ChosenRelation | None:
        old, new = self.old_relations[node.id], self.relations.get(node.id)
        if new is None:
            return None if self._touched(node) else chosen
        source, target = self._end(new.source), self._end(new.target)
        if not self._touched(node):
            return chosen
        self._check(new)
        return ChosenRelation(
            new.label,
            chosen.source if new.source == old.source else source,
            chosen.target if new.target == old.target else target,
            chosen.stands_for,
            node.id if chosen.stands_for else chosen.id,
            _details(node.details, old, new),
        )

    def _end(self, id: str) -> End:
        return self._rest_on(id).names if id in self.old_entities else (id,)

    def _rest_on(self, id: str) -> Node:
        node = self.outcome.draft.by_id[id]
        self.rests_on.append(node)
        return node

    def _check(self, relation: Relation) -> None:
        source, target = self.entities[relation.source].label, self.entities[relation.target].label
        if not self.outcome.book.schema.allows(relation.label, source, target):
            raise InputError(
                f"{relation.label} cannot join {source} to {target}, and gold holds no invalid "
                "relation; change the entities' labels first"
            )

    def _entity_title(self, now: Iterable[ChosenEntity], were: Iterable[ChosenEntity]) -> str:
        kept, gone = (
            [wording.entity(self.outcome.text, entity.spans, entity.label) for entity in entities]
            for entities in (now, were)
        )
        return wording.listed(kept) if kept else f"Remove {wording.listed(gone)}"

    def _relation_title(self, ids: list[str]) -> str:
        text, entities = self.outcome.text, self.old_entities | self.entities
        return wording.listed(
            wording.relation(text, entities[r.source].spans, r.label, entities[r.target].spans)
            for r in [self.relations.get(id) or self.old_relations[id] for id in ids]
        )


def _same_but_attributes(old: Entity | Relation, new: Entity | Relation) -> bool:
    return old is new or structs.replace(new, attributes=old.attributes, origin=old.origin) == old


def _details(
    earlier: Details | None, old: Entity | Relation | None, new: Entity | Relation
) -> Details | None:
    """Only what the person changed, so that the rest keeps following the annotators."""
    changed = {
        name: value
        for name in Details.__struct_fields__
        if (value := getattr(new, name, None)) != getattr(old, name, None) and (old or value)
    }
    return structs.replace(earlier or Details(), **changed) if changed else earlier
