from django.http import FileResponse
from django.utils.text import slugify
from drf_spectacular.utils import extend_schema
from msgspec import Struct
from rest_framework.exceptions import NotFound
from rest_framework.request import Request
from rest_framework.response import Response

from webapp import stored
from webapp.jobs.api import JobDetail, accepted
from webapp.jobs.models import JobKind, JobState
from webapp.jobs.services import start_job
from webapp.jobs.sweeper import KEEP_DOWNLOADS
from webapp.layers.models import GOLD
from webapp.projects.views import ReviewerView
from webapp.releases.exporting import ExportOptions, ExportReport, check_export, download_path
from webapp.rest.payloads import body


class NewExport(Struct, forbid_unknown_fields=True):
    format: str
    layer: str = GOLD


class ExportsView(ReviewerView):
    @extend_schema(request=NewExport, responses={202: JobDetail})
    def post(self, request: Request) -> Response:
        """Start exporting a layer as `brat`, `conll` or `jsonl`."""
        new = body(request, NewExport)
        options = ExportOptions(new.format, new.layer)
        check_export(self.access.project, options)
        return accepted(start_job(access=self.access, kind=JobKind.EXPORT, options=options))


class DownloadView(ReviewerView):
    @extend_schema(responses={(200, "application/octet-stream"): bytes})
    def get(self, request: Request, job: int) -> FileResponse:
        """The file that an export job made. For brat it is a zip archive."""
        project = self.access.project
        found = project.jobs.get(pk=job, kind=JobKind.EXPORT, state=JobState.DONE, inline=False)
        report = stored.decode(found.result, ExportReport)
        path = download_path(found, report.format)
        if not path.exists():
            raise NotFound(f"A download is kept for {KEEP_DOWNLOADS.days} days. Export again.")
        return FileResponse(
            path.open("rb"),
            as_attachment=True,
            filename=slugify(f"{project.name} {report.layer}", allow_unicode=True) + path.suffix,
            content_type="application/octet-stream",
        )
