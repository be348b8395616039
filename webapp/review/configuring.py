"""A project's settings for the rules."""

from annotator.adjudication import RULES, SWITCHABLE, Settings
from annotator.errors import InputError
from webapp import stored
from webapp.projects.models import Project
from webapp.review.models import ProjectRules, Stage
from webapp.review.payloads.gold import RuleSettings
from webapp.review.queue import adjudications

MAX_VOTES = 100


def settings_of(project: Project) -> Settings:
    row = ProjectRules.objects.filter(project=project).first()
    return stored.decode(row.settings, Settings) if row else Settings()


def rule_settings(project: Project) -> RuleSettings:
    settings = settings_of(project)
    runs = project.runs.values_list("pk", "settings")
    other = [pk for pk, text in runs if stored.decode(text, Settings) != settings]
    outdated = adjudications(project).filter(run__in=other, stage__lt=Stage.FINISHED)
    return RuleSettings(settings, RULES, list(SWITCHABLE), outdated.count())


def set_rules(*, project: Project, settings: Settings) -> None:
    """Gold changes when the rules next run."""
    if unknown := sorted(settings.off.difference(SWITCHABLE)):
        raise InputError(
            f"{unknown[0]!r} is not a rule that can be switched off. "
            f"Those are: {', '.join(SWITCHABLE)}."
        )
    if not 1 <= settings.min_votes <= MAX_VOTES:
        raise InputError(f"The minimum of votes is 1 to {MAX_VOTES}, not {settings.min_votes}.")
    defaults = {"settings": stored.encode(settings)}
    ProjectRules.objects.update_or_create(project=project, defaults=defaults)
