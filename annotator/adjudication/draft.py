"""Gold while it is put together. It never holds two identical items, or two with one id."""

from collections.abc import Iterator, Mapping

from msgspec import Struct

from annotator.adjudication.decisions import ChosenEntity, Details, End, Entry
from annotator.adjudication.identity import EntityKey, SourceItem, digest, relation_id
from annotator.adjudication.marks import Link, Mark
from annotator.adjudication.rules import Ruling
from annotator.layer import Attributes
from annotator.schema import Schema
from annotator.spans import Extent, Span


class Node(Struct, eq=False, gc=False, kw_only=True):
    """A gold item, with the annotators' items that went into it."""

    id: str
    label: str
    items: list[SourceItem] = []
    names: tuple[str, ...] = ()
    """What decisions call it."""
    details: Details | None = None
    pooled: bool = False
    """Its items carry more than a label and a place."""
    rulings: tuple[Ruling, ...] = ()
    entry: Entry | None = None
    """The last decision that shaped it."""

    def shaped(self, entry: Entry | None, details: Details | None = None) -> None:
        if entry and (self.entry is None or entry.order > self.entry.order):
            self.entry = entry
        self.details = details or self.details

    @property
    def ends(self) -> tuple["EntityNode", ...]:
        """An entity itself, or a relation's source and target."""
        raise NotImplementedError

    def parts(self) -> Iterator[tuple[str, Attributes]]:
        """The content ids of what it is made of, each with its attributes."""
        raise NotImplementedError


class EntityNode(Node, eq=False, gc=False, kw_only=True):
    spans: tuple[Span, ...]
    extent: Extent
    marks: list[Mark]

    @property
    def ends(self) -> tuple["EntityNode", ...]:
        return (self,)

    def parts(self) -> Iterator[tuple[str, Attributes]]:
        marked = {mark.id: mark for mark in self.marks}
        for name in self.names:
            if name not in marked:
                yield name, {}
        for mark in self.marks:
            for _, entity in mark.entities:
                yield mark.id, entity.attributes


class RelationNode(Node, eq=False, gc=False, kw_only=True):
    source: EntityNode
    target: EntityNode
    links: list[Link] = []

    @property
    def ends(self) -> tuple[EntityNode, ...]:
        return self.source, self.target

    def parts(self) -> Iterator[tuple[str, Attributes]]:
        for name in self.names:
            yield name, {}
        for link in self.links:
            yield link.id, link.relation.attributes

    def is_valid(self, schema: Schema, relabelled: Mapping[Node, str]) -> bool:
        source, target = (relabelled.get(end, end.label) for end in self.ends)
        return schema.allows(self.label, source, target)

    def take(self, link: Link) -> None:
        self.links.append(link)
        self.items.append((link.annotator, link.relation))


class Draft:
    def __init__(self) -> None:
        self.entities: dict[EntityKey, EntityNode] = {}
        self.relations: dict[tuple[EntityNode, str, EntityNode], RelationNode] = {}
        self.named: dict[str, EntityNode] = {}
        self.by_id: dict[str, Node] = {}

    def entity(self, chosen: ChosenEntity, extent: Extent, marks: list[Mark]) -> EntityNode:
        """Lists are shared with the comparison, and so are never added to."""
        key, names = (extent, chosen.label), chosen.names
        items = marks[0].entities if len(marks) == 1 else [i for m in marks for i in m.entities]
        if node := self.entities.get(key):
            node.names, node.marks = node.names + names, node.marks + marks
            node.items = node.items + items
        else:
            id = self._free(names[0])
            node = self.entities[key] = self.by_id[id] = EntityNode(
                id=id,
                label=chosen.label,
                spans=chosen.spans,
                extent=extent,
                names=names,
                marks=marks,
                items=items,
            )
        for name in names:
            self.named.setdefault(name, node)
        return node

    def relation(
        self, source: EntityNode, label: str, target: EntityNode, id: str = ""
    ) -> RelationNode:
        key = source, label, target
        if (node := self.relations.get(key)) is None:
            id = self._free(id or relation_id(source.id, label, target.id))
            node = RelationNode(id=id, label=label, source=source, target=target)
            self.relations[key] = self.by_id[id] = node
        return node

    def ends_of(self, link: Link) -> tuple[EntityNode, EntityNode] | None:
        """None if gold lacks either."""
        source, target = self.named.get(link.source.id), self.named.get(link.target.id)
        return None if source is None or target is None else (source, target)

    def find(self, end: End) -> EntityNode | None:
        return next((self.named[name] for name in end if name in self.named), None)

    def _free(self, id: str) -> str:
        while id in self.by_id:
            id = id[0] + digest(id)
        return id
