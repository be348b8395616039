"""Counts of how often a phrase or a cue was seen, and how often it was marked with each label.

Every cue is counted. A phrase is counted once somebody has marked or rejected it, since a text
has too many to count them all; the lessons just before that are then searched for it.
"""

from collections import Counter
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from functools import cached_property

from msgspec import Struct

from annotator.layer import Layer
from annotator.suggesting.names import span_in
from annotator.suggesting.pairs import pairs
from annotator.suggesting.words import CUE, Phrases, Words, head

FORWARD, BACKWARD = ">", "<"
"""Before a relation's label in a cue's marks: whether its source comes first in the text."""

Earlier = Callable[[], Iterable[tuple[int, str]]]
"""Gives the numbers and texts of the latest lessons, newest first."""


class Tally(Struct, gc=False):
    seen: int = 0
    marks: dict[str, int] = {}
    since: int = 0
    """The number of the first lesson that `seen` covers."""

    def mark(self, label: str, times: int) -> None:
        self.marks[label] = self.marks.get(label, 0) + times
        if self.marks[label] <= 0:
            del self.marks[label]


class Lesson:
    """What one layer teaches. Lessons are numbered in the order in which they were counted."""

    def __init__(self, text: str, layer: Layer, number: int | None = None) -> None:
        self.words = Words(text)
        self.layer = layer
        self.number = number

    @cached_property
    def phrases(self) -> dict[str, Counter[str]]:
        """The marked and the rejected phrases, each with how often it got each label."""
        whole = {(e.spans[0], e.label) for e in self.layer.entities if len(e.spans) == 1}
        rejected = {(span, "") for id in self.layer.rejected if (span := span_in(id))}
        phrases: dict[str, Counter[str]] = {}
        for span, label in whole | rejected:
            place = self.words.place(span)
            if place and place[0] < place[1] and (phrase := self.words.phrase(place)):
                phrases.setdefault(phrase, Counter()).update([label] if label else [])
        return phrases

    @cached_property
    def cues(self) -> dict[str, Tally]:
        links: dict[tuple[str, str], set[str]] = {}
        for link in self.layer.relations:
            links.setdefault((link.source, link.target), set()).add(FORWARD + link.label)
            links.setdefault((link.target, link.source), set()).add(BACKWARD + link.label)
        cues: dict[str, Tally] = {}
        for pair in pairs(self.words, self.layer.entities):
            labels = links.get((pair.first.entity.id, pair.second.entity.id), ())
            for cue in pair.cues(self.words):
                tally = cues.get(cue) or cues.setdefault(cue, Tally())
                tally.seen += 1
                for label in labels:
                    tally.mark(label, 1)
        return cues

    def read(self) -> "Lesson":
        """Work out now what would otherwise be worked out on first use."""
        _ = self.phrases, self.heads
        return self

    @property
    def heads(self) -> set[int]:
        """Those of all the tallies that it may change."""
        return self.words.heads | set(map(head, self.cues))


def revise(
    tallies: dict[str, Tally],
    *,
    dropped: Sequence[Lesson] = (),
    added: Sequence[Lesson] = (),
    earlier: Earlier = tuple,
    wanted: Collection[str] | None = None,
) -> set[str]:
    """Take some lessons out of the tallies and put others in. Returns the keys that changed.

    `tallies` holds all that is stored of the keys `wanted`, or of the lessons' heads.
    """
    marked = {phrase for lesson in added for phrase in lesson.phrases}
    new = {key: Tally() for key in marked - tallies.keys() if wanted is None or key in wanted}
    if new:
        _look_back(new, earlier())
        tallies |= new
    changed = set(new)
    phrases = Phrases(key for key in tallies if not key.startswith(CUE))
    has_cues = wanted is None or any(key.startswith(CUE) for key in wanted)
    for lessons, times in (dropped, -1), (added, 1):
        for lesson in lessons:
            changed.update(_count_phrases(tallies, phrases, lesson, times, new))
            if has_cues:
                changed.update(_count_cues(tallies, lesson, times, wanted))
    return changed


def _look_back(new: dict[str, Tally], earlier: Iterable[tuple[int, str]]) -> None:
    phrases, oldest = Phrases(new), 0
    for oldest, text in earlier:  # noqa: B007
        for phrase, _ in phrases.find(Words(text)):
            new[phrase].seen += 1
    for tally in new.values():
        tally.since = oldest


def _count_phrases(
    tallies: dict[str, Tally], phrases: Phrases, lesson: Lesson, times: int, new: Collection[str]
) -> Iterator[str]:
    for phrase, _ in phrases.find(lesson.words):
        tally = tallies[phrase]
        if times > 0 or (phrase not in new and (lesson.number or 0) >= tally.since):
            tally.seen += times
            yield phrase
    for phrase, labels in lesson.phrases.items():
        if phrase in tallies and (times > 0 or phrase not in new):
            for label, count in labels.items():
                tallies[phrase].mark(label, times * count)


def _count_cues(
    tallies: dict[str, Tally], lesson: Lesson, times: int, wanted: Collection[str] | None
) -> Iterator[str]:
    for cue, counted in lesson.cues.items():
        if wanted is None or cue in wanted:
            tally = tallies.get(cue) or tallies.setdefault(cue, Tally())
            tally.seen += times * counted.seen
            for label, count in counted.marks.items():
                tally.mark(label, times * count)
            yield cue
