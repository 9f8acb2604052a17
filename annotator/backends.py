"""Sessions store their backend's path, so these names must never move or change. The classes behind them may."""

from annotator.accounts.identities import IdentityBackend as ProviderBackend
from annotator.accounts.throttling import ThrottledBackend as PasswordBackend

__all__ = ["PasswordBackend", "ProviderBackend"]
