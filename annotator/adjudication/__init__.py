"""Several annotators' layers made into one gold layer.

Gold is a function of the layers, the rules and a log of people's steps: `adjudicate`. Whatever a
person does, from one key to a free edit, becomes decisions in that log, and undoing is leaving a
step out.
"""

from annotator.adjudication.decisions import Decision, Step
from annotator.adjudication.describing import differences, provenance
from annotator.adjudication.differences import Difference, Settings
from annotator.adjudication.editing import edit
from annotator.adjudication.fates import Fate, tally
from annotator.adjudication.frequencies import Frequencies, count_frequencies
from annotator.adjudication.options import accept_all, decide
from annotator.adjudication.outcome import Outcome, adjudicate
from annotator.adjudication.rules import RULES, SWITCHABLE, Rulebook
from annotator.adjudication.undoing import undone

__all__ = [
    "RULES",
    "SWITCHABLE",
    "Decision",
    "Difference",
    "Fate",
    "Frequencies",
    "Outcome",
    "Rulebook",
    "Settings",
    "Step",
    "accept_all",
    "adjudicate",
    "count_frequencies",
    "decide",
    "differences",
    "edit",
    "provenance",
    "tally",
    "undone",
]
