"""Fit `gpm_topics` in a process of its own, as the peers are run, so that memory compares."""

import json
import resource
import sys
import time
from pathlib import Path
from typing import Any

import spacy

from scripts.isolated import run_json

# A child starts with its parent's peak memory on record, so a small process stands between, as uv
# does for the peers.
BETWEEN = "import subprocess, sys; subprocess.run(sys.argv[1:], check=True)"


def run_ours(texts: list[str], config: dict[str, Any], threads: int | None = None) -> Any:
    command = [sys.executable, "-c", BETWEEN, sys.executable, "-m", "scripts.topics.ours"]
    return run_json(command, {"texts": texts, "config": config}, threads)


def main(request: dict[str, Any]) -> dict[str, Any]:
    # The kernels are compiled once on a machine; loading them is left out, as are imports.
    spacy.blank("en").add_pipe("gpm_topics").fit(request["texts"][:50])  # type: ignore[attr-defined]
    start = time.perf_counter()
    topics: Any = spacy.blank("en").add_pipe("gpm_topics", config=request["config"])
    topics.fit(request["texts"])
    return {
        "topics": topics.assignments,
        "seconds": time.perf_counter() - start,
        "peak": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
    }


if __name__ == "__main__":
    Path(sys.argv[2]).write_text(json.dumps(main(json.loads(Path(sys.argv[1]).read_text()))))
