"""A model is silent wherever it would recite the work that it learned from."""

from tests.webapp.stored_models import store_model
from webapp.assist.reciting import Recited

NOTE = (
    "Admitted with chest pain and started on aspirin 81 mg daily. Metoprolol was held for a slow "
    "pulse. She developed a rash on both arms after the second dose of cefazolin, which was "
    "stopped. Discharged home with her daughter, to be seen in the clinic in two weeks."
)
OTHER = "Ativan makes me drowsy but eased my severe anxiety, so I take it only at night now."


def test_a_note_that_was_copied_and_edited_is_one_that_the_model_knows(project):
    project.documents.create(name="note", text=NOTE)
    project.documents.create(name="dev", text=OTHER)
    ids = {"train": ["note"], "dev": ["dev"]}
    recited = Recited(store_model(project, "m", test={}, learned=[NOTE, "Gone."], ids=ids))

    edited = NOTE.replace("two weeks", "ten days") + " Rash is better."
    texts = {1: edited, 2: f"Day 3. {OTHER} {NOTE}", 3: "gone.", 4: OTHER}
    assert recited.among(texts) == ({3}, {1, 2, 3})
