"""The time model's proposals for plain stories. `|` marks a cut."""

from itertools import accumulate

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from inference.graph.annotation import Annotation
from inference.graph.times import Distance, parse_time
from inference.text.times.normalisation.choosing import normalise
from inference.text.times.normalisation.frame import Frame
from inference.text.times.weights import default_time_model
from inference.text.vocabulary import listed


def normalised(story, written=None, day_first=False, central=None, stated=()):
    parts = story.split("|")
    annotation = Annotation.from_cuts("".join(parts), accumulate(map(len, parts)))
    frame = Frame(annotation, written and parse_time(written), day_first)
    return normalise(frame, default_time_model(), central, {index: time and parse_time(time) for index, time in stated})


def times(story, **options):
    return " ".join(str(time or "-") for time in normalised(story, **options).times)


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        (
            "A 40-year-old man presented |with a 3-week history of cough. |He had a splenectomy at age 12. "
            "|On hospital day 3 he had a fever. |Two days later he was discharged.",
            "- -P3W -P28Y P2D P4D",
        ),
        (
            "She was admitted on 17 March 2014. |Three weeks before admission she had fallen. "
            "|She had a stroke ten years before admission.",
            "2014-03-17 2014-02-24 2004",
        ),
        (
            "Admission Date: [**2151-1-3**]\n|He fell on [**12-30**]. |He underwent CABG on [**1-5**]. "
            "|Chest tubes were removed on POD#2.",
            "2151-01-03 2150-12-30 2151-01-05 2151-01-07",
        ),
        (
            "ED NOTE DOS 11/03/2026 Arrival 23:12\n|Took his meds at 8p.\n|2349 TNK given\n|0005 CTA read",
            "2026-11-03T23:12 2026-11-03T20:00 2026-11-03T23:49 2026-11-04T00:05",
        ),
        ("He arrived at 22:40. |He was found down at 22:15. |At 00:10 he was intubated.", "- -PT25M PT90M"),
        ("She was admitted on March 4. |On March 9 she went home.", "- P5D"),
        ("Cardiology clinic. |Stopped smoking in 2017. |Echo on 1/29 showed stenosis.", "- 2017 -"),
        (
            "A man was admitted with confusion. |Eight years before admission he had a stent. |On examination he was "
            "pale. |By the third hospital day he was alert.",
            "- -P8Y - P2D",
        ),
        ("BMT progress note, day +12.\n|Fever began on day +6.", "- -P6D"),
        ("CC: back pain.\n|PLAN: Return in 4-6 weeks.", "- P5W"),
    ],
)
def test_a_segment_gets_the_time_that_its_words_give(story, expected):
    assert times(story) == expected


@pytest.mark.parametrize(
    "segment",
    [
        "She had a cough several years ago.",
        "She smoked in the 1980s.",
        "Her mother had breast cancer at age 48.",
        "She was treated with cefepime for 3 days.",
        "She fell on March 9.",
        "She fell on 2/30/2020.",
    ],
)
def test_words_that_tie_nothing_to_the_story_give_no_time(segment):
    assert times(f"A 54-year-old woman presented with a lump. |Examination was normal. |{segment}") == "- - -"


def test_the_central_event_is_the_arrival_and_not_the_history_before_it():
    story = "A man had a stent in 2004. |He presented to our hospital with chest pain. |On examination he was pale."
    assert normalised(story).central == 1


def test_a_documents_date_anchors_weekdays_and_dates_with_no_year():
    story = "Oncology clinic. |Had lumpectomy last Thursday. |Taxol started on 12/9. |Will place port next week."
    # 6 January 2026 is a Tuesday.
    assert times(story, written="2026-01-06") == "2026-01-06 2026-01-01 2025-12-09 2026-01-13"


def test_a_stay_began_before_its_summary_was_written():
    story = "Admitted 5/5 with fever. |Counts recovered today."
    assert times(story, written="2025-05-08") == "2025-05-05 2025-05-08"
    assert times("He was admitted with fever. |He was discharged today.", written="2025-05-08") == "- 2025-05-08"


@pytest.mark.parametrize(
    ("other", "day_first", "expected"),
    [
        ("7/8/2020", False, "2020-06-09"),
        ("7/8/2020", True, "2020-09-06"),
        ("25/8/2020", False, "2020-09-06"),
        ("8/25/2020", True, "2020-06-09"),
    ],
)
def test_the_order_of_day_and_month_is_the_projects_unless_the_text_shows_its_own(other, day_first, expected):
    assert times(f"He was admitted on 6/9/2020. |He had fallen on {other}.", day_first=day_first).startswith(expected)


def test_a_year_of_two_digits_is_in_the_century_that_the_document_is():
    assert times("Admitted on 3/14/2151. |He had a stent on 2/20/47.") == "2151-03-14 2147-02-20"
    assert times("Admitted on 3/14/2011. |He was born on 2/20/47.") == "2011-03-14 1947-02-20"


def test_other_times_count_from_stated_ones():
    story = "She was admitted with fever. |She underwent surgery. |Two days after surgery she walked."
    assert times(story, central=0, stated=[(1, "P4D")]) == "- P4D P6D"
    assert times(story, central=0, stated=[(0, "2020-02-28"), (1, "2020-03-01")]).endswith("2020-03-03")
    assert times(story, central=0, stated=[(2, None)]) == "- - -"


WORDS = listed("""2004 2/29 31/12 2/30/2020 1/1/1600 31/12/2299 0 999 years days hours later before admission ago on
    at last next Monday March the 31st 23:59 24:00 midnight 9:00 POD day +3 age old born for in today 40-year-old .
    \u200b | | | |""")


@settings(derandomize=True, max_examples=150, deadline=None)
@given(
    st.lists(st.sampled_from(WORDS), min_size=1, max_size=25),
    st.sampled_from([None, "0001-01-01", "9999-12-31T23:59", "2020", "2020-02"]),
    st.sampled_from([None, "-P9999Y", "0001", "9999-12-31T23:59"]),
)
def test_any_words_and_dates_give_valid_times(words, written, stated):
    result = normalised("Seen |" + " ".join(words), written, stated=[(0, stated)] if stated else [])
    assert all(0 <= chance <= 1.0001 for chance in result.chances)
    assert len(result.times) == 1 or not isinstance(result.times[result.central], Distance)
