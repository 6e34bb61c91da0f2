"""Topics and keyphrases for short texts, as spaCy components."""
