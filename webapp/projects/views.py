"""The base of every route under a project."""

from typing import Any, ClassVar

from django.db.models import Q
from django.utils import timezone
from rest_framework.exceptions import PermissionDenied
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from webapp.accounts.api import signed_in
from webapp.projects.access import Access, access_to
from webapp.projects.models import Project, Role
from webapp.projects.services import RelabellingError
from webapp.rest.errors import Problem


class ProjectView(APIView):
    """Turns the URL's project into `self.access`. Only managers pass unless a view says more."""

    read_role: ClassVar[Role] = Role.MANAGER
    write_role: ClassVar[Role] = Role.MANAGER
    open_while_relabelling: ClassVar[bool] = False
    """For a view that cannot go wrong while some layers still have a label's old name."""

    access: Access

    def initial(self, request: Request, *args: Any, **kwargs: Any) -> None:
        super().initial(request, *args, **kwargs)
        self.access = access_to(self.kwargs.pop("project"), signed_in(request))
        needed = self.read_role if request.method in ("GET", "HEAD") else self.write_role
        if not self.access.role.includes(needed):
            raise PermissionDenied(f"This needs the {needed} role; yours is {self.access.role}.")
        if self.access.project.relabelling and not self.open_while_relabelling:
            raise RelabellingError(_hindrance(self.access.project))

    def handle_exception(self, exc: Exception) -> Response:
        if isinstance(exc, RelabellingError):
            return Response(Problem(str(exc)), status=503, headers={"Retry-After": "2"})
        return super().handle_exception(exc)


class ReviewerView(ProjectView):
    read_role = write_role = Role.ADJUDICATOR


def _hindrance(project: Project) -> str:
    """What last stopped the change of labels. Its preview is the newest job that is done."""
    jobs, now = project.jobs.filter(kind="relabelling"), timezone.now()
    overdue = jobs.filter(finished=None, due__lt=now)
    if overdue.exists():
        # A job cannot record that nothing can be written. Then this write fails, with that cause.
        overdue.update(due=now)
    telling = jobs.filter(Q(state="done") | ~Q(error="")).order_by("-pk")
    return telling.values_list("error", flat=True).first() or ""
