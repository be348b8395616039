"""One post, and a way to merge sketches of it."""

from annotator.adjudication import Frequencies, propose
from annotator.schemas import built_in
from tests.annotator.sketches import sketch, worded

POST = "Ativan and yoga eased my muscle and joint pain, not my panic attacks or mood"
COUNTS = Frequencies(
    {"medC": 6548, "treat_drug": 2000, "env_habitual": 300, "qol": 173, "other": 90},
    {"treats": 500, "prescribed_for": 40, "does_not_treat": 70, "other": 900},
)
DRUG, PAIN, MOOD = ("Ativan", "treat_drug"), ("pain", "medC"), ("mood", "qol")


def merge(*layers, counts=COUNTS, schema="bear", text=POST, **options):
    sketches = {
        name: sketch(text, *items)
        for name, items in zip(["alice", "ben", "chen", "dara"], layers, strict=False)
    }
    return propose(text, sketches, built_in(schema), counts, **options)


def gold(result, text=POST):
    return worded(text, result.gold)


def fate(result, annotator, item):
    return next(f for f in result.fates if (f.annotator, f.item) == (annotator, item))


def ruled(result, annotator, item):
    """An item's outcome, followed by its rules."""
    found = fate(result, annotator, item)
    return found.outcome, *found.rules


def linked(*labels):
    """The drug and the pain, with these relations from one to the other."""
    return [DRUG, PAIN, *[("Ativan", label, "pain") for label in labels]]


def relations(result):
    return sorted(relation.label for relation in result.gold.relations)
