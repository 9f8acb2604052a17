"""Choosing the central event: the presentation, admission or visit around which a text is told."""

from inference.text.times.expressions import is_stated_age
from inference.text.times.normalisation.frame import Frame
from inference.text.times.reference import is_at_the_bedside
from inference.text.times.weights import Features

# It is looked for among this many segments.
_REACH = 40
_OPENING_WORDS = 40


def central_options(frame: Frame) -> list[Features]:
    """The features of each of the first segments."""
    segments, sections = frame.segments[:_REACH], frame.sections
    arrivals = [index for index, segment in enumerate(segments) if "arrival" in segment.kinds]
    examined = next((index for index, segment in enumerate(segments) if is_at_the_bedside(segment)), None)
    opening = f"{sections[0].name} {0 in arrivals}"
    genre = f"headings {frame.has_sections}"
    options: list[Features] = []
    for index, segment in enumerate(segments):
        place = min(index, 3) if index < 6 else 4 + (index > 10)
        rank = min(arrivals.index(index), 2) if index in arrivals else "none"
        section = f"{sections[index].name} {sections.index(sections[index]) == index}"
        following = segments[min(index + 1, len(segments) - 1)]
        to_examination = "none" if examined is None else max(min(examined - index, 4), -1)
        is_last_arrival = index == max((one for one in arrivals if one <= (examined or 0)), default=None)
        words = list(zip(segment.terms, segment.kinds, strict=True))[:_OPENING_WORDS]
        options.append(
            [
                f"place {place}",
                f"place {place} {genre}",
                f"place {place} opening {opening}",
                f"place {place} arrival {rank}",
                f"arrival {rank} {genre}",
                f"arrival {rank} tense {segment.tense.name}",
                f"last arrival {is_last_arrival}",
                f"section {section}",
                f"section {section} arrival {rank}",
                f"tense {segment.tense.name} {genre}",
                f"opens {segment.opens_sentence} {segment.terms[0]}",
                f"to examination {to_examination}",
                f"age {any(map(is_stated_age, segment.expressions))}",
                f"next {following.lead_kind}",
                f"next opens {following.opens_sentence} {following.terms[0]}",
                *sorted({f"time {label}" for label in segment.expression_labels}),
                *sorted({f"label {frame.label_of(one)}" for one in segment.expressions if one.date.month}),
                *sorted({f"kind {kind}" for _, kind in words}),
                *sorted({f"word {term}" for term, kind in words if kind == "arrival" or term in ("our", "us")}),
            ]
        )
    return options
