"""Expected values of the evidence pages, from the oracle and SciPy."""

import math
import random

import evidence_oracle as oracle
from fixture import case, write
from scipy import stats

rng = random.Random(3)


def build_p_value_case():
    p = rng.choice([1e-300, 1e-40, 3e-6, 0.004, 0.05, 0.3, 0.5, 0.999, 1])
    n, q, c = rng.choice([2, 30, 5000, 10**9]), rng.choice([1, 2, 9, 60, 1000]), rng.choice([0, 0.7, 5])
    xi0, prior = rng.choice([1, 1, 1.3]), rng.choice([0.5, 0.1, 0.95])
    bound, factor = oracle.rlb(p, xi0), oracle.bf_adaptive(p, n, q, c, xi0)
    values = {"rlb": bound, "posterior_bound": oracle.posterior_null(bound, prior)}
    values |= {"bf_adaptive": factor, "posterior_adaptive": oracle.posterior_null(factor, prior)}
    return case("evidence/p-value", {"p": p, "n": n, "q": q, "c": c, "xi0": xi0, "prior": prior}, values)


def build_alpha_case():
    n0, q, base = rng.choice([1, 10, 400]), rng.choice([1, 2, 9, 60, 1000]), rng.choice([0.05, 0.005, 1e-8])
    n = rng.choice([n0, 2 * n0, 10**4, 10**9])
    values = {
        "alpha_adaptive": oracle.alpha_anchored(n, n0, q, base),
        "alpha_pbic": oracle.alpha_bic(n, q, q * math.log(2), base),
    }
    return case("evidence/alpha", {"n": n, "n0": n0, "q": q, "alpha": base}, values)


def build_anova_case():
    k, r, f = rng.choice([2, 3, 10, 40]), rng.choice([2, 15, 300, 10**6]), rng.choice([0.01, 0.25, 1.5])
    power, base = rng.choice([0.5, 0.8, 0.99]), rng.choice([0.05, 0.005])
    r0, pbic = oracle.anova_replicates(k, f, base, power), oracle.pbic_anova(k, r, 0)
    levels = {
        "alpha_anchored": oracle.alpha_anova_anchored(k, r, r0, base),
        "alpha_minimal": oracle.alpha_anova_anchored(k, r, 2, base),
        "alpha_simple": oracle.alpha_linear(k * r, k, k - 1, oracle.anova_log_b(k, r), 0, base),
        "alpha_pbic": oracle.alpha_linear(k * r, k, k - 1, pbic.log_b, pbic.c, base),
    }
    values = {key: level if level < 1 else None for key, level in levels.items()}
    return case("evidence/anova", {"k": k, "r": r, "f": f, "power": power, "alpha": base}, values | {"r0": r0})


def build_means_case():
    n1, n2 = (rng.choice([2, 10, 1000, 10**7]) for _ in range(2))
    sd1, sd2, tau0 = rng.choice([0.01, 1, 30]), rng.choice([1, 4]), rng.choice([0.1, 1, 20])
    variances = rng.choice(["equal", "unequal", "known"])
    pooled = ((n1 - 1) * sd1**2 + (n2 - 1) * sd2**2) / (n1 + n2 - 2)
    v1, v2 = (pooled, pooled) if variances == "equal" else (sd1**2, sd2**2)
    d = v1 / n1 + v2 / n2
    gap = rng.choice([0.001, 2, -7, 25]) * math.sqrt(d)
    pbic = oracle.pbic_two_means(gap, v1, v2, n1, n2)
    values = {"n_effective": pbic.n_eff, "c": pbic.c}
    if variances == "known":
        spread = math.sqrt(d + (v1 + v2) / 2 / tau0)
        values["p_value"] = 2 * stats.norm.sf(abs(gap) / math.sqrt(d))
        values["bf01"] = stats.norm.pdf(gap, scale=math.sqrt(d)) / stats.norm.pdf(gap, scale=spread)
    else:
        values["p_value"] = stats.ttest_ind_from_stats(gap, sd1, n1, 0, sd2, n2, variances == "equal").pvalue
        values["bf01"] = oracle.bf_two_sample(gap / math.sqrt(pooled * (1 / n1 + 1 / n2)), n1, n2, tau0)
        values["alpha_pbic"] = oracle.alpha_linear(n1 + n2, 2, 1, pbic.log_b, pbic.c)
    inputs = {
        "mean1": gap,
        "sd1": sd1,
        "n1": n1,
        "mean2": 0,
        "sd2": sd2,
        "n2": n2,
        "variances": variances,
        "tau0": tau0,
    }
    return case("evidence/means", inputs, values)


def build_proportions_case():
    n1, n2 = (rng.choice([3, 25, 60, 2000, 10**6]) for _ in range(2))
    rate, side = rng.choice([0.02, 0.5, 0.8]), rng.choice(["two-sided", "greater", "less"])
    s1, s2 = (min(n, max(0, round(n * rate + rng.gauss(0, 2) * math.sqrt(n * rate)))) for n in (n1, n2))
    a, b = rng.choice([(1, 1), (0.5, 0.5), (2, 30)])
    if side == "two-sided":
        factor = oracle.bf_two_proportions(s1, n1, s2, n2, a, b)
    elif side == "greater":
        factor = oracle.bf_two_proportions_greater(s1, n1, s2, n2, a, b)
    else:
        factor = oracle.bf_two_proportions_greater(s2, n2, s1, n1, a, b)
    values = {
        "p_value": stats.fisher_exact([[s1, n1 - s1], [s2, n2 - s2]], side).pvalue,
        "bf01": factor,
    }
    pooled = (s1 + s2) / (n1 + n2)
    if side == "greater" and max(n1, n2) < 100 and 0 < pooled < 1:
        values["xi0_fitted"] = oracle.xi0_fisher_fit(n1, n2, pooled)
        values["xi0_valid"] = oracle.xi0_fisher_valid(n1, n2, [step / 20 for step in range(1, 20)] + [pooled])
    return case(
        "evidence/proportions", {"s1": s1, "n1": n1, "s2": s2, "n2": n2, "alternative": side, "a": a, "b": b}, values
    )


def build_discoveries_case():
    r, effect = rng.choice([2, 10, 333, 2000]), rng.choice([0.05, 0.25, -0.4])
    low, high = rng.choice([(0.01, 0.05), (0, 0.005), (0.04, 0.05)])
    values = {"share_exact": oracle.false_discovery_share(low, high, r, effect)}
    return case(
        "evidence/false-discoveries", {"r": r, "effect": effect, "low": low, "high": high, "repeats": 1}, values
    )


def generate_cases(make, count):
    """Cases for which the oracle, which works in doubles, neither overflows nor underflows."""
    while count:
        try:
            made = make()
        except (ValueError, OverflowError):
            continue
        if all(value is None or 1e-300 < float(value) < 1e300 for value in made["values"].values()):
            count -= 1
            yield made


counts = {
    build_p_value_case: 80,
    build_alpha_case: 40,
    build_anova_case: 40,
    build_means_case: 60,
    build_proportions_case: 90,
    build_discoveries_case: 15,
}
write("evidence", [made for make, count in counts.items() for made in generate_cases(make, count)])
