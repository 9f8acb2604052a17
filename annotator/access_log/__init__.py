"""The access log: who read, took or changed what. It only grows, and holds no document text."""

from annotator.access_log.recording import Event, arrival_of, job_of, listed, opened, record

__all__ = ["Event", "arrival_of", "job_of", "listed", "opened", "record"]
