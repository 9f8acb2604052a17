import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from inference.text.tokens import token_spans


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("She didn't wake at 06:30.", ["She", "didn't", "wake", "at", "06:30", "."]),
        ("BP 120/80, follow-up—soon", ["BP", "120/80", ",", "follow-up", "—", "soon"]),
        ("cafe\u0301 👩‍👩‍👧🇫🇷!", ["cafe\u0301", "👩‍👩‍👧", "🇫🇷", "!"]),
        ("CTで発熱。", ["CT", "で", "発", "熱", "。"]),
        ("น้ำดี", ["น้ำ", "ดี"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        (" \n\t", []),
    ],
)
def test_words_stay_whole_and_clusters_are_never_split(text, expected):
    assert [text[start:end] for start, end in token_spans(text)] == expected


@given(st.text())
@example("a\x1cb \u0301c\u0600 d\u0d4e e")
def test_tokens_cover_exactly_the_characters_that_are_not_white_space(text):
    assert "".join(text[start:end] for start, end in token_spans(text)) == "".join(text.split())
