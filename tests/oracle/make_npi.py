"""Writes npi_exact.json and npi_sampled.json: links to `replication/data` with values from the oracle and SciPy."""

import itertools
from fractions import Fraction

import npi_oracle as oracle
import numpy as np
from fixture import case, write
from scipy import stats

PAGE = "replication/data"
ALTERNATIVES = ("two-sided", "greater", "less")
rng = np.random.default_rng(1)


def create_case(inputs, bounds, samples=None, **values):
    """Rounding error makes a relative comparison meaningless for a bound near 0, so such a bound is omitted."""
    values |= {key: bound for key, bound in zip(("rp_lower", "rp_upper"), bounds) if bound > 1e-6}
    if samples is None:
        return case(PAGE, {"source": "counts", **inputs}, values)
    names = ("x", "y")[: len(samples)]
    lines = [names, *itertools.zip_longest(*samples, fillvalue="")]
    columns = dict(zip(("outcome", "second"), names))
    return case(PAGE, inputs | columns, values) | {"file": "".join(",".join(map(str, line)) + "\n" for line in lines)}


def generate_count_cases():
    for alternative, ratio, _ in itertools.product(ALTERNATIVES, (1, 2), range(4)):
        settings = {"alternative": alternative, "size_ratio": ratio}
        n1, n2 = (int(size) for size in rng.integers(10, 16, 2))
        s1, s2 = int(rng.integers(n1 + 1)), int(rng.integers(n2 + 1))
        bounds = oracle.compute_binomial_rp(s1, n1, ratio * n1, Fraction(2, 5), alternative=alternative)
        yield create_case({"test": "binomial", "s1": s1, "n1": n1, "p0": 0.4, **settings}, bounds)
        bounds = oracle.compute_fisher_rp(s1, n1, s2, n2, ratio * n1, ratio * n2, alternative=alternative)
        yield create_case({"test": "fisher", "s1": s1, "n1": n1, "s2": s2, "n2": n2, **settings}, bounds)
        bounds = oracle.compute_mcnemar_rp(s1, n1 - s1, n2, ratio * (n1 + n2), alternative=alternative)
        yield create_case({"test": "mcnemar", "positive": s1, "negative": n1 - s1, "tied": n2, **settings}, bounds)


def generate_rank_cases():
    for alternative, shift in itertools.product(ALTERNATIVES, (-1.5, 0, 1.5)):
        x, y = rng.normal(shift, 1, 11).round(4).tolist(), rng.normal(0, 1, 8).round(4).tolist()
        walsh_averages = (np.add.outer(x, x) / 2)[np.triu_indices(len(x))]
        yield create_case(
            {"test": "signed-rank", "alternative": alternative},
            oracle.compute_rank_rp([x], alternative=alternative),
            [x],
            p_value=stats.wilcoxon(x, alternative=alternative, method="exact").pvalue,
            estimate=np.median(walsh_averages),
        )
        # The two-sided 5% critical value of U for 11 and 8 observations is 19.
        differences = np.sort(np.subtract.outer(x, y), axis=None)
        interval = {"ci_low": differences[19], "ci_high": differences[-20]} if alternative == "two-sided" else {}
        yield create_case(
            {"test": "mann-whitney", "alternative": alternative},
            oracle.compute_rank_rp([x, y], alternative=alternative),
            [x, y],
            p_value=stats.mannwhitneyu(x, y, alternative=alternative, method="exact").pvalue,
            estimate=np.median(differences),
            **interval,
        )


def generate_large_sample_cases():
    x, y = rng.integers(-4, 6, 450).tolist(), rng.integers(-4, 5, 100).tolist()
    p_value = stats.wilcoxon(x, zero_method="pratt", correction=True, method="asymptotic").pvalue
    yield create_case({"test": "signed-rank", "replicates": 100}, (), [x], p_value=p_value)
    p_value = stats.mannwhitneyu(x, y, method="asymptotic").pvalue
    yield create_case({"test": "mann-whitney", "replicates": 100}, (), [x, y], p_value=p_value)
    for test, result in (
        ("paired-t", stats.ttest_rel(x[:100], y)),
        ("student", stats.ttest_ind(x, y)),
        ("welch", stats.ttest_ind(x, y, equal_var=False)),
    ):
        low, high = result.confidence_interval()
        yield create_case(
            {"test": test, "replicates": 100}, (), [x, y], p_value=result.pvalue, ci_low=low, ci_high=high
        )


def generate_sampled_cases():
    x, y = [1, 2, 3, 3, 4, 4, 4, 5, 5, 5, 5, 6], [1, 1, 1, 2, 2, 2, 3, 3, 4]
    differences = [-2, -1, 0, 0, 1, 1, 2, 2, 3, 3, 4, 5, 5, 6]
    settings = {"replicates": 40_000}
    yield create_case({"test": "mann-whitney", **settings}, oracle.sample_rank_rp([x, y], 40_000, 1), [x, y])
    yield create_case(
        {"test": "signed-rank", **settings}, oracle.sample_rank_rp([differences], 40_000, 1), [differences]
    )
    for test, samples in (("paired-t", [differences]), ("student", [x, y]), ("welch", [x, y])):
        rp = oracle.sample_t_rp(samples, 200_000, 1, equal_variance=test == "student")
        yield create_case({"test": test, **settings}, (), samples, rp_bootstrap=rp)


write("npi_exact", [*generate_count_cases(), *generate_rank_cases(), *generate_large_sample_cases()])
write("npi_sampled", generate_sampled_cases())
