"""Expected values of rrt/survey for generated surveys with items, arms, weights, strata and clusters."""

import numpy as np
import pandas as pd
from fixture import case, write
from scipy import optimize, special, stats

ARM_INPUTS = {
    "arm": "arm",
    "design:direct": "direct",
    "design:forced": "forced",
    "forced_yes:forced": 0.15,
    "forced_no:forced": 0.1,
    "design:crosswise": "crosswise",
    "gamma:crosswise": "column:a",
}
SAMPLING_INPUTS = [[], ["weight"], ["stratum"], ["cluster"], ["weight", "stratum", "cluster"]]


def generate_survey(generator, row_count=240):
    arm = generator.choice(["direct", "forced", "crosswise"], row_count)
    gamma = generator.choice([0.15, 0.2, 0.8], row_count)
    a = np.select([arm == "direct", arm == "forced"], [1, 0.9], gamma)
    b = np.select([arm == "direct", arm == "forced"], [0, 0.15], 1 - gamma).round(2)
    return pd.DataFrame(
        {
            "item": generator.choice(["p", "q"], row_count),
            "arm": arm,
            "a": a,
            "b": b,
            "weight": generator.uniform(0.5, 4, row_count).round(1),
            "stratum": generator.integers(1, 4, row_count),
            "cluster": generator.integers(1, 7, row_count),
            "answer": generator.binomial(1, b + (a - b) * 0.45),
        }
    )


def estimate_covariance(table, scores):
    totals = pd.DataFrame(scores).groupby([table.stratum, table.cluster]).sum()
    return sum(len(part) * np.atleast_2d(np.cov(part.T)) for _, part in totals.groupby(level=0))


def count_df(table):
    return table.groupby(["stratum", "cluster"]).ngroups - table.stratum.nunique()


def compute_scores(table, mask):
    values = (table.answer - table.b) / (table.a - table.b)
    share = table.weight * mask / table.weight[mask].sum()
    return share @ values, (share * (values - share @ values)).to_numpy()


def estimate_domain(table, mask):
    """The mean of the transformed answers, its variance, and the unclamped Korn-Graubard limits."""
    mean, scores = compute_scores(table, mask)
    variance = estimate_covariance(table, scores).item()
    rows = table[mask]
    count = len(rows)
    v1, v0 = (np.average(p * (1 - p) / (rows.a - rows.b) ** 2, weights=rows.weight**2) for p in (rows.a, rows.b))
    low, high = sorted(np.roots([1, -(1 + v1 - v0), -v0]))
    size = min(count, (mean - low) * (high - mean) / variance * count / (count - 1))
    size *= (stats.t.isf(0.025, count - 1) / stats.t.isf(0.025, count_df(rows))) ** 2
    yes = size * (mean - low) / (high - low)
    limits = np.array([stats.beta.ppf(0.025, yes, size - yes + 1), stats.beta.ppf(0.975, yes + 1, size - yes)])
    return mean, variance, low + (high - low) * limits


def compute_log_likelihood(rows, prevalence):
    return rows.weight @ stats.bernoulli.logpmf(rows.answer, rows.b + (rows.a - rows.b) * prevalence)


def compute_row_scores(rows, prevalence):
    probability = rows.b + (rows.a - rows.b) * prevalence
    return (rows.a - rows.b) * (rows.answer - probability) / (probability * (1 - probability))


def fit_prevalence(rows):
    return optimize.brentq(lambda x: rows.weight @ compute_row_scores(rows, x), 1e-9, 1 - 1e-9, xtol=1e-15)


def compare_simple_arms(rows):
    pooled = fit_prevalence(rows)
    maximum = compute_log_likelihood(rows, pooled)
    separate = sum(compute_log_likelihood(part, fit_prevalence(part)) for _, part in rows.groupby("arm"))
    cutoff = maximum - stats.chi2.isf(0.05, 1) / 2
    limits = [optimize.brentq(lambda x: compute_log_likelihood(rows, x) - cutoff, pooled, end) for end in (0, 1)]
    return pooled, limits, stats.chi2.sf(2 * (separate - maximum), 1)


def compare_complex_arms(table, masks):
    mask = masks["forced"] | masks["crosswise"]
    pooled = fit_prevalence(table[mask])
    row_scores = compute_row_scores(table, pooled) * mask
    error = np.sqrt(estimate_covariance(table, table.weight * row_scores).item()) / (table.weight @ row_scores**2)
    margin = stats.t.isf(0.025, count_df(table[mask])) * error / (pooled * (1 - pooled))
    difference, error, df = estimate_difference(table, masks["forced"], masks["crosswise"])
    limits = special.expit(special.logit(pooled) + np.array([-margin, margin]))
    return pooled, limits, 2 * stats.t.sf(abs(difference / error), df)


def estimate_difference(table, mask, reference_mask):
    mean, scores = compute_scores(table, mask)
    reference_mean, reference_scores = compute_scores(table, reference_mask)
    variance = estimate_covariance(table, scores - reference_scores).item()
    return mean - reference_mean, np.sqrt(variance), count_df(table[mask | reference_mask])


def analyse_item(table, item, is_complex):
    masks = {arm: (table.item_name == item) & (table.arm == arm) for arm in ("direct", "forced", "crosswise")}
    values = {}
    results = {}
    for arm, mask in masks.items():
        sample = table if is_complex else table[mask].reset_index(drop=True)
        mean, variance, limits = results[arm] = estimate_domain(sample, mask if is_complex else sample.weight > 0)
        cell = {"estimate": np.clip(mean, 0, 1), "se": np.sqrt(variance)}
        cell["ci_low"], cell["ci_high"] = np.clip(limits, 0, 1)
        if arm != "direct":
            direct_mean, _, direct_limits = results["direct"]
            margins = np.hypot(limits - mean, (direct_limits - direct_mean)[::-1])
            if is_complex:
                _, error, df = estimate_difference(table, mask, masks["direct"])
                margins = stats.t.isf(0.025, df) * error
            cell["difference"] = mean - direct_mean
            cell["difference_low"], cell["difference_high"] = mean - direct_mean + np.array([-1, 1]) * margins
        values |= {f"{key}:{item}/{arm}": value for key, value in cell.items()}
    if is_complex:
        pooled, limits, p_value = compare_complex_arms(table, masks)
    else:
        pooled, limits, p_value = compare_simple_arms(table[masks["forced"] | masks["crosswise"]])
    pool = {"pooled": pooled, "pooled_low": limits[0], "pooled_high": limits[1], "p_homogeneity": p_value}
    return values | {f"{key}:{item}": value for key, value in pool.items()}


def build_case(seed, sampling):
    survey = generate_survey(np.random.default_rng(seed))
    defaults = {"weight": 1.0, "stratum": 0, "cluster": np.arange(len(survey))}
    table = survey.assign(item_name=survey["item"], **{k: v for k, v in defaults.items() if k not in sampling})
    inputs = {"answer": "answer", "yes_means": 1, "item": "item", **ARM_INPUTS, **{name: name for name in sampling}}
    values = analyse_item(table, "p", bool(sampling)) | analyse_item(table, "q", bool(sampling))
    return case("rrt/survey", inputs, values) | {"file": survey.drop(columns="b").to_csv(index=False)}


if __name__ == "__main__":
    write("survey-arms", [build_case(seed, sampling) for seed, sampling in enumerate(SAMPLING_INPUTS)])
