"""Taking documents out of the lexicons, before the documents themselves go."""

from collections.abc import Collection, Mapping

from annotator.suggesting.lexicon import Lesson, revise
from webapp.corpus.queries import among
from webapp.projects.models import Project
from webapp.suggesting import lexicons
from webapp.suggesting.models import StoredLesson


def lessons_on(documents: Collection[int]) -> dict[int, Lesson]:
    """By their keys, and read to the end: that takes too long for a transaction."""
    rows = StoredLesson.objects.filter(document__in=among(documents))
    lessons = lexicons.stored_lessons(list(rows.values_list("pk", flat=True)))
    return {lesson.number or 0: lesson.read() for lesson in lessons}


def forget(project: Project, documents: Collection[int], read: Mapping[int, Lesson]) -> None:
    """In the transaction that deletes them, with no job running. Phrases that only they had go.

    `read` are those of their lessons that were there beforehand. A stored lesson never changes.
    """
    for author in lexicons.teachers(project):
        rows = StoredLesson.objects.filter(author=author, document__in=among(documents))
        keys = set(rows.values_list("pk", flat=True))
        dropped = [read[pk] for pk in keys & read.keys()]
        dropped += lexicons.stored_lessons(keys - read.keys())
        lexicon = lexicons.Revision(author, dropped)
        lexicon.store(revise(lexicon.tallies, dropped=dropped))
        rows.delete()
