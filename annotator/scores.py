"""Precision, recall and F1, taken from counts. Where one layer is the reference, it is `a`."""

from collections.abc import Iterable, Sequence
from statistics import fmean

from msgspec import Struct


class LabelScore(Struct, frozen=True):
    """In a mode that ignores labels, `matched_a` and `matched_b` can differ."""

    a: int
    b: int
    matched_a: int
    matched_b: int
    precision: float | None
    recall: float | None
    f1: float | None


class ModeScore(Struct, frozen=True):
    """A ratio with nothing to compare is `None`, never 0 or 1."""

    a: int
    b: int
    matched: int
    micro_f1: float | None
    macro_f1: float | None
    precision: float | None
    recall: float | None
    labels: dict[str, LabelScore]


class Scores(Struct, frozen=True):
    documents: int
    modes: dict[str, ModeScore]


class Interval(Struct, frozen=True):
    """The middle 95% of a score's resamples."""

    low: float
    high: float


class ModeIntervals(Struct, frozen=True):
    """An interval that would rest on too few documents is `None`."""

    micro_f1: Interval | None
    macro_f1: Interval | None
    labels: dict[str, Interval | None]


def label_score(a: int, b: int, matched_a: int, matched_b: int) -> LabelScore:
    return LabelScore(
        a,
        b,
        matched_a,
        matched_b,
        precision=matched_b / b if b else None,
        recall=matched_a / a if a else None,
        f1=(matched_a + matched_b) / (a + b) if a + b else None,
    )


def mode_score(labels: dict[str, LabelScore], macro_f1: float | None) -> ModeScore:
    total = label_score(*_summed(list(labels.values())))
    return ModeScore(
        total.a,
        total.b,
        total.matched_a,
        micro_f1=total.f1,
        macro_f1=macro_f1,
        precision=total.precision,
        recall=total.recall,
        labels=dict(sorted(labels.items())),
    )


def mean(ratios: Iterable[float | None]) -> float | None:
    """The mean of the ratios that are defined."""
    defined = [ratio for ratio in ratios if ratio is not None]
    return fmean(defined) if defined else None


def mean_mode_score(pairs: Sequence[ModeScore]) -> ModeScore:
    labels = sorted({label for pair in pairs for label in pair.labels})
    return ModeScore(
        a=sum(pair.a for pair in pairs),
        b=sum(pair.b for pair in pairs),
        matched=sum(pair.matched for pair in pairs),
        micro_f1=mean(pair.micro_f1 for pair in pairs),
        macro_f1=mean(pair.macro_f1 for pair in pairs),
        precision=mean(pair.precision for pair in pairs),
        recall=mean(pair.recall for pair in pairs),
        labels={
            label: _mean_label_score([pair.labels[label] for pair in pairs if label in pair.labels])
            for label in labels
        },
    )


def _mean_label_score(pairs: Sequence[LabelScore]) -> LabelScore:
    return LabelScore(
        *_summed(pairs),
        precision=mean(pair.precision for pair in pairs),
        recall=mean(pair.recall for pair in pairs),
        f1=mean(pair.f1 for pair in pairs),
    )


def _summed(scores: Sequence[LabelScore]) -> tuple[int, int, int, int]:
    return (
        sum(score.a for score in scores),
        sum(score.b for score in scores),
        sum(score.matched_a for score in scores),
        sum(score.matched_b for score in scores),
    )
