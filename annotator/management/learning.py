"""What the train, evaluate and predict commands share."""

import os
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tqdm import tqdm

from annotator.management.base import Command
from annotator.management.reading import add_reading_arguments, reading_options
from inference.corpus import Document
from inference.errors import InputError
from inference.formats import read_documents
from inference.learning.model import Model, load_model
from inference.learning.scorer import Progress

MODEL_HELP = 'a model file, or "default" for the one that comes with TDAG Annotator'


class CorpusCommand(Command):
    """A command that works on files of documents, with no database."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("paths", metavar="PATH", nargs="+", type=Path, help="files, folders or zips")
        add_reading_arguments(parser)

    @contextmanager
    def working_on(self, options: dict[str, Any]) -> Iterator[tuple[list[Document], Progress]]:
        """The documents and a progress bar. A fault found in the documents meanwhile names their files."""
        documents = read_documents(options["paths"], **reading_options(options))
        try:
            with self._progress_bar() as progress:
                yield documents, progress
        except InputError as error:
            raise InputError(f"{', '.join(map(str, options['paths'][:5]))}: {error}") from None

    @contextmanager
    def _progress_bar(self) -> Iterator[Progress]:
        # A log gets a line now and then, where a terminal redraws one.
        interval = 0.1 if self.stderr.isatty() else 10
        layout = "{percentage:3.0f}% |{bar}| {elapsed} {desc}"
        with tqdm(
            total=1000, file=self.stderr._out, bar_format=layout, mininterval=interval, miniters=0, delay=0.5
        ) as bar:

            def show(share: float, message: str) -> None:
                bar.set_description_str(message, refresh=False)
                bar.update(round(share * 1000) - bar.n)

            yield show


def named_model(name: str) -> Model:
    return load_model(None if name == "default" else name)


def check_writable(path: Path) -> None:
    """Fail before the slow work rather than after it."""
    if path.is_dir() or not path.parent.is_dir() or not os.access(path if path.exists() else path.parent, os.W_OK):
        raise InputError(f"{path}: cannot write a file there")
