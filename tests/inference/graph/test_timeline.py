import csv
import io
from xml.etree import ElementTree

import pytest
from hypothesis import given

from inference import Annotation, Document, InputError, Labelling, draw_timeline, timeline, write_corpus
from inference.corpus import Layers, Origin
from inference.graph.timeline_chart import chart_of, dated_rows, merged_chart
from tests.inference.graph.timed import lettered, timed_annotations

STAY = lettered(["2014-03-17", "-P3W", None, "2014-03-20", None, "2004"], [(1, 2), (2, 0), (0, 3), (3, 4)], central=0)


def test_the_csv_gives_each_segment_its_days_and_bounds_in_time_order():
    cuts_only = Labelling("bob", STAY, origin=Origin(Layers.SEGMENTS))
    stream = io.BytesIO()
    document = Document("=n1", STAY.text, labellings=(Labelling("ann", STAY), cuts_only), patient="P7")
    write_corpus([document], stream, format="timeline")
    rows = list(csv.DictReader(io.StringIO(stream.getvalue().decode("utf-8-sig"))))
    columns = ("text", "time", "date", "days", "earliest", "latest", "earliest_days", "latest_days")
    assert [[row[column] for column in columns] for row in rows] == [
        ["f", "2004", "2004", "-3545", "2004", "2004", "-3728", "-3363"],
        ["b", "'-P3W", "2014-02-24", "-21", "2014-02-24", "2014-02-24", "-21", "-21"],
        ["c", "", "", "", "2014-02-24", "2014-03-17", "-21", "0"],
        ["a", "2014-03-17", "2014-03-17", "0", "2014-03-17", "2014-03-17", "0", "0"],
        ["d", "2014-03-20", "2014-03-20", "3", "2014-03-20", "2014-03-20", "3", "3"],
        ["e", "", "", "", "2014-03-20", "", "3", ""],
    ]
    assert {(row["document"], row["patient"], row["annotator"]) for row in rows} == {("'=n1", "P7", "ann")}


def test_without_a_central_date_a_date_has_no_days():
    rows = timeline(lettered([None, "2004", "-P1D"], [(1, 2)], central=0))
    assert [(row.segment, row.days) for row in rows] == [(1, None), (2, -1), (0, 0)]


def test_the_axis_breaks_between_years_and_hours_and_is_even_along_each_section():
    chart = chart_of(lettered(["-P10Y", "-P6Y", "-P2Y", None, "PT2H", "PT8H"], central=3))
    assert [[tuple(mark) for mark in section.marks] for section in chart.sections] == [
        [(0, 0), (1, 0.5), (2, 1)],
        [(3, 0), (4, 0.25), (5, 1)],
    ]
    assert [tuple(tick) for tick in chart.sections[1].ticks] == [(0, "0"), (0.375, "+3 h"), (0.75, "+6 h")]


def test_a_break_falls_in_the_long_gap():
    chart = chart_of(lettered(["-P5Y", "-P3W", "-P1W", "-P3D", None], central=4))
    assert [len(section.marks) for section in chart.sections] == [1, 4]


def test_a_nights_ticks_name_the_day_at_midnight():
    (section,) = chart_of(lettered(["2019-11-08T23:00", "2019-11-08T23:40", "2019-11-09T01:00"])).sections
    assert [tuple(tick) for tick in section.ticks] == [(0, "23:00"), (0.5, "9 Nov"), (1, "01:00")]


def test_untimed_segments_lie_between_the_rows_that_bound_them():
    chart = chart_of(STAY)
    assert [tuple(span) for span in chart.spans] == [(2, 2, 1, 3), (5, 5, 4, None)]
    assert chart.rows[2].when == "between 3 weeks before and 17 Mar 2014"
    assert [row.segment for row in chart_of(STAY, untimed=False).rows] == [5, 1, 0, 3]


def test_notes_merge_by_date_without_what_has_none():
    later = lettered(["2014-04-01", "-P2W", None], central=0)
    undated = lettered([None, "-P1D"], central=0)
    chart = merged_chart(dated_rows([("later", later), ("stay", STAY), ("undated", undated)]))
    assert [(row.source, row.when) for row in chart.rows][2:5] == [
        ("stay", "17 Mar 2014"),
        ("later", "18 Mar 2014"),
        ("stay", "20 Mar 2014"),
    ]
    assert len(chart.rows) == 6


@given(timed_annotations())
def test_every_chart_has_each_segment_once_and_no_mark_runs_backwards(annotation):
    chart = chart_of(annotation)
    assert sorted(row.segment for row in chart.rows) == list(range(len(annotation.segments)))
    marked = [mark.row for section in chart.sections for mark in section.marks]
    assert marked == [index for index, row in enumerate(chart.rows) if row.timed]
    for section in chart.sections:
        shares = [0, *(mark.share for mark in section.marks), 1]
        assert shares == sorted(shares)
    for first, last, earliest, latest in chart.spans:
        assert (earliest is None or earliest < first) and (latest is None or last < latest)  # noqa: PT018


def test_the_figure_is_170_mm_wide_and_shows_text_as_text(capfd):
    words = r"<b>Rash</b> & \N fever &lt;"
    figure = ElementTree.fromstring(draw_timeline(Annotation.from_cuts(words, times=["2014"]), title="Case 1"))
    assert figure.get("width") == "482pt"
    shown = [text.text for text in figure.iter("{http://www.w3.org/2000/svg}text")]
    assert shown == ["Case 1", "2014", words]
    assert "Warning: node" not in capfd.readouterr().err


def test_the_figure_comes_as_pdf_and_png_and_in_no_other_format():
    assert draw_timeline(STAY, "pdf").startswith(b"%PDF")
    assert int.from_bytes(draw_timeline(STAY, "png")[16:20]) == pytest.approx(170 / 25.4 * 300, abs=2)
    with pytest.raises(InputError, match="svg, pdf, png"):
        draw_timeline(STAY, "dot")


def test_background_with_one_bound_stands_together_and_does_not_shade_the_axis():
    edges = [(0, 4), (1, 3), (2, 4), (3, 4)]
    chart = chart_of(lettered([None, None, None, "-P1W", None], edges, central=4))
    assert [(row.segment, row.when) for row in chart.rows][:3] == [
        (1, "earlier than 1 week before"),
        (0, "earlier than the central event"),
        (2, ""),
    ]
    assert [tuple(span) for span in chart.spans] == [(0, 0, None, 3)]
