"""Bounds on input, far above what real corpora need. docs/formats.md lists them."""

MAX_UPLOAD_BYTES = 200 * 1024**2
MAX_UNPACKED_BYTES = 500 * 1024**2
MAX_JSON_DEPTH = 64
MAX_DOCUMENT_CHARACTERS = 500_000
MAX_SEGMENTS = 5_000
MAX_ID_CHARACTERS = 255
MAX_ANNOTATOR_CHARACTERS = 150
MAX_NOTE_CHARACTERS = 5_000
# In one import.
MAX_FILES = 300_000
MAX_DOCUMENTS = 200_000
MAX_FAULTS = 50_000
# Arrays and objects in one file. Each costs far more memory than its two brackets.
MAX_JSON_CONTAINERS = 10_000_000
# Of one Word document, unpacked, without its pictures.
MAX_WORD_BYTES = 30 * 1024**2
# In one sheet of a workbook.
MAX_CELLS = 20_000_000
