"""Time normalisation: from a segment's time expressions to its date, or its distance from the central event.

Rules list every time that the words could give, and learned weights choose among them.
"""
