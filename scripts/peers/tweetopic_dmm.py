# /// script
# requires-python = ">=3.11,<3.13"
# dependencies = ["tweetopic==0.4.0"]
# ///
"""tweetopic's GSDMM with its paper's settings, on lists of words. Compilation is left out."""

import json
import resource
import sys
import time
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import CountVectorizer
from tweetopic import DMM

request = json.loads(Path(sys.argv[1]).read_text())
counts = CountVectorizer(analyzer=list).fit_transform(request["words"])
DMM(n_components=3, n_iterations=1).fit(counts[:50]).transform(counts[:50])
results = []
for seed in request["seeds"]:
    np.random.seed(seed)  # `random_state` seeds numba's generator only, and the start uses numpy's.
    start = time.perf_counter()
    model = DMM(400, n_iterations=15, alpha=0.1, beta=0.1, random_state=seed).fit(counts)
    seconds = time.perf_counter() - start
    topics = np.argmax(model.transform(counts), axis=1).tolist()
    results.append(
        {
            "topics": [
                t if words else None for t, words in zip(topics, request["words"], strict=True)
            ],
            "seconds": seconds,
            "peak": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
        }
    )
Path(sys.argv[2]).write_text(json.dumps(results))
