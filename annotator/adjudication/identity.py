"""Ids and fingerprints. They come from content, so every run gives the same thing the same name."""

from collections import defaultdict
from hashlib import blake2b

from msgspec.json import Encoder

from annotator.layer import Entity, Layer, Relation
from annotator.spans import Extent, extent

EntityKey = tuple[Extent, str]
"""Entities with equal keys are identical."""

SourceItem = tuple[str, Entity | Relation]
"""An item with the name of its annotator."""

_encode = Encoder(order="deterministic").encode


def digest(*content: object) -> str:
    return blake2b(_encode(content), digest_size=8).hexdigest()


def entity_id(key: EntityKey) -> str:
    return "e" + digest(key)


def relation_id(source: str, target: str, labels: list[str]) -> str:
    """`labels` are all that competed for the place, so the id does not depend on which won."""
    return "r" + digest(source, target, labels)


def entity_fingerprint(entity: Entity, key: EntityKey) -> str:
    return digest(key, entity.attributes, entity.concepts, entity.notes, entity.flagged)


def relation_fingerprint(relation: Relation, source: EntityKey, target: EntityKey) -> str:
    details = relation.attributes, relation.notes, relation.flagged
    return digest(relation.label, source, target, details)


def items_by_fingerprint(text: str, layers: dict[str, Layer]) -> defaultdict[str, list[SourceItem]]:
    index: defaultdict[str, list[SourceItem]] = defaultdict(list)
    for annotator, layer in layers.items():
        keys = {entity.id: (extent(text, entity.spans), entity.label) for entity in layer.entities}
        for entity in layer.entities:
            index[entity_fingerprint(entity, keys[entity.id])].append((annotator, entity))
        for relation in layer.relations:
            ends = keys[relation.source], keys[relation.target]
            index[relation_fingerprint(relation, *ends)].append((annotator, relation))
    return index
