"""The semi-Markov CRF around a segment scorer: durations, transitions, the loss and L-BFGS."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np
from thinc.api import Model, NumpyOps

from .segments import KP, Lattice, Segments
from .tokens import Flags, Floats, Ints

# All gold may have one length, which would make both densities infinitely sharp.
MIN_DEVIATION = 0.5
MAX_ITERATIONS = 300
TOLERANCE = 1e-4


class Potentials(NamedTuple):
    scores: Floats  # One a segment of the lattice.
    transitions: Floats  # Shape (labels, labels).


class Duration(NamedTuple):
    """The paper's D: the log density of a keyphrase's length, up to a constant."""

    kind: str = "none"
    first: float = 0.0  # The Gaussian's mean, or the Gamma's shape.
    second: float = 0.0  # The Gaussian's standard deviation, or the Gamma's rate.

    @classmethod
    def fit(cls, kind: str, lengths: Ints) -> "Duration":
        """By maximum likelihood."""
        if kind == "none" or not len(lengths):
            return cls()
        mean, deviation = float(lengths.mean()), float(lengths.std())
        if kind == "gaussian":
            return cls(kind, mean, max(deviation, MIN_DEVIATION))
        from scipy.special import digamma, polygamma

        shape = (mean / MIN_DEVIATION) ** 2
        if deviation > 0:
            spread = np.log(mean) - np.log(lengths).mean()
            best = 0.5 / spread
            for _ in range(20):  # Newton's method, from below the root of a convex function.
                best -= (np.log(best) - digamma(best) - spread) / (1 / best - polygamma(1, best))
            shape = min(shape, float(best))
        return cls(kind, shape, shape / mean)

    def __call__(self, lengths: Ints) -> Floats:
        if self.kind == "gaussian":
            return -((lengths - self.first) ** 2) / (2 * self.second**2)
        if self.kind == "gamma":
            return (self.first - 1) * np.log(lengths) - self.second * lengths
        return np.zeros(len(lengths))


def build_crf(scorer: Model) -> Model:
    """A model from `Segments` to `Potentials`. Its own weights stay on the CPU, as the lattice."""
    return Model(
        "semi_markov_crf",
        _forward,
        init=_init,
        layers=[scorer],
        params={"transitions": None, "theta": None},
        attrs={"duration": Duration()},
        ops=NumpyOps(),
    )


def _init(model: Model, X: Segments, Y: Any = None) -> None:
    """Weights that the model already has are kept, as the start of training."""
    if not model.has_param("theta"):
        model.set_param("transitions", model.ops.alloc2f(2, 2))
        model.set_param("theta", model.ops.alloc1f(1))
    model.layers[0].initialize(X=X)


def _forward(model: Any, segments: Segments, is_train: bool) -> tuple[Potentials, Callable]:
    observed, backprop_scorer = model.layers[0](segments, is_train)
    durations = Duration(*model.attrs["duration"])(segments.ends - segments.starts)
    scores = np.zeros(len(segments.lattice.starts))
    scores[: len(observed)] = observed
    scores[: len(durations)] += model.get_param("theta")[0] * durations

    def backprop(gradient: Potentials) -> None:
        d_theta = (gradient.scores[: len(durations)] * durations).sum()
        model.inc_grad("theta", np.array([d_theta], dtype=np.float32))
        model.inc_grad("transitions", gradient.transitions.astype(np.float32))
        backprop_scorer(gradient.scores[: len(observed)])

    return Potentials(scores, model.get_param("transitions").astype(np.float64)), backprop


def is_concave(model: Model) -> bool:
    """Whether θ·D is concave, which the paper's pruning of Viterbi assumes."""
    duration = Duration(*model.attrs["duration"])
    bends_down = duration.kind == "gaussian" or (duration.kind == "gamma" and duration.first >= 1)
    return bends_down and bool(model.get_param("theta")[0] >= 0)


def make_loss(lattice: Lattice, path: Flags) -> Callable[[Potentials], tuple[float, Potentials]]:
    """The negative log-likelihood of the gold `path` and its gradient, given the potentials."""
    from ._lattice import forward_backward

    steps = lattice.order[path[lattice.order]]
    labels = lattice.labels[steps]
    previous = np.where(np.isin(lattice.starts[steps], lattice.offsets), 0, np.roll(labels, 1))
    n_labels = max(lattice.labels.max(initial=0), KP) + 1
    counts = np.zeros((n_labels, n_labels))
    np.add.at(counts, (previous, labels), 1)

    def loss(potentials: Potentials) -> tuple[float, Potentials]:
        log_z, marginals, expected = forward_backward(lattice, *potentials)
        gold = potentials.scores[steps].sum() + (potentials.transitions * counts).sum()
        return float(log_z - gold), Potentials(marginals - path, expected - counts)

    return loss


def minimise(model: Model, segments: Segments, l2: float) -> None:
    """Run L-BFGS on an initialised model. The L2 penalty pulls toward its present weights."""
    from scipy.optimize import minimize
    from threadpoolctl import threadpool_limits

    params: list[tuple[Any, str]] = [
        (node, name) for node in model.walk() for name in node.param_names
    ]
    shapes = [node.get_param(name).shape for node, name in params]
    cuts = np.cumsum([np.prod(shape) for shape in shapes])[:-1]
    loss = make_loss(segments.lattice, segments.gold_path())

    def flat(get: Callable[[Model, str], Any]) -> Floats:
        parts = [node.ops.to_numpy(get(node, name)).ravel() for node, name in params]
        return np.concatenate(parts, dtype=np.float64)

    def set_weights(weights: Floats) -> None:
        for (node, name), shape, part in zip(params, shapes, np.split(weights, cuts), strict=True):
            node.set_param(name, node.ops.asarray(part.reshape(shape), dtype="float32"))
            node.set_grad(name, node.ops.alloc(shape, dtype="float32"))

    def objective(step: Floats) -> tuple[Any, Floats]:
        change = scale * step
        set_weights(start + change)
        potentials, backprop = model.begin_update(segments)
        value, gradient = loss(potentials)
        backprop(gradient)
        return value + l2 / 2 * change @ change, scale * (flat(Model.get_grad) + l2 * change)

    # BLAS sums in an order that depends on its number of threads.
    with threadpool_limits(1):
        start = flat(Model.get_param)
        # A diagonal preconditioner: a weight's curvature grows with the keyphrases that use it.
        set_weights(start)
        potentials, backprop = model.begin_update(segments)
        assert segments.gold is not None
        usage = np.zeros(len(potentials.scores))
        usage[: len(segments.gold)] = 0.05 * (segments.gold + segments.gold.sum() / len(usage))
        backprop(Potentials(usage, np.full_like(potentials.transitions, usage.sum())))
        scale = 1 / np.sqrt(l2 + np.abs(flat(Model.get_grad)))
        options = {"maxiter": MAX_ITERATIONS, "ftol": TOLERANCE, "maxcor": 6}
        best = minimize(
            objective, np.zeros(len(start)), jac=True, method="L-BFGS-B", options=options
        )
        set_weights(start + scale * best.x)
