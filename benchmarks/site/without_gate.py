"""`tdag`, with the request gate standing open. The web processes inherit that where the system forks, as Linux does."""

from contextlib import nullcontext
from unittest.mock import patch

from annotator.cli import main
from annotator.ops.request_gate import RequestGate

if __name__ == "__main__":
    with patch.object(RequestGate, "turn", lambda gate: nullcontext()):
        main()
