"""Training time, peak memory and the size of the model file.

python -m benchmarks.training CORPUS... [--recipe R | --adapt]
"""

import argparse
import json
import resource
import time
from pathlib import Path

from inference import load_model, read_documents
from inference.learning.recipes import TRAINABLE
from inference.learning.training import adapt, train


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, nargs="+")
    parser.add_argument("--recipe", choices=list(TRAINABLE), default="default")
    parser.add_argument("--adapt", action="store_true", help="build on the default model, as the site does")
    options = parser.parse_args()
    started, documents = time.perf_counter(), read_documents(options.corpus)
    model = adapt(load_model(), documents) if options.adapt else train(documents, options.recipe)
    results = {
        "documents": model.card["documents"],
        "seconds": round(time.perf_counter() - started, 1),
        "cpu_seconds": round(time.process_time(), 1),
        "peak_memory_mb": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024,
        "model_mb": round(len(model.to_bytes()) / 1e6, 2),
    }
    print(json.dumps(results, indent=1))


if __name__ == "__main__":
    main()
