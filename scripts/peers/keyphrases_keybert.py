# /// script
# requires-python = ">=3.11"
# dependencies = ["keybert>=0.9,<1"]
# ///
"""KeyBERT on MiniLM: ranks the candidates that come with each text, and reports the time taken."""

import json
import sys
import time
from pathlib import Path

from keybert import KeyBERT
from sklearn.feature_extraction.text import CountVectorizer


def main() -> None:
    model = KeyBERT("sentence-transformers/all-MiniLM-L6-v2")
    results = {}
    for corpus, texts in json.loads(Path(sys.argv[1]).read_text()).items():
        vectorizer = CountVectorizer(analyzer=dict(texts).__getitem__)
        start = time.perf_counter()
        ranked = model.extract_keywords(
            [text for text, _ in texts], vectorizer=vectorizer, top_n=30
        )
        phrases = [[phrase for phrase, _ in keywords] for keywords in ranked]
        results[corpus] = {"phrases": phrases, "seconds": time.perf_counter() - start}
    Path(sys.argv[2]).write_text(json.dumps({"KeyBERT": results}))


if __name__ == "__main__":
    main()
