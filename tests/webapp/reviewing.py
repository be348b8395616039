"""Documents that annotators differ on, and an adjudicator at work on one."""

import uuid

from tests.webapp.cast import ANXIETY, ATIVAN, POST, entity, relation

SEVERE = entity("e3", "medC", "severe anxiety")
TREATS = relation("r1", "treats", "e1", "e3")
VAGUE = relation("r1", "other", "e1", "e3")


def dispute(alice, ben, adjudicator, post):
    """Gold with a boundary that the rules settle, and a question: `treats` against `other`."""
    alice.submit(post, ATIVAN, ANXIETY, TREATS)
    ben.submit(post, ATIVAN, SEVERE, VAGUE)
    adjudicator.job("adjudications")
    return post


def two_layers(manager, *pairs):
    """A merged document `d0`, `d1`, … for each pair of lists of items. Returns their numbers."""
    for side, layer in enumerate(["a", "b"]):
        records = [
            {
                "id": f"d{n}",
                "text": POST,
                "meta": {"round": n % 2},
                "entities": [item for item in pair[side] if "spans" in item],
                "relations": [item for item in pair[side] if "spans" not in item],
            }
            for n, pair in enumerate(pairs)
        ]
        manager.add(*records, layer=layer)
    manager.job("adjudications")
    return list(manager.project.documents.order_by("pk").values_list("pk", flat=True))


def gold_relations(person):
    return person.get("stats")["relations"]


class Desk:
    """One person's open page: it knows only what the replies to that person have said."""

    def __init__(self, person, document):
        self.person, self.path = person, f"documents/{document}/review"
        self.review = person.get(self.path)

    def send(self, action, method="post", **fields):
        request = {"request_id": str(uuid.uuid4()), "base_version": self.review["version"]}
        reply = self.person.send(method, f"{self.path}/{action}", request | fields)
        if reply.status_code in (200, 409):
            self.review = reply.json().get("review", reply.json())
        return reply

    def difference(self, kind):
        (found,) = [each for each in self.review["differences"] if kind in each["kinds"]]
        return found

    def option(self, kind, choice):
        """`choice` is an action, or the annotator to take."""
        found = self.difference(kind)
        (option,) = [o for o in found["options"] if choice in (o["action"], *o["annotators"])]
        return {"difference": found["id"], "option": option["id"]}

    def choose(self, kind, choice, **fields):
        return self.send("decisions", **self.option(kind, choice), **fields)

    def undo(self):
        return self.send(f"steps/{self.review['steps'][-1]['id']}", "delete")
