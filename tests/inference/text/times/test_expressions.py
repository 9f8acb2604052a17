import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference.text.analysis import analyse
from inference.text.spans import text_spans
from inference.text.times.expressions import find_expressions, is_stated_age, time_expressions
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
        ("seen last Tues", "WEEKDAY", 1),
        ("EGD on HD3", "EVENT", 2),
        ("engrafted on day +12", "EVENT", 12),
        ("admitted day -7", "EVENT", -7),
        ("C2D8 of FOLFOX", "EVENT", 7),
        ("cough x3 days", "DURATION", 3),
        ("cefepime x3d", "DURATION", 3),
        ("pain 2d ago", "NOW", -2),
        ("fever 3wks ago", "NOW", -21),
        ("unwell for 3/7", "DURATION", 3),
        ("she fell 2/52 ago", "NOW", -14),
        ("return in 4-6 weeks", "ELAPSED", 35),
        ("two to three days later", "STORY", 2.5),
        ("in a week and a half", "ELAPSED", 10.5),
        ("She is at 28+2 weeks.", "ELAPSED", 198),
        ("The last dose was at 1630.", "CLOCK", 16.5 / 24),
        ("Took his meds at 9p.", "CLOCK", 21 / 24),
        ("Left at 1:30a.", "CLOCK", 1.5 / 24),
        ("She quit school at 16.", "AGE", 16 * 365.25),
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
        ("in March 2147", (2147, 3, 0)),
        ("on 2151-03-14", (2151, 3, 14)),
        ("on [**2151-3-14**]", (2151, 3, 14)),
        ("He fell on [**3-12**].", (0, 3, 12)),
        ("in [**9-/2148**]", (2148, 9, 0)),
        ("CABG ([**2094**])", (2094, 0, 0)),
        ("Taxol started 6/9, then", (0, 6, 9)),
        ("a stroke in 11/90", (1990, 11, 0)),
        ("on 03-17-09", (2009, 3, 17)),
        ("on 21-Oct-14", (2014, 10, 21)),
        ("on 4Mar2015", (2015, 3, 4)),
        ("on SEPT. 14, 2019", (2019, 9, 14)),
        ("Between 3 and 9 June 2018", (2018, 6, 3)),
        ("June 3-9, 2018", (2018, 6, 3)),
        ("from November through February 2013", (2012, 11, 0)),
        ("from 1/29 to 2/6/06", (2006, 1, 29)),
        ("ddAC (4/14/25-5/26/25)", (2025, 4, 14)),
    ],
)
def test_dates_are_read_as_people_write_them(text, date):
    assert [expression.date[:3] for expression in find_expressions(analyse(text))] == [date]


@pytest.mark.parametrize(
    "text",
    [
        "A score of 4 may be normal, and a rash that may spread is not.",
        "Her symptoms have worsened since that fall from the ladder. Her last fall broke a rib.",
        "She was referred to Dr. August and seen by nurse April.",
        "She has a sleep problem related to OCT findings on MAR review.",
        "Mr. [**Known lastname 1942**] saw Dr. [**Last Name (STitle) 2031**].",
        "The anion gap was low at 6, and the BUN was raised at 31.",
        "The anchor was placed at the 3 o'clock position.",
        "Platelets were 2015 and CK was 1984. She lives at 1920 Elm Road.",
        "Record 3892017 shows 100M cells. Pressure was 120/80 and pain 7/10.",
        "Pain went from 8/10 to 3/10. Vision improved to 6/24. Titres were 1:16 and 1:40.",
        "She met the 2006 Sapporo criteria.",
        "T 36.8 HR 102, and the gas was 7.27/56. The cyst is shown (Fig. 3b, 3d).",
        "A 2D echo was done, and she took 1 g q.8h.",
    ],
)
def test_what_only_looks_like_a_time_is_not_read(text):
    assert time_expressions(text) == []


def test_an_age_that_says_who_is_read_in_every_form():
    found = find_expressions(analyse("A 41yo woman, a 58y/o man, a 67 y.o. man, a 70M and a 74y female were seen."))
    assert [age.days / 365.25 for age in found if is_stated_age(age)] == [41, 58, 67, 70, 74]


def test_a_log_of_four_digit_times_is_read_as_clock_times():
    log = "LKW 2130 per wife.\nED COURSE:\n2314 Code stroke activated\n2349 TNK 22 mg given\n0005 CTA read\n0041 To IR"
    minutes = [round(clock.days * 1440) for clock in find_expressions(analyse(log))]
    assert minutes == [21 * 60 + 30, 23 * 60 + 14, 23 * 60 + 49, 5, 41]


def test_a_timestamp_is_a_date_and_a_clock_time_under_one_highlight():
    text = "Born 2019-04-07T10:30:00 by section"
    date, clock = find_expressions(analyse(text))
    assert (date.date[:3], clock.days * 24, time_expressions(text)) == ((2019, 4, 7), 10.5, [(5, 24)])


def test_years_shifted_by_a_century_keep_their_order():
    story = "He had a stent on [**2147-3-2**]. |He had surgery in June 2131. |He had a stroke on 2150-05-01."
    stent, surgery, stroke = moments(story)
    assert surgery < stent < stroke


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
WORDS += " [** **] [**3-4**] 2314 3/7 x3d 8p hd3 + to the 26th 2/30 C2D8 fall o'clock 1900-0700 d y / 70M"


@given(st.lists(st.sampled_from([*WORDS.split(), "9" * 5000]), min_size=1, max_size=14))
def test_any_jumble_of_time_words_gets_finite_times(words):
    assert all(abs(day) < 1e12 for day in moments(f"So {' '.join(words)} ends"))
