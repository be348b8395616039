from collections.abc import Callable
from typing import Any
from uuid import UUID

from drf_spectacular.utils import extend_schema
from msgspec import Raw, json
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.adjudication import Settings
from annotator.collector import collector_paused
from webapp.corpus.models import StoredDocument
from webapp.corpus.selection import Selection
from webapp.jobs.api import accepted
from webapp.jobs.models import JobKind
from webapp.jobs.payloads import JobDetail
from webapp.jobs.services import start_job
from webapp.projects.views import ReviewerView
from webapp.rest.openapi import parameters
from webapp.rest.payloads import body, query
from webapp.review import configuring, deciding, finishing, fixing, queue, sweeping
from webapp.review.adjudicating import AdjudicationOptions, merge_one
from webapp.review.casefiles import Casefile
from webapp.review.payloads import gold, sweeps
from webapp.review.payloads.reviews import GoldEdit, NewDecision, NewStep, Review, ReviewConflict
from webapp.review.reviewing import review

_CHANGED = {200: Review, 409: ReviewConflict}


class AdjudicationsView(ReviewerView):
    @extend_schema(request=AdjudicationOptions, responses={202: JobDetail})
    def post(self, request: Request) -> Response:
        """Start running the rules."""
        options = body(request, AdjudicationOptions)
        return accepted(start_job(access=self.access, kind=JobKind.ADJUDICATION, options=options))


class GoldView(ReviewerView):
    @extend_schema(responses=gold.GoldSummary)
    def get(self, request: Request) -> Response:
        return Response(queue.gold_summary(self.access.project))


class RulesView(ReviewerView):
    @extend_schema(responses=gold.RuleSettings)
    def get(self, request: Request) -> Response:
        return Response(configuring.rule_settings(self.access.project))

    @extend_schema(request=Settings, responses=gold.RuleSettings)
    def put(self, request: Request) -> Response:
        """Set which rules are off, and the minimum of votes, for later runs."""
        configuring.set_rules(project=self.access.project, settings=body(request, Settings))
        return self.get(request)


class GoldDocumentsView(ReviewerView):
    @extend_schema(parameters=parameters(gold.GoldQuery), responses=gold.GoldPage)
    def get(self, request: Request) -> Response:
        """The queue: open questions first, then opposite relations, then other differences."""
        return Response(queue.gold_page(self.access.project, query(request, gold.GoldQuery)))


class FinishAgreedView(ReviewerView):
    @extend_schema(request=Selection, responses=gold.DocumentCount)
    def post(self, request: Request) -> Response:
        """Finish every document on which the annotators agree in full."""
        finished = finishing.finish_agreed(access=self.access, selection=body(request, Selection))
        return Response(gold.DocumentCount(finished))


class AcceptanceView(ReviewerView):
    @extend_schema(request=Selection, responses=gold.DocumentCount)
    def post(self, request: Request) -> Response:
        """Finish every document with differences, but no question, opposite relations or flag."""
        finished = finishing.accept_rules(access=self.access, selection=body(request, Selection))
        return Response(gold.DocumentCount(finished))

    @extend_schema(parameters=parameters(Selection), responses={200: gold.DocumentCount})
    def delete(self, request: Request) -> Response:
        """Reopen the finished documents that have a difference which only the rules decided."""
        selection = query(request, Selection)
        reopened = finishing.reopen_unchecked(access=self.access, selection=selection)
        return Response(gold.DocumentCount(reopened))


class FixesView(ReviewerView):
    @extend_schema(responses=sweeps.FixList)
    def get(self, request: Request) -> Response:
        """The latest fixes, newest first."""
        return Response(sweeps.FixList(fixing.recent_fixes(self.access.project)))

    @extend_schema(request=sweeps.NewFix, responses=sweeps.SweepResult)
    def post(self, request: Request) -> Response:
        """Fix places from a preview."""
        return Response(fixing.fix(access=self.access, request=body(request, sweeps.NewFix)))


class SweepView(ReviewerView):
    @extend_schema(responses={200: sweeps.SweepUndone})
    def delete(self, request: Request, sweep: int) -> Response:
        """Undo a fix, or a decision that was applied to like cases, where nothing rests on it."""
        return Response(sweeping.undo(access=self.access, sweep=sweep))


def _encoded(payload: Review | ReviewConflict, status: int = 200) -> Response:
    """A response is part of a cycle, and would keep a large review's objects long after its use."""
    return Response(Raw(json.encode(payload)), status=status)


class DocumentView(ReviewerView):
    """The base of the routes under one document's review."""

    document: StoredDocument

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.document = self.access.project.documents.get(pk=self.kwargs.pop("document"))

    @collector_paused()
    def changed(self, service: Callable[..., Casefile | None], **arguments: Any) -> Response:
        try:
            file = service(access=self.access, document=self.document, **arguments)
        except deciding.ConflictError as error:
            current = review(self.access, self.document)
            return _encoded(ReviewConflict(str(error), current), status=409)
        return _encoded(review(self.access, self.document, file))


class ReviewView(DocumentView):
    @extend_schema(responses=Review)
    @collector_paused()
    def get(self, request: Request) -> Response:
        return _encoded(review(self.access, self.document))


class NeighboursView(DocumentView):
    @extend_schema(parameters=parameters(gold.GoldFilter), responses=gold.Neighbours)
    def get(self, request: Request) -> Response:
        """Ask on arriving: decisions move a document down the queue."""
        wanted = query(request, gold.GoldFilter)
        return Response(queue.neighbours(self.access.project, self.document.pk, wanted))


class DecisionsView(DocumentView):
    @extend_schema(request=NewDecision, responses=_CHANGED)
    def post(self, request: Request) -> Response:
        """Decide a difference. It conflicts only with what others did to it since the version."""
        return self.changed(deciding.decide, request=body(request, NewDecision))


class GoldEditsView(DocumentView):
    @extend_schema(request=GoldEdit, responses=_CHANGED)
    def post(self, request: Request) -> Response:
        """Edit gold freely."""
        return self.changed(deciding.edit, request=body(request, GoldEdit))


class StepView(DocumentView):
    @extend_schema(responses=_CHANGED)
    def delete(self, request: Request, step: UUID) -> Response:
        """Undo a step. It conflicts with a later one that rests on it."""
        return self.changed(deciding.undo, step=step)


class FinishView(DocumentView):
    @extend_schema(request=NewStep, responses=_CHANGED)
    def post(self, request: Request) -> Response:
        """Accept every difference that is still the rules', and leave the queue."""
        return self.changed(deciding.finish, request=body(request, NewStep))

    @extend_schema(responses={200: Review})
    def delete(self, request: Request) -> Response:
        """Put the document back in the queue. Its decisions stay."""
        return self.changed(deciding.reopen)


class MergeView(DocumentView):
    @extend_schema(request=None, responses=Review)
    def post(self, request: Request) -> Response:
        """Run the rules on this document now, with the label frequencies of the last run."""
        return self.changed(merge_one)


class LikeView(DocumentView):
    @extend_schema(parameters=parameters(sweeps.LikeQuery), responses=sweeps.LikePreview)
    def get(self, request: Request) -> Response:
        """The undecided differences of the project that are like this one."""
        like = query(request, sweeps.LikeQuery)
        return Response(sweeping.preview(self.access.project, self.document, like))

    @extend_schema(request=sweeps.NewSweep, responses=sweeps.SweepResult)
    def post(self, request: Request) -> Response:
        """Apply the option to cases from the preview."""
        new = body(request, sweeps.NewSweep)
        return Response(sweeping.sweep(access=self.access, document=self.document, request=new))
