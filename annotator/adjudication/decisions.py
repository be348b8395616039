"""People's answers: recording one, finding those that still stand, and applying them."""

from collections.abc import Iterable

from msgspec import structs

from annotator.adjudication.draft import Draft
from annotator.adjudication.identity import SourceItem, items_by_fingerprint
from annotator.adjudication.records import Decision, Dispute, Outcome, Proposal, Question
from annotator.errors import InputError

_Index = dict[str, list[SourceItem]]


def decide(
    proposal: Proposal, question_id: str, option_id: str, earlier: Iterable[Decision] = ()
) -> Decision:
    """A person's answer to a question.

    With the `earlier` decisions, an answer can be changed even though the rules no longer ask.
    """
    disputes = [*proposal.disputes, *[decision.dispute for decision in earlier]]
    matching = [dispute for dispute in disputes if dispute.question.id == question_id]
    if not matching:
        raise InputError(
            f"this document has no question {question_id!r}; an annotator may have changed it, "
            "so load it again"
        )
    for dispute in matching:
        if option_id in dispute.effects:
            return Decision(question_id, option_id, dispute)
    raise InputError(
        f"question {question_id!r} has no option {option_id!r}; "
        f"choose one of {', '.join(matching[0].effects)}"
    )


def settle(text: str, proposal: Proposal, decisions: Iterable[Decision]) -> Outcome:
    """Gold after the decisions. Of several answers to one question, the last counts."""
    latest = {decision.question: decision for decision in decisions}
    if not latest:
        questions = proposal.questions
        return Outcome(
            proposal.gold, questions, {}, len(questions), proposal.fates, proposal.opposites
        )

    index = items_by_fingerprint(text, proposal.layers)
    standing, decided = _standing(latest.values(), index)
    draft = Draft(text, proposal)
    # Relations come first, since an attribute may belong to a relation that a person chose.
    for decision in sorted(standing, key=lambda d: (d.dispute.attribute is not None, d.question)):
        draft.apply(decision, _items(decision.dispute, index))

    shown = {decision.question: _as_shown(decision, draft, index) for decision in standing}
    answers = {decision.question: decision.option for decision in standing}
    listed = []
    for dispute in proposal.disputes:
        question, items = dispute.question, _items(dispute, index)
        if question.id in answers:
            earlier = shown.pop(question.id)
            listed.append(question if answers[question.id] in dispute.effects else earlier)
        elif not _claims(dispute) <= decided and not (dispute.attribute and draft.dropped(items)):
            draft.keep_open(items)
            listed.append(question)
    listed += shown.values()

    gold = draft.gold()
    by_rule = {relation.id for relation in gold.relations if relation.origin == "rule"}
    opposites = tuple([id for id in proposal.opposites if id in by_rule])
    return Outcome(
        gold, tuple(listed), answers, len(listed) - len(answers), draft.all_fates(), opposites
    )


def _items(dispute: Dispute, index: _Index) -> list[SourceItem]:
    return [item for fingerprint in sorted(dispute.sources) for item in index[fingerprint]]


def _claims(dispute: Dispute) -> set[tuple[str | None, str]]:
    return {(dispute.attribute, fingerprint) for fingerprint in dispute.sources}


def _standing(
    decisions: Iterable[Decision], index: _Index
) -> tuple[list[Decision], set[tuple[str | None, str]]]:
    """The decisions whose items are unedited, and what they decide.

    A question that gains an item is asked again, and the answer to that replaces the earlier one.
    """
    standing = []
    decided: set[tuple[str | None, str]] = set()
    for decision in sorted(decisions, key=lambda d: (-len(d.dispute.sources), d.question)):
        sources, claims = decision.dispute.sources, _claims(decision.dispute)
        unedited = all(len(index[fingerprint]) >= count for fingerprint, count in sources.items())
        if unedited and decided.isdisjoint(claims):
            standing.append(decision)
            decided |= claims
    return standing, decided


def _as_shown(decision: Decision, draft: Draft, index: _Index) -> Question:
    """The question as the person saw it, pointing at the entities that gold has now."""
    entities = draft.entities_of(_items(decision.dispute, index)[0])
    return structs.replace(decision.dispute.question, entities=entities)
