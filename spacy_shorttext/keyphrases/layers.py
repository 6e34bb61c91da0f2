"""thinc models that score segments: `Segments` in, an array with a score for each candidate out.

A scorer may go on to score the rest of the lattice, which otherwise scores 0.
"""

from collections.abc import Callable
from typing import Any, Literal

import numpy as np
from spacy.tokens import Doc
from spacy.util import registry
from thinc.api import Linear, Maxout, Model, chain, zero_init

from . import features
from .features import Features
from .segments import Segments
from .tables import look_up, make_table

Backprop = Callable[[Any], Any]

# A feature that no keyphrase has gets a weight only if this many segments have it.
MIN_COUNT = 8
LENGTHS = 8


@registry.architectures("spacy_shorttext.LinearScorer.v1")
def build_linear_scorer(features: Literal["rich", "delexicalised", "paper"] = "rich") -> Model:
    """A weight for each hashed feature of the training texts. It is fitted by L-BFGS."""
    return Model(
        "linear_scorer",
        _linear_forward,
        init=_linear_init,
        params={"W": None},
        attrs={"features": features, "table": None, "memory": None},
    )


def _extract(model: Model, segments: Segments) -> Features:
    if model.attrs["features"] == "paper":
        return features.paper_features(segments)
    return features.rich_features(segments, model.attrs["memory"])


def _linear_init(model: Any, X: Segments, Y: Any = None) -> None:
    """Give the training texts' features weights, and keep the weights that the model has."""
    assert X.gold is not None
    if model.attrs["features"] == "rich":
        model.attrs["memory"] = features.remember(X)
    rows, keys, dense = _extract(model, X)
    distinct, counts = np.unique_counts(keys)
    on_path = np.repeat(X.gold_path()[: len(rows) - 1], np.diff(rows))
    old = model.attrs["table"]["keys"] if model.has_param("W") else distinct[:0]
    kept = np.unique_counts(np.concatenate([distinct[counts >= MIN_COUNT], keys[on_path], old]))
    table = model.attrs["table"] = make_table(kept.values)
    weights = np.zeros(len(kept.values) + dense.shape[1], dtype=np.float32)
    if model.has_param("W"):
        places = np.append(look_up(table, old), np.arange(len(kept.values), len(weights)))
        weights[places] = model.get_param("W")
    model.set_param("W", weights)
    X.cache["linear"] = rows, look_up(table, keys), dense


def _linear_forward(model: Model, segments: Segments, is_train: bool) -> tuple[Any, Backprop]:
    from ._hashing import multiply, multiply_back

    if "linear" not in segments.cache:
        rows, keys, dense = _extract(model, segments)
        segments.cache["linear"] = rows, look_up(model.attrs["table"], keys), dense
    matrix, weights = segments.cache["linear"], model.get_param("W")

    def backprop(d_scores: Any) -> None:
        model.inc_grad("W", multiply_back(*matrix, d_scores, len(weights)).astype(np.float32))

    return multiply(*matrix, weights), backprop


@registry.architectures("spacy_shorttext.Tok2VecScorer.v1")
def build_tok2vec_scorer(tok2vec: Model[list[Doc], list[Any]], hidden_width: int = 128) -> Model:
    """Score a candidate from the vectors of its edges, their mean, and its length."""
    head: Model = chain(
        Maxout(hidden_width, nP=2, normalize=True, dropout=0.0), Linear(1, init_W=zero_init)
    )
    return Model(
        "tok2vec_scorer",
        _tok2vec_forward,
        init=_tok2vec_init,
        layers=[tok2vec, head],
        refs={"tok2vec": tok2vec},
    )


def _tok2vec_init(model: Model, X: Segments, Y: Any = None) -> None:
    tok2vec, head = model.layers
    tok2vec.initialize(X=list(X.docs[:10]))
    # A transformer's width is known only from its output.
    width = tok2vec.maybe_get_dim("nO") or tok2vec.predict(list(X.docs[:1]))[0].shape[1]
    head.initialize(X=model.ops.alloc2f(1, 3 * width + LENGTHS))


def _tok2vec_forward(model: Any, segments: Segments, is_train: bool) -> tuple[Any, Backprop]:
    from scipy.sparse import csr_array

    tok2vec, head = model.layers
    ops, tokens, n = model.ops, segments.tokens, len(segments.starts)
    scores = np.zeros(n)
    if not len(tokens.text):
        return scores, lambda d_scores: None
    by_doc, backprop_tok2vec = tok2vec(segments.docs, is_train)
    vectors = np.concatenate([ops.to_numpy(rows) for rows in by_doc])
    doc_ends = np.cumsum([len(doc) for doc in segments.docs])

    # Three rows a candidate pick its first vector, its last, and the mean of all.
    lengths = segments.ends - segments.starts
    sizes = np.column_stack([np.ones((n, 2), dtype=np.int64), lengths]).ravel()
    firsts = np.column_stack([segments.starts, segments.ends - 1, segments.starts]).ravel()
    rows = np.append(0, np.cumsum(sizes))
    picked = np.repeat(firsts - rows[:-1], sizes) + np.arange(rows[-1])
    columns = np.append(0, doc_ends)[tokens.text[picked]] + tokens.doc_index[picked]
    shares = np.repeat(1 / sizes, sizes).astype(np.float32)
    pool = csr_array((shares, columns, rows), shape=(3 * n, len(vectors)))
    one_hot = np.eye(LENGTHS, dtype=np.float32)[np.minimum(lengths, LENGTHS) - 1]
    inputs = np.hstack([(pool @ vectors).reshape(n, 3 * vectors.shape[1]), one_hot])
    if n:
        outputs, backprop_head = head(ops.asarray2f(inputs), is_train)
        scores = ops.to_numpy(outputs)[:, 0]

    def backprop(d_scores: Any) -> None:
        d_vectors = np.zeros_like(vectors)
        if n:
            d_inputs = ops.to_numpy(backprop_head(ops.asarray2f(d_scores[:, None])))
            d_vectors = pool.T @ d_inputs[:, :-LENGTHS].reshape(3 * n, -1)
        # Always called: the last listener sends every listener's gradient upstream.
        backprop_tok2vec([ops.asarray2f(part) for part in np.split(d_vectors, doc_ends[:-1])])

    return scores, backprop
