from django.contrib.auth.management.commands import changepassword

from annotator.management import base


class Command(base.DatabaseCommand, changepassword.Command):
    help = "Set a person's password without a browser."
    requires_migrations_checks = False
