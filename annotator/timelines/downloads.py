"""A timeline as a file: a figure or a CSV. A figure has no title, which would put a record number in a paper."""

import io
from typing import Any

from annotator.models import Annotation
from annotator.timelines.patients import Record
from inference.formats import timeline_csv
from inference.formats.drawing import MEDIA_TYPES as PICTURE_TYPES
from inference.formats.timeline_figure import FIGURE_FORMATS, draw_chart, draw_timeline
from inference.graph.timeline_chart import Chart, merged_chart

MEDIA_TYPES = {**{format: PICTURE_TYPES[format] for format in FIGURE_FORMATS}, "csv": "text/csv"}


def of_annotation(annotation: Annotation, extension: Any, *, untimed: bool) -> bytes:
    labelling = annotation.to_labelling()
    if extension != "csv":
        return draw_timeline(labelling.annotation, extension, untimed=untimed)
    stream = io.BytesIO()
    timeline_csv.write_timeline([annotation.document.to_value([labelling])], stream)
    return stream.getvalue()


def of_patient(record: Record, extension: Any) -> bytes:
    if extension != "csv":
        return draw_chart(chart_of_patient(record), extension)
    sources = {
        note.document.pk: (note.document.to_value(), note.annotation.to_labelling())
        for note in record.notes
        if note.annotation
    }
    stream = io.BytesIO()
    timeline_csv.write_rows(((*sources[note.document.pk], row) for note, row in record.rows), stream)
    return stream.getvalue()


def chart_of_patient(record: Record) -> Chart:
    return merged_chart([(note.document.external_id, row) for note, row in record.rows])
