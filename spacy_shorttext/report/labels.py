"""Topic labels, from the keyphrases that tell a topic's texts from the others."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice

from .digest import Digest

LABEL_PARTS = 3
# A phrase must be in this share of a topic's texts, and score this share of the best, to name it.
LEAST_SHARE = 0.03
LEAST_SCORE = 0.1
# "card delivery" says more than "delivery" does, though it is rarer.
SEVERAL_WORDS = 2.0
MOST_CHARACTERS = 60


def ranked_phrases(digest: Digest) -> dict[int, list[tuple[str, int, float]]]:
    """Each topic's phrases, most distinctive first: the usual spelling, its texts and its score."""
    spellings: dict[int, dict[tuple[str, ...], Counter[str]]] = {}
    everywhere: Counter[tuple[str, ...]] = Counter()
    for topic, own in digest.topics.items():
        spellings[topic] = defaultdict(Counter)
        for phrase, texts in own.phrases.items():
            if len(phrase) <= MOST_CHARACTERS:
                spellings[topic][_key(phrase)][phrase] = texts
                everywhere[_key(phrase)] += texts
    ranked = {}
    for topic, variants in spellings.items():
        size, scored = digest.topics[topic].docs.seen, []
        for key, counts in variants.items():
            texts = counts.total()
            elsewhere = (everywhere[key] - texts + 1) / (digest.texts.seen - size or size)
            score = texts * math.log(max(texts / size / elsewhere, 1.01))
            score *= SEVERAL_WORDS if len(key) > 1 else 1
            scored.append((counts.most_common(1)[0][0], texts, score))
        ranked[topic] = sorted(scored, key=lambda entry: (-entry[2], entry[0]))
    return ranked


def topic_labels(digest: Digest) -> dict[int, str]:
    """A label for every topic, no two alike. Names that a user has set are kept."""
    component, ranked = digest.component, ranked_phrases(digest)
    labels = dict(component._names)
    taken = {frozenset(map(_key, label.split(", "))) for label in labels.values()}
    for topic in sorted(set(component.topic_ids) - set(labels)):
        phrases = ranked.get(topic, [])
        size = digest.topics[topic].docs.seen if phrases else 0
        good = [
            phrase
            for phrase, texts, score in phrases
            if texts >= max(LEAST_SHARE * size, min(size, 2))
            and score >= LEAST_SCORE * phrases[0][2]
        ]
        words = [word[:MOST_CHARACTERS] for word, _ in component.top_words(topic)]
        parts = list(islice(_unrepeated(good or words), LABEL_PARTS))
        spare = islice(_unrepeated(chain(parts, good, words)), len(parts), None)
        while not parts or frozenset(map(_key, parts)) in taken:
            parts.append(next(spare, f"topic {topic}.{len(parts)}"))
        taken.add(frozenset(map(_key, parts)))
        labels[topic] = ", ".join(parts)
    return labels


def _unrepeated(phrases: Iterable[str]) -> Iterator[str]:
    """The phrases that bring a word which no earlier one has."""
    seen: set[str] = set()
    for phrase in phrases:
        if not seen.issuperset(_key(phrase)):
            seen.update(_key(phrase))
            yield phrase


def _key(phrase: str) -> tuple[str, ...]:
    """The same for spellings that differ in case, hyphens or a plural s."""
    return tuple(word.removesuffix("s") for word in phrase.casefold().replace("-", " ").split())
