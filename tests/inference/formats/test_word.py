import io
import re

import docx
import pytest
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls

from inference import Document
from tests.inference.formats.corpora import FILES, unzipped

NAMESPACES = nsdecls("w", "m") + ' xmlns:mc="http://schemas.openxmlformats.org/markup-compatibility/2006"'


def word(body, header=""):
    document = docx.Document()
    document.element.body[:0] = list(parse_xml(f"<w:body {NAMESPACES}>{body}</w:body>"))
    if header:
        document.sections[0].header.paragraphs[0].text = header
    stream = io.BytesIO()
    document.save(stream)
    return stream.getvalue()


def run(text, properties=""):
    return f'<w:r><w:rPr>{properties}</w:rPr><w:t xml:space="preserve">{text}</w:t></w:r>'


def paragraph(*parts):
    return f"<w:p>{''.join(parts)}</w:p>"


def row(*cells, properties=""):
    return f"<w:tr><w:trPr>{properties}</w:trPr>{''.join(f'<w:tc>{paragraph(run(c))}</w:tc>' for c in cells)}</w:tr>"


def symbol(code, font="Symbol"):
    return f'<w:r><w:sym w:font="{font}" w:char="{code}"/></w:r>'


BOX = f"<w:txbxContent>{paragraph(run('Box.'))}</w:txbxContent>"
TWO_COPIES = f"<mc:AlternateContent><mc:Choice>{BOX}</mc:Choice><mc:Fallback>{BOX}</mc:Fallback></mc:AlternateContent>"
HALF = "<m:f><m:num><m:r><m:t>1</m:t></m:r></m:num><m:den><m:r><m:t>2</m:t></m:r></m:den></m:f>"
SEEN = {
    "≥5 µg at 38°": paragraph(symbol("F0B3"), run("5 "), symbol("F06D"), run("g at 38"), symbol("B0")),
    "β-blocker": paragraph(run("b", '<w:rFonts w:ascii="Symbol"/>'), run("-blocker")),
    "10⁹/L": paragraph(run("10"), run("9", '<w:vertAlign w:val="superscript"/>'), run("/L")),
    "1/2 tablet": paragraph(f"<m:oMath>{HALF}</m:oMath>", run(" tablet")),
    "Shown.": paragraph(run("Hidden.", "<w:vanish/>"), run("Shown.", '<w:vanish w:val="0"/>')),
    "End\nStart": paragraph(run("End"), '<w:r><w:br w:type="page"/></w:r>', run("Start")),
    "Link": paragraph("<w:r><w:instrText>REF a</w:instrText></w:r>", f"<w:hyperlink>{run('Link')}</w:hyperlink>"),
    "One line.\nBox.": paragraph(run("One "), f"<w:r>{TWO_COPIES}</w:r>", run("line.")),
    "Na\t140\nK\t4": f"<w:tbl>{row('Na', '140')}{row('Cl', '99', properties='<w:del/>')}{row('K', '4')}</w:tbl>",
}


@pytest.mark.parametrize("text", SEEN)
def test_the_text_is_what_a_reader_sees(documents, text):
    assert documents({"a.DOCX": word(SEEN[text])}) == [Document("a", text)]


def test_tracked_changes_are_accepted_and_what_is_left_out_is_named(read):
    deleted_mark, deleted = "<w:pPr><w:rPr><w:del/></w:rPr></w:pPr>", "<w:r><w:tab/><w:delText>no</w:delText></w:r>"
    body = paragraph(deleted_mark, run("She had "), f"<w:del>{deleted}</w:del>")
    body += paragraph(f"<w:ins>{run('fever ')}</w:ins>", symbol("F0FE", "Wingdings"))
    report = read({"a": word(body, header="Admitted 3 May")})
    assert list(report.documents.values()) == [Document("a", "She had fever \ufffd")]
    for warning, subject in zip(report.warnings, ("headers", "tracked changes", "tick boxes"), strict=True):
        assert subject in warning.message


@pytest.mark.parametrize(
    ("name", "text", "warnings"),
    [
        ("styles", "WBC 12 x 10⁹/L. Dose 5 µg. Area 4 cm²", ["its hidden text is left out"]),
        ("strike", "She was given  vancomycin.\nConsent: refused", ["its struck-out text is left out"]),
    ],
)
def test_styles_strikes_and_form_fields_are_read_as_they_are_shown(read, name, text, warnings):
    report = read({f"{name}.docx": (FILES / f"{name}.docx").read_bytes()})
    assert (report.documents[name].text, [warning.message for warning in report.warnings]) == (text, warnings)


def test_lists_keep_their_numbers_also_in_strict_open_xml(documents, zipped):
    usual = (FILES / "summary.docx").read_bytes()
    strict = {
        name: re.sub(
            rb"http://schemas.openxmlformats.org/(wordprocessingml|officeDocument|drawingml)/2006/",
            rb"http://purl.oclc.org/ooxml/\1/",
            data,
        )
        for name, data in unzipped(usual).items()
    }
    [document] = documents({"a.docx": usual})
    assert "\n2. Started on ceftriaxone.\n3. After step 2 the rash appeared.\n• Aspirin\n" in document.text
    assert documents({"a.docx": zipped(strict)}) == [document]


@pytest.mark.parametrize(("raised", "warned"), [("nd", False), ("-9", False), ("n", True)])
def test_raised_letters_are_warned_of_unless_they_end_an_ordinal(read, raised, warned):
    report = read({"a.docx": word(paragraph(run("2"), run(raised, '<w:vertAlign w:val="superscript"/>')))})
    assert ["raised letters" in warning.message for warning in report.warnings] == [True] * warned
