"""Reads a `.txt` file with the `.ann` file beside it."""

from collections.abc import Callable, Iterator
from itertools import pairwise
from weakref import WeakKeyDictionary

from msgspec import structs

from annotator.errors import InputError, quoted
from annotator.formats.brat.lines import Line, parse_lines
from annotator.formats.brat.offsets import Marked, Offsets, recounted
from annotator.formats.brat.stand_ins import find_stand_ins
from annotator.formats.brat.terms import ANNOTATION, in_order, read_terms
from annotator.formats.counting import read_as
from annotator.formats.options import ReadOptions
from annotator.formats.record import Record
from annotator.formats.report import Report
from annotator.formats.sources import Folder, Source, SourceError
from annotator.layer import (
    Attributes,
    Concept,
    Document,
    Entity,
    Layer,
    Relation,
    check_marked_length,
)
from annotator.limits import MAX_TEXT_LENGTH

# Thousands of documents share one folder's configuration, which is read once.
_roles: WeakKeyDictionary[Source, frozenset[str]] = WeakKeyDictionary()


def recognises(source: Source) -> bool:
    return source.suffix == ".ann" or (source.suffix == ".txt" and bool(source.sibling(".ann")))


def read(source: Source, report: Report, options: ReadOptions) -> Iterator[Record]:
    if source.suffix == ".ann":
        raise SourceError(source.where, f"its text, {source.stem}.txt, must lie beside it")
    content = source.text(MAX_TEXT_LENGTH)
    ann = source.sibling(".ann")
    errors = report.error_count
    standoff = _Standoff(source.folder, report, options.skip_errors)
    try:
        text = standoff.read(content, parse_lines(ann, report) if ann else {})
    except SourceError:
        raise
    except InputError as error:
        raise SourceError((ann or source).where, str(error)) from None
    document = Document(standoff.names.documents.get(source.stem, source.stem), text)
    broken = ("", *standoff.broken) if report.error_count > errors else ()
    layer = standoff.layer() if ann else None
    yield Record(document, layer, source.where, standoff.places, broken=broken)


class _Standoff:
    """One document's lines, each kind taken after the kinds that it can refer to."""

    def __init__(self, folder: Folder, report: Report, skips_errors: bool) -> None:
        self.names = find_stand_ins(folder)
        self.places: dict[str, str] = {}
        self.broken: set[str] = set()
        self._skips_errors = skips_errors
        self._folder = folder
        self._report = report
        self._entities: dict[str, Entity] = {}
        self._relations: dict[str, Relation] = {}
        self._triggers: dict[str, str] = {}
        self._attributes: dict[str, Attributes] = {}
        self._concepts: dict[str, list[Concept]] = {}
        self._notes: dict[str, list[str]] = {}

    def read(self, content: str, lines: dict[str, list[Line]]) -> str:
        """Take in the lines, and give the document's text."""
        self.broken = {id for _, (id,) in lines.get("?", ())}
        text = self._add_entities(content, lines.get("T", []))
        self._add_triggers(lines.get("E", []))
        steps: dict[str, Callable[..., None]] = {
            "R": self._add_relation,
            "E": self._add_roles,
            "*": self._add_equivalence,
            "A": self._add_attribute,
            "M": self._add_attribute,
            "N": self._add_concept,
            "#": self._add_note,
        }
        for kind, step in steps.items():
            for where, fields in lines.get(kind, ()):
                step(where, *fields)
        return text

    def layer(self) -> Layer:
        for id in {*self._attributes, *self._concepts, *self._notes}:
            attributes, notes = self._attributes.get(id, {}), tuple(self._notes.get(id, ()))
            if entity := self._entities.get(id):
                concepts = tuple(self._concepts.get(id, ()))
                self._entities[id] = Entity(
                    id, entity.label, entity.spans, attributes, concepts, notes
                )
            else:
                relation = self._relations[id]
                self._relations[id] = structs.replace(relation, attributes=attributes, notes=notes)
        return Layer(tuple(self._entities.values()), tuple(self._relations.values()))

    def _add_entities(self, content: str, lines: list[Line]) -> str:
        marked: list[Marked] = []
        for _, (_, _, numbers, words) in lines:
            edges = [int(number) for number in numbers.replace(";", " ").split()]
            marked.append((tuple(zip(edges[::2], edges[1::2], strict=True)), words))
        check_marked_length([span for spans, _ in marked for span in spans], content)
        marked, unit = recounted(content, marked)
        if unit:
            self._report.summarise(lines[0][0], read_as(unit))
        offsets = Offsets(content, marked)
        if offsets.skips_returns:
            what = (
                "offsets that count CRLF as one character were moved to the words that they quote"
            )
            self._report.summarise(lines[0][0], what)
        for (where, (id, label, _, _)), (spans, words) in zip(lines, marked, strict=True):
            if problem := offsets.problem(spans, words):
                self._report.error(where, f"entity {id} is refused: {problem}")
                self.broken.add(id)
                continue
            self._entities[id] = Entity(id, self.names.type(label), offsets.spans(spans))
            self.places[id] = where
        return offsets.text

    def _add_triggers(self, lines: list[Line]) -> None:
        used = set()
        for where, (id, head, _) in lines:
            kind, _, trigger = head.partition(":")
            if trigger not in self._entities:
                self._missing(where, trigger, "an entity")
                self.broken.add(id)
                continue
            self._report.summarise(where, "an event became its trigger, with a relation per role")
            if trigger in used:
                self._report.note(where, f"{id} is merged with another event on trigger {trigger}")
            if self.names.type(kind) != self._entities[trigger].label:
                self._report.note(where, f"{id} takes its trigger's label in place of {kind}")
            used.add(trigger)
            self._triggers[id] = trigger

    def _add_relation(self, where: str, id: str, label: str, first: str, second: str) -> None:
        (role, source), (other_role, target) = first.split(":"), second.split(":")
        if in_order([role, other_role])[0] != role:
            source, target = target, source
        self._link(where, id, self.names.type(label), source, target)

    def _add_roles(self, where: str, id: str, head: str, text: str) -> None:
        """brat numbers a role that repeats: Theme, Theme2. Other numbers are part of the role."""
        arguments = [argument.split(":") for argument in text.split()]
        declared = _find_roles(self._folder) if arguments else frozenset()
        present = {role for role, _ in arguments}
        for number, (role, target) in enumerate(arguments, 1):
            bare = role.rstrip("0123456789")
            repeats = role not in declared and (bare in declared or bare in present)
            self._link(where, f"{id}:{number}", bare if repeats else role, id, target)

    def _add_equivalence(self, where: str, id: str, label: str, members: str) -> None:
        self._report.summarise(where, "an equivalence became a chain of relations in text order")
        ids = {found for member in members.split() if (found := self._entity(where, member))}
        chain = sorted(ids, key=lambda id: (self._entities[id].spans, id))
        for source, target in pairwise(chain):
            self._link(
                where, f"*{len(self._relations) + 1}", self.names.type(label), source, target
            )

    def _add_attribute(self, where: str, id: str, name: str, target: str, text: str) -> None:
        value = self.names.value(text.strip()) if text.strip() else True
        if item := self._item(where, target):
            kept = self._attributes.setdefault(item, {}).setdefault(self.names.type(name), value)
            if kept != value:
                what = f"{name} is already {kept} on {item}, so the value {value} is not kept"
                self._report.note(where, what)

    def _add_concept(self, where: str, id: str, target: str, concept: str, name: str) -> None:
        if target in self._relations:
            self._report.note(where, f"{concept} is not kept: only entities have concept ids")
        elif item := self._entity(where, target):
            concept = self.names.concepts.get(concept, concept)
            self._concepts.setdefault(item, []).append(Concept(concept, name.strip()))

    def _add_note(self, where: str, id: str, kind: str, target: str, text: str) -> None:
        if item := self._item(where, target):
            note = text.strip() if kind == "AnnotatorNotes" else f"{kind}: {text.strip()}"
            self._notes.setdefault(item, []).append(note)

    def _link(self, where: str, id: str, label: str, source: str, target: str) -> None:
        first, second = self._entity(where, source), self._entity(where, target)
        if first and second:
            self._relations[id] = Relation(id, label, first, second)
            self.places[id] = where
        else:
            self.broken.add(id)

    def _entity(self, where: str, id: str) -> str | None:
        """The entity that an id means: for an event, its trigger."""
        if id in self._entities:
            return id
        if id not in self._triggers:
            self._missing(where, id, "an entity or event")
        return self._triggers.get(id)

    def _item(self, where: str, id: str) -> str | None:
        return id if id in self._relations else self._entity(where, id)

    def _missing(self, where: str, id: str, kind: str) -> None:
        """A line that was refused has its own error. Those that refer to it are not at fault."""
        if id not in self.broken:
            self._report.error(
                where, f"it refers to {quoted(id)}, which is not {kind} in this file"
            )
        elif self._skips_errors:
            self._report.error(where, f"it is skipped with {id}, which it refers to")


def _find_roles(folder: Folder) -> frozenset[str]:
    """The roles that the configuration declares. Its faults are reported with the schema."""
    source = folder.nearest(ANNOTATION)
    if source is None:
        return frozenset()
    if source not in _roles:
        events = [term for term in read_terms(source, Report()) if term.section == "events"]
        _roles[source] = frozenset(role for term in events for role in term.arguments)
    return _roles[source]
