"""Each reader that is ours, on seeded damage. `FUZZ_RUNS=5000 pytest` gives a long run."""

import io
import json
import os
import random
import re
import zipfile

import pytest

from inference import Document, Labelling
from tests.inference.formats.conftest import as_bytes
from tests.inference.formats.corpora import FALL, FILES, TEXT, unzipped, written
from tests.inference.formats.event_corpora import ByLines, anafora, fhir, i2b2, timeml, xmi

RUNS = int(os.environ.get("FUZZ_RUNS", "40"))
TIMED = [Document("a", TEXT, {"ward": 3}, (Labelling("kim", FALL.with_times(["2014-03", "-P3W", None], 0)),))]
LINKS = [("fainted", "BEFORE", "fell"), ("fell", "BEFORE", "slept"), ("2009", "BEFORE", "fell")]
# Words, numbers and quoted values are swapped whole, since damage to single bytes seldom gets past the parser.
TOKEN = re.compile(rb'<[\w:]+[^<>]*/>|(?<=")[^"<>=,:]*(?=")|\d+|\w+|\W')
ODD = [b"", b"0", b"-1", b"9" * 12, b"1e999", b"null", b"[]", b"{}", b'"', b"\n", b"\t", b" ", b"\xff", b"\0"]
ODD += [b"9999-12-31", b"0001", b"P0D", b"\\ud800", b"&#0;", "😀".encode()]
OFFICE_PARTS = ("document.xml", "numbering.xml", "styles.xml", "sheet1.xml", "sharedStrings.xml", "workbook.xml")


def without_unused_styles(name):
    """A Word file's template has 400 KB of them, and reading those would be most of the test's time."""
    parts = unzipped((FILES / name).read_bytes())
    used = set(re.findall(rb'Style w:val="(\w+)"', parts["word/document.xml"]))
    styles = re.sub(rb"(?s)<w:latentStyles.*</w:latentStyles>", b"", parts["word/styles.xml"])
    styles = re.sub(rb'(?s)<w:style [^>]*styleId="([^"]+)".*?</w:style>', lambda s: s[0] * (s[1] in used), styles)
    return parts | {"word/styles.xml": styles, "word/stylesWithEffects.xml": b""}


SAMPLES = {
    "csv": {"a.csv": 'Falls\nid,text,ward\na,"Fever, ""high"".\nThen ##### rash.",3\nb,Cough.,4\n'},
    "tsv": {"a.tsv": 'id\ttext\na\t"Help," she said.\nb\tCough.\n'},
    "json": {"a.json": written(TIMED)},
    "openings": {"a.json": {"text": TEXT, "annotations": [{"segments": [{"starts_with": "She"}] * 2}]}},
    "label-studio": {"a.json": written(TIMED, "label-studio")},
    "doccano": {"a.jsonl": written(TIMED, "doccano")},
    "brat": unzipped(written(TIMED, "brat")),
    "our timeml": unzipped(written(TIMED, "timeml")),
    "timeml": timeml(LINKS),
    "i2b2": i2b2(LINKS),
    "anafora": anafora(LINKS),
    "xmi": xmi(LINKS),
    "fhir": {"a.json": {"resourceType": "Bundle", "entry": [{"resource": fhir()}]}},
    "styles.docx": without_unused_styles("styles.docx"),
    "summary.docx": without_unused_styles("summary.docx"),
    "title.xlsx": unzipped((FILES / "title.xlsx").read_bytes()),
}


def damaged(data, chance):
    tokens = TOKEN.findall(data) or [b""]
    for _ in range(chance.choice([1, 1, 2, 4])):
        words = [index for index, token in enumerate(tokens) if len(token) > 1 or token.isalnum()] or [0]
        place = chance.choice(words) if chance.random() < 0.9 else chance.randrange(len(tokens))
        tokens[place] = chance.choice(ODD) if chance.random() < 0.5 else tokens[chance.choice(words)]
    return b"".join(tokens)


def packed(parts):
    stream = io.BytesIO()
    with zipfile.ZipFile(stream, "w") as archive:
        for name, data in parts.items():
            archive.writestr(name, data)
    return stream.getvalue()


@pytest.mark.parametrize("name", SAMPLES)
def test_damage_gives_a_report_whose_documents_can_be_stored(read, documents, name):
    chance, is_office = random.Random(name), name.endswith(("docx", "xlsx"))
    whole = {part: as_bytes(content) for part, content in SAMPLES[name].items()}
    targets = [part for part in whole if part.endswith(OFFICE_PARTS) or not is_office]
    outcomes = set()
    for _ in range(RUNS):
        target = chance.choice(targets)
        files = whole | {target: damaged(whole[target], chance)}
        report = read({name: packed(files)} if is_office else files, proposer=ByLines)
        found = list(report.documents.values())
        assert found or report.faults or report.warnings, files[target]
        assert json.dumps(report.faults + report.warnings, ensure_ascii=False).encode()
        assert documents({"again.json": written(found)}) == found, files[target]
        outcomes.add(bool(found))
    assert outcomes == {True, False}
