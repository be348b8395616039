from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.request import Request
from rest_framework.response import Response

from webapp.accounts.people_api import AdministratorView
from webapp.audit.queries import AuditQuery, AuditRow, entries
from webapp.projects.models import Project
from webapp.projects.views import ProjectView
from webapp.rest.openapi import parameters
from webapp.rest.paging import first_page
from webapp.rest.payloads import query


class AuditPage(Struct):
    entries: list[AuditRow]
    next: int | None


class AuditLogView(ProjectView):
    @extend_schema(parameters=parameters(AuditQuery), responses=AuditPage)
    def get(self, request: Request) -> Response:
        """Who viewed, changed and exported what, newest first."""
        return _page(request, self.access.project)


class AccountLogView(AdministratorView):
    @extend_schema(parameters=parameters(AuditQuery), responses=AuditPage)
    def get(self, request: Request) -> Response:
        """Who changed which account, newest first."""
        return _page(request, None)


def _page(request: Request, project: Project | None) -> Response:
    page, more = first_page(entries(project, query(request, AuditQuery)))
    return Response(AuditPage(list(map(AuditRow.of, page)), page[-1].pk if more else None))
