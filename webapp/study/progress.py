"""Where a study stands. Its cost depends on the number of people, and not of documents."""

from collections import Counter
from datetime import timedelta
from math import ceil

from django.db.models import Count, Sum
from django.utils import timezone

from webapp.agreement.slices import documents_by_layers
from webapp.layers.handing import unstarted
from webapp.layers.models import Author, AuthorKind, Workday, WorkState
from webapp.layers.plans import team
from webapp.layers.standings import corpus_size, layers_asked, standing_of
from webapp.projects.models import Project
from webapp.review.models import Adjudication, Stage
from webapp.review.queue import MAX_READY_CHECKS, adjudications, ready_for_rules, unmerged
from webapp.study.assigning import chosen_plan
from webapp.study.discussing import work_by_round
from webapp.study.payloads import AuthorProgress, DayProgress, RoundProgress, StudyProgress

DAYS_SHOWN = 14
WEEK = 7


def progress(project: Project) -> StudyProgress:
    plan, today = chosen_plan(project), timezone.localdate()
    members = dict(project.memberships.values_list("user", "user__username"))
    expected = team(project, plan)
    days = [today - timedelta(ago) for ago in reversed(range(DAYS_SHOWN))]
    authors = list(project.authors.exclude(kind=AuthorKind.MODEL).select_related("user"))
    workdays = list(Workday.objects.filter(author__in=authors, date__gte=days[0]))
    week = [day for day in workdays if day.date >= days[-WEEK]]

    rows = []
    for author in authors:
        row = _of(author, [day for day in week if day.author_id == author.pk])
        row.is_member = author.user_id in members or bool(author.user and author.user.is_superuser)
        if author.user_id in expected or row.submitted or row.skipped or row.in_hand:
            rows.append(row)
    started = {author.user_id for author in authors}
    rows += [
        AuthorProgress(name, AuthorKind.ANNOTATOR, name, is_member=True)
        for user, name in expected.items()
        if user not in started
    ]

    by_day = Counter[object]()
    for day in workdays:
        by_day[day.date] += day.submitted
    since = min((day.date for day in workdays), default=today)
    a_day = sum(day.submitted for day in week) / min(WEEK, (today - since).days + 1)
    submitted = sum(row.submitted for row in rows if row.kind == AuthorKind.ANNOTATOR)
    # Agreement knows nothing of a document's only layer, nor of one that it has yet to count.
    asked = max(layers_asked(project, plan, documents_by_layers(project)), submitted)
    return StudyProgress(
        documents=corpus_size(project),
        plan=plan,
        members=len(members),
        team=len(expected),
        asked=asked,
        submitted=submitted,
        authors=sorted(rows, key=lambda row: row.name),
        days=[DayProgress(day, by_day[day]) for day in days],
        a_day=a_day,
        days_left=ceil((asked - submitted) / a_day) if a_day and submitted < asked else None,
        rounds=_rounds(project),
        with_gold=sum(row.submitted for row in rows if row.kind == AuthorKind.GOLD),
        imported_gold=sum(standing_of(a).imported for a in authors if a.kind == AuthorKind.GOLD),
        ready=ready_for_rules(project)[0],
        stale=_stale(project),
        open_questions=_open_questions(project),
        unfinished=_unfinished(project),
    )


def _of(author: Author, week: list[Workday]) -> AuthorProgress:
    standing = standing_of(author)
    drafts = author.layers.filter(state=WorkState.DRAFT, document__training=False)
    held = drafts.aggregate(drafts=Count("pk"), sent_back=Count("sentback"))
    count, time = sum(day.submitted for day in week), sum(day.milliseconds for day in week)
    return AuthorProgress(
        name=author.name,
        kind=AuthorKind(author.kind),
        username=author.user.username if author.user else None,
        is_member=False,
        submitted=standing.submitted,
        skipped=standing.skipped,
        in_hand=held["drafts"] + unstarted(author.assignments.all()).count(),
        sent_back=held["sent_back"],
        this_week=count,
        seconds=time / count / 1000 if time else None,
    )


def _rounds(project: Project) -> list[RoundProgress]:
    work = work_by_round(project)
    rounds = project.rounds.annotate(size=Count("documents")).filter(size__gt=0).order_by("pk")
    return [
        RoundProgress(
            name=each.name,
            documents=each.size,
            is_open=each.opened is not None,
            waiting_for=[row.name for row in work.get(each.pk, []) if row.finished < each.size],
        )
        for each in rounds
    ]


def _stale(project: Project) -> int:
    newest = unmerged(project).order_by("-pk").values("document")[:MAX_READY_CHECKS]
    return Adjudication.objects.filter(pk__in=newest).count()


def _unfinished(project: Project) -> int:
    return adjudications(project).filter(stage__lt=Stage.FINISHED)[:MAX_READY_CHECKS].count()


def _open_questions(project: Project) -> int:
    asking = adjudications(project).filter(stage=Stage.OPEN)[:MAX_READY_CHECKS]
    total: int = asking.aggregate(total=Sum("open", default=0))["total"]
    return total
