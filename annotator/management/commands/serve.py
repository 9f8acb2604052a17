import os
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.db import transaction
from django.urls import reverse

from annotator import environment
from annotator.access_log import guard
from annotator.accounts import people
from annotator.management import base
from annotator.ops import backups, database, web


class Command(base.Command):
    help = "Run the site and a worker, setting up whatever is missing."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--host", default="127.0.0.1", help="the address to listen on (default: %(default)s)")
        parser.add_argument("--port", type=int, default=8000, help="default: %(default)s; 0 picks a free one")
        parser.add_argument(
            "--processes",
            type=int,
            default=min(4, max(2, os.cpu_count() or 1)),
            help="how many processes answer requests (default here: %(default)s)",
        )
        parser.add_argument("--no-demo", action="store_true", help="start a new site without the demo project")

    def handle(self, *, host: str, port: int, processes: int, no_demo: bool, **options: Any) -> None:
        listener = web.find_free(host, port)  # First, so that a second `serve` changes nothing under a running one.
        database.prepare()
        with database.setup_lock():
            guard.install()
        if not no_demo:
            self._load_demo()
        if listener.is_wildcard and not settings.TDAG_URL:
            self.stderr.write("To let other machines in, set TDAG_URL to the address that people will type.")
        if os.name == "nt":
            self.stderr.write("Warning: TDAG Annotator is not tested on Windows. For a team, use Linux or WSL.")
        origin = environment.origin_of(settings.TDAG_URL) if settings.TDAG_URL else listener.origin
        home, link = reverse("home"), people.first_admin_link()  # Here, since only this thread knows the sub-path.

        def announce() -> None:
            self.stdout.write(f"TDAG Annotator is at {origin}{home} (Ctrl-C stops it)")
            self.stdout.write(f"Data folder: {settings.TDAG_HOME}")
            if link:
                self.stdout.write(f"\nCreate the first admin with this link, which works once:\n\n  {origin}{link}\n")
            self.stdout.flush()

        web.serve(listener, processes, on_ready=announce)

    def _load_demo(self) -> None:
        with database.setup_lock():
            if not backups.holds_work():
                from annotator.transfer import demo

                with transaction.atomic():
                    demo.load()
