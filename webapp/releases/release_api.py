from django.http import FileResponse, HttpResponse
from django.utils.http import content_disposition_header
from drf_spectacular.utils import extend_schema
from rest_framework.request import Request
from rest_framework.response import Response

from annotator.tables.files import FIGURE
from webapp.jobs.api import accepted
from webapp.jobs.models import JobKind
from webapp.jobs.payloads import JobDetail
from webapp.jobs.services import start_job
from webapp.projects.models import Role
from webapp.projects.views import ProjectView
from webapp.releases import keeping
from webapp.releases.freezing import checked
from webapp.releases.models import Release
from webapp.releases.payloads import NewRelease, ReleaseDetail, ReleaseFileQuery, ReleaseList
from webapp.rest.openapi import parameters
from webapp.rest.payloads import body, query

_BYTES = "application/octet-stream"


class _ReleaseView(ProjectView):
    read_role = Role.ADJUDICATOR

    def release(self, number: int) -> Release:
        return keeping.releases(self.access.project).get(pk=number)


class ReleasesView(_ReleaseView):
    @extend_schema(responses=ReleaseList)
    def get(self, request: Request) -> Response:
        return Response(keeping.listing(self.access.project))

    @extend_schema(request=NewRelease, responses={202: JobDetail})
    def post(self, request: Request) -> Response:
        """Start freezing the corpus. It is refused while questions are open or gold is stale."""
        wanted = checked(self.access.project, body(request, NewRelease))
        return accepted(start_job(access=self.access, kind=JobKind.RELEASE, options=wanted))


class ReleaseDetailView(_ReleaseView):
    @extend_schema(responses=ReleaseDetail)
    def get(self, request: Request, release: int) -> Response:
        """With its manifest, its data card and its tables."""
        return Response(ReleaseDetail.of(self.release(release)))


class ReleaseArchiveView(_ReleaseView):
    @extend_schema(responses={(200, _BYTES): bytes})
    def get(self, request: Request, release: int) -> FileResponse:
        """The zip archive, with the same bytes every time."""
        found = self.release(release)
        name = keeping.file_name(found)
        return FileResponse(keeping.open_archive(found), as_attachment=True, filename=name)


class ReleaseTableView(_ReleaseView):
    @extend_schema(parameters=parameters(ReleaseFileQuery), responses={(200, _BYTES): bytes})
    def get(self, request: Request, release: int) -> HttpResponse:
        """One file of the archive's folder `tables`."""
        found, name = self.release(release), query(request, ReleaseFileQuery).name
        response = HttpResponse(keeping.table_file(found, name), _BYTES)
        response["Content-Disposition"] = content_disposition_header(True, name) or ""
        return response


class ReleaseFigureView(_ReleaseView):
    @extend_schema(responses={(200, "image/svg+xml"): bytes})
    def get(self, request: Request, release: int) -> HttpResponse:
        """Agreement by source, for showing in a page."""
        figure = keeping.table_file(self.release(release), f"{FIGURE}.svg")
        return HttpResponse(figure, "image/svg+xml")
