"""Global maxima of the randomised-response logistic likelihood, for samples with one mistyped covariate.

The search is SciPy's BFGS from a grid of starts. An optional argument sets the number of samples.
"""

import sys

import numpy as np
import pandas as pd
from fixture import case, write
from scipy import optimize, special

DEFAULT_SAMPLE_COUNT = 24
# Each design's inputs, P(yes | trait) and P(yes | no trait).
DESIGNS = [
    ({"design": "forced"}, 5 / 6, 1 / 6),
    ({"design": "warner", "gamma": 0.8}, 0.8, 0.2),
    ({"design": "crosswise", "gamma": 0.15}, 0.15, 0.85),
    ({"design": "triangular", "pi_b": 0.25}, 1.0, 0.25),
]


def compute_loss(beta, x, if_trait, if_not):
    """Return the negative log-likelihood and its gradient."""
    log_odds = x @ beta
    with_trait, without_trait = special.expit(log_odds), special.expit(-log_odds)
    probability = np.maximum(if_trait * with_trait + if_not * without_trait, 1e-300)
    return -np.log(probability).sum(), -x.T @ ((if_trait - if_not) * with_trait * without_trait / probability)


def compute_step_supremum(values, if_trait, if_not):
    """Return the highest log-likelihood of a step in `values`, with a free prevalence at the cut."""
    prevalences = np.linspace(0, 1, 201)[:, None]
    best = -np.inf
    with np.errstate(divide="ignore"):
        for cut in np.unique(values):
            at_cut = values == cut
            tied = np.log(prevalences * if_trait[at_cut] + (1 - prevalences) * if_not[at_cut]).sum(axis=1).max()
            for has_trait in (values > cut, values < cut):
                best = max(best, tied + np.log(np.where(has_trait, if_trait, if_not)[~at_cut]).sum())
    return best


def build_case(seed):
    rng = np.random.default_rng(seed)
    inputs, a, b = DESIGNS[seed % len(DESIGNS)]
    row_count = rng.choice([200, 300, 500])
    frame = pd.DataFrame({"age": rng.integers(18, 81, row_count)})
    log_odds = rng.uniform(-1, 0.5) + rng.uniform(-0.1, 0.1) * (frame.age - 49)
    if seed % 3 == 0:
        frame["score"] = rng.integers(0, 11, row_count)
        log_odds += 0.15 * (frame.score - 5)
    covariates = list(frame.columns)
    frame["a"] = (rng.random(row_count) < b + (a - b) * special.expit(log_odds)).astype(int)
    frame.loc[rng.integers(row_count), "age"] = rng.choice([250, 444, 1985, 4545, -450, 19850101])

    x = np.column_stack([np.ones(row_count), (frame.age - 49) / 18])
    if "score" in frame:
        x = np.column_stack([x, (frame.score - 5) / 3])
    if_trait, if_not = np.where(frame.a, a, 1 - a), np.where(frame.a, b, 1 - b)
    extreme = np.abs(x[:, 1]).max()
    fits = []
    for slope in [0, *(sign * size for sign in (-1, 1) for size in (1 / extreme, 5 / extreme, 0.3, 1, 3, 10))]:
        # BFGS needs the slope's own scale: that of the outlier for a small slope, and of the other rows otherwise.
        scale = np.ones(x.shape[1])
        scale[1] = extreme if abs(slope) * extreme < 6 else 1
        for intercept in (-3, 0):
            start = np.array([intercept, slope, 0][: x.shape[1]]) * scale
            arguments = (x / scale, if_trait, if_not)
            fits.append(-optimize.minimize(compute_loss, start, arguments, jac=True, options={"gtol": 1e-7}).fun)
    supremum = max(compute_step_supremum(frame[name].to_numpy(), if_trait, if_not) for name in covariates)
    is_finite = max(fits) > supremum + 1e-3
    inputs = {**inputs, "answer": "a", "yes_means": 1, "covariates": ",".join(covariates)}
    values = {"log_likelihood": max(fits) if is_finite else None}
    return {**case("rrt/survey", inputs, values), "file": frame.to_csv(index=False)}


sample_count = int(sys.argv[1]) if len(sys.argv) > 1 else DEFAULT_SAMPLE_COUNT
write("logistic", [build_case(seed) for seed in range(sample_count)])
