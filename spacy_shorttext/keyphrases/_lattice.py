"""Forward-backward and Viterbi over the labelled segments of a batch, in log space.

`transitions[a, b]` scores a segment with label b after one with label a. A text starts as if
after label 0. The transition does not depend on a segment's length, so it is summed once a
position, and the work is linear in the positions plus the segments.
"""

import math

import numpy as np

from .._jit import kernel
from .segments import KP, Lattice
from .tokens import Flags, Floats


@kernel
def _log_add(a: float, b: float) -> float:
    if a < b:
        a, b = b, a
    return a if b == -np.inf else a + math.log1p(math.exp(b - a))


@kernel
def forward_backward(
    lattice: Lattice, scores: Floats, transitions: Floats
) -> tuple[float, Floats, Floats]:
    """The texts' summed log partition, each segment's probability, and expected transitions."""
    offsets, order, starts, ends, labels = lattice
    n_labels = len(transitions)
    # Text t keeps position p in row p + t, so that it has a first and a last row of its own.
    shape = (offsets[-1] + len(offsets), n_labels)
    ending, entering = np.full(shape, -np.inf), np.full(shape, -np.inf)
    p_ending, p_entering = np.zeros(shape), np.zeros(shape)
    marginals, expected = np.zeros(len(scores)), np.zeros((n_labels, n_labels))
    total, done = 0.0, 0
    for text in range(len(offsets) - 1):
        first, last = offsets[text], offsets[text + 1]
        ending[first + text, 0] = 0.0
        for position in range(first, last):
            row = position + text
            for a in range(n_labels):
                for b in range(n_labels):
                    path = ending[row, a] + transitions[a, b]
                    entering[row, b] = _log_add(entering[row, b], path)
            while done < len(order) and ends[order[done]] == position + 1:
                s = order[done]
                path = entering[starts[s] + text, labels[s]] + scores[s]
                ending[row + 1, labels[s]] = _log_add(ending[row + 1, labels[s]], path)
                done += 1
        log_z = -np.inf
        for a in range(n_labels):
            log_z = _log_add(log_z, ending[last + text, a])
        total += log_z

        # The backward pass hands each state's probability to the paths that led into it.
        for a in range(n_labels):
            p_ending[last + text, a] = math.exp(ending[last + text, a] - log_z)
        back = done - 1
        for position in range(last - 1, first - 1, -1):
            row = position + text
            while back >= 0 and ends[order[back]] == position + 1:
                s = order[back]
                path = entering[starts[s] + text, labels[s]] + scores[s]
                if path > -np.inf:
                    share = math.exp(path - ending[row + 1, labels[s]])
                    marginals[s] = p_ending[row + 1, labels[s]] * share
                    p_entering[starts[s] + text, labels[s]] += marginals[s]
                back -= 1
            for a in range(n_labels):
                for b in range(n_labels):
                    if p_entering[row, b] > 0 and ending[row, a] > -np.inf:
                        share = math.exp(ending[row, a] + transitions[a, b] - entering[row, b])
                        p_ending[row, a] += p_entering[row, b] * share
                        expected[a, b] += p_entering[row, b] * share
    return total, marginals, expected


@kernel
def viterbi(lattice: Lattice, scores: Floats, transitions: Floats, prune: bool) -> Flags:
    """Which segments lie on each text's best path.

    With `prune`, a keyphrase may not start left of the best start found for an earlier end.
    """
    offsets, order, starts, ends, labels = lattice
    n_labels = len(transitions)
    shape = (offsets[-1] + len(offsets), n_labels)
    ending, entering = np.full(shape, -np.inf), np.full(shape, -np.inf)
    best_segment, best_label = np.zeros(shape, np.int64), np.zeros(shape, np.int64)
    chosen = np.zeros(len(scores), np.bool_)
    done = 0
    for text in range(len(offsets) - 1):
        first, last = offsets[text], offsets[text + 1]
        ending[first + text, 0] = 0.0
        earliest = first
        for position in range(first, last):
            row = position + text
            for a in range(n_labels):
                for b in range(n_labels):
                    path = ending[row, a] + transitions[a, b]
                    if path > entering[row, b]:
                        entering[row, b], best_label[row, b] = path, a
            while done < len(order) and ends[order[done]] == position + 1:
                s = order[done]
                done += 1
                if labels[s] == KP and starts[s] < earliest:
                    continue
                path = entering[starts[s] + text, labels[s]] + scores[s]
                if path > ending[row + 1, labels[s]]:
                    ending[row + 1, labels[s]], best_segment[row + 1, labels[s]] = path, s
            if prune and ending[row + 1, KP] > -np.inf:
                earliest = starts[best_segment[row + 1, KP]]
        position, label = last, 0
        for a in range(n_labels):
            if ending[last + text, a] > ending[last + text, label]:
                label = a
        while position > first:
            s = best_segment[position + text, label]
            chosen[s] = True
            position = starts[s]
            label = best_label[position + text, label]
    return chosen
