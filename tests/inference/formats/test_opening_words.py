import pytest

from tests.inference.formats.corpora import FALL, TEXT


def corpus(segments, text=TEXT):
    return {"a.json": {"text": text, "annotations": [{"segments": segments, "edges": [[1, 0], [0, 2]]}]}}


def openings(*words):
    return [{"starts_with": each} for each in words]


@pytest.mark.parametrize(
    "segments",
    [
        openings("She fell", "after", "She"),
        openings("She", " after\nshe ", "She got up."),
        [{"text": "She fell"}, {"text": "after she fainted."}, {"text": "She got up."}],
        [{"start": 0, "end": 8}, *openings("after"), {"start": 28, "end": 39}],
    ],
)
def test_segments_may_be_given_by_their_opening_words(documents, segments):
    assert documents(corpus(segments))[0].labellings[0].annotation == FALL


def test_opening_words_are_whole_words_with_any_quotes_and_a_doubt_is_warned_of(read):
    report = read(corpus(openings("She", "he's", "he"), "She’s ill; he’s well; he left; he came."))
    assert report.documents["a"].labellings[0].annotation.cuts == (11, 22)
    assert "segment 2 come more than once" in report.warnings[0].message


@pytest.mark.parametrize(
    ("segments", "fault"),
    [
        (openings("She", "before", "She"), "segment 1 are nowhere in the text"),
        (openings("She", "She got", "after"), "segment 2 are only before"),
        (openings("fell", "after", "She"), "does not open with the first words"),
        (openings("She", " ", "She"), "segment 1 are empty"),
        ([*openings("She", "after"), {"start": 28}], "segment 2 needs"),
    ],
)
def test_opening_words_that_do_not_fit_are_named(faults, segments, fault):
    assert fault in faults(corpus(segments))[0]
