"""Exact bootstrap limits from integer arithmetic, and the other measures from SciPy."""

import random
from fractions import Fraction

import novometric_oracle as oracle
import numpy as np
from fixture import case, write
from scipy import optimize, stats
from scipy.stats.contingency import odds_ratio

rng = random.Random(4)


def compute_measures(tn, fp, fn, tp, confidence=0.95):
    values = {"fisher_p": stats.fisher_exact([[tn, fp], [fn, tp]]).pvalue}
    values["sensitivity_low"], values["sensitivity_high"] = stats.binomtest(tp, tp + fn).proportion_ci(confidence)
    if tn + fn and fp + tp:
        values["odds_ratio_low"], values["odds_ratio_high"] = odds_ratio([[tn, fp], [fn, tp]]).confidence_interval(
            confidence
        )
    return values


def build_small_case():
    table = oracle.Table(*(rng.choice([0, 1, 2, 5, 13, 30]) for _ in range(4)))
    fraction, confidence = rng.choice([Fraction(1, 2), 1]), rng.choice([Fraction(19, 20), Fraction(1, 2)])
    m, tail = round(fraction * sum(table)), (1 - confidence) / 2
    if m < 2 or not table.tn + table.fp or not table.fn + table.tp:
        return build_small_case()
    model, chance = oracle.model_distribution(table, m), oracle.chance_distribution(table, m)
    values = {
        "exact_model_low": model.quantile(tail),
        "exact_model_high": model.quantile(1 - tail),
        "exact_chance_high": chance.quantile(1 - tail),
    }
    inputs = table._asdict() | {"fraction": fraction, "confidence": confidence}
    return case("classifier/bootstrap", inputs, values | compute_measures(*table, float(confidence)))


def build_large_case(tn, fp, fn, tp):
    """The lower limit by bisection on SciPy's binomial distributions, with no list of values."""
    n, m = tn + fp + fn + tp, (tn + fp + fn + tp) // 2
    k = np.arange(*stats.binom.interval(1 - 1e-15, m, (fn + tp) / n))[:, None]
    x = np.arange(stats.binom.ppf(1e-15, k.min(), tp / (fn + tp)), stats.binom.isf(1e-15, k.max(), tp / (fn + tp)))
    mass = stats.binom.pmf(k, m, (fn + tp) / n) * stats.binom.pmf(x, k, tp / (fn + tp))

    def excess(t):
        return (mass * stats.binom.sf(np.ceil((m - k) * (x / k - t / 100)) - 1, m - k, fp / (tn + fp))).sum() - 0.025

    values = {"exact_model_low": optimize.bisect(excess, -100, 100, xtol=1e-10)}
    return case(
        "classifier/bootstrap", {"tn": tn, "fp": fp, "fn": fn, "tp": tp}, values | compute_measures(tn, fp, fn, tp)
    )


write(
    "novometric",
    [build_small_case() for _ in range(70)]
    + [build_large_case(700, 300, 150, 450), build_large_case(9000, 7000, 1900, 2100)],
)
