"""Formatting that changes what a text says, in Word and in Excel: without it 10⁹ is 109, and 5 µg is 5 mg."""

import re
from typing import NamedTuple

UNKNOWN_SYMBOL = "\ufffd"
HIDDEN = "its hidden text is left out"
STRUCK = "its struck-out text is left out"
PICTURES = f"it has symbols from a picture font, such as tick boxes; each becomes {UNKNOWN_SYMBOL}"
RAISED = "it has raised letters, which are read as ordinary ones"

_RAISED = str.maketrans("0123456789+-−–()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁻⁽⁾")
# Word raises the endings of 1st and 2nd by itself, and they read the same on the line.
_MEANS_MORE_RAISED = re.compile(r"\b(?!(?:st|nd|rd|th)\b)[^\W\d_]")
_SYMBOL_ROWS = {
    0x20: " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}∼",
    0xA0: "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…",
    0xD2: "®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓",
}
# Office stores a character of the Symbol font as its code in that font, or as U+F000 plus that.
SYMBOL_FONT = {
    base + code: character
    for first, row in _SYMBOL_ROWS.items()
    for code, character in enumerate(row, first)
    for base in (0, 0xF000)
}


class Font(NamedTuple):
    name: str = ""
    raised: bool = False
    struck: bool = False
    hidden: bool = False

    def show(self, text: str, differences: set[str]) -> str:
        """What a reader takes the text to say. Whatever is lost on the way is named in `differences`.

        >>> Font("Symbol").show("m", set()) + "g", "10" + Font(raised=True).show("9", set())
        ('µg', '10⁹')
        """
        if self.hidden or self.struck:
            if text.strip():
                differences.add(HIDDEN if self.hidden else STRUCK)
            return "" if self.hidden or text.strip() else text
        if self.name == "Symbol":
            text = text.translate(SYMBOL_FONT)
        elif self.name.startswith(("Wingdings", "Webdings")) and text.strip():
            differences.add(PICTURES)
            text = re.sub(r"\S", UNKNOWN_SYMBOL, text)
        if self.raised and _MEANS_MORE_RAISED.search(text):
            differences.add(RAISED)
        return text.translate(_RAISED) if self.raised else text
