"""Topic labels, from the keyphrases that tell a topic's texts from the others."""

import math
import re
from collections import Counter, defaultdict

from .digest import Digest

LABEL_PARTS = 3
# To name a topic, a phrase must be in this share of its texts, and add top words that weigh this
# share of the best one.
LEAST_SHARE = 0.015
LEAST_WEIGHT = 0.15
# How much a phrase's own score counts beside the top words that it adds, as an exponent.
DISTINCTNESS = 0.5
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
        size = digest.topics[topic].docs.seen if topic in ranked else 0
        least = max(LEAST_SHARE * size, min(size, 2))
        phrases = {
            phrase: score for phrase, texts, score in ranked.get(topic, []) if texts >= least
        }
        weights = dict(component.top_words(topic))
        parts = _parts(phrases, weights)
        spare = (part for part in [*phrases, *weights] if part not in parts)
        while not parts or frozenset(map(_key, parts)) in taken:
            parts.append(next(spare, f"topic {topic}.{len(parts)}")[:MOST_CHARACTERS])
        taken.add(frozenset(map(_key, parts)))
        labels[topic] = ", ".join(parts)
    return labels


def _parts(phrases: dict[str, float], weights: dict[str, float]) -> list[str]:
    """Distinctive phrases that each add top words, then any leading word that none of them has.

    Keyphrases are nouns, so what happened ("declined", "expire") often comes from the words.
    """
    unsaid, parts = dict(weights), list[str]()
    enough = LEAST_WEIGHT * max(weights.values(), default=0)

    def added(phrase: str) -> float:
        return sum(weight for word, weight in unsaid.items() if _says(phrase, word))

    for choices in (phrases, dict.fromkeys(list(weights)[:LABEL_PARTS], 1.0)):
        while len(parts) < LABEL_PARTS:
            useful = [phrase for phrase in choices if added(phrase) >= enough]
            if not useful:
                break
            best = max(useful, key=lambda phrase: added(phrase) * choices[phrase] ** DISTINCTNESS)
            parts = [part for part in parts if not {*_key(part)} <= {*_key(best)}]
            parts.append(best[:MOST_CHARACTERS])
            unsaid = {word: weight for word, weight in unsaid.items() if not _says(best, word)}
    return parts


def _says(phrase: str, word: str) -> bool:
    """Whether a phrase has a top word, which may be a lemma, in some form."""
    start = word[: max(len(word) - 1, 4)].casefold()
    return phrase == word or any(
        part.startswith(start) for part in re.findall(r"\w+", phrase.casefold())
    )


def _key(phrase: str) -> tuple[str, ...]:
    """The same for spellings that differ in case, hyphens or a plural s."""
    return tuple(word.removesuffix("s") for word in phrase.casefold().replace("-", " ").split())
