"""The operations that change a layer. The editor sends them, and the edit log keeps them."""

from collections import defaultdict
from collections.abc import Iterable

from msgspec import UNSET, Struct, UnsetType, structs

from annotator.errors import InputError
from annotator.layer import (
    Attributes,
    Concept,
    Entity,
    Item,
    Layer,
    Relation,
    check_marked_length,
    check_size,
    check_spans,
)
from annotator.limits import MAX_ID_LENGTH
from annotator.relabelling.names import renamed, suggestion_id
from annotator.schema import EntityLabel, RelationLabel, Schema
from annotator.spans import Span, size, trimmed


class _Operation(Struct, frozen=True, tag_field="op", forbid_unknown_fields=True):
    pass


class AddEntity(_Operation, frozen=True, tag="add_entity"):
    entity: Entity


class ChangeEntity(_Operation, frozen=True, tag="change_entity"):
    """Sets only the fields that are given, so that edits from two tabs combine."""

    id: str
    label: str | UnsetType = UNSET
    spans: tuple[Span, ...] | UnsetType = UNSET
    attributes: Attributes | UnsetType = UNSET
    concepts: tuple[Concept, ...] | UnsetType = UNSET
    notes: tuple[str, ...] | UnsetType = UNSET
    flagged: bool | UnsetType = UNSET


class RemoveEntity(_Operation, frozen=True, tag="remove_entity"):
    """Removes its relations too."""

    id: str


class AddRelation(_Operation, frozen=True, tag="add_relation"):
    relation: Relation


class ChangeRelation(_Operation, frozen=True, tag="change_relation"):
    id: str
    label: str | UnsetType = UNSET
    source: str | UnsetType = UNSET
    target: str | UnsetType = UNSET
    attributes: Attributes | UnsetType = UNSET
    notes: tuple[str, ...] | UnsetType = UNSET
    flagged: bool | UnsetType = UNSET


class RemoveRelation(_Operation, frozen=True, tag="remove_relation"):
    id: str


class RejectSuggestion(_Operation, frozen=True, tag="reject_suggestion"):
    """With `rejected` false, it takes a rejection back."""

    id: str
    rejected: bool


Operation = (
    AddEntity
    | ChangeEntity
    | RemoveEntity
    | AddRelation
    | ChangeRelation
    | RemoveRelation
    | RejectSuggestion
)


def apply_edits(
    text: str,
    schema: Schema,
    layer: Layer,
    operations: Iterable[Operation],
    *,
    allow_retired: bool = False,
) -> Layer:
    """The layer after all the operations, or `InputError` if any would break it.

    A relation between labels that the schema does not pair is accepted: a label may be about to
    change, and the editor lists such relations before submitting. A label's former name stands for
    it, since editors and the log hold operations from before a rename.
    """
    draft = _Draft(text, schema, renamed(schema, layer), allow_retired)
    for operation in operations:
        draft.apply(with_current_names(schema, operation))
    return draft.layer()


def with_current_names(schema: Schema, operation: Operation) -> Operation:
    match operation:
        case AddEntity(entity) if entity.label in schema.former_entities:
            return AddEntity(structs.replace(entity, label=schema.entity_name(entity.label)))
        case AddRelation(link) if link.label in schema.former_relations:
            return AddRelation(structs.replace(link, label=schema.relation_name(link.label)))
        case ChangeEntity(label=str(label)):
            return structs.replace(operation, label=schema.entity_name(label))
        case ChangeRelation(label=str(label)):
            return structs.replace(operation, label=schema.relation_name(label))
        case RejectSuggestion(id, rejected):
            return RejectSuggestion(suggestion_id(schema, id), rejected)
    return operation


class _Draft:
    def __init__(self, text: str, schema: Schema, layer: Layer, allow_retired: bool) -> None:
        self.text = text
        self.schema = schema
        self.allow_retired = allow_retired
        self.entities = {entity.id: entity for entity in layer.entities}
        self.relations = {relation.id: relation for relation in layer.relations}
        self.rejected = set(layer.rejected)
        self._growth = 0
        """Of the characters under entities. Gold can start past their limit, and may shrink."""
        self._touching: defaultdict[str, list[str]] | None = None
        """From the first removal on: the relations that are or were at each entity."""

    def layer(self) -> Layer:
        check_size(len(self.entities) + len(self.relations))
        if self._growth > 0:
            check_marked_length([s for e in self.entities.values() for s in e.spans], self.text)
        return Layer(
            tuple(self.entities.values()),
            tuple(self.relations.values()),
            tuple(sorted(self.rejected)),
        )

    def apply(self, operation: Operation) -> None:
        match operation:
            case AddEntity(entity):
                self._check_new(entity.id)
                self._put_entity(entity)
            case ChangeEntity():
                self._put_entity(_changed(_existing(self.entities, operation.id), operation))
            case RemoveEntity(id):
                self._remove_entity(id)
            case AddRelation(relation):
                self._check_new(relation.id)
                self._put_relation(relation)
            case ChangeRelation():
                self._put_relation(_changed(_existing(self.relations, operation.id), operation))
            case RemoveRelation(id):
                self.relations.pop(id, None)
            case RejectSuggestion(id, True):
                self.rejected.add(id)
            case RejectSuggestion(id):
                self.rejected.discard(id)

    def _check_new(self, id: str) -> None:
        if len(id) > MAX_ID_LENGTH:
            raise InputError(f"an id may have {MAX_ID_LENGTH} characters, not {len(id):,}")
        if not id or id in self.entities or id in self.relations:
            raise InputError(f"a new item needs an id that the layer does not have, not {id!r}")

    def _check_offered(
        self, label: EntityLabel | RelationLabel, before: Entity | Relation | None
    ) -> None:
        if label.retired and not self.allow_retired and not (before and before.label == label.name):
            raise InputError(f"the label {label.name!r} is retired; choose another")

    def _put_entity(self, entity: Entity) -> None:
        if entity.label not in self.schema.entity_labels:
            raise InputError(f"the schema has no entity label {entity.label!r}")
        before = self.entities.get(entity.id)
        self._check_offered(self.schema.entity_labels[entity.label], before)
        check_spans(self.text, entity)
        spans = trimmed(self.text, entity.spans)
        if not spans:
            raise InputError(f"entity {entity.id} covers only whitespace")
        self._growth += size(spans) - (size(before.spans) if before else 0)
        self.entities[entity.id] = _without_off_switches(structs.replace(entity, spans=spans))

    def _remove_entity(self, id: str) -> None:
        if entity := self.entities.pop(id, None):
            self._growth -= size(entity.spans)
        if self._touching is None:
            self._touching = defaultdict(list)
            for each in self.relations.values():
                self._note_ends(each)
        for known in self._touching.pop(id, ()):
            if (relation := self.relations.get(known)) and id in (relation.source, relation.target):
                del self.relations[known]

    def _note_ends(self, relation: Relation) -> None:
        if self._touching is not None:
            self._touching[relation.source].append(relation.id)
            self._touching[relation.target].append(relation.id)

    def _put_relation(self, relation: Relation) -> None:
        if relation.label not in self.schema.relation_labels:
            raise InputError(f"the schema has no relation label {relation.label!r}")
        _existing(self.entities, relation.source)
        _existing(self.entities, relation.target)
        # An import may have brought a self-loop, which can still be relabelled or flagged.
        before = self.relations.get(relation.id)
        self._check_offered(self.schema.relation_labels[relation.label], before)
        if relation.source == relation.target and not (before and before.source == before.target):
            raise InputError(f"relation {relation.id} would join an entity to itself")
        self.relations[relation.id] = _without_off_switches(relation)
        self._note_ends(relation)


def _existing(items: dict[str, Item], id: str) -> Item:
    if id not in items:
        raise InputError(f"the layer has no item {id!r}; it may have been removed in another tab")
    return items[id]


def _without_off_switches(item: Item) -> Item:
    attributes = {name: value for name, value in item.attributes.items() if value is not False}
    return structs.replace(item, attributes=attributes)


def _changed(item: Item, change: ChangeEntity | ChangeRelation) -> Item:
    fields = {name: value for name, value in structs.asdict(change).items() if value is not UNSET}
    return structs.replace(item, **fields)
