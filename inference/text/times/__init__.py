"""Reading times: the expressions in a text, its reference time, and a time for each segment."""
