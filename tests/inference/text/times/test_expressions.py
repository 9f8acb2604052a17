import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.text.analysis import analyse
from inference.text.spans import text_spans
from inference.text.times.expressions import find_expressions, time_expressions
from inference.text.times.reference import ReferenceTime
from inference.text.times.timeline import timeline


def moments(story):
    pieces = story.split("|")
    reading = analyse("".join(pieces))
    segments = text_spans(reading, reading.pieces(len("".join(pieces[:count])) for count in range(1, len(pieces))))
    reference = ReferenceTime.of(segments)
    return [moment.day - reference.day for moment in timeline(segments, reference)]


@pytest.mark.parametrize(
    ("text", "kind", "days"),
    [
        ("Twenty-one days before admission", "EVENT", -21),
        ("for three weeks prior to this presentation", "EVENT", -21),
        ("on the third hospital day", "EVENT", 2),
        ("on POD 5", "EVENT", 5),
        ("two weeks after the last dose", "EVENT", 14),
        ("a few days later", "STORY", 3),
        ("the previous day", "STORY", -1),
        ("a fortnight ago", "NOW", -14),
        ("with a 3-week history of cough", "LOOKBACK", 21),
        ("at 4 years of age", "AGE", 1461),
        ("review in 3/52", "ELAPSED", 21),
        ("at 6 p.m.", "CLOCK", 0.75),
        ("last Wednesday", "WEEKDAY", 2),
    ],
)
def test_an_expression_has_a_kind_and_a_value(text, kind, days):
    assert [(expression.kind.name, expression.days) for expression in find_expressions(analyse(text))] == [(kind, days)]


@pytest.mark.parametrize(
    ("text", "date"),
    [
        ("on 28-Dec-2020", (2020, 12, 28)),
        ("on Feb. 6, 2024", (2024, 2, 6)),
        ("on 2017-10-04", (2017, 10, 4)),
        ("on 17/01/2023", (2023, 1, 17)),
        ("on 4.8.23", (2023, 8, 4)),
        ("in Jul '21", (2021, 7, 0)),
        ("in May", (0, 5, 0)),
    ],
)
def test_dates_are_read_as_people_write_them(text, date):
    assert [expression.date[:3] for expression in find_expressions(analyse(text))] == [date]


def test_only_times_are_highlighted():
    text = "She may fall. BP 120/80, 2000 mg daily.\r\nTwo\u00a0days later, at 06:30, she fell."
    assert [text[start:end] for start, end in time_expressions(text)] == ["Two\u00a0days later", "06:30"]


def test_offsets_are_chained_along_the_story():
    story = (
        "A man was admitted with fever. |Ten days before admission, he fell. |Two days later he vomited. "
        "|On examination he was pale. |He underwent surgery on the third hospital day. "
        "|He went home a week after the operation."
    )
    assert moments(story) == [0, -10, -8, 0, 2, 9]


def test_a_date_without_a_year_follows_its_tense():
    story = "She was admitted on 20 December 2020. |She had fallen on 10 December. |She will return on 4 January."
    assert moments(story) == pytest.approx([0, -10, 15], abs=1)


def test_weekdays_count_from_the_first_one_named():
    assert moments("He resigned on Wednesday. |He was warned on Monday. |He will leave on Friday.") == [0, -2, 2]


def test_weekdays_run_on_from_an_admission():
    story = "She was admitted on Monday. |She had fallen on Friday. |She went home on Thursday."
    assert moments(story) == [0, -3, 3]


def test_clock_times_run_past_midnight():
    hours = [24 * day for day in moments("It failed at 23:00. |We were paged at 23:30 |and mended it at 01:00.")]
    assert [hour - hours[0] for hour in hours] == pytest.approx([0, 0.5, 2])


WORDS = "0 99 2004 9999 1/1 31/31/99 25:99 ٣ ² 3rd at on in the a days week may May after before last old he , . - |"


@given(st.lists(st.sampled_from([*WORDS.split(), "9" * 5000]), min_size=1, max_size=14))
def test_any_jumble_of_time_words_gets_finite_times(words):
    assert all(abs(day) < 1e12 for day in moments(f"So {' '.join(words)} ends"))
