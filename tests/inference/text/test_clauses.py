import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.text.clauses import find_candidates
from inference.text.tokens import token_spans


def marked(text):
    pieces = text.split("|")
    return "".join(pieces), {len("".join(pieces[:count])) for count in range(1, len(pieces))}


@pytest.mark.parametrize(
    "example",
    [
        "The rash appeared on Monday, |after she had started amoxicillin.",
        "He became drowsy, |then vomited, |and later had a seizure.",
        "She drove to a clinic, |where a fracture was found.",
        "A 40-year-old man presented |with a 3-week history of cough.",
        "After the drain was removed, |the fever returned.",
        "She was admitted |for two months of cough.",
    ],
)
def test_the_guidelines_boundaries_are_offered_with_few_others(example):
    text, boundaries = marked(example)
    assert boundaries <= set(find_candidates(text))
    assert len(find_candidates(text)) <= 4


@pytest.mark.parametrize(
    "example",
    [
        "Der Patient stürzte am Montag, |nachdem er ohnmächtig geworden war. |Danach wurde er aufgenommen.",
        "La patiente est tombée lundi, |puis elle a été hospitalisée pour une fracture. |Elle va bien.",
        "彼女は転倒し、|その後入院した。|翌日退院した。",
    ],
)
def test_other_languages_are_cut_at_punctuation(example):
    text, boundaries = marked(example)
    assert set(find_candidates(text)) == boundaries


@given(st.text() | st.text("ab ,.\n(", max_size=40))
def test_candidates_are_sorted_token_starts_other_than_the_first(text):
    candidates = find_candidates(text)
    assert list(candidates) == sorted(set(candidates))
    assert set(candidates) <= {start for start, _ in token_spans(text)[1:]}
