"""Suggestions for a document in the editor, or for any text."""

from annotator.collector import collector_paused
from annotator.layer import Layer
from annotator.suggesting.likeness import Fingerprint
from annotator.suggesting.proposing import Suggestions, propose
from annotator.suggesting.verdicts import on_offer
from annotator.suggesting.words import Words
from webapp import stored
from webapp.accounts.models import User
from webapp.corpus.models import StoredDocument
from webapp.database.snapshots import snapshot
from webapp.layers import queries
from webapp.layers.assistance import Assistance, assistance
from webapp.layers.models import AuthorKind, Draw, StoredLayer, WorkState
from webapp.projects.access import Access
from webapp.projects.models import Project
from webapp.suggesting import lexicons
from webapp.suggesting.learning import start_learning
from webapp.suggesting.models import Offer
from webapp.suggesting.recalling import Blind, Recollection


class Offered(Suggestions):
    withheld: bool = False
    """The document was drawn to be annotated without suggestions."""
    learning: bool = False
    """Much is still being counted, so asking again soon may bring more."""


def suggest_text(
    project: Project, user: User | None, text: str, predicted: Layer | None = None
) -> Offered:
    """From gold, the person's own work, term lists and patterns, under a model's `predicted`.

    It is for reviewers, as it draws on all of gold. The text is not stored.
    """
    words = Words(text)
    with snapshot():
        known = Recollection(project, user, None)
        found = propose(words, project.schema, known, predicted=predicted or Layer())
    if known.needs_job:
        start_learning(project)
    return Offered(found.layer, found.grounds, learning=not known.is_whole)


@collector_paused()
def offer(*, access: Access, document: StoredDocument) -> Offered:
    """The suggestions for a person's layer as it is now. What they were offered is recorded."""
    project, settings = access.project, assistance(access.project)
    if settings.order == "uncertainty":
        model = queries.models_in_turn(access).first()
        if model and lexicons.has_unlearned(model):
            start_learning(project)
    if _is_withheld(document, settings):
        return Offered(withheld=True)
    if not settings.sources:
        return Offered()
    words = Words(document.text)
    with snapshot():
        row = queries.own_layers(access).filter(document=document).first()
        work = row.layer if row else Layer()
        known = Recollection(project, access.person, Blind(document.pk, Fingerprint(words)))
        found = propose(
            words,
            project.schema,
            known,
            sources=settings.sources,
            predicted=queries.predictions(access, document),
            work=work,
        )
    if known.needs_job:
        start_learning(project)
    if row is None or row.state != WorkState.SUBMITTED:
        _record(document, access.person, found, work)
    return Offered(found.layer, found.grounds, learning=not known.is_whole)


def _is_withheld(document: StoredDocument, settings: Assistance) -> bool:
    """The first draw holds for everyone, whatever becomes of the settings.

    A document that anyone worked on, or saw suggestions for, before it was drawn is not compared.
    """
    draw = Draw.objects.filter(pk=document.pk).first()
    if draw is None and settings.withhold and settings.sources:
        worked = StoredLayer.objects.filter(document=document, author__kind=AuthorKind.ANNOTATOR)
        is_new = not worked.exists() and not Offer.objects.filter(document=document).exists()
        drawn = {
            "project_id": document.project_id,
            "withheld": is_new and settings.withholds(document.name),
            "share": settings.withhold if is_new else 0,
        }
        draw, _ = Draw.objects.get_or_create(document=document, defaults=drawn)
    return draw is not None and draw.withheld


def _record(document: StoredDocument, user: User, found: Suggestions, work: Layer) -> None:
    offers = Offer.objects.filter(document=document, user=user)
    body = offers.values_list("body", flat=True).first()
    earlier = stored.decode(body, Suggestions) if body else Suggestions()
    if (current := on_offer(found, earlier, work)) != earlier:
        Offer.objects.bulk_create(
            [Offer(document=document, user=user, body=stored.encode(current))],
            update_conflicts=True,
            unique_fields=["document", "user"],
            update_fields=["body"],
        )
