"""What the API for searching takes and gives."""

from typing import Annotated

from msgspec import Meta, Struct

from annotator.fixes import Place
from annotator.folding import Match
from annotator.passages import Piece
from webapp.layers.models import GOLD, AuthorKind

MAX_QUERY_LENGTH = 500
MAX_PHRASES = 20

Words = Annotated[str, Meta(max_length=MAX_QUERY_LENGTH)]
Key = Annotated[int, Meta(ge=0, lt=2**53)]


class Indexing(Struct):
    """How many texts and layers must still be read before there is an answer. Ask again."""

    left: int


class Question(Struct, kw_only=True, forbid_unknown_fields=True):
    """A question that finds an index far behind gets 202: with `wait`, only after 20 seconds."""

    wait: bool = True


class SearchableLayer(Struct):
    name: str
    kind: AuthorKind
    own: bool


class SearchSetup(Struct):
    layers: list[SearchableLayer]


class SearchQuery(Question, kw_only=True):
    """A document must meet every condition, and one item of it all those from `layer` on.

    `meta` is sought in the id and the metadata. With a `relation`, `label` and `phrase` are about
    either of its ends. Without a `layer`, any that the person may search will do.
    """

    text: Words = ""
    match: Match = "anywhere"
    meta: Words = ""
    field: Words | None = None
    value: Words | None = None
    layer: Words = ""
    label: Words = ""
    relation: Words = ""
    phrase: Words = ""
    note: Words = ""
    noted: bool = False
    flagged: bool = False
    after: Key = 0


class Excerpt(Struct):
    start: int
    end: int
    pieces: list[Piece]


class ItemHit(Excerpt):
    """Each of the `layers` has this label on these words, with this flag and these notes."""

    layers: list[str]
    label: str
    is_relation: bool
    notes: tuple[str, ...]
    flagged: bool


class Hit(Struct):
    """The first matches in a document, and of how many more `items` there are."""

    document: int
    name: str
    text: Excerpt | None
    meta: list[list[Piece]]
    items: list[ItemHit]
    more_items: int


class SearchPage(Struct):
    """`total` counts the documents from `after` on; with `more_than_total`, counting stopped."""

    hits: list[Hit]
    total: int
    more_than_total: bool
    next: int | None


class LayerQuestion(Question, kw_only=True):
    layer: Words = GOLD


class ConsistencyQuery(LayerQuestion, kw_only=True):
    """Phrases with several labels, or with `unmarked`, those that are also left unmarked."""

    unmarked: bool = False
    containing: Words = ""
    label: Words = ""
    skip: Key = 0


class Way(Struct):
    """One way in which a phrase is labelled, and how often."""

    label: str
    count: int


class MixedPhrase(Struct):
    phrase: str
    ways: list[Way]
    unmarked: int | None = None


class Inconsistencies(Struct):
    """`next` is the `skip` of the next page. With `first_documents`, only so many were read."""

    phrases: list[MixedPhrase]
    total: int
    next: int | None
    first_documents: int | None


class PhraseQuery(LayerQuestion, kw_only=True):
    phrase: Words


class Usage(Struct):
    """`unmarked_documents` hold the phrase outside any entity."""

    phrase: str
    ways: list[Way]
    unmarked_documents: int


class PlacesQuery(PhraseQuery, kw_only=True):
    """Where the phrase has this `label`, or without one, where it is unmarked."""

    label: Words | None = None
    after: Key = 0


class Occurrence(Struct):
    document: int
    name: str
    place: Place
    pieces: list[Piece]


class Occurrences(Struct):
    places: list[Occurrence]
    next: int | None


class FixQuery(Question, kw_only=True):
    """The places of gold as in `PlacesQuery`, given the label `to`, or without one, unmarked."""

    phrase: Words
    label: Words | None = None
    to: Words | None = None
    after: Key = 0


class FixCase(Occurrence):
    """`losses` go with it. `overrules` are other people's decisions that the fix would undo."""

    version: str
    losses: list[str]
    overrules: list[str]


class FixPreview(Struct):
    cases: list[FixCase]
    next: int | None


class CompletionQuery(LayerQuestion, kw_only=True):
    text: Words = ""


class Completion(Struct):
    phrase: str
    relations: int


class Completions(Struct):
    phrases: list[Completion]


class JourneyQuery(LayerQuestion, kw_only=True):
    """Several `phrases` count as one, such as "chemo" and "chemotherapy"."""

    phrases: Annotated[list[Words], Meta(min_length=1, max_length=MAX_PHRASES)]


class Stop(Struct):
    """`text` is one way in which the phrase was written there, and `label` is that mention's."""

    phrase: str
    text: str
    label: str
    documents: int


class Branch(Struct):
    """One relation in one direction. `stops` are the most frequent of `total` different ones."""

    relation: str
    outgoing: bool
    documents: int
    stops: list[Stop]
    total: int


class Journey(Struct):
    phrases: list[str]
    documents: int
    branches: list[Branch]


class PostsQuery(JourneyQuery, kw_only=True):
    """`other` is a stop's phrase."""

    relation: Words
    outgoing: bool
    other: Words
    after: Key = 0
