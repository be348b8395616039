"""What the review page shows of one document."""

from collections.abc import Iterator, Mapping

from annotator.adjudication import RULES, differences, provenance
from annotator.layer import Layer
from annotator.spans import merged
from webapp.corpus.models import StoredDocument
from webapp.layers.models import AuthorKind, WorkState
from webapp.layers.payloads import DocumentDetail
from webapp.layers.plans import layers_needed
from webapp.layers.queries import visible_layers
from webapp.projects.access import Access
from webapp.review.casefiles import Casefile, open_files, standing_steps
from webapp.review.models import Stage
from webapp.review.payloads.reviews import AuthoredLayer, Remark, Review, StepDetail
from webapp.review.queue import adjudications, unmerged

OPERATOR = "the command line"


def review(access: Access, document: StoredDocument, file: Casefile | None = None) -> Review:
    """`file` saves working gold out again where the caller just has."""
    project = access.project
    if file is None:
        file = next(open_files(project, adjudications(project).filter(pk=document.pk)), None)
    if file is None:
        return _unmerged(access, document)
    row, outcome = file.row, file.outcome
    stale = unmerged(project).filter(document=document).exists()
    changed = []
    if stale:
        now, _ = _submitted(access, document)
        names = now.keys() | outcome.layers.keys()
        changed = sorted([name for name in names if now.get(name) != outcome.layers.get(name)])
    finished_by = None
    if row.stage == Stage.FINISHED:
        finished_by = row.finished_by.username if row.finished_by else OPERATOR
    return Review(
        document=DocumentDetail.of(document),
        layers=_authored(access, document, outcome.layers, changed),
        remarks=list(_remarks(outcome.layers)),
        gold=outcome.gold,
        gold_imported=False,
        version=row.version,
        stale=stale,
        changed=changed,
        finished_by=finished_by,
        differences=differences(outcome),
        provenance=provenance(outcome),
        steps=list(_steps(file)),
        rules=RULES,
    )


def _unmerged(access: Access, document: StoredDocument) -> Review:
    layers, gold = _submitted(access, document)
    return Review(
        document=DocumentDetail.of(document),
        layers=_authored(access, document, layers, []),
        remarks=list(_remarks(layers)),
        gold=gold,
        gold_imported=gold is not None,
        version=0,
        stale=False,
        changed=[],
        finished_by=None,
        differences=[],
        provenance={},
        steps=[],
        needed=None
        if document.training
        else layers_needed(access.project, [document.pk])[document.pk],
        rules=RULES,
    )


def _submitted(access: Access, document: StoredDocument) -> tuple[dict[str, Layer], Layer | None]:
    """The annotators' layers by name, and gold."""
    rows = visible_layers(access).filter(document=document, state=WorkState.SUBMITTED)
    layers, gold = {}, None
    for row in sorted(rows.select_related("author"), key=lambda row: row.author.name):
        if row.author.kind == AuthorKind.ANNOTATOR:
            layers[row.author.name] = row.layer
        elif row.author.kind == AuthorKind.GOLD:
            gold = row.layer
    return layers, gold


def _authored(
    access: Access, document: StoredDocument, layers: Mapping[str, Layer], changed: list[str]
) -> list[AuthoredLayer]:
    """A layer that has `changed` is shown as it was, so its row's guideline is not its own."""
    rows = visible_layers(access).filter(document=document, imported=False)
    versions = dict(rows.values_list("author__name", "guideline_version"))
    return [
        AuthoredLayer(name, layer, None if name in changed else versions.get(name))
        for name, layer in layers.items()
    ]


def _remarks(layers: Mapping[str, Layer]) -> Iterator[Remark]:
    for name, layer in layers.items():
        spans = {entity.id: entity.spans for entity in layer.entities}
        for entity in layer.entities:
            if entity.notes or entity.flagged:
                yield Remark(name, entity.id, entity.spans, entity.notes, entity.flagged)
        for link in layer.relations:
            if link.notes or link.flagged:
                ends = merged(spans[link.source] + spans[link.target])
                yield Remark(name, link.id, ends, link.notes, link.flagged)


def _steps(file: Casefile) -> Iterator[StepDetail]:
    standing = file.outcome.standing
    rows = standing_steps([file.row.pk]).values_list(
        "request_id", "action", "title", "user__username", "reason", "created", "sweep"
    )
    for id, action, title, by, reason, created, sweep in rows:
        lapsed = action != "finish" and str(id) not in standing
        yield StepDetail(str(id), action, title, by, reason, created, sweep, lapsed)  # type: ignore[arg-type]
