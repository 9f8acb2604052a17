"""Dated timelines: of one annotation, and of all the notes of a patient."""
