"""Import and export, and the files on their way in or out."""
