"""How long `serve` takes to answer, on a new data folder and again, and how much memory it holds at rest."""

import json
import statistics
import tempfile
import time
from pathlib import Path

from benchmarks.site.server import Site, wait_for

RESTARTS = 5


def seconds_to_start(site: Site) -> float:
    began = time.perf_counter()
    site.serve()
    return time.perf_counter() - began


def main() -> None:
    with tempfile.TemporaryDirectory() as folder, Site(Path(folder, "site")) as site:
        first = seconds_to_start(site)
        restarts = []
        for _ in range(RESTARTS):
            site.kill()
            restarts.append(seconds_to_start(site))
        wait_for(site.worker)
        time.sleep(5)
        memory = [process.memory_full_info() for process in site.processes()]
    result = {
        "first_start_seconds": round(first, 2),
        "restart_seconds": round(statistics.median(restarts), 2),
        "processes": len(memory),
        # Resident sizes count shared pages once for each process; proportional ones (Linux only) count them once.
        "idle_resident_mb": round(sum(each.rss for each in memory) / 1e6),
        "idle_proportional_mb": round(sum(getattr(each, "pss", 0) for each in memory) / 1e6) or None,
    }
    print(json.dumps(result, indent=2))


if __name__ == "__main__":
    main()
