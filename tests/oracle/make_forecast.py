"""Writes tests/fixtures/replication-result.json: forecasts for `replication/result`, by SciPy.

The predictive power after a t test integrates SciPy's noncentral t over the posterior of sigma, where Reprise
integrates a central t over a variance ratio.
"""

from math import log, sqrt

import numpy as np
from fixture import case, write
from scipy import integrate, optimize, special, stats

COCHRANE_WEIGHTS = np.array([0.32, 0.31, 0.30, 0.07])
COCHRANE_VARIANCES = np.array([0.61, 1.42, 2.16, 5.64]) ** 2
MODELS = ("plugin", "predictive", "shrunk")
TARGET_POWER = 0.8
MAX_LN_RATIO = 12


def compute_z_tail(z, model, ratio, threshold):
    """Return the probability that the repeat's z exceeds `threshold`."""
    if model != "shrunk":
        return stats.norm.sf(threshold, z * sqrt(ratio), sqrt(1 + ratio * (model == "predictive")))
    weights = special.softmax(np.log(COCHRANE_WEIGHTS) + stats.norm.logpdf(z, 0, np.sqrt(1 + COCHRANE_VARIANCES)))
    shrinkage = COCHRANE_VARIANCES / (1 + COCHRANE_VARIANCES)
    return weights @ stats.norm.sf(threshold, shrinkage * z * sqrt(ratio), np.sqrt(1 + ratio * shrinkage))


def compute_power(statistic, df, model, ratio, alpha):
    """Return the probability of significance in the direction of a positive `statistic`, for two groups."""
    if df is None or model == "shrunk":
        z = statistic if df is None else stats.norm.isf(stats.t.sf(statistic, df))
        return compute_z_tail(z, model, ratio, stats.norm.isf(alpha / 2))
    repeat_df = ratio * (df + 2) - 2
    critical = stats.t.isf(alpha / 2, repeat_df)
    if model == "plugin":
        return stats.nct.sf(critical, repeat_df, statistic * sqrt(ratio))
    sd_ratio = stats.chi(df, scale=1 / sqrt(df))
    slope = statistic * sqrt(ratio / (1 + ratio))
    return integrate.fixed_quad(
        lambda s: sd_ratio.pdf(s) * stats.nct.sf(critical / sqrt(1 + ratio), repeat_df, slope * s),
        sd_ratio.ppf(1e-13),
        sd_ratio.isf(1e-13),
        n=120,
    )[0]


def find_size_ratio(statistic, df, model, alpha):
    def compute_residual(ln_ratio):
        return compute_power(statistic, df, model, np.exp(ln_ratio), alpha) - TARGET_POWER

    if compute_residual(MAX_LN_RATIO) <= 0:
        return None
    min_ratio = 0.2 if df is None else max(0.2, 4 / (df + 2))
    return np.exp(optimize.brentq(compute_residual, log(min_ratio), MAX_LN_RATIO, xtol=1e-11))


def build_case(inputs, statistic, df=None, ratio=1, alpha=0.05):
    p = 2 * (stats.norm.sf(statistic) if df is None else stats.t.sf(statistic, df))
    values = {"p_value": p}
    for model in MODELS:
        power = compute_power(statistic, df, model, ratio, alpha)
        values[f"rp_{model}"] = power if p <= alpha else 1 - power - compute_power(-statistic, df, model, ratio, alpha)
    for model in MODELS[1:]:
        values[f"size_ratio_{model}"] = find_size_ratio(statistic, df, model, alpha)
    return case("replication/result", {**inputs, "size_ratio": ratio, "alpha": alpha}, values)


def build_interval_case(estimate, se, ratio):
    """Return the prediction intervals after shrinkage, for a positive `estimate`."""

    def find_quantile(tail):
        return optimize.brentq(lambda y: compute_z_tail(estimate / se, "shrunk", ratio, y) - tail, -50, 50, xtol=1e-13)

    values = {
        "estimate_low_shrunk": se * find_quantile(0.975) / sqrt(ratio),
        "estimate_high_shrunk": se * find_quantile(0.025) / sqrt(ratio),
        "p_low_shrunk": stats.norm.sf(find_quantile(0.1)),
        "p_high_shrunk": stats.norm.sf(find_quantile(0.9)),
    }
    return case(
        "replication/result", {"statistic": "estimate", "value": estimate, "se": se, "size_ratio": ratio}, values
    )


def list_cases():
    for ratio, alpha in ((1, 0.05), (0.6, 0.1), (3, 0.005)):
        for z in (0.3, 1.5, 2.2, 4):
            yield build_case({"statistic": "z", "value": -z}, z, None, ratio, alpha)
        for t, df in ((2.9, 4), (1.2, 9.5), (2.5, 18), (3.4, 200)):
            yield build_case({"statistic": "t", "value": t, "df": df}, t, df, ratio, alpha)
        yield build_interval_case(4.2, 1.3, ratio)
    yield build_case({"statistic": "f", "value": 6.1, "df": 40}, sqrt(6.1), 40)
    yield build_case({"statistic": "chi2", "value": 7.3}, sqrt(7.3))
    yield build_case({"statistic": "p", "value": 0.003}, stats.norm.isf(0.0015))
    yield build_case({"statistic": "r", "value": -0.35, "n": 60}, 0.35 * sqrt(58 / (1 - 0.35**2)), 58)
    yield build_case({"statistic": "estimate", "value": 1.8, "se": 0.25, "scale": "ratio"}, log(1.8) / 0.25)
    width = 2 * stats.norm.isf(0.025)
    interval = {"statistic": "interval", "low": 1.1, "high": 2.9}
    yield build_case(interval, 2 * width / 1.8)
    yield build_case({**interval, "scale": "ratio", "value": 1.8}, log(1.8) * width / log(2.9 / 1.1))


if __name__ == "__main__":
    write("replication-result", list_cases())
