"""Expected values of the data pages on generated files, by least squares, numerical optimisation and SciPy's tests."""

import mpmath as mp
import numpy as np
import pandas as pd
from fixture import case, write
from scipy import optimize, special, stats

rng = np.random.default_rng(6)


def build_file_case(frame, page, inputs, values):
    return {**case(page, inputs, values), "file": frame.to_csv(index=False)}


def build_design_matrix(frame, names):
    columns = pd.get_dummies(frame[names], drop_first=True, dtype=float) if names else frame[[]]
    return columns.to_numpy(float)


def compute_residuals(y, x):
    return y - x @ np.linalg.lstsq(x, y, rcond=None)[0]


def compute_level(q, weight, penalty):
    half = (stats.chi2.isf(0.05, q) + weight * penalty) / 2
    value = half ** (q / 2 - 1) * np.exp(-half) / special.gamma(q / 2) if half > 0 else 1
    return value if value < 1 else None


def build_model_case(n, kept, entering):
    frame = pd.DataFrame({"u": rng.normal(500, 90, n), "v": rng.gamma(2, 0.01, n), "g": rng.choice(list("abc"), n)})
    frame["w"] = frame.u / 50 + rng.normal(0, 1, n)
    frame["y"] = frame.u / 100 + 0.3 * frame.w + 0.5 * (frame.g == "b") + rng.normal(0, 1, n)
    frame = frame.round(4)
    small = np.column_stack([np.ones(n), build_design_matrix(frame, kept)])
    added, y = build_design_matrix(frame, entering), frame.y.to_numpy()
    e, q = compute_residuals(added, small), added.shape[1]
    j = small.shape[1] + q
    before, after = (np.sum(compute_residuals(y, x) ** 2) for x in (small, np.column_stack([small, added])))
    f, b = (before - after) / q / (after / (n - j)), np.linalg.det(e.T @ e)
    variances = np.prod([frame[name].var() for name in entering if name != "g"])
    size = 1 / np.max(np.diag(e @ np.linalg.inv(e.T @ e) @ e.T))
    v, weight = f / (1 + size), (n - j) / (n - 1)
    pbic = q * (np.log1p(size) + np.log(2) - 2 * np.log(-np.expm1(-v) / v))
    values = {
        "p_value": stats.f.sf(f, q, n - j),
        "f": f,
        "b": b,
        "n_effective": size,
        "alpha_pbic": compute_level(q, weight, pbic),
    }
    values |= {"alpha_simple": compute_level(q, weight, np.log(b / variances))}
    values |= {"alpha_simple_published": compute_level(q, weight, np.log(b))}
    inputs = {"response": "y", "kept": ",".join(kept), "entering": ",".join(entering)}
    return build_file_case(frame, "evidence/models", inputs, values)


def build_logistic_case(n, a, b):
    frame = pd.DataFrame({"age": rng.integers(18, 70, n), "g": rng.choice(list("abc"), n)})
    x = np.column_stack([np.ones(n), build_design_matrix(frame, ["age", "g"])])
    frame["said"] = (rng.random(n) < b + (a - b) * special.expit(x @ [0.9, -0.03, 0.6, -0.3])).astype(int)
    said = frame.said.to_numpy()

    def minus_log_likelihood(beta):
        chance = b + (a - b) / (1 + np.exp(-x @ beta))
        return -np.sum(np.log(np.where(said == 1, chance, 1 - chance)))

    def gradient(beta):
        return np.array([minus_log_likelihood(beta + 1e-30j * unit).imag * 1e30 for unit in np.eye(4)])

    rough = optimize.minimize(minus_log_likelihood, np.zeros(4), jac=gradient).x
    beta = optimize.root(gradient, rough, tol=1e-13).x
    hessian = [(gradient(beta + 1e-6 * unit) - gradient(beta - 1e-6 * unit)) / 2e-6 for unit in np.eye(4)]
    names = ["(Intercept)", "age", "g=b", "g=c"]
    values = {f"coef:{name}": value for name, value in zip(names, beta)}
    values |= {f"coef_se:{name}": value for name, value in zip(names, np.sqrt(np.diag(np.linalg.inv(hessian))))}
    values |= {"log_likelihood": -minus_log_likelihood(beta)}
    values |= {"p_groups": stats.chi2_contingency(pd.crosstab(frame.g, frame.said)).pvalue}
    inputs = {"design": "custom", "yes_if_trait": a, "yes_if_not": b, "answer": "said", "yes_means": 1, "group": "g"}
    return build_file_case(frame, "rrt/survey", inputs | {"covariates": "age,g"}, values)


def build_two_group_case(kind, yes):
    """The likeliest point of the unit square, by a bounded search from several starts."""
    gammas, sizes = np.array([0.3, 0.8]), np.array([400, 300])
    chances, key, second = {
        "unrelated-unknown": (lambda pi, s: gammas * pi + (1 - gammas) * s, "pi_b", lambda pi, s: s),
        "cheater-detection": (lambda pi, s: pi + (1 - pi) * (1 - s) * gammas, "cheaters", lambda pi, s: (1 - pi) * s),
        "lie-detector": (lambda pi, s: pi * s + (1 - pi) * (1 - gammas), "t", lambda pi, s: s),
    }[kind]

    def cost(point):
        return -stats.binom.logpmf(yes, sizes, np.clip(chances(*point), 1e-12, 1 - 1e-12)).sum()

    options = {
        "method": "Nelder-Mead",
        "bounds": [(0, 1)] * 2,
        "options": {"xatol": 1e-10, "fatol": 1e-14, "maxiter": 4000},
    }
    best = min((optimize.minimize(cost, start, **options) for start in rng.random((8, 2))), key=lambda fit: fit.fun).x
    inputs = {"design": kind, "gamma1": 0.3, "gamma2": 0.8, "n": 400, "yes": yes[0], "n2": 300, "yes2": yes[1]}
    return case("rrt/survey", inputs, {"estimate": round(best[0], 9), key: round(second(*best), 9)})


def build_report_case():
    tests = [
        ("t(28) = 2.20, p = .036", 2 * stats.t.sf(2.2, 28)),
        ("F(2, 1,234) = 4.5, p = .011", stats.f.sf(4.5, 2, 1234)),
        ("F(1.87, 45.2) = 3.10, p = .058", stats.f.sf(3.1, 1.87, 45.2)),
        ("χ²(3, N = 1,200) = 9.1, p = .028", stats.chi2.sf(9.1, 3)),
        ("z = −2.58, p = .010", 2 * stats.norm.sf(2.58)),
        ("r(48) = −.30, p = .034", 2 * stats.t.sf(0.3 * np.sqrt(48 / 0.91), 48)),
        ("z = 60.0, p < .001", mp.erfc(60 / mp.sqrt(2))),
    ]
    values = {f"p:{number}": p for number, (_, p) in enumerate(tests, 1)} | {"found": len(tests), "inconsistent": 0}
    return case("evidence/results", {"text": ". Then ".join(text for text, _ in tests)}, values)


designs = [([], ["u"]), (["u"], ["w"]), (["g"], ["v"]), (["u"], ["g"]), (["u", "v"], ["w", "g"]), (["w"], ["u", "v"])]
rows = [build_model_case(n, *columns) for n, columns in zip([12, 40, 25, 60, 600, 30], designs)]
rows += [build_logistic_case(700, 5 / 6, 1 / 6), build_logistic_case(900, 0.25, 0.75), build_logistic_case(150, 1, 0)]
rows += [build_two_group_case("unrelated-unknown", yes) for yes in ([180, 90], [390, 90])]
rows += [build_two_group_case("cheater-detection", yes) for yes in ([160, 210], [180, 290])]
rows += [build_two_group_case("lie-detector", yes) for yes in ([260, 140], [370, 170])]
write("data", [*rows, build_report_case()])
