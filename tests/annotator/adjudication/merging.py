"""One post, and a way to merge sketches of it."""

from annotator.adjudication import (
    Frequencies,
    Rulebook,
    Settings,
    Step,
    adjudicate,
    decide,
    differences,
)
from annotator.schemas import built_in
from tests.annotator.sketches import sketch, worded

POST = "Ativan and yoga eased my muscle and joint pain, not my panic attacks or mood"
COUNTS = Frequencies(
    {"medC": 6548, "treat_drug": 2000, "env_habitual": 300, "qol": 173, "other": 90},
    {"treats": 500, "prescribed_for": 40, "does_not_treat": 70, "other": 900},
)
DRUG, PAIN, MOOD = ("Ativan", "treat_drug"), ("pain", "medC"), ("mood", "qol")


def merge(*layers, counts=COUNTS, schema="bear", text=POST, steps=(), off=(), min_votes=1):
    sketches = {
        name: sketch(text, *items)
        for name, items in zip(["alice", "ben", "chen", "dara"], layers, strict=False)
    }
    book = Rulebook(built_in(schema), counts, Settings(frozenset(off), min_votes))
    return adjudicate(text, sketches, book, steps)


def questions(result):
    return [difference for difference in differences(result) if difference.state == "open"]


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


def take(result, decisions):
    return result.after(Step(f"s{len(result.steps) + 1}", decisions))


def difference(result, kind, subject=None):
    (found,) = [d for d in differences(result) if kind in d.kinds and subject in (None, d.subject)]
    return found


def choose(result, kind, choice, subject=None):
    """`choice` is an action, or the annotator to take."""
    found = difference(result, kind, subject)
    (option,) = [o for o in found.options if choice == o.action or choice in o.annotators]
    return take(result, decide(result, found.id, option.id))
