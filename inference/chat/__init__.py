"""Proposals from a large language model, behind a server that speaks the OpenAI-compatible chat API."""
