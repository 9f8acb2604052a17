"""What a Word document's styles make of each paragraph and run."""

from functools import cache
from typing import Any

from inference.formats.plumbing.fonts import Font

W = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_OFF = ("0", "false", "off")
_SWITCHES = ("vanish", "strike", "dstrike")
# Set in both a paragraph's style and a run's, these cancel out.
_TOGGLES = ("vanish", "strike")
_MAX_ANCESTORS = 50


def value_at(element: Any, *path: str) -> str | None:
    """The `w:val` of a descendant, if both are there."""
    found = None if element is None else element.find("/".join(W + name for name in path))
    return None if found is None else found.get(f"{W}val")


def is_on(switch: Any) -> bool:
    return switch is not None and switch.get(f"{W}val") not in _OFF


class Styles:
    def __init__(self, root: Any) -> None:
        self._by_id = {style.get(f"{W}styleId"): style for style in root.iterchildren(f"{W}style")}
        self._defaults = _settings(root.find(f"{W}docDefaults/{W}rPrDefault/{W}rPr"))
        self._default_paragraph = next(
            (
                name
                for name, style in self._by_id.items()
                if style.get(f"{W}type") == "paragraph" and style.get(f"{W}default", "0") not in _OFF
            ),
            None,
        )
        self._of_styles = cache(self._combine)
        self.lineage = cache(self._lineage)

    def of_paragraph(self, paragraph: Any) -> str | None:
        return value_at(paragraph, "pPr", "pStyle") or self._default_paragraph

    def font(self, properties: Any, paragraph_style: str | None) -> Font:
        """A run's font: its own properties over its style's, over its paragraph's style's, over the defaults."""
        settings = self._of_styles(paragraph_style, value_at(properties, "rStyle")) | _settings(properties)
        return Font(
            settings.get("rFonts", ""),
            raised=settings.get("vertAlign") == "superscript",
            struck=bool(settings.get("strike") or settings.get("dstrike")),
            hidden=bool(settings.get("vanish")),
        )

    def _lineage(self, name: str | None) -> list[Any]:
        """A style, then the one that it is based on, and so on."""
        styles: list[Any] = []
        while name and name in self._by_id and len(styles) < _MAX_ANCESTORS:
            styles.append(self._by_id[name])
            name = value_at(styles[-1], "basedOn")
        return styles

    def _combine(self, paragraph_style: str | None, run_style: str | None) -> dict[str, Any]:
        outer, inner = (
            {
                key: value
                for style in self.lineage(name)[::-1]
                for key, value in _settings(style.find(f"{W}rPr")).items()
            }
            for name in (paragraph_style, run_style)
        )
        toggled = {key: self._defaults.get(key) or bool(outer.get(key)) != bool(inner.get(key)) for key in _TOGGLES}
        return self._defaults | outer | inner | toggled


def _settings(properties: Any) -> dict[str, Any]:
    settings: dict[str, Any] = {}
    for child in () if properties is None else properties.iterchildren(f"{W}*"):
        name = child.tag.removeprefix(W)
        if name in _SWITCHES:
            settings[name] = is_on(child)
        elif name == "vertAlign":
            settings[name] = child.get(f"{W}val")
        elif name == "rFonts" and (font := child.get(f"{W}asciiTheme") or child.get(f"{W}ascii")):
            settings[name] = font
    return settings
