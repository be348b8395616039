"""Cases: the groups of items that are decided together."""

from collections.abc import Iterable

from msgspec import Struct

from annotator.adjudication.decisions import (
    NEEDED,
    ChosenEntity,
    ChosenRelation,
    Decision,
    Entry,
    Place,
)
from annotator.adjudication.differences import Kind, State
from annotator.adjudication.draft import EntityNode, Node, RelationNode
from annotator.adjudication.identity import SourceItem, digest
from annotator.adjudication.marks import Link, Mark
from annotator.adjudication.rules import Ruling


class Case(Struct, eq=False, gc=False, kw_only=True):
    """Without `kinds`, the annotators agree. Without items, a person added it."""

    id: str
    sources: tuple[str, ...] = ()
    """The content ids of the annotators' items in it, sorted."""
    kinds: tuple[Kind, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    state: State = "ruled"
    opposite: bool = False
    entry: Entry | None = None
    """The decision that stands on it."""

    @property
    def items(self) -> list[SourceItem]:
        raise NotImplementedError

    @property
    def nodes(self) -> Iterable[Node]:
        """What gold has for it."""
        raise NotImplementedError

    @property
    def places(self) -> tuple[Place, ...]:
        return ()

    @property
    def labels(self) -> set[str]:
        return {item.label for _, item in self.items}

    def decision(
        self,
        option: str,
        title: str,
        *,
        entities: tuple[ChosenEntity, ...] = (),
        relations: tuple[ChosenRelation, ...] = (),
    ) -> Decision:
        kinds = () if option == NEEDED else self.kinds
        return Decision(
            self.id, self.sources, option, title, kinds, entities, relations, places=self.places
        )


class EntityCase(Case, eq=False, gc=False, kw_only=True):
    marks: list[Mark]
    ruled: tuple[ChosenEntity, ...] = ()
    """What the rules make of it, or would if none were off."""
    chosen: tuple[ChosenEntity, ...] = ()
    made: tuple[EntityNode, ...] = ()
    """The gold entity for each of `chosen`."""

    @property
    def items(self) -> list[SourceItem]:
        return [item for mark in self.marks for item in mark.entities]

    @property
    def nodes(self) -> Iterable[Node]:
        return self.made

    @property
    def places(self) -> tuple[Place, ...]:
        return tuple(sorted([(mark.spans,) for mark in self.marks for _ in mark.entities]))


class RelationCase(Case, eq=False, gc=False, kw_only=True):
    links: list[Link]
    ruled: tuple[Link, ...] = ()
    """Those that the rules keep, or would if none were off."""
    undecidable: bool = False
    """No rule has an answer."""
    made: dict[Link | ChosenRelation, RelationNode] = {}

    @property
    def items(self) -> list[SourceItem]:
        return [(link.annotator, link.relation) for link in self.links]

    @property
    def nodes(self) -> Iterable[Node]:
        return self.made.values()

    @property
    def places(self) -> tuple[Place, ...]:
        return tuple(sorted([(link.source.spans, link.target.spans) for link in self.links]))

    @property
    def chosen(self) -> dict[ChosenRelation, RelationNode]:
        """What gold has for it, in the form that a decision takes."""
        return {
            chosen_link(key) if isinstance(key, Link) else key: node
            for key, node in self.made.items()
        }


class AttributeCase(Case, eq=False, gc=False, kw_only=True):
    node: Node
    name: str
    values: list[str | bool]
    value: str | bool | None = None

    @property
    def items(self) -> list[SourceItem]:
        return self.node.items

    @property
    def nodes(self) -> Iterable[Node]:
        return (self.node,)


def case_id(sources: tuple[str, ...]) -> str:
    return "d" + digest(sources)


def attribute_source(part: str, name: str, value: str | bool | None) -> str:
    return digest(part, name, value)


def attribute_sources(node: Node, name: str) -> tuple[str, ...]:
    return tuple(sorted({attribute_source(id, name, own.get(name)) for id, own in node.parts()}))


def chosen_link(link: Link) -> ChosenRelation:
    return ChosenRelation(link.label, (link.source.id,), (link.target.id,), link.id)
