"""The REST API. Each module holds one area and its routes."""
