"""The parts that a segment can play in a graph. The orderer guesses each from the words, then compares the guesses."""

from enum import IntEnum

import numpy as np


class Role(IntEnum):
    STEP_BACK = 0  # precedes the segment just read
    SIDESTEP = 1  # is unordered with it
    FLASHBACK = 2  # precedes some segment already read
    DEEP_FLASHBACK = 3  # precedes most of them
    IN_LINE = 4  # follows all of them
    LOOSE_BEHIND = 5  # is unordered with one of them
    LOOSE_AHEAD = 6  # is unordered with one still to be read
    OVERTAKEN = 7  # follows one still to be read
    SOURCE = 8  # follows nothing
    BEFORE_OPENING = 9  # precedes the first segment
    CENTRAL = 10  # is overtaken by the most segments: the admission, or the headline
    BEFORE_CENTRAL = 11
    BACKGROUND = 12  # follows nothing, and is unordered with several


def roles_in(codes: np.ndarray) -> np.ndarray:
    """From relation codes, a row per segment and a column per role."""
    index = np.arange(len(codes))
    behind, previous = index < index[:, None], index == index[:, None] - 1
    precedes, follows, loose = codes == 0, codes == 1, (codes == 2) & (index != index[:, None])
    overtaken = (follows & behind.T).sum(axis=1)
    central = overtaken.argmax()
    roles = {
        Role.STEP_BACK: (precedes & previous).any(axis=1),
        Role.SIDESTEP: (loose & previous).any(axis=1),
        Role.FLASHBACK: (precedes & behind).any(axis=1),
        Role.DEEP_FLASHBACK: (precedes & behind).sum(axis=1) > np.maximum(index / 2, 1),
        Role.IN_LINE: (follows | ~behind).all(axis=1),
        Role.LOOSE_BEHIND: (loose & behind).any(axis=1),
        Role.LOOSE_AHEAD: (loose & behind.T).any(axis=1),
        Role.OVERTAKEN: overtaken > 0,
        Role.SOURCE: ~follows.any(axis=1),
        Role.BEFORE_OPENING: precedes[:, 0],
        Role.CENTRAL: index == central,
        Role.BEFORE_CENTRAL: precedes[:, central],
        Role.BACKGROUND: ~follows.any(axis=1) & (loose.sum(axis=1) > 1),
    }
    return np.column_stack([roles[role] for role in Role])
