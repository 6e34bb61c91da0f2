"""Run a peer in an environment of its own, since peers pin packages that clash with ours.

A peer is a file in scripts/peers/ that lists its dependencies in an inline metadata block. It
reads JSON from the path in its first argument and writes JSON to the path in its second.
"""

import json
import os
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

PEERS = Path(__file__).parent / "peers"
THREAD_LIMITS = ["OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS", "MKL_NUM_THREADS", "NUMBA_NUM_THREADS"]


def run_peer(script: str, request: Any, threads: int | None = None) -> Any:
    command = [sys.executable, "-m", "uv", "run", "--quiet", "--script", str(PEERS / script)]
    return run_json(command, request, threads)


def run_json(command: list[str], request: Any, threads: int | None = None) -> Any:
    limits = dict.fromkeys(THREAD_LIMITS, str(threads)) if threads else {}
    with tempfile.TemporaryDirectory() as scratch:
        question, answer = Path(scratch, "request.json"), Path(scratch, "result.json")
        question.write_text(json.dumps(request))
        subprocess.run([*command, question, answer], check=True, env=os.environ | limits)
        return json.loads(answer.read_text())
