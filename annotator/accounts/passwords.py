"""What a new password ends. People change theirs because someone else may have been in the account."""

from django.contrib.auth import password_validation
from django.db.models import Q

from annotator import access_log
from annotator.access_log import Event
from annotator.accounts import throttling
from annotator.models import Link, User


def revoke_secrets(user: User) -> None:
    user.tokens.all().delete()
    Link.objects.filter(Q(user=user) | Q(issuer=user)).delete()


def rules_for_new_account() -> str:
    """The rules as a list, without the warning of what a change ends."""
    validators = password_validation.get_default_password_validators()
    rules = [each for each in validators if not isinstance(each, RevokeOnChange)]
    return password_validation.password_validators_help_text_html(rules)


class RevokeOnChange:
    """A password validator, since Django tells those of every change: by a page, the admin or a command."""

    def validate(self, password: str, user: User | None = None) -> None:
        pass

    def get_help_text(self) -> str:
        return "A new password ends the account’s API tokens, and the unused links made for it or by it."

    def password_changed(self, password: str, user: User) -> None:
        revoke_secrets(user)
        throttling.forget(user.username)
        access_log.record(Event.ACCOUNT_CHANGED, f"Set the password of {user}")
