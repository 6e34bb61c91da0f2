# /// script
# requires-python = ">=3.11"
# dependencies = ["bertopic>=0.17", "sentence-transformers"]
# ///
"""BERTopic on its defaults, and k-means told the true number, on the same MiniLM embeddings.

Each one's time includes the encoding. Imports and the model's loading are left out.
"""

import json
import resource
import sys
import time
from pathlib import Path

from bertopic import BERTopic
from sentence_transformers import SentenceTransformer
from sklearn.cluster import KMeans

request = json.loads(Path(sys.argv[1]).read_text())
encoder = SentenceTransformer("sentence-transformers/all-MiniLM-L6-v2", device="cpu")
start = time.perf_counter()
embeddings = encoder.encode(request["texts"])
encoding = time.perf_counter() - start

systems = {
    "kmeans": lambda: KMeans(request["n_topics"], random_state=0).fit_predict(embeddings),
    "bertopic": lambda: BERTopic().fit_transform(request["texts"], embeddings)[0],
}
results = {}
for name, system in systems.items():
    start = time.perf_counter()
    results[name] = {
        "topics": [None if topic < 0 else int(topic) for topic in system()],
        "seconds": encoding + time.perf_counter() - start,
        "peak": resource.getrusage(resource.RUSAGE_SELF).ru_maxrss,
    }
Path(sys.argv[2]).write_text(json.dumps(results))
