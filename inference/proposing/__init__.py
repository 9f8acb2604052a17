"""From anyone's cut and pair probabilities to a proposal that honours a person's pins."""
