from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.corpus.fields import FieldValues, project_fields
from webapp.projects.views import ReviewerView


class FieldList(Struct):
    fields: list[FieldValues]


class FieldsView(ReviewerView):
    @extend_schema(responses=FieldList)
    def get(self, request: Request) -> Response:
        """The metadata fields that can select documents, with their values."""
        return Response(FieldList(project_fields(self.access.project)))
