"""The data card: what a release holds, how it was made, and what it cannot be trusted for."""

from collections.abc import Iterable, Iterator

from annotator.agreement.summary import summarise
from annotator.layer import GOLD
from annotator.releases import manifest as layout
from annotator.releases.findings import Findings
from annotator.releases.manifest import ReleaseManifest
from annotator.releases.quotations import GAP
from annotator.releases.study import DrawnSample, Study
from annotator.sampling.plan import title
from annotator.scores import Interval
from annotator.tables.building import fixed
from annotator.tables.census import Census
from annotator.tables.plain import markdown_table, markdown_text

_NO_LICENCE = "None is stated. Ask the corpus's makers before you use it or pass it on."


def data_card(study: Study, manifest: ReleaseManifest, findings: Findings) -> str:
    sections: dict[str, Iterable[str]] = {
        "Licence": [study.licence or _NO_LICENCE],
        "Contents": _contents(study, manifest),
        "How the documents were chosen": _sampling(study),
        "Annotators and guidelines": _annotators(study, findings.census),
        "Agreement": _agreement(findings.census),
        "Adjudication": _adjudication(study, findings.census),
        "Suggestions": _suggestions(study, findings),
        "Limits": ["\n".join(f"- {limit}" for limit in _limits(study, manifest, findings))],
        "Files": _files(manifest),
    }
    blocks = [f"# {markdown_text(study.project)}, {markdown_text(study.name)}", study.description]
    for heading, paragraphs in sections.items():
        blocks += [f"## {heading}", *paragraphs]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _table(headings: list[str], rows: Iterable[Iterable[str | int]]) -> str:
    cells = [[each if isinstance(each, str) else f"{each:,}" for each in row] for row in rows]
    return markdown_table(headings, cells)


def _counted(number: int, noun: str = "document") -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def _contents(study: Study, manifest: ReleaseManifest) -> Iterator[str]:
    schema = study.schema
    yield (
        f"{_counted(manifest.documents)}, {'with' if manifest.has_text else 'without'} the text, "
        f"annotated with {_counted(len(schema.entities), 'entity label')} and "
        f"{_counted(len(schema.relations), 'relation label')}."
    )
    rows = [(x.name, x.documents, x.entities, x.relations) for x in manifest.layers]
    yield _table(["Layer", "Documents", "Entities", "Relations"], rows)
    if study.split:
        parts = ", ".join(f"{part} {count:,}" for part, count in manifest.parts.items())
        yield f"The documents with gold are split {markdown_text(study.split)}: {parts}."


def _sampling(study: Study) -> Iterator[str]:
    if not study.samples:
        yield "They were imported. How they were chosen is not recorded."
    for number, sample in enumerate(study.samples, 1):
        yield from _sample(number, sample)


def _sample(number: int, sample: DrawnSample) -> Iterator[str]:
    funnel = sample.funnel
    yield (
        f"Sample {number} drew {funnel.drawn:,} of {_counted(funnel.posts, 'post')} by keyword, "
        f"with the seed {sample.plan.seed}."
    )
    yield _table(["Step", "Removed", "Left"], [(s.title, s.removed, s.left) for s in funnel.steps])
    yield _table(
        ["List", "Keywords", "Eligible", "Quota", "Drawn"],
        [(title(y.source, y.sublist), y.terms, y.eligible, y.quota, y.drawn) for y in funnel.lists],
    )


def _annotators(study: Study, census: Census) -> Iterator[str]:
    if study.annotators:
        yield f"The annotators appear under pseudonyms: {', '.join(study.annotators)}."
        yield _table(["Annotators of a document", "Documents"], sorted(census.panels.items()))
    else:
        yield "No annotator's own layer is recorded."
    rounds = [(name, x.documents, x.training) for name, x in census.rounds.items() if x.documents]
    if rounds:
        yield _table(["Round", "Documents", "For training only"], rounds)
    if study.guidelines:
        rows = [(each.version, each.layers) for each in study.guidelines]
        yield _table(["Version of the guideline", "Layers submitted under it"], rows)
    else:
        yield "No guideline is recorded."


def _agreement(census: Census) -> Iterator[str]:
    if not census.totals:
        yield "It is undefined: no document was compared between two annotators."
        return
    summary = summarise([census.totals[pair] for pair in sorted(census.totals)])
    over = f", as the mean of {len(census.totals)} pairs" if len(census.totals) > 1 else ""
    yield (
        f"F1 between annotators on {_counted(summary.documents)}{over}, with 95% bootstrap "
        "intervals. S1 asks for the same span and S0 for a shared character, T1 for the same "
        "entity label, and R1 for the same relation label and direction. Matching is one-to-one."
    )
    yield _table(
        ["Mode", "Micro F1", "Macro F1"],
        [
            (name, _score(mode.micro_f1, bounds.micro_f1), _score(mode.macro_f1, bounds.macro_f1))
            for name, mode in summary.modes.items()
            for bounds in [summary.intervals[name]]
        ],
    )


def _score(value: float | None, interval: Interval | None) -> str:
    bounds = f" ({fixed(interval.low)}–{fixed(interval.high)})" if interval else ""
    return fixed(value) + bounds


def _adjudication(study: Study, census: Census) -> Iterator[str]:
    done = study.adjudicated
    rows = {
        "Documents whose gold was imported": census.corpus.layers[GOLD].documents - done.merged,
        "Documents whose gold was made by the rules": done.merged,
        "Of those, with no difference to settle": done.agreed,
        "Of those, finished by an adjudicator": done.finished,
        "Of the finished, accepted as the rules settled them, unchecked": done.unchecked,
        "Differences between annotators": done.differences,
        "Decisions by adjudicators": done.decisions,
        "Direct edits by adjudicators": done.edits,
    }
    yield _table(["What", "Count"], rows.items())
    if done.merged:
        yield (
            "The rules favour recall: they keep what only one annotator marked, and prefer the "
            "longer span and the more general or more frequent label. No question was left open."
        )
    for used in done.rules:
        where = "all" if used.documents == done.merged else f"{used.documents:,}"
        if used.off:
            yield (
                f"On {where} of those documents, these rules were switched off, so that people "
                f"decided: {', '.join(used.off)}."
            )
        if used.min_votes > 1:
            yield f"On {where} of those documents, an item needed {used.min_votes} votes."


def _suggestions(study: Study, findings: Findings) -> Iterator[str]:
    suggested, origins = study.suggested, findings.origins
    yield (
        f"Sources of suggestions switched on at release: {', '.join(suggested.sources) or 'none'}. "
        f"Models that had pre-annotated: {suggested.models:,}. "
        f"Documents drawn to go without suggestions: {suggested.withheld:,}."
    )
    if origins:
        yield (
            f"Of the annotators' {_counted(origins.total(), 'item')}, {origins['person']:,} were "
            f"marked by hand, {origins['suggestion']:,} were accepted suggestions, and "
            f"{origins['import']:,} were imported or sent by a script, with no "
            "record of how they were made."
        )


def _limits(study: Study, manifest: ReleaseManifest, findings: Findings) -> Iterator[str]:
    census, done = findings.census, study.adjudicated
    with_gold = census.corpus.layers[GOLD].documents
    unsplit = with_gold - sum(manifest.parts.values()) if study.split else 0
    counts = {
        "Documents with only one annotator": census.panels[1],
        "Documents with no gold": manifest.documents - with_gold,
        "Documents whose gold no adjudicator has finished": done.merged - done.finished,
        "Documents with gold that are in no part of the split": unsplit,
        "Documents whose entities overlap too densely to be compared": census.not_compared,
        "Relations in gold that the schema does not allow": findings.invalid_relations,
        "Training documents, which are left out": findings.training,
        "Documents that nobody submitted, which are left out": findings.unannotated,
        "Documents that were withdrawn": study.withdrawn,
    }
    yield from (f"{what}: {count:,}." for what, count in counts.items() if count)
    if study.samples:
        yield "Posts were chosen by keyword and quota, so frequencies are not those of the pool."
    if findings.origins["suggestion"]:
        yield "Annotators who see the same suggestions agree more than they would without."
    yield "The annotations record what the texts say, which need not be medically true."
    if manifest.has_text:
        yield "Texts and ids are unchanged. They have not been de-identified."
    else:
        yield (
            "Texts, notes, concept names and free-text values are left out, and quotations in the "
            f"guidelines read {markdown_text(GAP)}."
        )


def _files(manifest: ReleaseManifest) -> Iterator[str]:
    yield (
        f"This is version {manifest.format_version} of Twinmark's release format. "
        f"`sha256sum -c {layout.CHECKSUMS}` checks every file. `{layout.DOCUMENTS}` lists the "
        "documents, and each file in `layers/` has a line for each document that its author "
        "submitted. Offsets count Unicode code points, and the end is exclusive. "
        f"`{layout.TABLES}` describes the corpus in LaTeX, Markdown, CSV and SVG."
    )
    if manifest.has_text:
        yield "`twinmark import PROJECT RELEASE.zip` loads it all."
    else:
        yield (
            f"To join the texts, match them by id, and compare the SHA-256 of each text's UTF-8 "
            f"bytes with `sha256` in `{layout.DOCUMENTS}`. "
            "`twinmark import PROJECT RELEASE.zip TEXTS` does both."
        )
