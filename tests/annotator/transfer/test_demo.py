from annotator.corpus import progress
from annotator.transfer import demo


def test_the_demo_has_untouched_documents_and_differences_to_look_at(db):
    project = demo.load()

    states = progress.count_states(project)
    assert (states[progress.State.NEW], states[progress.State.TO_ADJUDICATE]) == (9, 6)
    assert project.documents.exclude(patient="").exclude(date="").count() == 3
    assert "fictional" in project.description
    assert "model-labelled" in project.description
    pairs = [[work.draft.annotation for work in document.annotations.all()] for document in project.documents.all()]
    assert sum(pair[0] != pair[1] for pair in pairs if pair) >= 5
