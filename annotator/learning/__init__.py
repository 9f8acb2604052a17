"""Pre-annotation and active learning: proposals, training, promotion and the model registry."""
