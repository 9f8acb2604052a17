#!/usr/bin/env python
"""`python manage.py X` in a checkout is `tdag X` when installed."""

from annotator.cli import main

if __name__ == "__main__":
    main()
