from django.urls import path

from webapp.review import api

urlpatterns = [
    path("adjudications", api.AdjudicationsView.as_view()),
    path("gold", api.GoldView.as_view()),
    path("gold/documents", api.GoldDocumentsView.as_view()),
    path("gold/rules", api.RulesView.as_view()),
    path("gold/acceptance", api.AcceptanceView.as_view()),
    path("gold/finish", api.FinishAgreedView.as_view()),
    path("gold/fixes", api.FixesView.as_view()),
    path("gold/sweeps/<int:sweep>", api.SweepView.as_view()),
    path("documents/<int:document>/review", api.ReviewView.as_view()),
    path("documents/<int:document>/review/neighbours", api.NeighboursView.as_view()),
    path("documents/<int:document>/review/decisions", api.DecisionsView.as_view()),
    path("documents/<int:document>/review/edits", api.GoldEditsView.as_view()),
    path("documents/<int:document>/review/steps/<uuid:step>", api.StepView.as_view()),
    path("documents/<int:document>/review/finish", api.FinishView.as_view()),
    path("documents/<int:document>/review/merge", api.MergeView.as_view()),
    path("documents/<int:document>/review/like", api.LikeView.as_view()),
]
