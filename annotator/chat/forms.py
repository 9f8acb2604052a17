"""The site admin's form for a chat server."""

from typing import Any

from django import forms

from annotator.chat import servers
from annotator.models import ChatServer
from inference.chat.server import base_address, checked_key
from inference.errors import InputError

_CLIENT_SETTINGS = ("address", "model", "context_tokens", "answer_tokens", "timeout")


class ChatServerForm(forms.ModelForm):
    # A field with "password" in its name is not kept for a form that arrives after sign-out.
    api_password = forms.CharField(
        label="Key",
        required=False,
        widget=forms.PasswordInput(attrs={"autocomplete": "new-password", "class": "vTextField"}),
        help_text="If the server wants one. It is never shown again, and is in no backup.",
    )
    forget_key = forms.BooleanField(label="Remove the key", required=False)

    class Meta:
        model = ChatServer
        fields = ["name", "address", "model", "notice", "context_tokens", "answer_tokens", "timeout", "parallel"]
        widgets = {"notice": forms.Textarea(attrs={"rows": 3, "class": "vLargeTextField"})}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.has_key = bool(self.instance.pk and servers.key_state(self.instance))
        if self.has_key:
            self.fields["api_password"].help_text = "A key is stored. Leave this empty to keep it."

    @property
    def key(self) -> str | None:
        """None to keep the stored one."""
        return self.cleaned_data["api_password"] or ("" if self.cleaned_data.get("forget_key") else None)

    def clean(self) -> dict[str, Any]:
        given = self.cleaned_data
        for name, check in {"address": base_address, "api_password": checked_key}.items():
            try:
                if name in given:
                    check(given[name])
            except InputError as error:
                self.add_error(name, servers.as_sentence(error))
        if self.errors:
            return given
        if self.has_key and self.key is None and "address" in self.changed_data:
            self.add_error("api_password", "A stored key is not sent to a new address. Enter it again, or remove it.")
        try:
            servers.client_settings(ChatServer(**{name: given[name] for name in _CLIENT_SETTINGS}), "")
        except InputError as error:
            self.add_error("answer_tokens", servers.as_sentence(error))
        return given
