"""Writes the fixture of `replication/outcome`, and of the effect sizes on the pages for two means and two proportions."""

import numpy as np
from fixture import case, write
from scipy import optimize, stats

GOLDEN_RATIO = (1 + 5**0.5) / 2


def solve_sceptical_z(estimate1, se1, estimate2, se2):
    """Returns the critical value at which the replication just conflicts with the sufficiently sceptical prior."""

    def compute_residual(critical_value):
        prior_variance = se1**2 / ((estimate1 / se1 / critical_value) ** 2 - 1)
        return abs(estimate2) / np.sqrt(prior_variance + se2**2) - critical_value

    return optimize.brentq(compute_residual, 1e-9, abs(estimate1 / se1) * (1 - 1e-12), xtol=1e-14)


def create_outcome_case(estimate1, se1, estimate2, se2):
    direction = np.sign(estimate1)
    prediction = stats.norm(estimate1, np.hypot(se1, se2))
    sceptical_z = solve_sceptical_z(estimate1, se1, estimate2, se2) * direction * np.sign(estimate2)
    values = {
        "p_two_trials": max(stats.norm.sf(direction * estimate1 / se1), stats.norm.sf(direction * estimate2 / se2)),
        "p_sceptical": stats.norm.sf(sceptical_z * np.sqrt(GOLDEN_RATIO)),
        "p_q": 2 * min(prediction.cdf(estimate2), prediction.sf(estimate2)),
        "bf01": stats.norm.pdf(estimate2, 0, se2) / prediction.pdf(estimate2),
        "prediction_low": prediction.ppf(0.025),
        "prediction_high": prediction.ppf(0.975),
    }
    return case("replication/outcome", {"estimate1": estimate1, "se1": se1, "estimate2": estimate2, "se2": se2}, values)


def create_means_case(mean1, sd1, n1, mean2, sd2, n2, variances):
    pooled_sd = np.sqrt(((n1 - 1) * sd1**2 + (n2 - 1) * sd2**2) / (n1 + n2 - 2))
    if variances == "equal":
        se = pooled_sd * np.sqrt(1 / n1 + 1 / n2)
        df = n1 + n2 - 2
    else:
        se = np.sqrt(sd1**2 / n1 + sd2**2 / n2)
        df = se**4 / ((sd1**2 / n1) ** 2 / (n1 - 1) + (sd2**2 / n2) ** 2 / (n2 - 1))
    difference = mean1 - mean2
    t = difference / se
    radius = 3 * np.sqrt(1 + t**2 / (2 * df))

    def solve_d_limit(probability):
        noncentrality = optimize.brentq(lambda delta: stats.nct.sf(t, df, delta) - probability, t - radius, t + radius)
        return noncentrality * se / pooled_sd

    low, high = stats.t.interval(0.95, df, difference, se)
    values = {
        "difference": difference,
        "ci_low": low,
        "ci_high": high,
        "cohens_d": difference / pooled_sd,
        "cohens_d_low": solve_d_limit(0.025),
        "cohens_d_high": solve_d_limit(0.975),
    }
    inputs = {"mean1": mean1, "sd1": sd1, "n1": n1, "mean2": mean2, "sd2": sd2, "n2": n2, "variances": variances}
    return case("evidence/means", inputs, values)


def create_proportions_case(s1, n1, s2, n2):
    first = stats.binomtest(s1, n1).proportion_ci(method="wilson")
    second = stats.binomtest(s2, n2).proportion_ci(method="wilson")
    difference = s1 / n1 - s2 / n2
    odds_ratio_interval = stats.contingency.odds_ratio([[s1, n1 - s1], [s2, n2 - s2]]).confidence_interval()
    values = {
        "difference": difference,
        "ci_low": difference - np.hypot(s1 / n1 - first.low, second.high - s2 / n2),
        "ci_high": difference + np.hypot(first.high - s1 / n1, s2 / n2 - second.low),
        "odds_ratio": s1 * (n2 - s2) / (s2 * (n1 - s1)),
        "odds_ratio_low": odds_ratio_interval.low,
        "odds_ratio_high": odds_ratio_interval.high,
    }
    return case("evidence/proportions", {"s1": s1, "n1": n1, "s2": s2, "n2": n2}, values)


def main():
    generator = np.random.default_rng(1)
    cases = []
    for _ in range(20):
        estimate1, estimate2 = generator.normal(0.3, 0.6, 2).round(3)
        se1, se2 = generator.uniform(0.05, 0.5, 2).round(3)
        cases.append(create_outcome_case(estimate1, se1, estimate2, se2))
    for variances in ("equal", "unequal"):
        cases.append(create_means_case(10.6, 1, 25, 10, 1, 25, variances))
        cases.append(create_means_case(49, 4, 12, 54, 11, 60, variances))
        cases.append(create_means_case(8, 1, 4, 1, 1.5, 3, variances))
        cases.append(create_means_case(18, 1, 20, 0, 1, 20, variances))
        cases.append(create_means_case(100.3, 15, 25000, 100, 15, 25000, variances))
    for counts in ((18, 25, 10, 25), (3, 10, 9, 12), (56, 70, 48, 80)):
        cases.append(create_proportions_case(*counts))
    write("outcome", cases)


if __name__ == "__main__":
    main()
