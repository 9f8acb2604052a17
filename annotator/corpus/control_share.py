"""The draw that decides which documents are controls: block randomisation that is balanced for any share.

A document is a control if its draw, from 0 to 99, is below the project's share. Of documents 1 and 2, one draws from
each half of that range; of 1 to 4, one from each quarter; and so on, for each such block up to `BLOCK`.
"""

import random
from collections.abc import Iterator
from itertools import chain, count, islice

from django.db.models import QuerySet

from annotator.models import Document, Project, Proposals

BLOCK = 64


def draws(project: Project) -> Iterator[int]:
    """For the project's next documents. The name seeds them, so a later import goes on with the same block."""
    first_block, used = divmod(project.documents.count() if project.pk else 0, BLOCK)
    blocks = (_block(random.Random(f"{project.name} {number}")) for number in count(first_block))
    return islice(chain.from_iterable(blocks), used, None)


def controls(project: Project) -> QuerySet[Document]:
    share = project.control_share if project.proposals == Proposals.CONTROL else 0
    return project.documents.filter(control_draw__lt=share)


def _block(chance: random.Random) -> list[int]:
    return _deal([int((stratum + chance.random()) * 100 / BLOCK) for stratum in range(BLOCK)], chance)


def _deal(ascending: list[int], chance: random.Random) -> list[int]:
    """Of each two neighbours, a coin sends one to the first half and the other to the second."""
    if len(ascending) == 1:
        return ascending
    picks = [at + chance.getrandbits(1) for at in range(0, len(ascending), 2)]
    return _deal([ascending[at] for at in picks], chance) + _deal([ascending[at ^ 1] for at in picks], chance)
