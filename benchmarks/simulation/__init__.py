"""A simulated annotator, who knows the answer and reaches it with the editor's own operations."""
