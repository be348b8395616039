"""What a project knows that may help one person with one text.

That is gold on other texts, and their own submitted work on other documents. Stored counts are
corrected as they are read: what was just submitted goes in, and what they may not see comes out.
"""

from collections.abc import Collection, Mapping, Sequence
from functools import partial
from typing import NamedTuple

from django.db.models import Q

from annotator.suggesting.lexicon import Tally, revise
from annotator.suggesting.likeness import Fingerprint
from annotator.suggesting.words import Phrases, Words, head
from webapp.accounts.models import User
from webapp.corpus.queries import among
from webapp.layers.models import Author, AuthorKind
from webapp.projects.models import Project
from webapp.suggesting import lexicons
from webapp.suggesting.blinding import lessons_like
from webapp.suggesting.models import StoredLesson, Term

RECENT_LAYERS = 20
RECENT_CHARACTERS = 50_000
"""How much of a backlog a request counts for itself."""
IDLE_LAYERS = 5
IDLE_CHARACTERS = 5_000
"""How much of a backlog is not yet worth a job."""


class Blind(NamedTuple):
    """The document in hand. No work on it counts, and no gold on a text like it."""

    document: int
    text: Fingerprint


class _Lexicon:
    def __init__(self, author: Author, blind: Blind | None) -> None:
        self._author = author
        self.backlog = lexicons.backlog(
            author, layers=RECENT_LAYERS, characters=RECENT_CHARACTERS, newest=True
        )
        added = {layer.document: layer.lesson for layer in self.backlog.layers if layer.lesson}
        hidden: set[int] | None = set()
        if blind and author.kind == AuthorKind.GOLD:
            hidden = lessons_like(author, blind.text)
            added = {
                on: e for on, e in added.items() if not blind.text.is_like(Fingerprint(e.words))
            }
        elif blind:
            here = StoredLesson.objects.filter(document=blind.document)
            hidden = {pk for pk, of in here.values_list("pk", "author") if of == author.pk}
            added.pop(blind.document, None)
        self._added = list(added.values())
        self.is_usable = hidden is not None
        self._without = self.backlog.outdated | (hidden or set())
        self._dropped = lexicons.stored_lessons(self._without)

    def phrases(self, words: Words) -> dict[str, Tally]:
        tallies = self._stored(words.heads)
        recent = {phrase for lesson in self._added for phrase in lesson.phrases}
        if self._added or self._dropped:
            wanted = {phrase for phrase, _ in Phrases(recent).find(words)} | tallies.keys()
            tallies = self._corrected(tallies, wanted)
        if self._author.kind != AuthorKind.GOLD:
            return tallies
        # That a phrase is counted at all would tell that hidden gold has marked it.
        return {phrase: tally for phrase, tally in tallies.items() if tally.marks}

    def cues(self, keys: Collection[str]) -> dict[str, Tally]:
        return self._corrected(self._stored(set(map(head, keys))), keys)

    def _stored(self, heads: set[int]) -> dict[str, Tally]:
        return {key: tally for _, key, tally in lexicons.stored_tallies(self._author, heads)}

    def _corrected(self, tallies: dict[str, Tally], wanted: Collection[str]) -> dict[str, Tally]:
        earlier = partial(lexicons.latest_texts, self._author, without=self._without)
        revise(tallies, dropped=self._dropped, added=self._added, earlier=earlier, wanted=wanted)
        return tallies


class Recollection:
    """Use it within a `snapshot`, or a lesson could be counted between two of its reads."""

    def __init__(self, project: Project, user: User | None, blind: Blind | None) -> None:
        self._project = project
        whose = Q(kind=AuthorKind.GOLD) | Q(user=user) if user else Q(kind=AuthorKind.GOLD)
        found = [_Lexicon(author, blind) for author in project.authors.filter(whose)]
        self._lexicons = [lexicon for lexicon in found if lexicon.is_usable]
        backlogs = [lexicon.backlog for lexicon in found]
        self.is_whole = all(backlog.is_whole for backlog in backlogs)
        """False while the learning job has more to count than a request does."""
        self.needs_job = not self.is_whole or any(
            len(backlog.layers) + len(backlog.outdated) > IDLE_LAYERS
            or backlog.characters > IDLE_CHARACTERS
            for backlog in backlogs
        )

    def phrases(self, words: Words) -> Sequence[Mapping[str, Tally]]:
        return [lexicon.phrases(words) for lexicon in self._lexicons]

    def cues(self, keys: Collection[str]) -> Sequence[Mapping[str, Tally]]:
        return [lexicon.cues(keys) for lexicon in self._lexicons]

    def terms(self, words: Words) -> dict[str, set[str]]:
        lists = list(self._project.term_lists.filter(ready=True).values_list("pk", flat=True))
        terms: dict[str, set[str]] = {}
        if lists:
            rows = Term.objects.filter(list__in=lists, head__in=among(words.heads))
            for phrase, label in rows.values_list("phrase", "label"):
                terms.setdefault(phrase, set()).add(self._project.schema.entity_name(label))
        return terms
