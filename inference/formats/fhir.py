"""FHIR R4 DocumentReference, in JSON: one resource, a Bundle, or a line of a bulk export. No address is fetched."""

import base64
from email.message import Message
from typing import Any

from msgspec import Struct

from inference.corpus import Document
from inference.errors import InputError
from inference.formats.plain_text import unify_line_ends
from inference.formats.plumbing.checks import printable
from inference.formats.plumbing.events import DATE, PATIENT, date_in, with_date_and_patient
from inference.formats.plumbing.report import ImportReport
from inference.formats.plumbing.sources import decode
from inference.formats.schema import shaped

_TEXT_TYPES = ("text/plain", "text/markdown")


class _Attachment(Struct, rename="camel"):
    """Also a Binary resource, which has the same two fields for its content."""

    content_type: str = "text/plain"
    data: str = ""
    url: str = ""
    creation: str = ""


class _Content(Struct):
    attachment: _Attachment


class _Identifier(Struct):
    value: str = ""


class _Reference(Struct):
    reference: str = ""
    identifier: _Identifier | None = None

    def __str__(self) -> str:
        """The resource's id, whichever server and version the reference names."""
        name = self.reference.partition("/_history/")[0].rpartition("/")[2].removeprefix("urn:uuid:")
        return name or (self.identifier.value if self.identifier else "")


class _Coding(Struct):
    display: str = ""


class _Concept(Struct):
    text: str = ""
    coding: list[_Coding] = []


class _Period(Struct):
    start: str = ""


class _Context(Struct):
    period: _Period | None = None
    encounter: list[_Reference] = []


class _DocumentReference(Struct, rename="camel"):
    id: str | int = ""
    status: str = ""
    doc_status: str = ""
    date: str = ""
    type: _Concept | None = None
    subject: _Reference | None = None
    context: _Context | None = None
    content: list[_Content] = []
    contained: list[dict[str, Any]] = []


class _Entry(Struct, rename="camel"):
    resource: dict[str, Any] = {}
    full_url: str = ""


class _Bundle(Struct):
    entry: list[_Entry] = []


def recognises(record: Any) -> bool:
    return isinstance(record, dict) and isinstance(record.get("resourceType"), str)


def read_resource(record: dict[str, Any], default_id: str, place: str, report: ImportReport) -> None:
    if record.get("resourceType") != "Bundle":
        _read_one(record, {}, default_id, place, report)
        return
    entries = shaped(record, _Bundle).entry
    binaries = {
        address: entry.resource
        for entry in entries
        if entry.resource.get("resourceType") == "Binary"
        for address in (entry.full_url, f"Binary/{entry.resource.get('id')}")
    }
    for number, entry in enumerate(report.progress.through(entries), 1):
        if entry.resource.get("resourceType") != "Binary":
            with report.attempt(entry_place := f"{place}, entry {number}"):
                _read_one(entry.resource, binaries, f"{default_id}-{number}", entry_place, report)


def _read_one(
    record: dict[str, Any], binaries: dict[str, Any], default_id: str, place: str, report: ImportReport
) -> None:
    if record.get("resourceType") != "DocumentReference":
        report.warn(place, "it is a FHIR resource other than a DocumentReference, so it is ignored")
        return
    note = shaped(record, _DocumentReference)
    if "entered-in-error" in (note.status, note.doc_status):
        report.warn(place, "it is marked as entered in error, so it is left out")
        return
    contained = {f"#{resource.get('id')}": resource for resource in note.contained}
    attachments = [each.attachment for each in note.content]
    for attachment in attachments:
        if (
            attachment.url
            and not attachment.data
            and (held := contained.get(attachment.url, binaries.get(attachment.url)))
        ):
            binary = shaped(held, _Attachment)
            attachment.content_type, attachment.data = binary.content_type, binary.data
    texts = [each for each in attachments if each.data and _media_type(each).get_content_type() in _TEXT_TYPES]
    if not texts:
        if kinds := [each.content_type[:60] for each in attachments if each.data]:
            raise InputError(f"its note is {kinds[0]}, and only plain text is read; export the notes as text/plain")
        raise InputError("it holds no note, at most a link to one, which is not fetched; export it with its data")
    if len(texts) > 1:
        report.warn(place, "it has several plain texts; only the first is read")
    document = Document(str(note.id) or report.serial_id(default_id), _text(texts[0]), _meta(note, texts[0]))
    report.add(place, with_date_and_patient(document))


def _media_type(attachment: _Attachment) -> Message:
    header = Message()
    header["Content-Type"] = printable(attachment.content_type)
    return header


def _text(attachment: _Attachment) -> str:
    try:
        data = base64.b64decode("".join(attachment.data.split()), validate=True)
    except ValueError:
        raise InputError("its attachment's data is not base64") from None
    return unify_line_ends(decode(data, _media_type(attachment).get_content_charset())[0])


def _meta(note: _DocumentReference, attachment: _Attachment) -> dict[str, str]:
    """`date` comes last as the document's date: it is when the reference was made, which may be years later."""
    context, type = note.context or _Context(), note.type or _Concept()
    dates = (attachment.creation, context.period.start if context.period else "", note.date)
    meta = {
        DATE: next(filter(None, map(date_in, dates)), None),
        PATIENT: note.subject,
        "encounter": next(iter(context.encounter), None),
        "type": type.text or next((coding.display for coding in type.coding if coding.display), None),
        "status": note.status,
    }
    return {key: str(value) for key, value in meta.items() if value and str(value)}
