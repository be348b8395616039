"""Applying: the rules' verdicts written out as gold items, fates and questions."""

from collections.abc import Mapping, Sequence

from annotator.adjudication.clusters import Cluster, cluster_marks, merging_order
from annotator.adjudication.details import carry_details, with_details
from annotator.adjudication.entities import judge_entities
from annotator.adjudication.frequencies import Frequencies
from annotator.adjudication.identity import SourceItem, entity_fingerprint, entity_id, relation_id
from annotator.adjudication.marks import Link, read_layers
from annotator.adjudication.questions import (
    Source,
    ask_attributes,
    ask_broken,
    ask_vague,
    link_source,
    quoted,
)
from annotator.adjudication.records import Dispute, Fate, FateOutcome, Proposal
from annotator.adjudication.relations import Verdict, judge_pair
from annotator.adjudication.rules import DUPLICATE, Ruling
from annotator.layer import Entity, Layer, Relation
from annotator.schema import Schema

_ATTRIBUTES = Ruling("attributes")


def propose(
    text: str,
    layers: Mapping[str, Layer],
    schema: Schema,
    frequencies: Frequencies,
    *,
    min_votes: int = 1,
) -> Proposal:
    """What the rules alone make of the annotators' layers, which are keyed by their names."""
    marks, links = read_layers(text, layers, schema)
    homes = cluster_marks(marks, links, merging_order(text, layers))
    clusters = judge_entities(homes, links, schema, frequencies, min_votes)

    writer = _Writer(text, schema)
    for cluster in clusters:
        writer.add_entity(cluster)

    place = {cluster: i for i, cluster in enumerate(clusters)}
    pairs: dict[tuple[int, int], list[Link]] = {}
    for link in links:
        pair = place[homes[link.source]], place[homes[link.target]]
        pairs.setdefault(pair, []).append(link)
    for pair in sorted(pairs):
        source, target = clusters[pair[0]], clusters[pair[1]]
        verdicts = judge_pair(pairs[pair], source, target, schema, frequencies, min_votes)
        writer.add_pair(pairs[pair], source, target, verdicts)
    return writer.proposal(dict(layers))


class _Writer:
    def __init__(self, text: str, schema: Schema) -> None:
        self.text = text
        self.schema = schema
        self.entities: dict[Cluster, Entity] = {}
        self.relations: list[Relation] = []
        self.fates: list[Fate] = []
        self.disputes: list[Dispute] = []
        self.opposites: list[str] = []
        self.possible: set[tuple[str, str, str]] = set()

    def proposal(self, layers: dict[str, Layer]) -> Proposal:
        return Proposal(
            layers,
            Layer(tuple(self.entities.values()), tuple(self.relations)),
            tuple(self.fates),
            tuple(self.disputes),
            tuple(self.opposites),
            tuple(sorted([labels for labels in self.possible if self.schema.allows(*labels)])),
        )

    def add_entity(self, cluster: Cluster) -> None:
        items = [item for mark in cluster.marks for item in mark.entities]
        if cluster.dropped:
            self._record(items, "dropped", cluster.rulings)
            return
        longest = cluster.longest
        entity = Entity(entity_id(longest.key), cluster.label, longest.spans, origin="rule")
        disputes = None
        if carry_details(items):
            entity = with_details(entity, [item for _, item in items])
            sources = [
                Source(annotator, item, entity_fingerprint(item, mark.key))
                for mark in cluster.marks
                for annotator, item in mark.entities
            ]
            disputes = ask_attributes(quoted(self.text, entity), (entity,), sources)
        self.entities[cluster] = entity
        self._record_kept(items, entity.id, cluster.rulings, disputes)

    def add_pair(
        self, links: list[Link], source: Cluster, target: Cluster, verdicts: dict[str, Verdict]
    ) -> None:
        by_label: dict[str, list[Link]] = {label: [] for label in sorted(verdicts)}
        for link in links:
            by_label[link.relation.label].append(link)
        asked = [label for label in by_label if verdicts[label].action == "ask"]
        if asked:
            self._ask(links, asked, self.entities[source], self.entities[target])
        for label, alike in by_label.items():
            verdict = verdicts[label]
            items = [(link.annotator, link.relation) for link in alike]
            if verdict.action == "drop":
                self._record(items, "dropped", (verdict.ruling,))
                continue
            ends = self.entities[source], self.entities[target]
            disputes = self._ask_attributes(alike, *ends) if carry_details(items) else None
            if verdict.action == "ask":
                self.disputes += disputes or ()
                self._record(items, "open", (verdict.ruling,))
                continue
            id = relation_id(ends[0].id, ends[1].id, sorted([label, *verdict.rivals]))
            relation = Relation(id, label, ends[0].id, ends[1].id, origin="rule")
            if disputes is not None:
                relation = with_details(relation, [link.relation for link in alike])
            self.relations.append(relation)
            if verdict.beat_opposite:
                self.opposites.append(id)
            repeated = len({link.annotator for link in alike}) < len(alike)
            rulings = (verdict.ruling, DUPLICATE) if repeated else (verdict.ruling,)
            self._record_kept(items, id, rulings, disputes)
        self._note_possible(list(by_label), source, target)

    def _ask(self, links: list[Link], labels: list[str], source: Entity, target: Entity) -> None:
        if self.schema.allows(labels[0], source.label, target.label):
            labels.sort(key=lambda label: label == self.schema.vague_relation)
            self.disputes.append(ask_vague(self.text, links, labels, source, target))
        else:
            self.disputes.append(ask_broken(self.text, links, source, target, self.schema))

    def _ask_attributes(self, links: list[Link], source: Entity, target: Entity) -> list[Dispute]:
        label = links[0].relation.label
        subject = f"{label} from {quoted(self.text, source)} to {quoted(self.text, target)}"
        return ask_attributes(subject, (source, target), [link_source(link) for link in links])

    def _note_possible(self, labels: list[str], source: Cluster, target: Cluster) -> None:
        """The labels that a person's decision could bring together on this pair."""
        if self.schema.vague_relation is not None:
            labels.append(self.schema.vague_relation)
        for source_label in {source.label, *[mark.label for mark in source.marks]}:
            for target_label in {target.label, *[mark.label for mark in target.marks]}:
                for label in labels:
                    self.possible.add((label, source_label, target_label))

    def _record_kept(
        self,
        items: Sequence[SourceItem],
        gold: str,
        rulings: tuple[Ruling, ...],
        disputes: list[Dispute] | None,
    ) -> None:
        """`disputes` is `None` where the items carry no details."""
        if len(items) == 1:
            self._record(items, "kept", rulings, gold)
        elif disputes is None:
            self._record(items, "merged", rulings, gold)
        else:
            self.disputes += disputes
            disputed = {dispute.attribute for dispute in disputes}
            for item in items:
                waits = not disputed.isdisjoint(item[1].attributes)
                self._record([item], "open" if waits else "merged", (*rulings, _ATTRIBUTES), gold)

    def _record(
        self,
        items: Sequence[SourceItem],
        outcome: FateOutcome,
        rulings: tuple[Ruling, ...],
        gold: str | None = None,
    ) -> None:
        names: tuple[str, ...]
        if len(rulings) == 1:
            names, reason = (rulings[0].rule,), rulings[0].reason
        else:
            names = tuple(dict.fromkeys([ruling.rule for ruling in rulings]))
            reason = "; ".join([ruling.reason for ruling in rulings if ruling.reason])
        for annotator, item in items:
            self.fates.append(Fate(annotator, item.id, outcome, names, gold, reason))
