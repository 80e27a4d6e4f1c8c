"""Logarithms of tails and quantiles, by summing masses or integrating densities in 40 digits."""

import math
import random

import mpmath as mp
from fixture import write
from scipy import stats

mp.mp.dps = 40
rng = random.Random(8)
rows = []


def draw_size(low, high):
    """Either end of a range, or somewhere in it on a scale of ratios."""
    return rng.choice([low, high, *(round(math.exp(rng.uniform(math.log(low), math.log(high)))) for _ in range(4))])


def draw_deviate():
    return rng.choice([-3, -0.3, 0.02, 1, 2, 5, 12, 60]) * rng.uniform(0.8, 1.2)


def add_case(routine, arguments, value):
    rows.append([routine, arguments, mp.nstr(mp.log(value), 20)])


def ln_choose(n, k):
    return mp.loggamma(n + 1) - mp.loggamma(k + 1) - mp.loggamma(n - k + 1)


def integrate(ln_density, start):
    """From start to infinity, in the variable ln x, in steps that grow from the density's own scale there."""

    def ln_term(u):
        return ln_density(mp.exp(u)) + u

    u = mp.log(start)
    step = 1 / (abs(mp.diff(ln_term, u)) + mp.sqrt(abs(mp.diff(ln_term, u, 2))) + 1)
    top, points = ln_term(u), [u]
    while ln_term(points[-1]) > top - 70:
        points.append(points[-1] + step)
        step *= 1.3
    top = max(map(ln_term, points))
    return mp.exp(top) * mp.quad(lambda v: mp.exp(ln_term(v) - top), points, method="gauss-legendre")


def chi_tail(df, x):
    half = mp.mpf(df) / 2
    constant = half * mp.log(2) + mp.loggamma(half)
    return integrate(lambda t: (half - 1) * mp.log(t) - t / 2 - constant, x)


def odds_tail(a, b, odds):
    """P(B / (1 - B) > odds) for a Beta(a, b) variable B."""
    constant = mp.loggamma(a) + mp.loggamma(b) - mp.loggamma(a + b)
    return integrate(lambda t: (a - 1) * mp.log(t) - (a + b) * mp.log1p(t) - constant, odds)


def f_tail(above, below, f):
    return odds_tail(mp.mpf(above) / 2, mp.mpf(below) / 2, mp.mpf(f) * above / below)


def binomial_tail(n, p, k):
    return odds_tail(mp.mpf(n - k + 1), mp.mpf(k), (1 - mp.mpf(p)) / p)


def hypergeometric_tail(marked, unmarked, draws, k):
    term = mp.exp(ln_choose(marked, k) + ln_choose(unmarked, draws - k) - ln_choose(marked + unmarked, draws))
    total = 0
    while term > total * 1e-25:
        total += term
        term *= mp.mpf((marked - k) * (draws - k)) / ((k + 1) * (unmarked - draws + k + 1))
        k += 1
    return total


for _ in range(60):
    n, p = draw_size(1, 10**7), rng.choice([1e-6, 0.003, 0.5, 0.999, rng.random()])
    k = min(n, max(1, round(n * p + draw_deviate() * math.sqrt(n * p * (1 - p) + 1))))
    add_case("binomial mass", [n, p, k], mp.exp(ln_choose(n, k) + k * mp.log(p) + (n - k) * mp.log1p(-mp.mpf(p))))
    add_case("binomial tail", [n, p, k], binomial_tail(n, p, k))
    confidence = rng.choice([0.5, 0.95, 0.999999])
    guess, target = stats.beta.ppf((1 - confidence) / 2, k, n - k + 1), (1 - mp.mpf(confidence)) / 2
    near = (guess, guess * (1 - 1e-12))
    limit = mp.findroot(lambda x, n=n, k=k, target=target: binomial_tail(n, x, k) / target - 1, near, tol=1e-26)
    add_case("Clopper-Pearson limit", [k, n - k, confidence], limit)

    marked, unmarked = draw_size(1, 10**9), draw_size(1, 10**9)
    draws = rng.randint(1, marked + unmarked)
    share = marked / (marked + unmarked)
    spread = math.sqrt(draws * share * (1 - share) * (1 - draws / (marked + unmarked)) + 1)
    k = min(marked, draws, max(0, draws - unmarked, round(draws * share + draw_deviate() * spread)))
    add_case("hypergeometric tail", [marked, unmarked, draws, k], hypergeometric_tail(marked, unmarked, draws, k))

    df = draw_size(1, 1000)
    x = df * math.exp(min(8, draw_deviate() * math.sqrt(2 / df)))
    tail = chi_tail(df, x)
    add_case("chi-squared tail", [df, x], tail)
    if tail < 0.999:
        add_case("chi-squared quantile", [df, float(mp.log(tail))], x)

    above, below = draw_size(1, 1000), draw_size(1, 10**9)
    f = math.exp(min(12, draw_deviate() * math.sqrt(2 / above + 2 / below)))
    tail = f_tail(above, below, f)
    add_case("F tail", [above, below, f], tail)
    if tail < 0.999:
        add_case("F quantile", [above, below, float(mp.log(tail))], f)
    t = abs(draw_deviate())
    add_case("t tail", [below, t], f_tail(1, below, mp.mpf(t) ** 2))

    z = max(-37, -draw_deviate())
    add_case("normal tail", [z], mp.ncdf(z))
    add_case("normal quantile", [float(mp.ncdf(-abs(z)))], abs(z))

for _ in range(12):
    above, below, shift = draw_size(1, 999), draw_size(2, 10**9), rng.uniform(0.1, 40)
    f = float(stats.f.isf(0.05, above, below))
    weights = (mp.exp(j * mp.log(shift / 2) - shift / 2 - mp.loggamma(j + 1)) for j in range(90))
    tails = (odds_tail(mp.mpf(above) / 2 + j, mp.mpf(below) / 2, mp.mpf(f) * above / below) for j in range(90))
    add_case("noncentral F tail", [above, below, f, shift], mp.fdot(weights, tails))

write("accuracy", rows)
