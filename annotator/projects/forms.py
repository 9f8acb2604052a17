"""The base of every form that edits a project."""

import json
from copy import copy
from typing import Any

from django import forms

from annotator.projects import projects


class SeenSettingsForm(forms.ModelForm):
    """It carries what was on screen, so that two managers do not overwrite each other."""

    seen = forms.JSONField(required=False, widget=forms.HiddenInput)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["seen"] = {
            name: projects.fingerprint(getattr(self.instance, name)) for name in self.fields if name != "seen"
        }

    def clean_seen(self) -> dict[str, str]:
        seen = self.cleaned_data["seen"]
        return seen if isinstance(seen, dict) else {}

    def show_clash(self, error: projects.ChangedMeanwhileError) -> None:
        """Keep what was typed and show the other person's values. Saving again then replaces those knowingly."""
        seen = self.cleaned_data["seen"] | {name: projects.fingerprint(value) for name, value in error.details.items()}
        self.data = copy(self.data)
        self.data["seen"] = json.dumps(seen)  # type: ignore[index]
        self.add_error(None, f"{error} Their version is shown below. Save again to replace it with yours.")
        self.theirs = [(self[name].label, self._shown(name, value)) for name, value in error.details.items()]

    def _shown(self, name: str, value: Any) -> Any:
        labels = {str(key): label for key, label in getattr(self.fields[name], "choices", ())}
        return labels.get(str(value), value)
