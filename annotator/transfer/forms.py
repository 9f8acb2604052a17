"""The forms of the import pages."""

from typing import Any

from django import forms

from annotator.models import StoredFiles
from annotator.transfer.import_plan import RepeatedTexts
from inference import limits
from inference.formats.plumbing.checks import printable
from inference.formats.plumbing.headers import MAX_HEADER_ROW
from inference.formats.plumbing.relations import AFTER, BEFORE, IGNORE
from inference.formats.recognition import READ_FORMATS

_ENCODINGS = {
    "utf-8": "UTF-8",
    "utf-16": "UTF-16",
    "utf-16-le": "UTF-16, little-endian, no BOM",
    "windows-1252": "Western (Windows-1252)",
    "mac-roman": "Western (Mac Roman)",
    "windows-1250": "Central European (Windows-1250)",
    "windows-1251": "Cyrillic (Windows-1251)",
    "windows-1253": "Greek (Windows-1253)",
    "windows-1254": "Turkish (Windows-1254)",
    "windows-1255": "Hebrew (Windows-1255)",
    "windows-1256": "Arabic (Windows-1256)",
    "gb18030": "Chinese (GB 18030)",
    "big5": "Chinese (Big5)",
    "cp932": "Japanese (Shift JIS)",
    "cp949": "Korean (EUC-KR)",
}
_AUTOMATIC = [("", "Automatic")]
_MEANINGS = [(BEFORE, "A starts before B"), (AFTER, "A starts after B"), (IGNORE, "Ignore these relations")]
_RELATION = "relation-"


class UploadForm(forms.Form):
    """A pasted text; or, beside the files of a folder, their paths, which a browser's file names lack."""

    text = forms.CharField(
        required=False,
        strip=False,
        widget=forms.Textarea({"rows": 8, "dir": "auto"}),
        help_text="If you have cut it into segments already, put ##### at each boundary.",
    )
    identifier = forms.CharField(label="Id (optional)", required=False, max_length=limits.MAX_ID_CHARACTERS)
    paths = forms.JSONField(required=False, widget=forms.HiddenInput)

    def clean_paths(self) -> list[str]:
        paths = self.cleaned_data["paths"] or []
        if not (isinstance(paths, list) and all(isinstance(path, str) and path for path in paths)):
            raise forms.ValidationError("The folder's files did not all arrive. Choose it again.")
        return [printable(path) for path in paths]


class OptionsForm(forms.Form):
    """How to read an upload. It offers only what its files leave open."""

    sheet = forms.CharField(required=False, strip=False)
    header_row = forms.IntegerField(required=False, min_value=0, max_value=MAX_HEADER_ROW)
    text_column = forms.CharField(required=False, strip=False)
    id_column = forms.CharField(required=False, strip=False)
    format = forms.ChoiceField(choices=_AUTOMATIC + [(name, name) for name in READ_FORMATS], required=False)
    encoding = forms.ChoiceField(choices=_AUTOMATIC + list(_ENCODINGS.items()), required=False)
    repeated_texts = forms.ChoiceField(choices=_AUTOMATIC + RepeatedTexts.choices, required=False)

    def __init__(self, upload: StoredFiles, data: Any = None) -> None:
        super().__init__(data, initial=dict(upload.options), label_suffix="")
        self._before, preview = upload.options, upload.preview or {}
        files, grid = preview.get("files", []), preview.get("grid")
        sheets = {sheet: sheet for file in files if len(file.get("sheets", ())) > 1 for sheet in file["sheets"]}
        rows = {0: "None"} | {row["number"]: f"Row {row['number']}" for row in grid["rows"]} if grid else {}
        columns = {column: column[:60] for file in files for column in file["columns"]}
        for name, offered in (
            ("sheet", sheets),
            ("header_row", rows),
            ("text_column", columns),
            ("id_column", columns),
        ):
            self._offer(name, offered)
        if not (preview.get("repeated_texts") or "repeated_texts" in self._before):
            del self.fields["repeated_texts"]
        self._relations = {_relation_field(each["label"]): each for each in preview.get("relations", ())}
        for name, relation in self._relations.items():
            unknown = [] if relation["meaning"] else [("", "Not known, so ignored")]
            self.fields[name] = forms.ChoiceField(choices=unknown + _MEANINGS, required=False)
            self.initial[name] = relation["meaning"]

    def _offer(self, name: str, offered: dict[Any, str]) -> None:
        """An earlier choice stays in the list, so that it can be seen and taken back."""
        if name in self._before:
            offered = offered | {self._before[name]: offered.get(self._before[name], str(self._before[name])[:60])}
        if offered:
            self.fields[name].widget = forms.Select(choices=[*_AUTOMATIC, *offered.items()])
        elif not self.is_bound:
            del self.fields[name]

    def reading_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field.name not in self._relations]

    def relation_fields(self) -> list[tuple[dict[str, Any], forms.BoundField]]:
        return [(relation, self[name]) for name, relation in self._relations.items()]

    def options(self) -> dict[str, Any]:
        """What was chosen. Another sheet has its own header, and another header its own columns."""
        chosen = {name: value for name, value in self.cleaned_data.items() if name not in self._relations}
        stale = False
        for names in (["sheet"], ["header_row"], ["text_column", "id_column"]):
            changed = [name for name in names if _or_blank(chosen[name]) != self._before.get(name, "")]
            chosen |= {name: "" for name in names if stale and name not in changed}
            stale = stale or bool(changed)
        meanings = self._before.get("relations", {}) | {
            relation["label"]: self.cleaned_data[name] for name, relation in self._relations.items()
        }
        return chosen | {"relations": {label: meaning for label, meaning in meanings.items() if meaning}}


def _or_blank(value: Any) -> Any:
    return "" if value is None else value


def _relation_field(label: str) -> str:
    """Named after the label, not its place in the list, so that a stale page cannot choose for another."""
    return _RELATION + label.encode().hex()
