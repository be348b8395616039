"""Running the rules on some documents: worked out first, then stored in one short transaction."""

from itertools import chain
from operator import attrgetter

from django.db.models import Max, QuerySet

from annotator.adjudication import Outcome, Rulebook, adjudicate, count_frequencies
from annotator.adjudication.frequencies import Frequencies
from annotator.adjudication.identity import digest
from annotator.errors import InputError
from annotator.layer import Document, Layer
from webapp import bulk, stored
from webapp.corpus.queries import among
from webapp.layers.authors import named_author
from webapp.layers.models import GOLD, AuthorKind, Change, StoredLayer
from webapp.layers.plans import layers_needed
from webapp.layers.queries import all_submitted, annotators, submitted_on
from webapp.layers.standings import adjust
from webapp.layers.writing import put_layers
from webapp.projects.models import Project
from webapp.review.casefiles import describe, logs, open_files
from webapp.review.models import Adjudication, Run, Sources, Stage, StoredStep
from webapp.review.queue import gold_layers
from webapp.review.storing import OutrunError

_COLUMNS = [field.get_attname() for field in Adjudication._meta.fields]


def label_frequencies(project: Project) -> Frequencies:
    authors = project.authors.filter(kind=AuthorKind.ANNOTATOR)
    return count_frequencies(chain.from_iterable(map(all_submitted, authors)))


def new_run(project: Project, book: Rulebook, revision: int) -> Run:
    frequencies, settings = stored.encode(book.frequencies), stored.encode(book.settings)
    return project.runs.create(frequencies=frequencies, settings=settings, revision=revision)


class Merge:
    """Each document ends up among the `outcomes`, in one of the lists, or has no layer at all."""

    def __init__(self, project: Project, documents: dict[int, Document], book: Rulebook) -> None:
        self.project = project
        self.outcomes: dict[int, Outcome] = {}
        self.imported: list[int] = []
        self.waiting: list[int] = []
        self.finished: list[int] = []
        self.refused: dict[int, str] = {}
        self._sources: dict[int, str] = {}
        self._rows: dict[int, Adjudication] = {}
        keys = list(documents)

        # Changes are read before layers: one that arrives in between leaves the gold stale.
        changes = Change.objects.filter(document__in=among(keys))
        notices = changes.values_list("pk", "document", "adjudicated")
        self._notices = [(pk, document) for pk, document, seen in notices if not seen]
        # Rows are read before steps: a step that arrives in between changes the version.
        self._before = {row.pk: row for row in Adjudication.objects.filter(pk__in=among(keys))}
        steps = logs(keys)
        names = annotators(project)
        others = StoredLayer.objects.filter(document__in=among(keys)).exclude(author__in=names)
        found = others.values_list("document", "author__name", "imported")
        gold = {pk: is_imported for pk, name, is_imported in found if name == GOLD}
        imported = {pk for pk, is_imported in gold.items() if is_imported}
        self._lost = self._before.keys() - gold.keys()
        """Documents whose gold an import replaced, and took along when it was removed."""
        work = submitted_on(keys, names)
        # Gold that exists follows its layers, even if the plan has since asked for more.
        needed = layers_needed(project, keys)
        needed |= {pk: min(needed[pk], 2) for pk in self._before}
        short = [pk for pk in self._before.keys() - imported if len(work.get(pk, ())) < needed[pk]]
        self.orphaned = _orphaned(short)
        # An import may have brought new labels since the run began.
        project.refresh_from_db(fields=["schema_json"])
        book = Rulebook(project.schema, book.frequencies, book.settings)

        for pk, by_author in work.items():
            if pk in imported:
                self.imported.append(pk)
                continue
            if len(by_author) < needed[pk]:
                self.waiting.append(pk)
                continue
            layers = {names[a]: by_author[a] for a in sorted(by_author, key=names.__getitem__)}
            sources, old = stored.encode(layers), self._before.get(pk)
            mark = digest(sources)
            if old and old.stage == Stage.FINISHED and old.sources_digest == mark:
                self.finished.append(pk)
                continue
            try:
                self.outcomes[pk] = adjudicate(documents[pk].text, layers, book, steps[pk])
            except InputError as error:
                self.refused[pk] = f"{documents[pk].id}: {error}"
                continue
            self._sources[pk] = sources
            self._rows[pk] = Adjudication(
                document_id=pk, project_id=project.pk, sources_digest=mark
            )
            describe(self._rows[pk], self.outcomes[pk])

    def catch_up(self) -> None:
        """Take in what people have decided since the documents were read. It holds no lock."""
        for old in Adjudication.objects.filter(pk__in=self._outrun(Adjudication.objects.all())):
            pk, read = old.pk, self._before.get(old.pk)
            self._before[pk] = old
            if not read or read.merged_version != old.merged_version:
                # Another run may have had newer layers. If it had older ones, gold stays stale.
                del self._rows[pk], self.outcomes[pk]
            elif (old.stage, old.sources_digest) == (Stage.FINISHED, self._rows[pk].sources_digest):
                del self._rows[pk], self.outcomes[pk]
                self.finished.append(pk)
            else:
                self.outcomes[pk] = self.outcomes[pk].under(logs([pk])[pk])
                describe(self._rows[pk], self.outcomes[pk])

    def store(self, run: int) -> None:
        """In the caller's transaction."""
        if self._outrun(Adjudication.objects.select_for_update()):
            raise OutrunError
        changed = {pk: row for pk, row in self._rows.items() if self._differs(row)}
        same = self._rows.keys() - changed.keys()
        Adjudication.objects.filter(pk__in=among(same)).update(run=run)

        self._remove_orphaned()
        kept = set()
        if layers := self._finished_gold() | {pk: self.outcomes[pk].gold for pk in changed}:
            kept = put_layers(author=named_author(project=self.project, name=GOLD), layers=layers)
        rows = [row for pk, row in changed.items() if pk not in kept]
        # Steps outlive removed gold, and versions go on from theirs.
        steps = StoredStep.objects.filter(document__in=among(changed.keys() - self._before.keys()))
        versions = dict(steps.values_list("document").annotate(Max("version")))
        for row in rows:
            old = self._before.get(row.pk)
            row.run_id = run
            row.version = row.merged_version = (old.version if old else versions.get(row.pk, 0)) + 1
        self._write(rows)

        # Gold whose layers cannot be merged just now stays stale.
        merged = {*self._rows, *self.finished, *self.imported, *self.orphaned}
        behind = (self._before.keys() - merged) | self.refused.keys() | kept
        seen = [pk for pk, document in self._notices if document not in behind]
        Change.with_staged.filter(pk__in=among(seen)).update(adjudicated=True)

    def _write(self, rows: list[Adjudication]) -> None:
        for write, is_known in (bulk.insert, False), (bulk.upsert, True):
            some = [row for row in rows if (row.pk in self._before) == is_known]
            write(Adjudication, ", ".join(_COLUMNS), list(map(attrgetter(*_COLUMNS), some)))
            write(Sources, "document_id, layers", [(row.pk, self._sources[row.pk]) for row in some])

    def _remove_orphaned(self) -> None:
        if self.orphaned:
            Adjudication.objects.filter(pk__in=self.orphaned).delete()
            Sources.objects.filter(pk__in=self.orphaned).delete()
            gold = gold_layers(self.project).filter(document__in=self.orphaned, imported=False)
            authors = list(gold.values_list("author", flat=True))
            gold.delete()
            if authors:
                adjust(authors[0], submitted=-len(authors))

    def _finished_gold(self) -> dict[int, Layer]:
        """Lost gold of finished documents, as it was when they were finished."""
        if not (lost := self._lost.intersection(self.finished)):
            return {}
        rows = Adjudication.objects.select_for_update().filter(pk__in=lost).order_by("pk")
        return {file.row.pk: file.outcome.gold for file in open_files(self.project, rows)}

    def _outrun(self, rows: QuerySet[Adjudication]) -> list[int]:
        now = rows.filter(pk__in=among(self._rows)).order_by("pk").values_list("pk", "version")
        read = {pk: row.version for pk, row in self._before.items()}
        return [pk for pk, version in now if read.get(pk) != version]

    def _differs(self, row: Adjudication) -> bool:
        """A run that changes nothing leaves the version alone, and so interrupts nobody."""
        old = self._before.get(row.pk)
        if not old or row.pk in self._lost:
            return True
        return (old.sources_digest, old.gold_digest) != (row.sources_digest, row.gold_digest)


def _orphaned(documents: list[int]) -> list[int]:
    """Those with too few of their source layers left. A reopened layer is still there."""
    layers = StoredLayer.objects.filter(document__in=documents)
    left = set(layers.values_list("document", "author__name"))
    orphaned = []
    for pk, sources in Sources.objects.filter(pk__in=documents).values_list("pk", "layers"):
        names = stored.decode(sources, dict[str, Layer])
        if sum([(pk, name) in left for name in names]) < min(2, len(names)):
            orphaned.append(pk)
    return orphaned
