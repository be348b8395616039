"""Whether a newly trained model is better than the one in use."""

from itertools import islice

from annotator.agreement import Counts, compare, score
from webapp.assist.evidence import Evidence, Scope
from webapp.assist.models import TrainedModel
from webapp.assist.predicting import predictor
from webapp.assist.queries import models_in_use
from webapp.assist.reports import Contest
from webapp.jobs.lease import Watcher

_TAGGED_TOGETHER = 256


def hold_contest(challenger: TrainedModel, on_progress: Watcher) -> Contest:
    """On the challenger's dev part, less what the champion learned. A tie changes nothing."""
    project = challenger.project
    namesake = project.trained_models.filter(name=challenger.name, private=False).first()
    champion = models_in_use(project).filter(private=False).first() or namesake
    if champion is None or not champion.labels or champion.has_earlier_format:
        return Contest(None, 0, None, None, promoted=True)
    step, total = f"Comparing with {champion.name}", challenger.manifest.dev.documents
    on_progress(step, 0, total)
    predict = predictor(champion, project.schema)
    dev = Evidence(project, [challenger], Scope("dev")).rows()
    fair = (row for row in dev if not champion.has_learned(row.document.text))
    old, new = Counts(), Counts()
    while rows := list(islice(fair, _TAGGED_TOGETHER)):
        on_progress(step, old.documents, total)
        for row, layer in zip(rows, predict([row.document.text for row in rows]), strict=True):
            old.add(compare(row.document.text, row.gold, layer))
            new.add(compare(row.document.text, row.gold, row.predictions[0]))
    before, after = _f1(old), _f1(new)
    return Contest(champion.name, old.documents, before, after, (after or 0) > (before or 0))


def _f1(counts: Counts) -> float | None:
    modes = score(counts).modes
    strict = modes["S1T1"], modes["R1S1T1"]
    items = sum(mode.a + mode.b for mode in strict)
    return 2 * sum(mode.matched for mode in strict) / items if items else None
