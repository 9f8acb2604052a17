"""How far annotators agree, and what is left for an adjudicator to settle."""

from inference.agreement.comparison import Comparison, compare
from inference.agreement.statistics import Kappa

__all__ = ["Comparison", "Kappa", "compare"]
