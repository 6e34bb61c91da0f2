"""Generated texts whose keyphrases are known, and shortcuts for the tests that fit on them."""

from itertools import product

import spacy

THINGS = ["solar panels", "liquid helium", "steel beams", "wind turbines", "copper wire", "sand"]
FRAMES = ["We ordered {} for the small office.", "The old man sells {} in the city."]
PAIRS = [(frame.format(thing), [thing]) for thing, frame in product(THINGS, FRAMES)]
UNSEEN = "We ordered rubber boots for the small office."

ALL_SPANS = {"candidates": {"@misc": "spacy_shorttext.all_spans.v1"}}
POS_RUNS = {"candidates": {"@misc": "spacy_shorttext.pos_runs.v1"}}
NEURAL = {
    "@architectures": "spacy_shorttext.Tok2VecScorer.v1",
    "hidden_width": 16,
    "tok2vec": {
        "@architectures": "spacy.HashEmbedCNN.v2",
        "pretrained_vectors": None,
        "width": 16,
        "depth": 1,
        "embed_size": 100,
        "window_size": 1,
        "maxout_pieces": 2,
        "subword_features": True,
    },
}


def blank(lang="en", **config):
    nlp = spacy.blank(lang)
    return nlp, nlp.add_pipe("dmsmcrf_keyphrases", config=ALL_SPANS | config)


def phrases(doc):
    return [phrase for phrase, _ in doc._.keyphrases]


def results(docs):
    return [
        [
            [[span.start, span.end] for span in doc.spans["keyphrases"]],
            list(doc.spans["keyphrases"].attrs["scores"]),
            list(map(list, doc._.keyphrases)),
        ]
        for doc in docs
    ]
