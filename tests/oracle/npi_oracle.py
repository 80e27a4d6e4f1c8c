"""Reference values for the NPI reproducibility probability (RP) of common tests.

Written for clarity, not speed. NPI bounds are exact `Fraction`s. A decision is +1 (reject in the upper
tail), -1 (reject in the lower tail) or 0 (retain), and RP is the probability of the same decision.
"""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from math import comb, inf
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import special, stats

Alternative = Literal["greater", "less", "two-sided"]
Support = Literal["finite", "normal-tails"]
Sample = Sequence[float]
Array = NDArray[np.float64]

ALPHA = Fraction(1, 20)


class Bounds(NamedTuple):
    lower: Fraction
    upper: Fraction


# NPI: shared definitions


def decide_test(lower_tail: Fraction, upper_tail: Fraction, alpha: Fraction, alternative: Alternative) -> int:
    """Return the decision from the two one-sided p-values; a two-sided test gives each tail `alpha` / 2."""
    level = alpha / 2 if alternative == "two-sided" else alpha
    if alternative != "less" and upper_tail <= level:
        return 1
    return -1 if alternative != "greater" and lower_tail <= level else 0


def count_multisets(category_count: int, size: int) -> int:
    return comb(category_count + size - 1, size) if category_count else int(size == 0)


def compute_urn_probability(weights: Sequence[int], counts: Sequence[int]) -> Fraction:
    """Return the Dirichlet-multinomial probability of `counts` for integer `weights`, which may be 0."""
    numerator = math.prod(map(count_multisets, weights, counts))
    return Fraction(numerator, count_multisets(sum(weights), sum(counts)))


def combine_extremes(
    decision: int, minimum: Counter[int], maximum: Counter[int], both_tails: Fraction = Fraction(0)
) -> Bounds:
    """Return RP from the probabilities of each decision at the `minimum` and `maximum` statistic of an ordering.

    `both_tails` is P(minimum rejects low and maximum rejects high). Omitting it reduces only the lower
    bound of a two-sided test with `decision` 0.
    """
    if decision == 1:
        return Bounds(Fraction(minimum[1]), Fraction(maximum[1]))
    if decision == -1:
        return Bounds(Fraction(maximum[-1]), Fraction(minimum[-1]))
    lower = max(Fraction(0), 1 - minimum[-1] - maximum[1] + both_tails)
    return Bounds(lower, Fraction(1 - maximum[-1] - minimum[1]))


def sum_by_decision(terms: Iterable[tuple[int, Fraction]]) -> Counter[int]:
    totals: Counter[int] = Counter()
    for decision, probability in terms:
        totals[decision] += probability
    return totals


# NPI: counts


@cache
def decide_binomial(successes: int, n: int, p0: Fraction, alpha: Fraction, alternative: Alternative) -> int:
    pmf = [comb(n, k) * p0**k * (1 - p0) ** (n - k) for k in range(n + 1)]
    return decide_test(sum(pmf[: successes + 1]), sum(pmf[successes:]), alpha, alternative)


@cache
def decide_fisher(x: int, n1: int, y: int, n2: int, alpha: Fraction, alternative: Alternative) -> int:
    """Return the decision of Fisher's exact test of `x` / `n1` against `y` / `n2`."""
    counts = [comb(n1, k) * comb(n2, x + y - k) for k in range(x + y + 1)]
    total = sum(counts)
    return decide_test(Fraction(sum(counts[: x + 1]), total), Fraction(sum(counts[x:]), total), alpha, alternative)


def compute_count_pmfs(successes: int, n: int, m: int) -> tuple[list[Fraction], list[Fraction]]:
    """Return the distributions of L and U, the minimum and maximum count of successes in `m` future trials."""
    lower, upper = (
        [compute_urn_probability((weight, n + 1 - weight), (k, m - k)) for k in range(m + 1)]
        for weight in (successes, successes + 1)
    )
    return lower, upper


def compute_span_probability(successes: int, n: int, m: int, low: int, high: int) -> Fraction:
    """Return P(L <= `low` and U >= `high`)."""
    if low < 0 or high > m:
        return Fraction(0)
    if low < high:
        return Fraction(comb(successes + low, low) * comb(n - successes + m - high, m - high), comb(n + m, n))
    lower_pmf, upper_pmf = compute_count_pmfs(successes, n, m)
    return sum(lower_pmf[: low + 1]) - sum(upper_pmf[:high])


def compute_binomial_rp(
    successes: int, n: int, m: int, p0: Fraction, alpha: Fraction = ALPHA, alternative: Alternative = "two-sided"
) -> Bounds:
    """Return RP of the exact binomial test for a repeat of size `m`; `p0` = 1/2 gives the sign test."""
    decisions = [decide_binomial(k, m, p0, alpha, alternative) for k in range(m + 1)]
    minimum, maximum = (sum_by_decision(zip(decisions, pmf)) for pmf in compute_count_pmfs(successes, n, m))
    both_tails = compute_span_probability(successes, n, m, decisions.count(-1) - 1, m + 1 - decisions.count(1))
    return combine_extremes(decide_binomial(successes, n, p0, alpha, alternative), minimum, maximum, both_tails)


def compute_mcnemar_rp(
    positive: int, negative: int, tied: int, m: int, alpha: Fraction = ALPHA, alternative: Alternative = "two-sided"
) -> Bounds:
    """Return RP of the exact McNemar test (sign test with ties) for `m` future pairs, any number of them `tied`."""
    half = Fraction(1, 2)
    minimum, maximum = (
        sum_by_decision(
            (decide_binomial(a, a + b, half, alpha, alternative), compute_urn_probability(weights, (a, b, m - a - b)))
            for a in range(m + 1)
            for b in range(m + 1 - a)
        )
        for weights in ((positive, negative + 1, tied), (positive + 1, negative, tied))
    )
    return combine_extremes(decide_binomial(positive, positive + negative, half, alpha, alternative), minimum, maximum)


def compute_fisher_rp(
    x: int, n1: int, y: int, n2: int, m1: int, m2: int, alpha: Fraction = ALPHA, alternative: Alternative = "two-sided"
) -> Bounds:
    """Return RP of Fisher's exact test of `x` / `n1` against `y` / `n2` for a repeat of sizes `m1` and `m2`."""
    table = [[decide_fisher(i, m1, j, m2, alpha, alternative) for i in range(m1 + 1)] for j in range(m2 + 1)]
    (lower1, upper1), (lower2, upper2) = compute_count_pmfs(x, n1, m1), compute_count_pmfs(y, n2, m2)
    minimum, maximum = (
        sum_by_decision((table[j][i], first[i] * second[j]) for i in range(m1 + 1) for j in range(m2 + 1))
        for first, second in ((lower1, upper2), (upper1, lower2))
    )
    both_tails = sum(
        compute_urn_probability((y, 1, n2 - y), (i, j - i, m2 - j))
        * compute_span_probability(x, n1, m1, table[j].count(-1) - 1, m1 + 1 - table[i].count(1))
        for j in range(m2 + 1)
        for i in range(j + 1)
    )
    return combine_extremes(decide_fisher(x, n1, y, n2, alpha, alternative), minimum, maximum, both_tails)


# NPI: rank tests. `samples` is (differences,) for the signed-rank test and (x, y) for the Mann-Whitney test.


def compute_rank_statistic(samples: Sequence[Sample]) -> int:
    """Return 2W, from the Walsh sums, or 2U, from the differences x - y; a zero counts 1/2."""
    if len(samples) == 1:
        terms = np.add.outer(samples[0], samples[0])[np.triu_indices(len(samples[0]))]
    else:
        terms = np.subtract.outer(samples[0], samples[1])
    return int(np.sum(np.sign(terms) + 1))


def create_rank_test(samples: Sequence[Sample], alpha: Fraction, alternative: Alternative) -> Callable[[int], int]:
    """Return the decision as a function of 2W or 2U, from the permutation distribution given the observed ties."""
    null: Counter[int]
    if len(samples) == 1:
        values = np.array(samples[0])
        ranks = (2 * stats.rankdata(np.abs(values))).astype(int)
        null = Counter({int(ranks[values == 0].sum()) // 2: 1})
        for rank in ranks[values != 0].tolist():
            null += Counter({total + rank: count for total, count in null.items()})
    else:
        n1 = len(samples[0])
        by_size = [Counter({-n1 * (n1 + 1): 1})] + [Counter() for _ in range(n1)]
        for rank in (2 * stats.rankdata([*samples[0], *samples[1]])).astype(int).tolist():
            for size in range(n1, 0, -1):
                by_size[size].update({total + rank: count for total, count in by_size[size - 1].items()})
        null = by_size[n1]

    @cache
    def decide_statistic(statistic: int) -> int:
        lower_tail = Fraction(sum(count for value, count in null.items() if value <= statistic), null.total())
        upper_tail = Fraction(sum(count for value, count in null.items() if value >= statistic), null.total())
        return decide_test(lower_tail, upper_tail, alpha, alternative)

    return decide_statistic


def count_signed_rank_orderings(differences: Sample, extreme: float, m: int) -> list[int]:
    """Return the number of orderings for each minimum (`extreme` = -inf) or maximum (+inf) W of `m` future values."""
    if any(-value in differences for value in differences):
        raise ValueError("differences contains 0 or a pair of opposite values; use sample_rank_rp")
    width = m * (m + 1) // 2 + 1
    counts = np.zeros((m + 1, width), dtype=object)
    counts[0, 0] = 1
    for value in sorted([*differences, extreme], key=abs):
        for rank in range(1, m + 1):
            shift = rank if value > 0 else 0
            counts[rank, shift:] += counts[rank - 1, : width - shift]
    return counts[m].tolist()


def count_mann_whitney_orderings(x: Sample, y: Sample, extreme: float, m1: int, m2: int) -> list[int]:
    """Return the number of pairs of orderings for each minimum (`extreme` = -inf) or maximum (+inf) U."""
    if set(x) & set(y):
        raise ValueError("x and y have a value in common; use sample_rank_rp")
    width = m1 * m2 + 1
    counts = np.zeros((m1 + 1, m2 + 1, width), dtype=object)
    counts[0, 0, 0] = 1
    for _, is_x in sorted([(value, True) for value in (*x, extreme)] + [(value, False) for value in (*y, -extreme)]):
        for i, j in itertools.product(range(m1 + 1), range(m2 + 1)):
            if is_x and i:
                counts[i, j, j:] += counts[i - 1, j, : width - j]
            elif not is_x and j:
                counts[i, j] += counts[i, j - 1]
    return counts[m1, m2].tolist()


def compute_rank_rp(
    samples: Sequence[Sample], alpha: Fraction = ALPHA, alternative: Alternative = "two-sided"
) -> Bounds:
    """Return RP for a repeat of the same size by dynamic programming."""
    decide_statistic = create_rank_test(samples, alpha, alternative)
    count_orderings = count_signed_rank_orderings if len(samples) == 1 else count_mann_whitney_orderings
    total = math.prod(comb(2 * len(sample), len(sample)) for sample in samples)
    minimum, maximum = (
        sum_by_decision(
            (decide_statistic(2 * statistic), Fraction(count, total))
            for statistic, count in enumerate(count_orderings(*samples, extreme, *map(len, samples)))
        )
        for extreme in (-inf, inf)
    )
    return combine_extremes(decide_statistic(compute_rank_statistic(samples)), minimum, maximum)


def evaluate_rank_orderings(
    samples: Sequence[Sample], orderings: Iterable[Sequence[Sequence[int]]], alpha: Fraction, alternative: Alternative
) -> Bounds:
    """Return RP over `orderings`, each of which gives every sample's future values an interval index in 0..n."""
    decide_statistic = create_rank_test(samples, alpha, alternative)
    original = decide_statistic(compute_rank_statistic(samples))
    edges = [np.array([-inf, *sorted(sample), inf]) for sample in samples]
    certain = possible = total = 0
    for ordering in orderings:
        low, high = (
            decide_statistic(compute_rank_statistic([e[np.add(i, k)] for e, i, k in zip(edges, ordering, offsets)]))
            for offsets in ((0, 1), (1, 0))
        )
        certain += low == original == high
        possible += low <= original <= high
        total += 1
    return Bounds(Fraction(certain, total), Fraction(possible, total))


def sample_rank_rp(
    samples: Sequence[Sample],
    replicate_count: int,
    seed: int,
    alpha: Fraction = ALPHA,
    alternative: Alternative = "two-sided",
) -> Bounds:
    """Return a Monte Carlo estimate of each bound from uniformly sampled orderings; ties are allowed."""
    generator = np.random.default_rng(seed)
    orderings = (
        [np.sort(generator.choice(2 * n, n, replace=False)) - np.arange(n) for n in map(len, samples)]
        for _ in range(replicate_count)
    )
    return evaluate_rank_orderings(samples, orderings, alpha, alternative)


# NPI bootstrap for t tests


def sample_npi_bootstrap(
    values: Sample, m: int, replicate_count: int, support: Support, generator: np.random.Generator
) -> Array:
    """Return `replicate_count` rows of `m` future values; the support is fitted once, to `values`."""
    data, n = np.sort(values), len(values)
    if data[0] == data[-1]:
        raise ValueError(f"values must contain at least 2 distinct numbers, got only {data[0]}")
    margin = np.diff(data).max() if support == "finite" else inf
    mean, deviation = (data[0] + data[-1]) / 2, (data[-1] - data[0]) / 2 / special.ndtri(n / (n + 1))
    starts = np.tile([data[0] - margin, *data, *np.zeros(m)], (replicate_count, 1))
    ends = np.tile([*data, data[-1] + margin, *np.zeros(m)], (replicate_count, 1))
    rows = np.arange(replicate_count)
    for interval_count in range(n + 1, n + 1 + m):
        index = generator.integers(interval_count, size=replicate_count)
        start, end, uniform = starts[rows, index], ends[rows, index], generator.random(replicate_count)
        left, right = np.isinf(start), np.isinf(end)
        with np.errstate(invalid="ignore"):
            value = start + uniform * (end - start)
        value[left] = mean + deviation * special.ndtri(uniform[left] * special.ndtr((end[left] - mean) / deviation))
        tail = special.ndtr((mean - start[right]) / deviation)
        value[right] = mean - deviation * special.ndtri(uniform[right] * tail)
        ends[rows, index], starts[:, interval_count], ends[:, interval_count] = value, value, end
    return starts[:, n + 1 :]


def sample_t_rp(
    samples: Sequence[Sample],
    replicate_count: int,
    seed: int,
    support: Support = "normal-tails",
    equal_variance: bool = False,
    alpha: float = 0.05,
) -> float:
    """Return bootstrap RP of the two-sided t test of one sample (mean 0, or paired differences) or two samples."""

    def decide_rows(groups: Sequence[Array]) -> Array:
        if len(groups) == 1:
            result = stats.ttest_1samp(groups[0], 0, axis=-1)
        else:
            result = stats.ttest_ind(*groups, axis=-1, equal_var=equal_variance)
        return np.where(result.pvalue <= alpha, np.sign(result.statistic), 0)

    generator = np.random.default_rng(seed)
    future = [sample_npi_bootstrap(sample, len(sample), replicate_count, support, generator) for sample in samples]
    return float(np.mean(decide_rows(future) == decide_rows([np.array(sample) for sample in samples])))
