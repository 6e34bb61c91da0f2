# /// script
# requires-python = ">=3.11"
# dependencies = ["python-crfsuite>=0.9.11,<1", "numpy"]
# ///
"""A linear-chain CRF on BIO tags, for a list of jobs.

A job has training texts (each token's features and tag) and texts to tag. Each of those gets its
Viterbi tags and the exact probability of its likelier spans.
"""

import json
import sys
import tempfile
import time
from pathlib import Path
from typing import Any

import numpy as np
import pycrfsuite

TAGS = "BIO"
MAX_LENGTH = 8


def span_probabilities(emissions: Any, transitions: Any) -> list[tuple[int, int, float]]:
    """crfsuite gives only each token's marginal, so forward-backward is run on its weights."""
    n, weights, steps = len(emissions), np.exp(emissions), np.exp(transitions)
    forward, backward, scale = weights.copy(), np.ones_like(weights), np.ones(n)
    for i in range(n):
        forward[i] *= forward[i - 1] @ steps if i else 1
        scale[i] = forward[i].sum()
        forward[i] /= scale[i]
    for i in range(n - 2, -1, -1):
        backward[i] = steps @ (weights[i + 1] * backward[i + 1]) / scale[i + 1]
    spans = []
    for start in range(n):
        mass, tag = forward[start, 0], 0
        for end in range(start + 1, min(start + MAX_LENGTH, n) + 1):
            if end == n:
                spans.append((start, end, mass))
                break
            onward = steps[tag] * weights[end] / scale[end]
            spans.append((start, end, mass * (onward * backward[end])[[0, 2]].sum()))
            mass, tag = mass * onward[1], 1
    return [span for span in spans if span[2] > 0.001]


def run(job: dict[str, Any], path: str) -> dict[str, Any]:
    start = time.perf_counter()
    trainer = pycrfsuite.Trainer(verbose=False, params={"c2": job["c2"]})
    for features, tags in job["train"]:
        trainer.append(features, tags)
    trainer.train(path)
    seconds = time.perf_counter() - start
    tagger = pycrfsuite.Tagger()
    tagger.open(path)
    info = tagger.info()
    transitions = np.array([[info.transitions.get((a, b), 0.0) for b in TAGS] for a in TAGS])
    spans = []
    for text in job["texts"] if job["probabilities"] else []:
        emissions = [
            [sum(info.state_features.get((name, tag), 0.0) for name in token) for tag in TAGS]
            for token in text
        ]
        spans.append(span_probabilities(np.array(emissions), transitions))
    return {"seconds": seconds, "tags": [tagger.tag(text) for text in job["texts"]], "spans": spans}


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        jobs = json.loads(Path(sys.argv[1]).read_text())
        Path(sys.argv[2]).write_text(json.dumps([run(job, f"{scratch}/model") for job in jobs]))
