"""The settings form's fields that name columns of the documents' metadata."""

from typing import Any

from django import forms

from annotator.corpus import metadata


class MetadataFields(forms.ModelForm):
    """Offers the columns that the project's documents have, and any that is chosen already."""

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        project = self.instance
        chosen = [project.date_column, project.patient_column, *project.shown_metadata]
        columns = [(column, column) for column in dict.fromkeys([*project.meta_columns, *chosen]) if column]
        nothing = "None" if columns else "None: no document has metadata yet"
        for name in ("date_column", "patient_column"):
            self._replace(name, forms.ChoiceField(choices=[("", nothing), *columns]))
        ticks = forms.CheckboxSelectMultiple if columns else forms.MultipleHiddenInput
        self._replace("shown_metadata", forms.MultipleChoiceField(choices=columns, widget=ticks))
        if undated := metadata.undated(project):
            self.fields["date_column"].help_text += f" Documents with no date that can be read there: {undated:,}."

    def _replace(self, name: str, field: forms.Field) -> None:
        field.required, field.label, field.help_text = False, self.fields[name].label, self.fields[name].help_text
        self.fields[name] = field
