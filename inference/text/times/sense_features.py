"""What is noted about an ambiguous word, its neighbours and its document, to choose its sense."""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache

from inference.text.analysis import AnalysedText
from inference.text.times import dates
from inference.text.times.quantities import UNIT_DAYS
from inference.text.times.spelling import Word
from inference.text.vocabulary import kind_of, listed

# Classes of neighbours, so that a word that the labelled times never show can borrow the evidence of others.
_CLASS_WORDS = {
    "unit": """mg g gm kg mcg µg μg ug ng pg ml l dl cc mm cm m km iu u units unit mmol meq mmhg kcal cal calories cells
        copies cgy gy hz ms msec rpm grams gram lb lbs feet ft per % people patients cases miles dollars tabs tab tablet
        tablets times x fr french bpm ui mm3 ° pack packs ppd cup inch inches""",
    "measure": """pain bp pressure vision acuity va titre titres titer titers ratio score scores scale strength power
        murmur grade gcs apgar apgars ana rpr dilution reflexes pulses count counts platelets plt plts wbc anc ck cpk
        ldh bnp ast alt hcg ferritin lipase amylase bun creatinine cr gap glucose sugar level levels ph inr rate hr
        weight wt output uop intake volume dose mmse moca amts nodes bottles severity intensity motor tsh psa troponin
        trop sodium potassium hemoglobin hematocrit temp temperature tmax saturation sats bipap stage type
        chromosome biceps triceps brachioradialis deltoid deltoids patellar patellae achilles jerk jerks flexors
        extensors flexion extension pupils crp esr ldl fibrinogen""",
    "label": """room rm bed ward unit bleep pager ext extension phone tel fax no number # case record mrn id model code
        figure fig table page suite box flight protocol trial version lot""",
    "person named": "ms doctor daughter wife sister friend rn np named st aunt",
    "named": """road rd street avenue ave drive lane boulevard blvd way criteria classification guidelines guideline
        consensus edition definition revision system disease factor syndrome island tree phenomenon ligament al""",
    "place": """position positions location region direction radius meridian quadrant breast nipple areola lesion mass
        tear anchor labrum limbus incision margin suture sutures cervix axis nodule portal""",
    "device": "catheter foley sheath tube drain stent cannula introducer pigtail",
    "since": "since until till by before after around about approx approximately during through between from ~",
    "event": """started began begun given done admitted discharged diagnosed died born married retired placed drawn seen
        arrived stopped quit due scheduled performed dated onset dx adm completed removed repeat recheck left woke""",
    "test": """ct mri pet cxr xr us u/s echo tte tee ekg ecg eeg egd cath mammo mammogram ultrasound scan bx biopsy labs
        cx culture cultures swab colonoscopy dexa""",
    "change": """was were is are of = > < to improved dropped fell rose increased decreased raised elevated low high
        peaked stable normal""",
    "modal": "be have not also well need include help cause require",
    "pronoun": "he she they we i it you which who this that",
    "person": "man woman male female boy girl w with who p s h presents presented biba",
    "ago": "ago history hx old later earlier prior time",
    "month": " ".join(dates.MONTH_NUMBERS),
    "span": " ".join(unit + ending for unit in UNIT_DAYS for ending in ("", "s")),
}
_CLASSES = {word: name for name, words in reversed(_CLASS_WORDS.items()) for word in listed(words)}
_FULL_DATE = re.compile(rf"(\d\d?)[/.](\d\d?)[/.]({dates.YEAR_NUMBER}|\d\d)")
_SURE_CLOCK = re.compile(r"0\d[0-5]\d|\d\d:[0-5]\d")
_USUAL_TOTALS = (1, 2, 3, 4, 5, 6, 7, 10, 12, 15, 30)
_TITLES = ("dr", "mr", "mrs", "miss", "nurse", "prof", "professor")
_SURE_UNITS = listed("mg g mcg µg μg ng pg ml cc mm cm iu units mmol kcal calories cells grams cgy mmhg")
_REACH = 5
_STOPS = (".", ";", "")


class Surroundings:
    def __init__(self, analysed: AnalysedText, words: Sequence[Word]) -> None:
        self.analysed, self.words = analysed, words

    def spelled(self, index: int) -> str:
        return self.words[index].spelled if 0 <= index < len(self.words) else ""

    def follows_a_title(self, index: int) -> bool:
        return self.spelled(index - 1 - (self.spelled(index - 1) == ".")) in _TITLES

    def is_measured(self, index: int) -> bool:
        """Whether a unit such as mg follows."""
        return self.spelled(index + 1) in _SURE_UNITS

    def features(self, index: int, shape: str, sense: str, spelled: str) -> list[str]:
        """Some are shared by all shapes and senses, since "BP" speaks against any time that follows it."""
        word = self.words[index]
        before, after = self._class(index - 1), self._class(index + 1)
        opens = "line" if self.analysed.breaks[word.start] else "sentence" if self.spelled(index - 1) == "." else "no"
        shared = [
            f"before {before}",
            f"after {after}",
            f"second before {self._class(index - 2)} {before}",
            f"second after {after} {self._class(index + 2)}",
            f"word before {self._term(index - 1)}",
            f"word after {self._term(index + 1)}",
            *[f"earlier {name}" for name in self._classes_near(index, -1)],
            *[f"later {name}" for name in self._classes_near(index, 1)],
        ]
        own = [
            "",
            f"opens {opens}",
            f"opens {opens} {after}",
            f"between {before} {after}",
            f"words before {self._term(index - 2)} {self._term(index - 1)}",
            f"follows a year {'year' in map(self._class, range(index - 3, index))}",
            *self._form(index, shape),
            *self._fit(word, sense, spelled),
        ]
        return [*shared, *[f"{shape} {sense}: {feature}" for feature in (*shared, *own)]]

    def _form(self, index: int, shape: str) -> list[str]:
        word = self.words[index]
        text = word.spelled
        if shape == "name":
            case = "capitals" if word.written.isupper() else "title" if word.written.istitle() else "lower"
            group = "season" if text in dates.SEASONS else "short" if len(text) <= 4 else "long"
            before = self._term(index - 1)
            return [text, f"{group} {case} {self._is_in_one_case}", f"{text} {case}", f"{group} {case} {before}"]
        if shape == "fraction":
            first, second = text.split("/")
            padded = "0" in (first[0], second[0])
            rises = f"rises {int(first) < int(second)} {first == second} {int(second) > 31}"
            others = f"others {min(self._unlikely_scores - _is_unlikely_score(text), 2)}"
            return [f"over {second}", f"padded {padded}", text, rises, f"unlikely {_is_unlikely_score(text)}", others]
        digits = re.sub(r"\D", "", text)
        return [f"starts {text[0]}", f"starts {text[:2]}", f"ends {digits[-2:] == '00'} {digits[-1:] in ('0', '5')}"]

    def _fit(self, word: Word, sense: str, spelled: str) -> list[str]:
        """How the sense fits the rest of the document."""
        if sense == "clock":
            return [f"clocks {min(self._clocks - bool(_SURE_CLOCK.fullmatch(word.spelled)), 3)}"]
        if sense == "length":
            return [f"shorthand {self._uses_shorthand}"]
        if sense == "age" or not spelled[0].isdigit():
            return []
        if not self._months:
            return ["no dates"]
        date = dates.parse(spelled.partition(" ")[0])
        if date.year:
            ago = self._latest_year - date.year
            return [f"years ago {'ahead' if ago < -1 else min(max(ago, 0).bit_length(), 7)}"]
        months = (date.month, date.day) if date.swappable else (date.month,)
        gap = min(min((month - other) % 12, (other - month) % 12) for month in months for other in self._months)
        return [f"months apart {min(gap, 3)}"]

    def _term(self, index: int) -> str:
        return re.sub(r"\d+", "0", self.spelled(index))

    def _class(self, index: int) -> str:
        return _class_of(self.words[index].written) if 0 <= index < len(self.words) else "edge"

    def _classes_near(self, index: int, step: int) -> list[str]:
        found = {}
        for other in range(index + step, index + step * (_REACH + 1), step):
            if self.spelled(other) in _STOPS:
                break
            found[_CLASSES.get(self.spelled(other)) or kind_of(self.spelled(other))] = True
        return [name for name in found if name]

    @cached_property
    def _is_in_one_case(self) -> bool:
        return self.analysed.text.isupper() or self.analysed.text.islower()

    @cached_property
    def _figures(self) -> list[str]:
        return [word.spelled for word in self.words if word.spelled[-1:].isdigit()]

    @cached_property
    def _clocks(self) -> int:
        return sum(bool(_SURE_CLOCK.fullmatch(word)) for word in self._figures)

    @cached_property
    def _unlikely_scores(self) -> int:
        return sum(map(_is_unlikely_score, self._figures))

    @cached_property
    def _uses_shorthand(self) -> bool:
        return any(word.endswith("/52") or dates.written_day_first(word) for word in self._figures if "/" in word)

    @cached_property
    def _full_dates(self) -> list[dates.WrittenDate]:
        masked = (word.spelled for word in self.words if word.masked and word.spelled.count(" ") == 2)
        return [dates.parse(word) for word in (*filter(_FULL_DATE.fullmatch, self._figures), *masked)]

    @cached_property
    def _months(self) -> set[int]:
        return {date.in_order(day_first).month for date in self._full_dates for day_first in (False, True)}

    @cached_property
    def _latest_year(self) -> int:
        return max(date.year for date in self._full_dates)


def _is_unlikely_score(word: str) -> bool:
    """Whether it could be a day and a month, and is out of a total that scales and tests seldom have."""
    found = re.fullmatch(r"(\d\d?)/(\d\d?)", word)
    low, high = sorted(map(int, found.groups())) if found else (0, 0)
    return bool(found) and 0 < low <= 12 and high <= 31 and (high not in _USUAL_TOTALS or word.startswith(f"{high}/"))


@lru_cache(maxsize=50_000)
def _class_of(word: str) -> str:
    lower = word.lower()
    if lower in _CLASSES:
        return _CLASSES[lower]
    if re.fullmatch(r"19[3-9]\d|20[0-2]\d", word):
        return "year"
    if word[:1].isdigit():
        return re.sub(r"\d+", "0", lower)[:5]
    if lower in ("at", "on", "in", "for", "the", "a", "and", "last", "next") or not word[:1].isalpha():
        return lower
    return (
        "Capitalised" if word.istitle() else "CAPITALS" if word.isupper() else "verb" if word[-2:] == "ed" else "word"
    )
