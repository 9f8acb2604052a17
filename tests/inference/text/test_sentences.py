import textwrap

import pytest

from inference.text.analysis import analyse


def sentences(text):
    reading = analyse(text)
    return [text[reading.spans[start][0] : reading.spans[end - 1][1]] for start, end in reading.sentences]


@pytest.mark.parametrize(
    "expected",
    [
        ["Dr. Okoro saw her at 3 p.m. on Sept. 8.", "She went home."],
        ["CT showed a mass (Fig. 2).", "E. coli grew."],
        ['"I fell," he said.', '"It hurt."', "Then he slept!", "Did he wake?"],
        ["He took vitamin D.", "The rash faded."],
        ["It weighed 3.5 kg.", "48 hours later it weighed less."],
        ["33 y.o. G3P1 admitted with pain.", "BP 150/90."],
    ],
)
def test_running_prose(expected):
    assert sentences(" ".join(expected)) == expected


@pytest.mark.parametrize("expected", [["It was normal.", "She left."], ["発熱した。", "入院した。"]])
def test_a_sentence_needs_no_space_after_it(expected):
    assert sentences("".join(expected)) == expected


def test_headings_and_list_items_are_sentences():
    lines = ["HOSPITAL COURSE", "1. Fell on Monday", "2. Admitted", "- started on heparin", "Plan: review in June"]
    assert sentences("\n".join(lines)) == lines


@pytest.mark.parametrize("width", [40, 55, 72])
def test_hard_wrapping_ends_no_sentence(width):
    expected = [
        "She was seen at the Royal Infirmary in March, when Professor Adeyemi found a murmur and ordered an ECG.",
        "It showed atrial fibrillation, and she was sent to Saint Mary's Hospital in Manchester on 3 April 2019.",
    ]
    wrapped = textwrap.fill(" ".join(expected), width)
    assert [" ".join(sentence.split()) for sentence in sentences(wrapped)] == expected


@pytest.mark.parametrize("glue", [",", "", " ", "\n"])
def test_a_heading_starts_a_sentence_however_it_is_glued_on(glue):
    expected = ["HISTORY: , She slipped on ice.", "PAST SURGICAL HISTORY: Appendectomy in 1994.", "PLAN: Rest."]
    assert [sentence.rstrip(",") for sentence in sentences(glue.join(expected))] == expected


def test_a_decimal_broken_over_two_lines_numbers_no_item():
    assert sentences("The pH was 7.\n4. The patient slept.")[-1] == "The patient slept."


def test_timed_lines_are_sentences():
    lines = ["2314 arrived by ambulance, alert", "23:40 seen by the resident", "6/9 home", "resp/neuro: stable"]
    assert sentences("\n".join(lines)) == lines


@pytest.mark.parametrize(
    "expected",
    [
        ["He went to Med. & Surg. Associates in May.", "They saw him."],
        ['She said, "It hurts. "', "Then she slept."],
    ],
)
def test_no_sentence_ends_too_soon(expected):
    assert sentences(" ".join(expected)) == expected
