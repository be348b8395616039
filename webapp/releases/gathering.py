"""Reading a project for a release. The caller holds one snapshot of the database throughout."""

from collections import Counter
from collections.abc import Callable, Iterator
from hashlib import sha256

from django.db.models import Count, Q, Sum

from annotator.adjudication import Settings
from annotator.errors import InputError
from annotator.layer import Document
from annotator.releases.disclosure import MAX_CATEGORY_LENGTH, Disclosure
from annotator.releases.names import MEMBER, Names, is_pseudonym, pseudonyms
from annotator.releases.study import (
    Adjudicated,
    DrawnSample,
    GuidelineText,
    RulesUsed,
    Study,
    Suggested,
    Work,
)
from annotator.sampling.drawing import SOURCE
from annotator.tables.chart import COLOURS
from webapp import stored
from webapp.accounts.models import User
from webapp.corpus.fields import FieldValues, project_fields
from webapp.corpus.queries import chunks, in_corpus
from webapp.corpus.selection import ROUND, categories
from webapp.layers.assistance import assistance
from webapp.layers.models import GOLD, Author, AuthorKind, Draw, StoredLayer, WorkState
from webapp.layers.queries import find_author, submitted, submitted_on
from webapp.projects.models import Project
from webapp.releases import choosing
from webapp.releases.options import ExportSplit
from webapp.releases.payloads import NewRelease
from webapp.review.finishing import UNCHECKED
from webapp.review.models import Stage, StoredStep
from webapp.review.queue import adjudications
from webapp.sampling.payloads import SampleDetail
from webapp.sampling.samples import samples

MAX_SOURCES = len(COLOURS) - 1


class Gathering:
    def __init__(self, project: Project, wanted: NewRelease) -> None:
        self._project, self._wanted = project, wanted
        self._source = source_field(project, wanted)
        rounds = _listed(project, ROUND)
        self._rounds = rounds.values if rounds and _are_categories(rounds, wanted) else []
        self.pseudonyms = _pseudonyms(project)
        self.held: list[list[int]] = []
        """The keys of the documents released so far, as the first and the last of each run."""

    def study(self) -> Study:
        project, wanted = self._project, self._wanted
        drawn = [SampleDetail.of(each) for each in samples(project).reverse() if each.is_stored]
        return Study(
            project=project.name,
            name=wanted.name,
            description=wanted.description,
            licence=wanted.licence,
            schema=project.schema,
            annotators=list(self.pseudonyms.values()),
            rounds=self._rounds,
            split=_in_words(wanted.split) if wanted.split else None,
            guidelines=_guidelines(project),
            samples=[DrawnSample(each.settings.plan, each.sample.funnel) for each in drawn],
            adjudicated=_adjudicated(project),
            suggested=Suggested(
                sources=list(assistance(project).sources),
                models=project.authors.filter(kind=AuthorKind.MODEL).count(),
                withheld=in_corpus(Draw.objects.filter(project=project, withheld=True)).count(),
            ),
            withdrawn=project.withdrawn.count(),
        )

    def disclosure(self) -> Disclosure:
        return Disclosure(
            _names(self._project, self.pseudonyms),
            self._project.schema,
            has_text=self._wanted.has_text,
            fields=self._wanted.fields,
            headings=[name for name in (self._source, ROUND if self._rounds else None) if name],
        )

    def works(self, on_progress: Callable[[int, int], None]) -> Iterator[Work]:
        project, gold = self._project, find_author(self._project, GOLD)
        names, part_of = self.pseudonyms | {gold.pk: GOLD}, self._parts(gold)
        training = set(project.documents.filter(training=True).values_list("pk", flat=True))
        done, total = 0, project.documents.count()
        for chunk in chunks(project.documents.all()):
            on_progress(done, total)
            done += len(chunk)
            found = submitted_on(chunk.keys(), names.keys())
            for pk, document in chunk.items():
                layers = {name: found[pk][key] for key, name in names.items() if key in found[pk]}
                values, is_training = categories(document.meta), pk in training
                round = values.get(ROUND)
                if layers and not is_training:
                    self._hold(pk)
                yield Work(
                    document,
                    layers,
                    source=values.get(self._source or ""),
                    round=round if is_training or round in self._rounds else None,
                    part=part_of(document) if GOLD in layers and not is_training else None,
                    training=is_training,
                )

    def _parts(self, gold: Author) -> Callable[[Document], str | None]:
        if self._wanted.split is None:
            return lambda _: None
        try:
            return choosing.parts(gold, self._wanted.split)
        except InputError as error:
            raise InputError(f"{error} Or release it without a split.") from None

    def _hold(self, key: int) -> None:
        if self.held and self.held[-1][1] == key - 1:
            self.held[-1][1] = key
        else:
            self.held.append([key, key])


def source_field(project: Project, wanted: NewRelease) -> str | None:
    field = _listed(project, wanted.source_field or SOURCE)
    if field and len(field.values) <= MAX_SOURCES and _are_categories(field, wanted):
        return field.name
    if wanted.source_field:
        raise InputError(
            f"The field {wanted.source_field!r} cannot divide the tables. That needs one with 1 to "
            f"{MAX_SOURCES} values, in a release without text of at most {MAX_CATEGORY_LENGTH} "
            "characters each."
        )
    return None


def _listed(project: Project, name: str) -> FieldValues | None:
    return next((field for field in project_fields(project) if field.name == name), None)


def _are_categories(field: FieldValues, wanted: NewRelease) -> bool:
    are_short = all(len(value) <= MAX_CATEGORY_LENGTH for value in field.values)
    return not field.more and (wanted.has_text or are_short)


def _pseudonyms(project: Project) -> dict[int, str]:
    """An annotator keeps theirs from one release to the next, and when a release is imported."""
    given: dict[int, str] = {}
    for earlier in project.releases.values_list("pseudonyms", flat=True):
        given |= {int(author): name for author, name in earlier.items()}
    # Someone who only took part in training has no layer to release, but counts for that round.
    annotators = project.authors.filter(kind=AuthorKind.ANNOTATOR).order_by("pk")
    authors = [a for a in annotators if a.layers.filter(state=WorkState.SUBMITTED).exists()]
    for author in authors:
        is_free = is_pseudonym(author.name) and author.name not in given.values()
        if is_free and author.user_id is None:
            given.setdefault(author.pk, author.name)
    return pseudonyms({a.pk: b"" if a.pk in given else _digest(a) for a in authors}, given)


def _digest(author: Author) -> bytes:
    """Those without work in the corpus come last."""
    digest, layers = sha256(), author.layers.filter(state=WorkState.SUBMITTED)
    rows = layers.order_by("document_id").values_list("document__name", "body")
    for name, body in rows.iterator():
        digest.update(f"{name}\0{body}".encode())
    return bytes([not submitted(author).exists()]) + digest.digest()


def _names(project: Project, given: dict[int, str]) -> Names:
    """Of all who are members, or who once annotated, adjudicated or wrote a guideline."""
    steps = StoredStep.objects.filter(document__project=project)
    people = User.objects.filter(
        Q(pk__in=project.memberships.values("user"))
        | Q(pk__in=project.guidelines.values("user"))
        | Q(pk__in=steps.values("user"))
    )
    stand_ins = dict.fromkeys(people.values_list("username", flat=True), MEMBER)
    authors = project.authors.filter(kind=AuthorKind.ANNOTATOR).order_by("pk")
    for pk, *names in authors.values_list("pk", "name", "user__username"):
        stand_ins |= dict.fromkeys(filter(None, names), given.get(pk, MEMBER))
    return Names({name: stand_in for name, stand_in in stand_ins.items() if name != stand_in})


def _in_words(split: ExportSplit) -> str:
    if split.field:
        return f"as their field “{split.field}” says"
    together = f"equal texts and each “{split.group}”" if split.group else "equal texts"
    return f"by the seed {split.seed}, with {together} kept in one part"


def _guidelines(project: Project) -> list[GuidelineText]:
    layers = StoredLayer.objects.filter(
        author__project=project, author__kind=AuthorKind.ANNOTATOR, state=WorkState.SUBMITTED
    )
    under = in_corpus(layers, "document").values_list("guideline_version")
    counts = dict(under.annotate(Count("pk")))
    return [
        GuidelineText(each.version, each.text, each.note, counts.get(each.version, 0))
        for each in project.guidelines.order_by("version")
    ]


def _adjudicated(project: Project) -> Adjudicated:
    merged = in_corpus(adjudications(project))
    used = Counter[tuple[tuple[str, ...], int]]()
    for text, documents in merged.values_list("run__settings").annotate(Count("pk")):
        settings = stored.decode(text, Settings)
        used[tuple(sorted(settings.off)), settings.min_votes] += documents
    steps = StoredStep.objects.filter(document__in=merged.values("pk"), undone_by=None)
    return Adjudicated(
        merged=merged.count(),
        agreed=merged.filter(differences=0).count(),
        finished=merged.filter(stage=Stage.FINISHED).count(),
        unchecked=merged.filter(UNCHECKED).count(),
        differences=merged.aggregate(total=Sum("differences", default=0))["total"],
        decisions=steps.filter(action="decide").count(),
        edits=steps.filter(action="edit").count(),
        rules=[RulesUsed(count, list(off), votes) for (off, votes), count in sorted(used.items())],
    )
