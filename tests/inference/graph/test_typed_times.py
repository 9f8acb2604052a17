import re
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from inference import Annotation, InputError
from inference.graph.time_wording import describe
from inference.graph.times import Date, Distance, Unit, parse_time
from inference.graph.typed_dates import read_date
from inference.graph.typed_times import TimeContext, read_time

TEXT = "A 54-year-old came. Two. Three. Four."


def read(typed, times=(), written=None, day_first=False):
    annotation = Annotation.from_cuts(TEXT, [20, 25, 32], times=times, central=0)
    time = read_time(typed, TimeContext(annotation, 3, written and parse_time(written), day_first))
    return time and str(time)


TYPED = {
    "-P3W": ["3 wks before", "3 weeks", "three weeks ago", "-3w", "−3 wk", "x3 wks", "3/52", "-p3w", "3-week history"],
    "-P2.5D": ["2-3 days before", "about 2 to 3 days prior to admission", "2.5d ago"],
    "-P3D": ["3/7 ago", "day -3", "for the last three days", "3 d PTA"],
    "P4D": ["day 5", "HD5", "hospital day #5", "4 days later", "+4d", "in 4 days", "after 4 days", "Day +4"],
    "P0D": ["day 1", "day 0", "same day", "today", "on the same day"],
    "P1D": ["the next day", "the day after", "a day later", "tomorrow"],
    "P2W": ["week 3", "a fortnight later"],
    "-P18M": ["1 year and 6 months before", "18 mo before", "18/12 ago"],
    "PT30M": ["30 min after"],
    "PT0.5H": ["half an hour later"],
    "-P42Y": ["at age 12"],
    "-P8Y": ["age 12 of 20"],
    "2014-03-17": ["17 Mar 2014", "March 17th, 2014", "17Mar2014", "3/17/2014", "17.03.2014", "[**2014-3-17**]"],
    "2014-03": ["Mar 2014", "3/2014", "2014-03", "Mar '14"],
    "2014": ["2014"],
    "2151-03-14T23:14": ["14 Mar 2151 23:14", "2151-03-14 2314", "3/14/2151 11:14 pm", "2151-03-14T23:14"],
    None: ["", "  "],
}


@pytest.mark.parametrize(("stored", "typed"), [(stored, one) for stored, forms in TYPED.items() for one in forms])
def test_times_are_read_as_people_write_them(stored, typed):
    assert read(typed) == stored


@pytest.mark.parametrize(
    ("typed", "stored"),
    [
        ("6/9", "2025-06-09"),
        ("Dec 25", "2024-12-25"),
        ("3/17/98", "1998-03-17"),
        ("yesterday", "2025-03-27"),
        ("last Thursday", "2025-03-27"),
        ("last fri", "2025-03-21"),
        ("next Monday", "2025-03-31"),
        ("8p", "2025-03-28T20:00"),
        ("2314", "2025-03-28T23:14"),
        ("2000h", "2025-03-28T20:00"),
        ("2000", "2000"),
    ],
)
def test_what_is_left_out_comes_from_the_documents_date(typed, stored):
    assert read(typed, written="2025-03-28") == stored


def test_the_manuals_examples_are_read_as_it_says():
    page = (Path(__file__).parents[3] / "docs" / "times.md").read_text(encoding="utf-8")
    rows = re.findall(r"^\| (`.*`) \| `([-\w:]+)` \|", page, re.MULTILINE)
    examples = {typed: stored for forms, stored in rows for typed in re.findall("`(.+?)`", forms)}
    assert len(examples) > 15
    assert {typed: read(typed, {0: "2014-03-17", 1: "P1W"}) for typed in examples} == examples


def test_day_first_swaps_only_dates_that_do_not_begin_with_their_year():
    typed = ["6/9", "6/9/2025", "2025-06-09", "2025/6/9"]
    assert [read(one, written="2025-08-01", day_first=True)[5:] for one in typed] == ["09-06"] * 2 + ["06-09"] * 2


def test_a_clock_time_follows_the_one_above_it_across_midnight():
    assert read("0050", {0: "2019-11-08T11:00", 2: "2019-11-08T23:45"}) == "2019-11-09T00:50"


def test_a_time_can_be_counted_from_another_segment():
    times = {1: "-P3W", 2: "2014-02-27"}
    typed = ["2 days after #2", "1 week before segment 2", "2 days after 3", "same as 2", "6 h after #1"]
    assert [read(one, times) for one in typed] == ["-P19D", "-P4W", "2014-03-01", "-P3W", "PT6H"]


@pytest.mark.parametrize(
    ("typed", "reason"),
    [
        ("recently", "not a date that can be read"),
        ("5", "not a date that can be read"),
        ("31 Feb 2014", "not a date that can be read"),
        ("17 Mar", "has no year"),
        ("23:14", "has no day"),
        ("Monday", "needs a day to count from"),
        ("POD 2", "from the operation"),
        ("2 days after #2", "Segment 2 has no time"),
        ("2 days after #9", "no segment 9"),
        ("99999 years ago", "at most 10,000 years"),
        ("1" * 101, "at most 100 characters"),
    ],
)
def test_what_cannot_be_read_is_refused_with_the_reason(typed, reason):
    with pytest.raises(InputError, match=reason):
        read(typed)


DATES = st.builds(Date, st.datetimes().filter(lambda at: at.year > 999), st.sampled_from([Unit.MONTH, Unit.DAY]))
DISTANCES = st.builds(Distance, st.integers(-900, 900).filter(bool).map(lambda n: n / 2), st.sampled_from(Unit))


@given(DATES | DISTANCES)
def test_a_time_as_it_is_shown_reads_back_the_same(time):
    assert read(describe(time), written="2025-03-28") == str(time)


@given(st.text("0123456789 /-:.#+adhmpwyTP", max_size=14) | st.text(max_size=8))
def test_any_typing_is_read_or_refused(typed):
    read_date(typed)
    try:
        time = read(typed, written="2025-03-28")
    except InputError:
        return
    assert time is None or str(parse_time(time)) == time
