"""Proposals from a chat server: the admin's servers, a manager's choice, and the jobs that ask."""
