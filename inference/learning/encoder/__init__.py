"""The text encoder: a small fine-tuned transformer that gives a second opinion on cuts and pairs."""
