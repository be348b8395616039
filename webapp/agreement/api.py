from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.errors import InputError
from webapp.agreement import queries
from webapp.projects.views import ReviewerView
from webapp.rest.openapi import parameters
from webapp.rest.payloads import query


class LayerPair(Struct):
    a: str | None = None
    b: str | None = None


class AgreementView(ReviewerView):
    @extend_schema(parameters=parameters(LayerPair), responses=queries.Agreement)
    def get(self, request: Request) -> Response:
        """The seven modes between all annotators, or between any two layers `a` and `b`."""
        named = query(request, LayerPair)
        if named.a and named.b:
            return Response(queries.between(self.access.project, named.a, named.b))
        if named.a or named.b:
            raise InputError("Name both layers, a and b, or neither.")
        return Response(queries.between_annotators(self.access.project))
