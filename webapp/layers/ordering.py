"""The order in which a person meets the documents.

What was sent back comes first, then training rounds, then the corpus. Nothing follows a round until
it is opened, since what its discussion settles holds for all later work.
"""

from collections import Counter, defaultdict
from functools import cached_property
from math import inf

from django.db.models import Exists, OuterRef, Q
from msgspec import Struct

from webapp.corpus.models import StoredDocument
from webapp.corpus.queries import among, in_corpus
from webapp.layers import queries, standings, walking
from webapp.layers.assistance import assistance
from webapp.layers.models import RoundDocument, SentBack, StoredLayer, WorkState
from webapp.layers.moving import FINISHED
from webapp.projects.access import Access

LOOK_AHEAD = 600
"""How many finished documents "next" passes before it wraps round to the first unfinished one."""

UNRANKED = 1.0
"""A document's rank is its doubt negated, so those without one come last."""


class Returned(Struct):
    document: int
    name: str
    comment: str


class OwnRound(Struct):
    """One person's progress in a training round."""

    name: str
    done: int
    skipped: int
    total: int


class Queue(Struct):
    """One person's progress. Under a plan, `total` is their even share, or what they have had."""

    next: int | None
    done: int
    skipped: int
    total: int
    training: int
    """Unfinished documents of the training rounds that have begun."""
    rounds: list[OwnRound]
    awaited_round: str | None
    """The first that is not opened. Later rounds and the corpus wait for it."""
    returned: list[Returned]
    planned: bool


class Order:
    """Every document, in the order of import or with those first that the model is unsure of."""

    is_planned = False

    def __init__(self, access: Access) -> None:
        self._access, self._project = access, access.project
        self._author = next(iter(self._project.authors.filter(user=access.person)), None)
        self._standing = standings.standing_of(self._author) if self._author else None
        self._layers = StoredLayer.objects.filter(author=self._author.pk if self._author else 0)
        drafts = self._layers.filter(state=WorkState.DRAFT).order_by("document_id")
        rows = list(drafts.values_list("document", "sentback"))
        self._drafts = [document for document, _ in rows]
        comments = SentBack.objects.filter(pk__in=[pk for _, pk in rows if pk]).order_by("pk")
        fields = "layer__document", "layer__document__name", "comment"
        self._returned = [Returned(*row) for row in comments.values_list(*fields)]

        rounds = RoundDocument.objects.filter(round__project=self._project)
        ordered = rounds.order_by("round_id", "pk")
        members = list(ordered.values_list("pk", "round", "round__name", "round__opened"))
        training = [pk for pk, *_ in members]
        own = self._layers.filter(document__in=training).values_list("document", "state")
        self._training = dict.fromkeys(training, WorkState.NEW.value) | dict(own)
        self._rounds: dict[str, Counter[str]] = defaultdict(Counter)
        for pk, _, name, _ in members:
            self._rounds[name][self._training[pk]] += 1
        unopened = ((round, name) for _, round, name, opened in members if not opened)
        self._awaited: str | None
        last, self._awaited = next(unopened, (inf, None))
        begun = [pk for pk, round, *_ in members if round <= last]
        self._untrained = [pk for pk in begun if self._training[pk] not in FINISHED]
        self._urgent = [*dict.fromkeys([r.document for r in self._returned] + self._untrained)]

        self._model = None
        if assistance(self._project).order == "uncertainty":
            self._model = queries.models_in_turn(access).values_list("pk", flat=True).first()

    def queue(self) -> Queue:
        states = list(self._training.values())
        done, skipped = (
            (self._standing.submitted, self._standing.skipped) if self._standing else (0, 0)
        )
        return Queue(
            next=next(iter(self._urgent), None) or (None if self._awaited else self._first()),
            done=done + states.count(WorkState.SUBMITTED),
            skipped=skipped + states.count(WorkState.SKIPPED),
            total=self._total(done + skipped) + len(states),
            training=len(self._untrained),
            rounds=[
                OwnRound(name, own[WorkState.SUBMITTED], own[WorkState.SKIPPED], own.total())
                for name, own in self._rounds.items()
            ],
            awaited_round=self._awaited,
            returned=self._returned,
            planned=self.is_planned,
        )

    def admit(self, document: StoredDocument) -> bool:
        """Whether the person may work on this document."""
        return True

    def fill(self) -> None:
        """Make sure that the first unfinished document is the person's to work on."""

    def after(self, current: int) -> int | None:
        """The next unfinished document. It wraps round to the first."""
        if current not in self._urgent:
            return self._urgent[0] if self._urgent else self._onward(current)
        at = self._urgent.index(current)
        later = self._urgent[at + 1 :]
        return later[0] if later else self._onward(None) or next(iter(self._urgent[:at]), None)

    def before(self, current: int) -> int | None:
        training = list(self._training)
        if current in self._training:
            return next(reversed(training[: training.index(current)]), None)
        return self._preceding(current) or next(reversed(training), None)

    def _onward(self, current: int | None) -> int | None:
        return None if self._awaited else self._following(current)

    def _total(self, finished: int) -> int:
        return standings.corpus_size(self._project)

    def _courses(self) -> list[walking.Course]:
        ranked = [walking.most_doubtful_first(self._model)] if self._model else []
        return [*ranked, walking.in_import_order(self._project, self._unwanted)]

    def _unwanted(self) -> Q:
        """Documents that `_wanted` would leave out, though maybe not all of them."""
        return Q(Exists(self._layers.filter(document=OuterRef("pk"))))

    def _wanted(self, documents: list[int]) -> set[int]:
        own = self._layers.filter(document__in=among(documents))
        return set(documents).difference(own.values_list("document", flat=True))

    @cached_property
    def _fresh(self) -> int | None:
        """The first document that is new to the person."""
        return walking.resume(self._project, self._standing, self._courses(), self._wanted)

    def _ranks(self, *others: int | None) -> dict[int, tuple[float, int]]:
        """Where some documents and the person's drafts on the corpus stand in the order."""
        keys = {*self._drafts, *others}.difference(self._training, self._urgent)
        doubts: dict[int, float | None] = {}
        if self._model:
            ranked = walking.ranked_by(self._model).filter(document__in=among(filter(None, keys)))
            doubts = dict(ranked.values_list("document", "doubt"))
        ranks = {pk: -doubt for pk, doubt in doubts.items() if doubt is not None}
        return {pk: (ranks.get(pk, UNRANKED), pk) for pk in keys if pk}

    def _first(self) -> int | None:
        ranks = self._ranks(self._fresh)
        return min(ranks, key=ranks.__getitem__, default=None)

    def _following(self, current: int | None) -> int | None:
        """On the corpus. Without `current`, the first there."""
        if current is None or current in self._training:
            return self._first()
        fresh, ranks = self._fresh, self._ranks(self._fresh, current)
        if fresh and ranks[fresh] <= ranks[current]:
            ranks = self._ranks(fresh, current, self._fresh_after(ranks[current]))
        here = ranks.pop(current)
        later = [pk for pk, rank in ranks.items() if rank > here]
        return min(later or ranks, key=ranks.__getitem__, default=None)

    def _fresh_after(self, rank: tuple[float, int]) -> int | None:
        def unranked(documents: list[int]) -> set[int]:
            ranks = self._ranks(*self._wanted(documents))
            return {pk for pk, (place, _) in ranks.items() if place == UNRANKED} - set(self._drafts)

        place: walking.Place = (rank[1],)
        if self._model and rank[0] != UNRANKED:
            course, start = walking.most_doubtful_first(self._model), (-rank[0], rank[1])
            if found := walking.search(course, start, self._wanted, limit=LOOK_AHEAD).found:
                return found
            place = ()
        course = walking.in_import_order(self._project)
        return walking.search(course, place, unranked, limit=LOOK_AHEAD).found

    def _preceding(self, current: int) -> int | None:
        earlier = in_corpus(self._project.documents.filter(pk__lt=current)).order_by("-pk")
        if not self._model:
            return earlier.values_list("pk", flat=True).first()
        rows = walking.ranked_by(self._model)
        doubt = rows.filter(document=current).values_list("doubt", flat=True).first()
        if doubt is None:
            near = earlier.filter(pk__in=earlier.values("pk")[:LOOK_AHEAD])
            rest = near.exclude(Exists(rows.filter(document=OuterRef("pk"))))
            if found := rest.values_list("pk", flat=True).first():
                return found
        else:
            rows = rows.filter(Q(doubt__gt=doubt) | Q(document__lt=current), doubt__gte=doubt)
        return rows.values_list("document", flat=True).last()
