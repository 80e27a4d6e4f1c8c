"""Expected values of rrt/test: exact fractions at small sizes, 40-digit sums at large ones."""

import random
from fractions import Fraction

import mpmath as mp
import rrt_oracle as oracle
from fixture import case, write
from scipy import stats

mp.mp.dps = 40


def build_small_case(rng):
    a, b = (Fraction(k, 20) for k in rng.sample(range(21), 2))
    pi0, pi1 = (Fraction(rng.randint(0, 10), 10) for _ in range(2))
    n = rng.choice([1, 2, 5, 12, 30, 77, 150])
    m, yes = rng.choice([n, n, 1, 9, 64, 400]), rng.randint(0, n)
    alpha, alternative = rng.choice(["0.05", "0.01", "0.25"]), rng.choice(["greater", "less", "two-sided"])
    design = oracle.Design(a, b)
    side = alternative if a > b else {"greater": "less", "less": "greater"}.get(alternative, alternative)
    p0, p1 = design.p_yes(pi0), design.p_yes(pi1)
    region, curve = oracle.critical_region(n, p0, alpha, side), oracle.rp(n, p0, alpha, side, m)
    mass = oracle.binomial_pmf(n, p0)
    tails = {"less": sum(mass[: yes + 1]), "greater": sum(mass[yes:])}
    values = {
        "reject_at_most": region.low if region.low >= 0 else None,
        "reject_at_least": region.high if region.high <= n else None,
        "size": oracle.size(n, p0, alpha, side),
        "power": oracle.power(n, p0, p1, alpha, side),
        "p_value": tails.get(side, min(1, 2 * min(tails.values()))),
        "rp_lower": curve[yes].lower,
        "rp_upper": curve[yes].upper,
        "delta": design.delta(),
        "epsilon": design.epsilon(),
    }
    for hypothesis, p in enumerate((p0, p1)):
        for bound in "lower", "upper":
            values[f"aumrp{hypothesis}_{bound}"] = oracle.aumrp(curve, p, bound)
            values[f"mrp{hypothesis}_{bound}"] = oracle.mrp(curve, p, "0.8", bound)
    low, high = sorted((end - b) / (a - b) for end in stats.binomtest(yes, n).proportion_ci())
    fits = high > 0 and low < 1
    values |= {"ci_low": max(low, 0) if fits else None, "ci_high": min(high, 1) if fits else None}
    inputs = {
        "design": "custom",
        "yes_if_trait": a,
        "yes_if_not": b,
        "n": n,
        "m": m,
        "yes": yes,
        "pi0": pi0,
        "pi1": pi1,
    }
    return case("rrt/test", inputs | {"alpha": alpha, "alternative": alternative}, values)


def sum_outward(term, ratio, indices):
    total = term
    for index in indices:
        term *= ratio(index)
        total += term
        if term < total * mp.mpf(10) ** -25:
            break
    return total


def at_least(n, p, k):
    first = mp.binomial(n, k) * p**k * (1 - p) ** (n - k)
    return sum_outward(first, lambda j: (n - j) * p / ((j + 1) * (1 - p)), range(k, n))


def npi_at_least(n, m, c, draws):
    """At least c of the m future respondents among the first `draws` of all n + m."""
    start = max(c, draws - n)
    first = mp.binomial(m, start) * mp.binomial(n, draws - start) / mp.binomial(n + m, draws)
    return sum_outward(first, lambda j: mp.mpf(m - j) * (draws - j) / ((j + 1) * (n - draws + j + 1)), range(start, m))


def find_threshold(n, p):
    c = int(stats.binom.isf(0.05, n, float(p))) + 1
    assert at_least(n, p, c) <= 0.05 < at_least(n, p, c - 1)
    return c


def build_large_case(n, m, pi0, pi1, yes):
    p0, p1 = mp.mpf(pi0), mp.mpf(pi1)
    c, repeat = find_threshold(n, p0), find_threshold(m, p0)
    lower, upper = (npi_at_least(n, m, repeat, yes + repeat - shift) for shift in (1, 0))
    values = {
        "reject_at_least": c,
        "size": at_least(n, p0, c),
        "power": at_least(n, p1, c),
        "p_value": at_least(n, p0, yes),
        "rp_lower": lower if yes >= c else 1 - upper,
        "rp_upper": upper if yes >= c else 1 - lower,
    }
    return case("rrt/test", {"design": "direct", "n": n, "m": m, "pi0": pi0, "pi1": pi1, "yes": yes}, values)


rng = random.Random(1)
write(
    "rrt-test",
    [build_small_case(rng) for _ in range(120)]
    + [
        build_large_case(2000, 2000, "0.6", "0.63", 1250),
        build_large_case(10**6, 10**6, "0.58", "0.5815", 581_000),
        build_large_case(10**7, 10**7, "0.5", "0.5003", 5_000_000),
        build_large_case(10**7, 10**7, "0.58", "0.575", 5_850_000),
        build_large_case(10**7, 10**7, "0.58", "0.5805", 5_900_000),
        build_large_case(10**7, 10**7, "0.000001", "0.000002", 19),
        build_large_case(10**7, 20, "0.3", "0.3004", 3_002_500),
        build_large_case(40, 10**7, "0.3", "0.5", 18),
    ],
)
