"""Classifiers as plain arrays: scikit-learn fits them, numpy applies them."""
