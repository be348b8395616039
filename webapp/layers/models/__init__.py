"""Django finds the models here."""

from webapp.layers.models.assistance import Draw, ProjectAssistance
from webapp.layers.models.layers import (
    AS_IMPORTED,
    GOLD,
    UNLEARNED,
    Author,
    AuthorKind,
    Change,
    Edit,
    StoredLayer,
    WorkState,
)
from webapp.layers.models.queues import (
    Assignment,
    ProjectQueue,
    SentBack,
    Standing,
    Vacancy,
    Workday,
)
from webapp.layers.models.rounds import BlindLayer, Round, RoundDocument

__all__ = [
    "AS_IMPORTED",
    "GOLD",
    "UNLEARNED",
    "Assignment",
    "Author",
    "AuthorKind",
    "BlindLayer",
    "Change",
    "Draw",
    "Edit",
    "ProjectAssistance",
    "ProjectQueue",
    "Round",
    "RoundDocument",
    "SentBack",
    "Standing",
    "StoredLayer",
    "Vacancy",
    "WorkState",
    "Workday",
]
