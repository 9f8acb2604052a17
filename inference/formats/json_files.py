from inference.formats import corpus_json
from inference.formats.findings import Findings
from inference.formats.schema import parse_json
from inference.formats.sources import Source


def read(source: Source, findings: Findings) -> None:
    corpus_json.read_corpus(parse_json(findings.decode(source.read())), source.name, findings)
