"""The kinds of section that a clinical note has, and the headings that name them."""

import re
from collections.abc import Sequence
from enum import IntEnum

MAX_HEADING_WORDS = 7


class Section(IntEnum):
    """Trained weights rest on these numbers, so a new kind goes at the end."""

    NONE = 0
    COMPLAINT = 1
    PRESENT_ILLNESS = 2
    PAST_HISTORY = 3
    MEDICATIONS = 4
    FAMILY = 5
    SOCIAL = 6
    REVIEW_OF_SYSTEMS = 7
    EXAMINATION = 8
    TESTS = 9
    PROCEDURE = 10
    COURSE = 11
    ASSESSMENT = 12
    PLAN = 13
    DISCHARGE = 14
    CLERICAL = 15


# A heading takes the first kind that it matches.
_HEADINGS = {
    Section.CLERICAL: r"^(?:name|date|dob|mrn|sex|service|attending|provider|department|unit no|dictated|signed|re)\b"
    r"|\bdate$|completed by",
    Section.DISCHARGE: r"discharge|disposition|\bdispo\b|final diagnos|\bd / c\b|^condition$|\btt[oa]s?\b",
    Section.COMPLAINT: r"complaints?$|^(?:cc|pc|c / o)$|^reason|^indication|admi(?:tting|ssion) d|^referr",
    Section.REVIEW_OF_SYSTEMS: r"of systems|systems review|^ros\b",
    Section.COURSE: r"course|^(?:events|progress|overnight|addendum|update)|hour events",
    Section.FAMILY: r"^family|\b(?:fh|fhx|fmh)\b",
    Section.SOCIAL: r"social|\b(?:sh|shx|soc)\b|habits|personal hist|smoking|alcohol|substance|legal|marital"
    r"|occupation",
    Section.PRESENT_ILLNESS: r"present(?:ing)? (?:illness|problem)|^(?:hpi|hpc|hopi|hx|s|subjective|interval)$"
    r"|^(?:(?:brief|clinical|interval|interim) )?(?:history|hx)$",
    Section.MEDICATIONS: r"^(?!.*prescribed).*(?:medication|\bmeds\b|allerg|immuni[sz]ation)|^(?:all|dh|dhx|drugs)$",
    Section.PAST_HISTORY: r"history|\b(?:hx|pmh|psh|pmhx|pshx|pmsh)\b|^(?:past|previous|prior)\b|^background"
    r"|risk factors|^(?:operations|illnesses|surgeries|problem list)$",
    Section.TESTS: r"\blab|studies|\bdata\b|results|imaging|radio|x-ray|investigation|patholog|^tests?\b|\bemg\b"
    r"|^(?:ekg|ecg|eeg|ct|mri|cxr|echo|ix|bloods|micro)\b",
    Section.EXAMINATION: r"\bexam|^(?:pe|o|o / e|oe|mse|vs|obs|objective|vitals|vital signs|findings)$",
    Section.PROCEDURE: r"procedure|^operation|an(?:a)?esthesia|specimen",
    Section.ASSESSMENT: r"assessment|impression|diagnos|decision making|formulation|discussion|summary|prognosis"
    r"|^(?:a|a / p|a & p|imp|dx|mdm)$",
    Section.PLAN: r"\bplans?\b|recommend|instructions|follow ?-?up|prescri|^(?:p|recs?|f / u|rx|treatment|advice)$",
}
_PATTERNS = [(section, re.compile(pattern)) for section, pattern in _HEADINGS.items()]


def section_named(heading: Sequence[str]) -> Section:
    """`NONE` for a heading within a section, such as a part of the body or a problem.

    >>> [section_named(words.split()).name for words in ("PAST SURGICAL HISTORY", "Discharge Meds", "Abdomen")]
    ['PAST_HISTORY', 'DISCHARGE', 'NONE']
    """
    words = " ".join(heading).lower()
    return next((section for section, pattern in _PATTERNS if pattern.search(words)), Section.NONE)
