"""Seeded synthetic documents with `bear` labels, as native JSONL records."""

import json
import random
from itertools import pairwise
from typing import Any

Record = dict[str, Any]

_NAMES = {
    "treat_drug": "Ativan|Lyrica|prednisone|folic acid|amoxicillin|low dose naltrexone",
    "medC": "rash|joint pain|insomnia|brain fog|anaemia|chronic kidney disease",
    "treat_therapy": "dialysis|physio|talk therapy|surgery",
    "qol": "sleep|mood|daily life",
}
_WORDS = (
    "i she they was were has been on off for the a my her about three days weeks now again and but "
    "then still never feels better worse nurse ward noted asked told morning night before without"
)
_RELATIONS = ("is_type_of", "other", "treats", "cause_of")


def document(id: str, words: int, entities: int, relations: int) -> Record:
    """The id is the seed. Each relation joins an entity to the next, or to one a little further."""
    chance = random.Random(id)
    pieces = chance.choices(_WORDS.split(), k=words - entities // 2)
    labelled = set(chance.sample(range(len(pieces)), entities))
    text, marked = "", []
    for index, piece in enumerate(pieces):
        if index in labelled:
            label = chance.choice(list(_NAMES))
            piece = chance.choice(_NAMES[label].split("|"))
            span = [len(text), len(text) + len(piece)]
            marked.append({"id": f"e{len(marked)}", "label": label, "spans": [span]})
        text += piece + (".\n" if index % 65 == 64 else ". " if index % 13 == 12 else " ")
    near = [*pairwise(marked), *zip(marked[::3], marked[2::3], strict=False)]
    links = [
        {"label": chance.choice(_RELATIONS), "source": a["id"], "target": b["id"]}
        for a, b in chance.sample(near, relations)
    ]
    return {"id": id, "text": text, "entities": marked, "relations": links}


def tweets(count: int = 10_000) -> list[Record]:
    """45 words, 3 entities and 1.4 relations each."""
    sources = ("drug", "condition", "manual")
    return [
        document(f"t{n}", 45, 3, 1 + (n % 5 < 2)) | {"meta": {"source": sources[n % 3]}}
        for n in range(count)
    ]


def note(times: int = 1) -> Record:
    """Ten times the note is the long document."""
    return document(f"note-{times}", 2500 * times, 170 * times, 120 * times)


def hub() -> Record:
    """2,400 relations, all to the first entity."""
    record = document("hub", 10_000, 2_401, 0)
    first, *others = [entity["id"] for entity in record["entities"]]
    return record | {
        "relations": [{"label": "other", "source": e, "target": first} for e in others]
    }


def second_opinion(record: Record) -> Record:
    """Another annotator's layer: a tenth each of the entities are missed, relabelled or longer."""
    chance = random.Random(f"second {record['id']}")
    entities = []
    for entity in record["entities"]:
        roll, ((start, end),) = chance.randrange(10), entity["spans"]
        if roll == 1:
            entity = entity | {"label": chance.choice(list(_NAMES))}
        elif roll == 2:
            entity = entity | {
                "spans": [[record["text"].rfind(" ", 0, max(0, start - 1)) + 1, end]]
            }
        if roll:
            entities.append(entity)
    ids = {entity["id"] for entity in entities}
    relations = [
        relation | {"label": chance.choice(_RELATIONS)} if chance.random() < 0.2 else relation
        for relation in record["relations"]
        if {relation["source"], relation["target"]} <= ids
    ]
    return record | {"entities": entities, "relations": relations}


def jsonl(records: list[Record]) -> bytes:
    return "".join(f"{json.dumps(record)}\n" for record in records).encode()
