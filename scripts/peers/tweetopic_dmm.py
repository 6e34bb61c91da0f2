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

counts = CountVectorizer(analyzer=list).fit_transform(
    json.loads(Path(sys.argv[1]).read_text())["words"]
)
DMM(n_components=3, n_iterations=1).fit(counts[:50]).transform(counts[:50])
start = time.perf_counter()
model = DMM(n_components=400, n_iterations=15, alpha=0.1, beta=0.1).fit(counts)
seconds = time.perf_counter() - start
result = {
    "topics": np.argmax(model.transform(counts), axis=1).tolist(),
    "seconds": seconds,
    "peak": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
}
Path(sys.argv[2]).write_text(json.dumps(result))
