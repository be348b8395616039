from django.urls import include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView

from webapp import pages
from webapp.audit.api import AccountLogView
from webapp.doctor.api import StatusView
from webapp.projects import api as projects
from webapp.rest import errors

_PROJECT_APPS = (
    "projects",
    "jobs",
    "corpus",
    "audit",
    "layers",
    "importing",
    "guidelines",
    "sampling",
    "agreement",
    "review",
    "study",
    "assist",
    "suggesting",
    "search",
    "live",
    "releases",
    "relabelling",
    "privacy",
)

urlpatterns = [
    *(path("api/projects/<int:project>/", include(f"webapp.{app}.urls")) for app in _PROJECT_APPS),
    path("api/projects/<int:project>", projects.ProjectDetailView.as_view()),
    path("api/projects", projects.ProjectsView.as_view()),
    path("api/schemas", projects.SchemasView.as_view()),
    path("api/invitations/<str:token>", projects.InvitationView.as_view()),
    path("api/", include("webapp.accounts.urls")),
    path("api/", include("webapp.oidc.urls")),
    path("api/audit-log", AccountLogView.as_view()),
    path("api/status", StatusView.as_view()),
    path("api/openapi.json", SpectacularJSONAPIView.as_view()),
    re_path(r"^(?!api/|static/)", pages.app),
]

handler400 = pages.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
