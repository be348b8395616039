"""How far layers agree. Counts add up over documents, and ratios come last."""

from annotator.agreement.counts import Counts, compare, mean_scores, score
from annotator.agreement.outcomes import ENTITY_MODES, MODES, RELATION_MODES
from annotator.scores import ModeScore, Scores

__all__ = [
    "ENTITY_MODES",
    "MODES",
    "RELATION_MODES",
    "Counts",
    "ModeScore",
    "Scores",
    "compare",
    "mean_scores",
    "score",
]
