from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.management.learning import MODEL_HELP, CorpusCommand, check_writable, named_model
from inference.learning.examples import trusting_proposal
from inference.learning.recipes import TRAINABLE
from inference.learning.training import adapt, train


class Command(CorpusCommand):
    help = "Train a model on gold annotations, or on submitted ones where a document has no gold."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("-o", "--output", metavar="MODEL", type=Path, required=True, help="the file to write")
        start = parser.add_mutually_exclusive_group()
        start.add_argument("--recipe", choices=list(TRAINABLE), help="how to train from nothing")
        start.add_argument("--base", metavar="MODEL", help=f"build on {MODEL_HELP}; best for a small corpus")
        parser.add_argument(
            "--with-proposals", action="store_true", help="where people have not annotated, learn the last proposal"
        )

    def handle(self, *args: Any, output: Path, recipe: str | None, base: str | None, **options: Any) -> None:
        check_writable(output)
        base_model = named_model(base) if base else None
        with self.working_on(options) as (documents, progress):
            if options["with_proposals"]:
                documents = list(map(trusting_proposal, documents))
            model = (
                adapt(base_model, documents, progress)
                if base_model
                else train(documents, recipe or "default", progress)
            )
        model.save(output)
        used = f"{model.card['documents']:,} of {len(documents):,} documents"
        self.stderr.write(f"Trained {model.name} on {used}, and wrote it to {output}.", self.style.SUCCESS)
