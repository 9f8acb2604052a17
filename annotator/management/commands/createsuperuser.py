from typing import Any

from django.contrib.auth.management.commands import createsuperuser

from annotator import access_log
from annotator.access_log import Event
from annotator.management import base
from annotator.models import User


class Command(base.DatabaseCommand, createsuperuser.Command):
    help = "Create a site admin without a browser."
    requires_migrations_checks = False

    def handle(self, *args: Any, **options: Any) -> None:
        before = list(User.objects.filter(is_superuser=True).values_list("pk", flat=True))
        super().handle(*args, **options)
        for user in User.objects.filter(is_superuser=True).exclude(pk__in=before):
            access_log.record(Event.ROLE_CHANGED, f"Made the site admin {user}")
