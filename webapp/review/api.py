from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.jobs.api import JobDetail, accepted
from webapp.jobs.models import JobKind
from webapp.jobs.services import start_job
from webapp.projects.views import ReviewerView
from webapp.rest.errors import Problem
from webapp.rest.openapi import parameters
from webapp.rest.payloads import body, query
from webapp.review import deciding, queries
from webapp.review.adjudicating import AdjudicationOptions
from webapp.review.reviewing import Review, review


class Choice(Struct):
    option: str


class AdjudicationsView(ReviewerView):
    @extend_schema(request=AdjudicationOptions, responses={202: JobDetail})
    def post(self, request: Request) -> Response:
        """Start running the rules."""
        options = body(request, AdjudicationOptions)
        return accepted(start_job(access=self.access, kind=JobKind.ADJUDICATION, options=options))


class GoldView(ReviewerView):
    @extend_schema(responses=queries.GoldSummary)
    def get(self, request: Request) -> Response:
        return Response(queries.gold_summary(self.access.project))


class GoldDocumentsView(ReviewerView):
    @extend_schema(parameters=parameters(queries.GoldQuery), responses=queries.GoldPage)
    def get(self, request: Request) -> Response:
        """The documents that the rules have merged."""
        return Response(queries.gold_page(self.access.project, query(request, queries.GoldQuery)))


class ReviewView(ReviewerView):
    @extend_schema(responses=Review)
    def get(self, request: Request, document: int) -> Response:
        return Response(review(self.access, document))


class DecisionView(ReviewerView):
    @extend_schema(request=Choice, responses={200: Review, 409: Problem})
    def put(self, request: Request, document: int, question: str) -> Response:
        """Answer an open question."""
        option = body(request, Choice).option
        try:
            deciding.answer(access=self.access, document=document, question=question, option=option)
        except deciding.AnsweredError as error:
            return Response(Problem(str(error)), status=409)
        return Response(review(self.access, document))

    @extend_schema(responses={200: Review})
    def delete(self, request: Request, document: int, question: str) -> Response:
        """Open the question again."""
        deciding.take_back(access=self.access, document=document, question=question)
        return Response(review(self.access, document))
