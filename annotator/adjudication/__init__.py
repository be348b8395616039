"""Several annotators' layers made into one gold layer.

`propose` compares the layers and applies the rules. What no rule may decide becomes a question,
`decide` records a person's answer, and `settle` lays the answers over the proposal.
"""

from annotator.adjudication.decisions import decide, settle
from annotator.adjudication.frequencies import Frequencies, count_frequencies
from annotator.adjudication.proposal import propose
from annotator.adjudication.records import (
    Decision,
    Fate,
    Option,
    Outcome,
    Proposal,
    Question,
    tally,
)
from annotator.adjudication.rules import RULES

__all__ = [
    "RULES",
    "Decision",
    "Fate",
    "Frequencies",
    "Option",
    "Outcome",
    "Proposal",
    "Question",
    "count_frequencies",
    "decide",
    "propose",
    "settle",
    "tally",
]
