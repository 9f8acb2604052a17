from django.contrib.auth.management.commands import createsuperuser

from annotator.management import base


class Command(base.DatabaseCommand, createsuperuser.Command):
    help = "Create a site admin without a browser."
    requires_migrations_checks = False
