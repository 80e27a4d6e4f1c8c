"""Regressions, categories and quantities on generated surveys, by general optimisers and direct formulas."""

import numpy as np
import pandas as pd
from fixture import case, write
from scipy import optimize, special, stats

BY_ROW = {"design": "custom", "yes_if_trait": "column:a", "yes_if_not": "column:b", "yes_means": 1}
SAMPLING = {"weight": "w", "stratum": "stratum", "cluster": "psu"}


def generate_survey(seed, row_count):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"x": rng.normal(size=row_count).round(2), "site": rng.choice(list("pqr"), row_count)})
    table[["a", "b"]] = rng.choice([[1, 0], [0.9, 0.15], [0.1, 0.9]], row_count)
    table["psu"] = rng.integers(0, 24, row_count)
    table["stratum"] = table.psu % 3
    table["w"] = rng.uniform(0.5, 3, row_count).round(1)
    for name, intercept in ("first", -0.5), ("second", 0.2):
        prevalence = special.expit(intercept + 0.8 * table.x + 0.5 * (table.site == "p"))
        table[name] = rng.binomial(1, table.b + (table.a - table.b) * prevalence)
    table["choice"] = rng.choice(3, row_count, p=[0.5, 0.3, 0.2])
    table["amount"] = rng.normal(30, 8, row_count).round(1)
    return table


def compute_log_likelihoods(table, x, beta):
    yes = table.b.to_numpy() + (table.a - table.b).to_numpy() / (1 + np.exp(-x @ beta))
    return table.w.to_numpy() * np.log(np.where(table["first"] == 1, yes, 1 - yes))


def compute_scores(table, x, beta):
    """Each row's gradient, by complex-step differentiation."""
    steps = 1e-30j * np.eye(len(beta))
    return np.column_stack([compute_log_likelihoods(table, x, beta + step).imag * 1e30 for step in steps])


def fit_coefficients(table, x, start, free):
    def compute_gradient(values):
        beta = start.copy()
        beta[free] = values
        return compute_scores(table, x, beta).sum(axis=0)[free]

    beta = start.copy()
    beta[free] = optimize.root(compute_gradient, start[free], method="lm", tol=1e-14).x
    return beta


def estimate_covariance(table, scores):
    covariance = 0
    for _, totals in pd.DataFrame(scores).groupby([table.stratum, table.psu]).sum().groupby(level=0):
        covariance += len(totals) * totals.cov().to_numpy()
    return covariance


def find_profile_limit(table, x, beta, index, sign):
    target = compute_log_likelihoods(table, x, beta).sum() - stats.chi2.ppf(0.95, 1) / 2
    is_free = np.arange(len(beta)) != index

    def compute_excess(value):
        refit = fit_coefficients(table, x, np.where(is_free, beta, value), is_free)
        return compute_log_likelihoods(table, x, refit).sum() - target

    return optimize.brentq(compute_excess, beta[index], beta[index] + 2 * sign, xtol=1e-11)


def regress(table, terms, is_robust):
    x = np.column_stack([np.ones(len(table)), *terms.values()]).astype(float)
    size = x.shape[1]
    beta = fit_coefficients(table, x, np.zeros(size), np.ones(size, bool))
    steps = 1e-5 * np.eye(size)
    hessian = [(compute_scores(table, x, beta + s) - compute_scores(table, x, beta - s)).sum(0) / 2e-5 for s in steps]
    covariance = -np.linalg.inv(hessian)
    values = {}
    if is_robust:
        covariance = covariance @ estimate_covariance(table, compute_scores(table, x, beta)) @ covariance
        values["coef_df"] = table.psu.nunique() - table.stratum.nunique() - len(terms)
    for index, name in enumerate(terms, 1):
        error = np.sqrt(covariance[index, index])
        values |= {f"coef:{name}": beta[index], f"coef_se:{name}": error}
        for key, sign in ("or_low", -1), ("or_high", 1):
            if is_robust:
                limit = beta[index] + sign * stats.t.ppf(0.975, values["coef_df"]) * error
            else:
                limit = find_profile_limit(table, x, beta, index, sign)
            values[f"{key}:{name}"] = np.exp(limit)
    return values


def estimate_mean(table, values, suffix=""):
    shares = table.w.to_numpy() / table.w.sum()
    mean = shares @ values
    error = np.sqrt(estimate_covariance(table, shares * (values - mean)).item())
    margin = stats.t.ppf(0.975, table.psu.nunique() - table.stratum.nunique()) * error
    result = {"estimate": mean, "se": error, "ci_low": mean - margin, "ci_high": mean + margin}
    return {key + suffix: value for key, value in result.items()}


def build_terms(table):
    return {"x": table.x, "site=p": table.site == "p", "site=r": table.site == "r"}


def build_cases(table):
    model = BY_ROW | {"answer": "first", "covariates": "x,site", "reference:site": "q"}
    yield model, regress(table.assign(w=1), build_terms(table), False)
    yield model | SAMPLING, regress(table, build_terms(table), True)

    people = table.assign(w=1, stratum=0, psu=table.index)
    stacked = pd.concat([people.assign(item=0), people.assign(item=1, first=table.second)], ignore_index=True)
    terms = {"(Item)=second": stacked["item"]} | build_terms(stacked)
    yield model | {"answer": "first,second"}, regress(stacked, terms, True)

    matrix = np.array([[0.8, 0.1, 0.05], [0.15, 0.7, 0.25], [0.05, 0.2, 0.7]])
    inputs = {"answer_type": "categories", "answer": "choice", "randomiser": "matrix"}
    inputs |= {f"matrix:{truth}": " ".join(map(str, matrix[:, truth])) for truth in range(3)}
    yield inputs | SAMPLING, estimate_mean(table, np.linalg.inv(matrix)[0, table.choice], ":0")

    amount = table.amount.to_numpy()
    inputs = {"answer_type": "quantity", "answer": "amount", "scrambler_mean": 2, "p_truth": 0.6} | SAMPLING
    for name, values in ("multiplicative", amount / 2), ("bar-lev", amount / 1.4), ("forced", (amount - 0.8) / 0.6):
        yield inputs | {"scrambling": name}, estimate_mean(table, values)


if __name__ == "__main__":
    survey = generate_survey(1, 240)
    file = {"file": survey.to_csv(index=False)}
    write("survey-regression", [case("rrt/survey", *pair) | file for pair in build_cases(survey)])
