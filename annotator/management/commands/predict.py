from argparse import ArgumentParser
from contextlib import nullcontext
from pathlib import Path
from typing import Any

from annotator.management.learning import MODEL_HELP, CorpusCommand, check_writable, named_model
from inference.decoding import METHODS
from inference.formats import write_corpus
from inference.learning.batch import with_proposals


class Command(CorpusCommand):
    help = "Write the documents as corpus JSON, each with the model's proposal as its last annotation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--model", default="default", help=MODEL_HELP)
        parser.add_argument("--decoder", choices=METHODS, default="ilp", help="default: ilp")
        parser.add_argument("--keep-segments", action="store_true", help="order the first annotation's segments")
        parser.add_argument("-o", "--output", metavar="PATH", type=Path, help="default: standard output")

    def handle(self, *args: Any, output: Path | None, decoder: str, keep_segments: bool, **options: Any) -> None:
        if output:
            check_writable(output)
        model = named_model(options["model"])
        proposed, unproven = [], []
        with self.working_on(options) as (documents, progress):
            for document, optimal in with_proposals(model, documents, keep_segments=keep_segments, decoder=decoder):
                proposed.append(document)
                if not optimal and decoder.startswith("ilp"):
                    unproven.append(document.id)
                progress(len(proposed) / len(documents), "Proposing")
        with output.open("wb") if output else nullcontext(self.stdout.buffer) as stream:
            write_corpus(proposed, stream)
        for name in unproven:
            self.stderr.write(f"{name}: too long to decode exactly; a better graph may exist.", self.style.WARNING)
