import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from annotator.management import chat
from annotator.management.learning import MODEL_HELP, CorpusCommand, named_model
from inference.chat.server import ChatServer
from inference.decoding import METHODS
from inference.errors import InputError
from inference.formats import read_documents
from inference.learning.evaluation.experiments import DECODERS, cross_validate, examine
from inference.learning.evaluation.predictions import evaluate
from inference.learning.evaluation.tables import chat_tables, prediction_tables, study_tables
from inference.learning.recipes import TRAINABLE


class Command(CorpusCommand):
    help = "Measure segmentation and ordering by cross-validation over documents, or measure a model or predictions."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        design = parser.add_mutually_exclusive_group()
        design.add_argument("--folds", metavar="N", type=int, default=5, help="default: 5")
        design.add_argument("--leave-one-out", action="store_true", help="one fold for each document")
        design.add_argument("--model", help=f"train nothing, and score {MODEL_HELP}")
        design.add_argument(
            "--predictions", metavar="PATH", type=Path, help="use no model, and score each document's last annotation"
        )
        design.add_argument("--chat", metavar="ADDRESS", help=chat.CHAT_HELP)
        parser.add_argument("--recipe", choices=list(TRAINABLE), help="what to train in each fold")
        parser.add_argument("--decoder", action="append", choices=METHODS, help=f"default: {', '.join(DECODERS)}")
        parser.add_argument("--json", action="store_true", help="print JSON in place of tables")
        chat.add_chat_arguments(parser)

    def handle(self, *args: Any, model: str | None, recipe: str | None, **options: Any) -> None:
        if server := chat.server_of(options):
            if recipe or options["decoder"]:
                raise InputError("--recipe and --decoder do not go with --chat")
            self._score_chat(server, options)
            return
        if options["predictions"]:
            if recipe or options["decoder"]:
                raise InputError("--recipe and --decoder do not go with --predictions, which are made already")
            predictions = read_documents([options["predictions"]])
            with self.working_on(options) as (documents, _):
                report = evaluate(documents, predictions)
            self.stdout.write(json.dumps(report, indent=1) if options["json"] else prediction_tables(report))
            return
        if model and recipe:
            raise InputError("--recipe does not go with --model, which is trained already")
        trained = named_model(model) if model else None
        decoders = list(dict.fromkeys(options["decoder"] or DECODERS))
        folds = None if options["leave_one_out"] else options["folds"]
        with self.working_on(options) as (documents, progress):
            if trained:
                report = examine(trained, documents, decoders=decoders, progress=progress)
            else:
                report = cross_validate(
                    documents, recipe=recipe or "default", folds=folds, decoders=decoders, progress=progress
                )
        if report.get("seen"):
            warning = f"The model was trained on {report['seen']:,} of these documents, so the figures flatter it."
            self.stderr.write(warning, self.style.WARNING)
        self.stdout.write(json.dumps(report, indent=1) if options["json"] else study_tables(report))

    def _score_chat(self, server: ChatServer, options: dict[str, Any]) -> None:
        from inference.chat import batch

        with self.working_on(options) as (documents, progress):
            proposer = chat.proposer_of(server, options, held_out=documents)
            report = batch.examine(proposer, documents, parallel=options["chat_parallel"] or 1, progress=progress)
        for name, fault in report["failed"].items():
            self.stderr.write(f"{name} is left out: {fault}.", self.style.WARNING)
        self.stdout.write(json.dumps(report, indent=1) if options["json"] else chat_tables(report))
