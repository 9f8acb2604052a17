"""Pages. Each module holds one area and its routes."""
