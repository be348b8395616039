"""Gold while people's decisions are laid over what the rules made.

A decision may be older than the proposal, so it finds its place through the annotators' items and
their fates, never through gold ids. Gold gains no invalid relation, self-loop or duplicate.
"""

from collections import defaultdict

from msgspec import structs

from annotator.adjudication.identity import SourceItem, digest, relation_id
from annotator.adjudication.records import (
    ChosenEnd,
    ChosenRelation,
    Decision,
    Fate,
    FateOutcome,
    Proposal,
)
from annotator.layer import Entity, Layer, Relation
from annotator.spans import extent

_ItemKey = tuple[str, str]


class Draft:
    def __init__(self, text: str, proposal: Proposal) -> None:
        self.text = text
        self.valid = set(proposal.valid)
        self.entities = {entity.id: entity for entity in proposal.gold.entities}
        self.by_content = {(extent(text, e.spans), e.label): e.id for e in proposal.gold.entities}
        self.restored: set[str] = set()
        self.relations: dict[str, Relation] = {}
        self.touching: defaultdict[str, dict[tuple[str, str, str], str]] = defaultdict(dict)
        for relation in proposal.gold.relations:
            self._put(relation)
        self.proposed = {(fate.annotator, fate.item): fate for fate in proposal.fates}
        self.fates = dict(self.proposed)
        self.behind: defaultdict[str | None, list[_ItemKey]] = defaultdict(list)
        for key, fate in self.fates.items():
            self.behind[fate.gold].append(key)

    def gold(self) -> Layer:
        return Layer(tuple(self.entities.values()), tuple(self.relations.values()))

    def all_fates(self) -> tuple[Fate, ...]:
        return tuple(self.fates.values())

    def entities_of(self, source: SourceItem) -> tuple[str, ...]:
        """The gold entity that an entity went into, or those that a relation's ends did."""
        annotator, item = source
        ids = [item.id] if isinstance(item, Entity) else [item.source, item.target]
        return tuple([gold for id in ids if (gold := self.fates[annotator, id].gold)])

    def dropped(self, items: list[SourceItem]) -> bool:
        return all(self.fates[name, item.id].outcome == "dropped" for name, item in items)

    def keep_open(self, items: list[SourceItem]) -> None:
        """Items that still wait for another answer."""
        for annotator, item in items:
            key = annotator, item.id
            if self.proposed[key].outcome == "open":
                self.fates[key] = structs.replace(self.fates[key], outcome="open")

    def apply(self, decision: Decision, items: list[SourceItem]) -> None:
        dispute = decision.dispute
        effect = dispute.effects[decision.option]
        title = next(o.title for o in dispute.question.options if o.id == decision.option)
        why = dispute.question.rule, f"a person chose: {title}"
        if dispute.attribute is not None:
            self._set_attribute(items, dispute.attribute, effect.value, why)
        else:
            relations = [(name, item) for name, item in items if isinstance(item, Relation)]
            self._set_relations(relations, effect.relations, why)

    def _set_attribute(
        self, items: list[SourceItem], name: str, value: str | bool | None, why: tuple[str, str]
    ) -> None:
        for annotator, item in items:
            fate = self.fates[annotator, item.id]
            if fate.gold is None:
                continue
            gold = self.entities.get(fate.gold) or self.relations[fate.gold]
            attributes = {key: old for key, old in gold.attributes.items() if key != name}
            if value is not None:
                attributes[name] = value
            gold = structs.replace(gold, attributes=attributes, origin="person")
            if isinstance(gold, Entity):
                self.entities[gold.id] = gold
            else:
                self.relations[gold.id] = gold
            self._amend((annotator, item.id), why)

    def _set_relations(
        self,
        items: list[tuple[str, Relation]],
        chosen: tuple[ChosenRelation, ...],
        why: tuple[str, str],
    ) -> None:
        """Replace whatever the rules made of the items with the relations that were chosen."""
        by_label: defaultdict[str, dict[_ItemKey, None]] = defaultdict(dict)
        removed: dict[str, Relation] = {}
        for annotator, item in items:
            by_label[item.label][annotator, item.id] = None
            id = self.fates[annotator, item.id].gold
            if id in self.relations and self.relations[id].origin == "rule":
                removed[item.label] = self._remove(id)
                by_label[item.label] |= dict.fromkeys(self.behind.pop(id))
        for keys in by_label.values():
            for key in keys:
                self.fates[key] = Fate(*key, "dropped", why[:1], None, why[1])

        for choice in chosen:
            annotator, item = next(item for item in items if item[1].label == choice.stands_for)
            source, target = self._ends(choice, annotator, item, why)
            label = choice.relation.label
            id = self.touching[source].get((label, source, target))
            id = id or relation_id(source, target, [label])
            # The rules' own version has the details of any item that joined it since.
            base = self.relations.get(id) or removed.get(choice.stands_for) or choice.relation
            ends = {"source": source, "target": target}
            self._put(structs.replace(base, id=id, label=label, origin="person", **ends))
            self._fill(id, list(by_label[choice.stands_for]), why)

    def _ends(
        self, choice: ChosenRelation, annotator: str, item: Relation, why: tuple[str, str]
    ) -> tuple[str, str]:
        """Gold entities on which the relation is valid. Merged labels stay if they can."""
        keys = (annotator, item.source), (annotator, item.target)
        ids = [self.fates[key].gold for key in keys]
        ends = choice.source, choice.target
        labels = [
            end.label if end.restored or id is None else self.entities[id].label
            for end, id in zip(ends, ids, strict=True)
        ]
        if (choice.relation.label, labels[0], labels[1]) not in self.valid:
            labels = [end.label for end in ends]
        source = self._end(ids[0], ends[0], labels[0], why)
        target = self._end(ids[1], ends[1], labels[1], why, taken=source)
        if source == target:
            source, target = (self._end(None, end, end.label, why) for end in ends)
        for key, id in zip(keys, (source, target), strict=True):
            if self.fates[key].gold is None:
                self._fill(id, [key], why)
        return source, target

    def _end(
        self, id: str | None, end: ChosenEnd, label: str, why: tuple[str, str], taken: str = ""
    ) -> str:
        """The entity `id` with this label, or a second on its span if it cannot give up its own."""
        spans = end.spans if id is None else self.entities[id].spans
        content = extent(self.text, spans), label
        if content not in self.by_content:
            if id is not None and id != taken and self._can_relabel(id, label):
                del self.by_content[content[0], self.entities[id].label]
                self.entities[id] = structs.replace(self.entities[id], label=label, origin="person")
                for key in self.behind[id]:
                    self._amend(key, why)
            else:
                id = "e" + digest(content, "person")
                self.entities[id] = Entity(id, label, spans, origin="person")
                self.restored.add(id)
            self.by_content[content] = id
        id = self.by_content[content]
        if end.restored:
            self.entities[id] = structs.replace(self.entities[id], origin="person")
            self.restored.add(id)
        return id

    def _can_relabel(self, id: str, label: str) -> bool:
        def label_of(end: str) -> str:
            return label if end == id else self.entities[end].label

        return id not in self.restored and all(
            (relation, label_of(source), label_of(target)) in self.valid
            for relation, source, target in self.touching[id]
        )

    def _put(self, relation: Relation) -> None:
        self.relations[relation.id] = relation
        for end in relation.source, relation.target:
            self.touching[end][relation.label, relation.source, relation.target] = relation.id

    def _remove(self, id: str) -> Relation:
        relation = self.relations.pop(id)
        for end in relation.source, relation.target:
            del self.touching[end][relation.label, relation.source, relation.target]
        return relation

    def _fill(self, gold: str, keys: list[_ItemKey], why: tuple[str, str]) -> None:
        """Record that the items went into a gold item because of a decision."""
        self.behind[gold] += keys
        for key in keys:
            self.fates[key] = Fate(*key, self._outcome(gold), why[:1], gold, why[1])

    def _amend(self, key: _ItemKey, why: tuple[str, str]) -> None:
        fate = self.fates[key]
        self.fates[key] = structs.replace(
            fate,
            outcome=self._outcome(fate.gold),
            rules=tuple(dict.fromkeys([*fate.rules, why[0]])),
            reason="; ".join(filter(None, [fate.reason, why[1]])),
        )

    def _outcome(self, gold: str | None) -> FateOutcome:
        return "merged" if len(self.behind[gold]) > 1 else "kept"
