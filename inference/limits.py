"""Bounds on input, far above what real corpora need. docs/formats.md lists them."""

MAX_UPLOAD_BYTES = 200 * 1024**2

# Of one import. It is one transaction, so these three bound how long an annotator's edit can have to wait for it.
MAX_UNPACKED_BYTES = 250 * 1024**2
MAX_DOCUMENTS = 200_000
MAX_ANNOTATIONS = 50_000

MAX_FILES = 300_000
MAX_FAULTS = 50_000

MAX_DOCUMENT_CHARACTERS = 500_000
MAX_SEGMENTS = 5_000
# In the reduction. Every edit stores them all again.
MAX_EDGES = 50_000
MAX_ID_CHARACTERS = 255
MAX_ANNOTATOR_CHARACTERS = 150
MAX_NOTE_CHARACTERS = 5_000

# Parsed, these take far more memory than they do in the file.
MAX_JSON_DEPTH = 64
MAX_JSON_CONTAINERS = 10_000_000
MAX_WORD_BYTES = 30 * 1024**2
MAX_EXCEL_BYTES = 100 * 1024**2
MAX_WORD_ELEMENTS = 1_000_000
MAX_EXCEL_ELEMENTS = 5_000_000
MAX_XML_ELEMENTS = 1_000_000
MAX_CELLS = 20_000_000
