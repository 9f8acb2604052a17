"""Fitting a log-linear model that chooses one of several options, where more than one may be right."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

_DECIMALS = 2


class Choice(NamedTuple):
    """The features of each option, whether each is right, and how much the example counts."""

    options: Sequence[Sequence[str]]
    right: Sequence[bool]
    weight: float = 1


def fit_choices(choices: Sequence[Choice], penalty: float) -> dict[str, float]:
    """A weight by feature that gives the right options, together, the most probability. `penalty` keeps weights small.

    >>> weights = fit_choices([Choice([["on"], ["of"]], [True, False])] * 5, penalty=1)
    >>> weights["on"] > 0 > weights["of"]
    True
    """
    from scipy.optimize import minimize
    from scipy.sparse import csr_array

    choices = [choice for choice in choices if any(choice.right) and not all(choice.right)]
    rows = [features for choice in choices for features in choice.options]
    # A feature of one example only, unless that example counts double, would be learned by heart.
    support: Counter[str] = Counter()
    for choice in choices:
        support.update(
            dict.fromkeys({name for features in choice.options for name in features}, 1 + (choice.weight > 1))
        )
    columns = {name: column for column, name in enumerate(sorted(name for name in support if support[name] > 1))}
    if not columns:
        return {}
    cells = [[columns[name] for name in features if name in columns] for features in rows]
    row_starts = np.cumsum([0, *map(len, cells)])
    matrix = csr_array((np.ones(row_starts[-1]), np.concatenate(cells), row_starts), shape=(len(rows), len(columns)))
    sizes = [len(choice.options) for choice in choices]
    firsts, owner = np.cumsum([0, *sizes[:-1]]), np.repeat(np.arange(len(choices)), sizes)
    right = np.concatenate([choice.right for choice in choices])
    importance = np.array([choice.weight for choice in choices])

    def loss_and_gradient(weights: np.ndarray) -> tuple[float, np.ndarray]:
        scores = matrix @ weights
        odds = np.exp(np.maximum(scores - np.maximum.reduceat(scores, firsts)[owner], -500))
        total, of_right = np.add.reduceat(odds, firsts), np.add.reduceat(odds * right, firsts)
        errors = importance[owner] * odds * (1 / total[owner] - right / of_right[owner])
        loss = importance @ np.log(total / of_right) + penalty * weights @ weights / 2
        return loss, matrix.T @ errors + penalty * weights

    fitted = minimize(loss_and_gradient, np.zeros(len(columns)), jac=True, method="L-BFGS-B", tol=1e-6).x
    rounded = zip(columns, fitted.round(_DECIMALS).tolist(), strict=True)
    return {name: weight for name, weight in rounded if abs(weight) > 2 * 10**-_DECIMALS}
