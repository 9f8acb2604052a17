from argparse import ArgumentParser
from contextlib import nullcontext, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from annotator.management import chat
from annotator.management.learning import MODEL_HELP, CorpusCommand, check_writable, named_model
from inference.chat.server import ChatError, ChatServer
from inference.corpus import Document, Status
from inference.decoding import METHODS
from inference.errors import InputError
from inference.formats import write_corpus
from inference.graph.typed_dates import read_date
from inference.learning.batch import require_segments, with_proposal, with_proposals


class Command(CorpusCommand):
    help = "Write the documents as corpus JSON, each with the model's proposal as its last annotation."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        source = parser.add_mutually_exclusive_group()
        source.add_argument("--model", default="default", help=MODEL_HELP)
        source.add_argument("--chat", metavar="ADDRESS", help=chat.CHAT_HELP)
        parser.add_argument("--decoder", choices=METHODS, help="default: ilp")
        parser.add_argument("--keep-segments", action="store_true", help="order the first annotation's segments")
        parser.add_argument("--date-column", metavar="NAME", help="the metadata that holds each document's own date")
        parser.add_argument("--day-first", action="store_true", help="read 6/9 as 6 September")
        parser.add_argument("-o", "--output", metavar="PATH", type=Path, help="default: standard output")
        chat.add_chat_arguments(parser)
        parser.add_argument(
            "--chat-resume", action="store_true", default=None, help="skip documents that have this model's proposal"
        )

    def handle(self, *args: Any, output: Path | None, decoder: str | None, keep_segments: bool, **options: Any) -> None:
        if output:
            check_writable(output)
        if server := chat.server_of(options):
            if decoder:
                raise InputError("--decoder does not go with --chat")
            self._ask(server, output, keep_segments, options)
            return
        decoder = decoder or "ilp"
        model = named_model(options["model"])
        proposed, unproven = [], []
        with self.working_on(options) as (documents, progress):
            if column := options["date_column"]:
                documents = self._dated(documents, column, options["day_first"])
            for document, optimal in with_proposals(
                model, documents, keep_segments=keep_segments, decoder=decoder, day_first=options["day_first"]
            ):
                proposed.append(document)
                if not optimal and decoder.startswith("ilp"):
                    unproven.append(document.id)
                progress(len(proposed) / len(documents), "Proposing")
        self._write(proposed, output)
        for name in unproven:
            self.stderr.write(f"{name}: too long to decode exactly; a better graph may exist.", self.style.WARNING)

    def _dated(self, documents: list[Document], column: str, day_first: bool) -> list[Document]:
        if not any(column in document.meta for document in documents):
            raise InputError(f"no document has metadata named {column!r}")
        dated = [
            replace(document, date=read_date(str(document.meta.get(column, "")), day_first=day_first))
            for document in documents
        ]
        if undated := [document.id for document in dated if document.date is None]:
            warning = f"{column!r} holds no date for {len(undated):,} of the documents, such as {undated[0]}."
            self.stderr.write(warning, self.style.WARNING)
        return dated

    def _ask(self, server: ChatServer, output: Path | None, keep_segments: bool, options: dict[str, Any]) -> None:
        """Answers are slow or cost money, so those that came are written whatever becomes of the rest."""
        from inference.chat.batch import Request, replies

        proposer = chat.proposer_of(server, options)
        answered, faults = 0, []
        with self.working_on(options) as (documents, progress):
            if keep_segments:
                require_segments(documents)
            if column := options["date_column"]:
                documents = self._dated(documents, column, options["day_first"])
            due = {
                index: Request(
                    document, document.labellings[0].annotation.cuts if keep_segments else None, options["day_first"]
                )
                for index, document in enumerate(documents)
                if not (options["chat_resume"] and _has_proposal(document, proposer.name))
            }
            answers = zip(due, replies(proposer, due.values(), options["chat_parallel"] or 1), strict=True)
            with suppress(KeyboardInterrupt):
                for done, (index, reply) in enumerate(answers, 1):
                    if isinstance(reply, ChatError):
                        faults.append(f"{documents[index].id}: {reply}")
                    else:
                        documents[index] = with_proposal(documents[index], reply.annotation, proposer.name)
                        answered += 1
                        if reply.remarks:
                            self.stderr.write(f"{documents[index].id}: {' '.join(reply.remarks)}", self.style.WARNING)
                    progress(done / len(due), "Asking the chat server")
        if answered or not due:
            self._write(documents, output)
        if answered < len(due):
            outcome = (
                "Run the same on the output, with --chat-resume, to ask for those."
                if answered
                else "Nothing was written."
            )
            summary = f"{len(due) - answered:,} of {len(due):,} documents got no proposal. {outcome}"
            raise InputError("\n".join([summary, *faults[:20]]))

    def _write(self, documents: list[Document], output: Path | None) -> None:
        with output.open("wb") if output else nullcontext(self.stdout.buffer) as stream:
            write_corpus(documents, stream)


def _has_proposal(document: Document, model_name: str) -> bool:
    return any((each.status, each.origin.model) == (Status.PROPOSAL, model_name) for each in document.labellings)
