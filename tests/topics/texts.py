"""Generated texts whose topics are known, and shortcuts for the tests that fit on them."""

import random

import spacy

SUBJECTS = {
    "fruit": ["apple", "pear", "plum", "cherry", "melon", "grape"],
    "train": ["rail", "ticket", "station", "platform", "carriage", "delay"],
    "music": ["piano", "violin", "concert", "melody", "choir", "drum"],
    "space": ["rocket", "orbit", "planet", "comet", "galaxy", "launch"],
}
TRUTH = [0] * 40 + [1] * 30 + [2] * 20
WITH_ENCODER = {"encoder": {"@misc": "tests.subject_encoder"}}


def texts_on(seed=0, **sizes):
    rng = random.Random(seed)
    subjects = [subject for subject, size in sizes.items() for _ in range(size)]
    return [" ".join(rng.sample(SUBJECTS[subject], 4)) for subject in subjects]


def fitted(texts, lang="en", **config):
    nlp = spacy.blank(lang)
    return nlp, nlp.add_pipe("gpm_topics", config=config).fit(texts)


def results(docs):
    return [(d._.topic, d._.topic_score, d._.topic_label, d._.topic_is_new) for d in docs]


def all_words(topics):
    return {word for topic in topics.topic_ids for word, _ in topics.top_words(topic, 1000)}
