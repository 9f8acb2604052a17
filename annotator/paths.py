"""Where the shipped files are: inside the package when installed, beside it in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
_ROOT = _PACKAGE if (_PACKAGE / "templates").is_dir() else _PACKAGE.parent

IMPORT_ROOT = _PACKAGE.parent  # From here, `python -m annotator` finds this copy of the code.
TEMPLATES = _ROOT / "templates"
STATIC = _ROOT / "static"
FIXTURES = _ROOT / "fixtures"
