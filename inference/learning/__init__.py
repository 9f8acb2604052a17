"""The model: its two recipes, its file, training, adaptation and evaluation."""
