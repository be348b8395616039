from django.urls import URLPattern, URLResolver, include, path, re_path
from drf_spectacular.views import SpectacularJSONAPIView

from webapp import pages
from webapp.accounts import api as accounts
from webapp.agreement import api as agreement
from webapp.assist import api as assist
from webapp.corpus import api as corpus
from webapp.jobs import api as jobs
from webapp.layers import api as layers
from webapp.projects import api as projects
from webapp.releases import api as releases
from webapp.rest import errors
from webapp.review import api as review

document = [
    path("work", layers.WorkView.as_view()),
    path("edits", layers.EditsView.as_view()),
    path("review", review.ReviewView.as_view()),
    path("review/neighbours", review.NeighboursView.as_view()),
    path("review/decisions", review.DecisionsView.as_view()),
    path("review/edits", review.GoldEditsView.as_view()),
    path("review/steps/<uuid:step>", review.StepView.as_view()),
    path("review/finish", review.FinishView.as_view()),
    path("review/merge", review.MergeView.as_view()),
    path("review/like", review.LikeView.as_view()),
]

project: list[URLPattern | URLResolver] = [
    path("documents", layers.DocumentsView.as_view()),
    path("documents/<int:document>/", include(document)),
    path("fields", corpus.FieldsView.as_view()),
    path("queue", layers.QueueView.as_view()),
    path("authors", layers.AuthorsView.as_view()),
    path("stats", layers.StatsView.as_view()),
    path("imports", layers.ImportsView.as_view()),
    path("imported-layers", layers.ImportedLayersView.as_view()),
    path("schema", projects.ProjectSchemaView.as_view()),
    path("members", projects.MembersView.as_view()),
    path("members/<int:member>", projects.MemberView.as_view()),
    path("invitations", projects.InvitationsView.as_view()),
    path("jobs", jobs.JobsView.as_view()),
    path("jobs/<int:job>", jobs.JobView.as_view()),
    path("jobs/<int:job>/cancel", jobs.CancelView.as_view()),
    path("agreement", agreement.AgreementView.as_view()),
    path("agreement/status", agreement.AgreementStatusView.as_view()),
    path("agreement/split", agreement.AgreementSplitView.as_view()),
    path("agreement/cases", agreement.AgreementCasesView.as_view()),
    path("adjudications", review.AdjudicationsView.as_view()),
    path("gold", review.GoldView.as_view()),
    path("gold/documents", review.GoldDocumentsView.as_view()),
    path("gold/rules", review.RulesView.as_view()),
    path("gold/finish", review.FinishAgreedView.as_view()),
    path("gold/sweeps/<int:sweep>", review.SweepView.as_view()),
    path("models", assist.ModelsView.as_view()),
    path("preannotations", assist.PreannotationsView.as_view()),
    path("evaluation", assist.EvaluationView.as_view()),
    path("exports", releases.ExportsView.as_view()),
    path("exports/<int:job>", releases.DownloadView.as_view()),
]

urlpatterns = [
    path("api/projects/<int:project>/", include(project)),
    path("api/projects/<int:project>", projects.ProjectDetailView.as_view()),
    path("api/projects", projects.ProjectsView.as_view()),
    path("api/schemas", projects.SchemasView.as_view()),
    path("api/invitations/<str:token>", projects.InvitationView.as_view()),
    path("api/session", accounts.SessionView.as_view()),
    path("api/session/demo", accounts.DemoSessionView.as_view()),
    path("api/openapi.json", SpectacularJSONAPIView.as_view()),
    path("healthz", pages.health),
    re_path(r"^(?!api/|static/)", pages.app),
]

handler400 = pages.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
