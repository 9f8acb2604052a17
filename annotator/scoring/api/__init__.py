"""The routes on gold, practice and the control share."""
