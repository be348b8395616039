from annotator.adjudication import differences, provenance
from annotator.adjudication.likeness import Pattern
from tests.annotator.adjudication.merging import DRUG, PAIN, choose, difference, gold, linked, merge

ONE_SIDED = linked("treats"), [PAIN]


def undoes(result, subject):
    options = difference(result, "one-sided", subject).options
    return {
        (*option.annotators, option.action)[0]: [(u.step, u.effect) for u in option.undoes]
        for option in options
        if option.undoes
    }


def test_a_relation_says_that_it_brings_back_a_rejected_end_and_gets_the_credit():
    rejected = choose(merge(*ONE_SIDED), "one-sided", "reject", "entity")
    assert undoes(rejected, "relation") == {"alice": [("s1", "brings back “Ativan” as treat_drug")]}
    assert difference(rejected, "one-sided", "relation").dropped_by == "s1"

    back = choose(rejected, "one-sided", "alice", "relation")
    drug = difference(back, "one-sided", "entity")
    assert DRUG in gold(back)
    assert drug.decision.step == provenance(back)[drug.gold[0]].step == "s2"
    assert back.standing == {"s2"}


def test_an_entity_says_that_it_drops_a_chosen_relation_which_then_does_not_stand():
    taken = choose(merge(*ONE_SIDED), "one-sided", "alice", "relation")
    dropped = [("s1", "drops “Ativan” treats “pain”")]
    assert undoes(taken, "entity") == {"ben": dropped, "reject": dropped}

    rejected = choose(taken, "one-sided", "reject", "entity")
    relation = difference(rejected, "one-sided", "relation")
    assert (relation.decision, relation.dropped_by, rejected.standing) == (None, "s2", {"s2"})


def test_only_the_options_that_leave_an_entity_out_drop_its_relation():
    drug, relation = differences(merge(*ONE_SIDED))

    assert [option.drops for option in drug.options] == [(), (), (relation.id,), (relation.id,)]


def test_like_cases_leave_out_a_relation_that_would_bring_back_a_rejected_end():
    fresh = merge(*ONE_SIDED)
    relation = difference(fresh, "one-sided", "relation")
    (take,) = [option for option in relation.options if "alice" in option.annotators]
    pattern = Pattern(fresh, relation.id, take.id, words=True)

    assert pattern.apply(fresh, {relation.id})[0] == 1
    assert pattern.apply(choose(fresh, "one-sided", "reject", "entity"), {relation.id}) == (0, ())
