"""Expected sample sizes: the oracle's searches in exact fractions, and SciPy's at large sizes."""

import random
from fractions import Fraction

import numpy as np
import rrt_oracle as oracle
from fixture import case, write
from scipy.stats import binom

rng = random.Random(5)


def build_small_case():
    p0, p1 = (Fraction(k, 20) for k in rng.sample(range(21), 2))
    if abs(p1 - p0) < 0.2:
        return build_small_case()
    side = rng.choice(["two-sided", "greater" if p1 > p0 else "less"])
    setting = (p0, p1, rng.choice(["0.05", "0.01", "0.125"]), rng.choice(["0.5", "0.8", "0.95"]), side)
    searches = {"n_normal": oracle.n_eq46, "n_corrected": oracle.n_eq48}
    searches |= {"n_first": oracle.n_exact_first, "n_stable": oracle.n_exact_stable}
    inputs = dict(zip(["pi0", "pi1", "alpha", "power", "alternative"], setting), design="direct")
    return case("rrt/plan", inputs, {key: search(*setting) for key, search in searches.items()})


def build_large_case(p0, p1, horizon):
    n = np.arange(1, horizon)
    enough = binom.sf(binom.isf(0.05, n, p0), n, p1) >= 0.8
    values = {"n_first": n[enough][0], "n_stable": n[~enough][-1] + 1}
    return case("rrt/plan", {"design": "direct", "pi0": p0, "pi1": p1, "power": 0.8}, values)


write(
    "rrt-plan",
    [build_small_case() for _ in range(50)]
    + [build_large_case(0.42, 0.43, 50_000), build_large_case(0.0002, 0.00035, 250_000)],
)
