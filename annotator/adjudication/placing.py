"""Applying: each case goes into gold as a person decided it, or else as the rules did.

Entities come first, and relations are judged on the result, so they follow their entities.
"""

from collections.abc import Sequence
from functools import cached_property

from msgspec.structs import replace

from annotator.adjudication.cases import Case, EntityCase, RelationCase, chosen_link
from annotator.adjudication.comparing import Comparison
from annotator.adjudication.decisions import NEEDED, ChosenEntity, Decision, End, Entry, Log
from annotator.adjudication.draft import Draft, EntityNode, Node
from annotator.adjudication.fates import FateOutcome
from annotator.adjudication.identity import SourceItem, digest
from annotator.adjudication.marks import Link, Mark
from annotator.adjudication.relations import Verdict, judge_pair
from annotator.adjudication.revisions import revised_cases, successors
from annotator.adjudication.rules import DUPLICATE, REVISED, Ruling

Placement = tuple[Sequence[SourceItem], tuple[Ruling, ...], Node | FateOutcome, bool]
"""Items, why, the gold item that they went into or else their fate, and whether it changed them."""

_SELF_LOOP = Verdict("drop", Ruling("self-loop"))


class Placer:
    def __init__(self, comparison: Comparison, log: Log) -> None:
        self.comparison = comparison
        self.book = comparison.applied
        self.off = self.book.settings.off
        self.log = log
        self.draft = Draft()
        self.cases: list[Case] = []
        self.placements: list[Placement] = []
        self.absent: dict[Mark, tuple[str, bool]] = {}
        """For each mark that gold lacks: the rule behind that, and whether it is a question."""

    def place_entities(self) -> None:
        cases = list(map(replace, self.comparison.entities))
        revised = revised_cases(cases, self.log, self.comparison.extents)
        for case in cases:
            if self.log.latest and (entry := self._look_up(case, revised)):
                self._adopt(case, entry, as_ruled=entry.decision.entities == case.ruled)
            self._write_entities(case)
        for entry in self.log.added:
            if entry.decision.entities:
                self._write_added(entry)

    def place_relations(self) -> None:
        cases = [replace(case, made={}) for case in self.comparison.relations]
        verdicts = self._judge([link for case in cases for link in case.links])
        for case in cases:
            self._weigh(case, verdicts)
        revised = revised_cases(cases, self.log, self.comparison.extents)
        for case in cases:
            if self.log.latest and (entry := self._look_up(case, revised)):
                ruled = set(map(chosen_link, case.ruled))
                self._adopt(case, entry, as_ruled=set(entry.decision.relations) == ruled)
            if case.entry:
                self._write_decided(case, case.entry)
            else:
                self._write_ruled(case, verdicts)
        for entry in self.log.added:
            if entry.decision.relations:
                case = RelationCase(id=entry.decision.case, links=[], state="decided", entry=entry)
                self._write_decided(case, entry)

    def _look_up(self, case: Case, revised: dict[Case, Decision]) -> Entry | None:
        """Where a decision has lapsed, no rule quietly takes its place."""
        if case not in revised:
            return self.log.latest.get(case.id)
        case.rulings += (REVISED,)
        case.state, case.kinds = "open", case.kinds or revised[case].kinds or ("boundary",)
        return None

    def _adopt(self, case: Case, entry: Entry, *, as_ruled: bool) -> None:
        """What was only needed stays the rules' work while they agree, unless it overturns."""
        only_needed = entry.decision.option == NEEDED and not entry.overturns
        if not only_needed or case.state != "ruled" or not as_ruled:
            case.entry, case.state = entry, "decided"
            case.kinds = case.kinds or entry.decision.kinds

    def _write_added(self, entry: Entry) -> None:
        id = entry.decision.case
        self._write_entities(EntityCase(id=id, marks=[], state="decided", entry=entry))

    def _write_entities(self, case: EntityCase) -> None:
        self.cases.append(case)
        rulings = case.rulings
        if case.entry:
            case.chosen, rulings = case.entry.decision.entities, _decided(case.entry)
        elif case.state == "ruled":
            case.chosen = case.ruled
        left = {mark.id: mark for mark in case.marks}
        for chosen in case.chosen:
            marks = [left.pop(name) for name in chosen.names if name in left]
            node = self.draft.entity(chosen, self.comparison.extents[chosen.spans], marks)
            if len(node.names) > len(chosen.names) and not case.entry:
                rulings += (DUPLICATE,)
            node.rulings += rulings
            node.shaped(case.entry, chosen.details)
            case.made += (node,)
            for mark in marks:
                changed = mark.extent != node.extent or mark.label != node.label
                self.placements.append((mark.entities, rulings, node, changed))
        asked = case.state == "open"
        for mark in left.values():
            self.absent[mark] = rulings[-1].rule, asked
            self.placements.append((mark.entities, rulings, "open" if asked else "dropped", False))

    def _judge(self, links: list[Link]) -> dict[Link, Verdict]:
        verdicts = {}
        pairs: dict[tuple[EntityNode, EntityNode], list[Link]] = {}
        for link in links:
            if (ends := self.draft.ends_of(link)) is None:
                verdicts[link] = self._follow(link)
            elif ends[0] is ends[1]:
                verdicts[link] = _SELF_LOOP
            else:
                pairs.setdefault(ends, []).append(link)
        for (source, target), together in pairs.items():
            by_label = judge_pair(together, source.label, target.label, self.book)
            for link in together:
                verdicts[link] = by_label[link.label]
        return verdicts

    def _follow(self, link: Link) -> Verdict:
        """A relation goes with an end that was dropped, and waits for one that is a question."""
        ends = ("source", link.source), ("target", link.target)
        asked, name, rule = min(
            (self.absent[mark][1], name, self.absent[mark][0])
            for name, mark in ends
            if mark.id not in self.draft.named
        )
        if asked:
            return Verdict("wait", Ruling(rule, f"its {name} is a question"))
        return Verdict("drop", Ruling(rule, f"its {name} was dropped"))

    def _weigh(self, case: RelationCase, verdicts: dict[Link, Verdict]) -> None:
        invalid = lost = False
        for link in case.links:
            verdict = verdicts[link]
            if verdict.ruling not in case.rulings:
                case.rulings += (verdict.ruling,)
            case.opposite |= verdict.beat_opposite
            case.undecidable |= verdict.action == "ask"
            if self._asks(verdict):
                case.state = "open"
            elif verdict.action == "wait" and case.state == "ruled":
                case.state = "waiting"
            if verdict.action == "keep":
                case.ruled += (link,)
            elif ends := self.draft.ends_of(link):
                lost = True
                invalid |= not self._allows(link.label, *ends)
            invalid |= not link.valid_for_author and bool(case.kinds)
        if invalid:
            case.kinds += ("invalid",)
        elif not case.kinds and (lost or case.state == "open"):
            case.kinds = ("one-sided",)

    def _asks(self, verdict: Verdict) -> bool:
        return verdict.action == "ask" or (
            verdict.ruling.rule in self.off and verdict.action != "wait"
        )

    def _allows(self, label: str, source: EntityNode, target: EntityNode) -> bool:
        return source is not target and self.book.schema.allows(label, source.label, target.label)

    def _write_ruled(self, case: RelationCase, verdicts: dict[Link, Verdict]) -> None:
        self.cases.append(case)
        revised = case.rulings[-1] is REVISED
        for link in case.links:
            verdict = verdicts[link]
            rulings = (verdict.ruling, REVISED) if revised else (verdict.ruling,)
            place: Node | FateOutcome = "dropped"
            if revised or verdict.action == "wait" or self._asks(verdict):
                place = "open"
            elif verdict.action == "keep":
                source, target = self.draft.named[link.source.id], self.draft.named[link.target.id]
                place = case.made[link] = node = self.draft.relation(source, link.label, target)
                node.take(link)
                node.rulings = rulings
            self.placements.append((((link.annotator, link.relation),), rulings, place, False))

    @cached_property
    def _marked(self) -> set[str]:
        return {mark.id for mark in self.comparison.marks}

    @cached_property
    def _successors(self) -> dict[str, Mark | None]:
        known = self.log.entities.items()
        gone = {name: was for name, (_, was) in known if was and name not in self._marked}
        return dict(zip(gone, successors(self.comparison, gone.values()), strict=True))

    def _find(self, end: End) -> EntityNode | None:
        """An end that no annotator has any more is what it became, or else stays as it was."""
        found = self.draft.find(end)
        if found or not self._marked.isdisjoint(end) or end[0] not in self.log.entities:
            return found
        entry, was = self.log.entities[end[0]]
        case = "n" + digest("end", end[0])
        if was is None or case in self.log.latest:
            return None
        if mark := self._successors[end[0]]:
            if node := self.draft.named.get(mark.id):
                self.draft.named[end[0]] = node
            return node
        kept = ChosenEntity(end[:1], was.label, was.spans, was.details)
        held = Decision(case, (), NEEDED, entry.decision.title, entities=(kept,))
        self._write_added(Entry(entry.order, entry.step, held))
        return self.draft.find(end)

    def _write_decided(self, case: RelationCase, entry: Entry) -> None:
        rulings = _decided(entry)
        homes = {}
        for chosen in entry.decision.relations:
            source, target = self._find(chosen.source), self._find(chosen.target)
            if source is None or target is None or (source is target and source.entry):
                continue
            if not self._allows(chosen.label, source, target):
                reason = f"{chosen.label} cannot join {source.label} to {target.label}"
                broken = Ruling("broken by merging", reason)
                case.rulings = (REVISED if source is target else broken,)
                case.state, case.undecidable = "open", True
                case.kinds = tuple(dict.fromkeys([*case.kinds, "invalid"]))
                continue
            node = self.draft.relation(source, chosen.label, target, chosen.id)
            if not chosen.stands_for:
                node.names += (chosen.id,)
            node.rulings += rulings
            node.shaped(entry, chosen.details)
            case.made[chosen] = homes[chosen.stands_for] = node
        if case.links or case.made or case.state == "open":
            self.cases.append(case)
        for link in case.links:
            home, items = homes.get(link.id), ((link.annotator, link.relation),)
            if home is not None:
                home.take(link)
                self.placements.append((items, rulings, home, link.label != home.label))
            elif case.state == "open":
                self.placements.append((items, case.rulings, "open", False))
            else:
                self.placements.append((items, rulings, "dropped", False))


def _decided(entry: Entry) -> tuple[Ruling, ...]:
    return (Ruling("decision", entry.decision.title),)
