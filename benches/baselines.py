"""Times jobs in NumPy, SciPy and pandas, numbers only. Prints `name: seconds s` for each.

The first argument is a directory for the data files, which the page is then timed on too. A second argument names one
of those files, whose job alone is then timed again.
"""

import sys
import timeit
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pandas as pd
import pyreadstat
from scipy import special, stats


def compute_rrt_test() -> None:
    """Both RP bounds at every count, and the four MRP curves."""
    n, chances = 1_000_000, (0.58, 0.5815)
    counts, c = np.arange(n + 1), stats.binom.isf(0.05, n, chances[0]) + 1
    ln_weight = -special.betaln(c, counts + 1) - special.betaln(n - c + 1, n - counts + 1)
    ln_weight -= np.log((c + counts) * (2 * n - c - counts + 1))
    reach = np.concatenate([[0], special.softmax(ln_weight).cumsum()])
    masses = [stats.binom.pmf(counts, n, chance) for chance in chances]
    for own, other in (reach[:-1], reach[1:]), (reach[1:], reach[:-1]):
        order = np.argsort(-np.where(counts >= c, own, 1 - other), kind="stable")
        for mass in masses:
            mass[order].cumsum()


def find_sample_sizes() -> None:
    """Exact power at every n up to Hoeffding's horizon."""
    horizon = (np.sqrt(-np.log(0.05)) + np.sqrt(-np.log(0.2))) ** 2 / (2 * 0.01**2)
    sizes = np.arange(1, int(horizon) + 2)
    np.flatnonzero(stats.binom.sf(stats.binom.isf(0.05, sizes, 0.42), sizes, 0.43) < 0.8).max()


def run_ess_bootstrap() -> None:
    """One multinomial table for each of 25,000 replicates, for model and for chance."""
    for seed in range(100):
        rng = np.random.default_rng(seed)
        for cells, level in ([0.43, 0.07, 0.07, 0.43], 0.025), ([0.25] * 4, 0.975):
            draws = rng.multinomial(100, cells, 25_000)
            np.nanquantile(draws[:, 3] / draws[:, 2:].sum(1) - draws[:, 1] / draws[:, :2].sum(1), level)


def compare_nested_models(path: Path) -> None:
    rows = pd.read_csv(path).to_numpy()
    np.linalg.qr(np.insert(rows, 0, 1, axis=1), mode="r")


def run_npi_bootstrap() -> None:
    """Welch's test on 10,000 NPI bootstrap repeats of two groups of 100, all replicates at once."""
    rng, size, rows = np.random.default_rng(1), 100, np.arange(10_000)
    groups = []
    for mean in 0.4, 0:
        values = np.sort(rng.normal(mean, 1, size))
        centre = (values[0] + values[-1]) / 2
        scale = (values[-1] - centre) / special.ndtri(size / (size + 1))
        starts = np.tile([-np.inf, *values, *np.zeros(size)], (len(rows), 1))
        ends = np.tile([*values, np.inf, *np.zeros(size)], (len(rows), 1))
        for count in range(size + 1, 2 * size + 1):
            index = rng.integers(count, size=len(rows))
            start, end = starts[rows, index], ends[rows, index]
            is_tail = np.isinf(end - start)
            for limit in start, end:
                limit[is_tail] = special.ndtr((limit[is_tail] - centre) / scale)
            draws = start + rng.random(len(rows)) * (end - start)
            draws[is_tail] = centre + scale * special.ndtri(draws[is_tail])
            starts[:, count], ends[:, count] = draws, ends[rows, index]
            ends[rows, index] = draws
        groups.append(starts[:, size + 1 :])
    np.mean(stats.ttest_ind(*groups, axis=1, equal_var=False, alternative="greater").pvalue <= 0.025)


def simulate_forced_response() -> tuple[np.ndarray, np.ndarray]:
    rng = np.random.default_rng(1)
    covariates = np.insert(rng.standard_normal((200_000, 30)), 0, 1, axis=1)
    return covariates, rng.random(200_000) < (1 + 4 * special.expit(0.1 * covariates.sum(axis=1))) / 6


def run_fisher_scoring(covariates: np.ndarray, answers: np.ndarray) -> None:
    coefficients = np.zeros(covariates.shape[1])
    step = np.full_like(coefficients, np.inf)
    while np.max(np.abs(step)) > 1e-8:
        prevalence = special.expit(covariates @ coefficients)
        mean = (1 + 4 * prevalence) / 6
        derivative = 2 / 3 * prevalence * (1 - prevalence)
        ratio = derivative / (mean * (1 - mean))
        information = (covariates.T * (ratio * derivative)) @ covariates
        step = np.linalg.solve(information, (ratio * (answers - mean)) @ covariates)
        coefficients += step


def bootstrap_cutpoint(scores: np.ndarray, is_positive: np.ndarray) -> None:
    """Youden's cut in each of 2,000 stratified resamples, applied to the cases that were not drawn."""
    rng = np.random.default_rng(1)
    values, ranks = np.unique(scores, return_inverse=True)
    classes = ranks[~is_positive], ranks[is_positive]
    for _ in range(2000):
        counts = [np.bincount(rng.integers(len(cases), size=len(cases)), minlength=len(cases)) for cases in classes]
        negative_cdf, positive_cdf = (
            np.bincount(cases, weights, len(values)).cumsum() / len(cases)
            for cases, weights in zip(classes, counts, strict=True)
        )
        cut = np.argmax(negative_cdf - positive_cdf)
        for cases, weights in zip(classes, counts, strict=True):
            np.mean(cases[weights == 0] <= cut)


def generate_survey_export() -> pd.DataFrame:
    """10,000 rows of one answer, rating scales, labelled choices and a few free texts."""
    rng, row_count = np.random.default_rng(1), 10_000
    choices = ["Agree strongly", "Agree", "Neither, or no view", "Disagree", ""]
    comments = [f"Question {number} was hard to read, and the list of options was far too long" for number in range(99)]
    columns = {"answer": rng.integers(2, size=row_count)}
    for number in range(1, 800):
        if number % 4 == 0:
            columns[f"q{number}"] = rng.choice(comments if number % 40 == 0 else choices, row_count)
        else:
            columns[f"q{number}"] = rng.integers(1, 6, row_count)
    return pd.DataFrame(columns)


FILE_JOBS: dict[str, tuple[str, Callable[[Path], object]]] = {
    "numbers.csv": ("nested models, 1,000,000 rows of CSV", compare_nested_models),
    "export.csv": ("survey export, 10,000 rows by 800 columns", lambda path: pd.read_csv(path).answer.sum()),
    "export.sav": ("SPSS, 10,000 rows by 200 columns", pyreadstat.read_sav),
    "export.dta": ("Stata, 10,000 rows by 200 columns", pd.read_stata),
    "export.xlsx": ("xlsx, 10,000 rows by 20 columns", pd.read_excel),
}


def time_file_job(path: Path) -> None:
    name, job = FILE_JOBS[path.name]
    print_time(name, lambda: job(path))


def time_files(directory: Path) -> None:
    rng = np.random.default_rng(1)
    numbers = pd.DataFrame(rng.normal(50, 10, (1_000_000, 6)), columns=list("abcdey"))
    numbers.to_csv(directory / "numbers.csv", index=False, float_format="%.3f")
    export = generate_survey_export()
    export.to_csv(directory / "export.csv", index=False)
    pyreadstat.write_sav(export.iloc[:, :200], directory / "export.sav", row_compress=True)
    export.iloc[:, :200].to_stata(directory / "export.dta", write_index=False, version=118)
    export.iloc[:, :20].to_excel(directory / "export.xlsx", index=False)
    for file_name in FILE_JOBS:
        time_file_job(directory / file_name)

    is_positive = np.arange(10_000) < 3000
    scores = rng.standard_normal(10_000) + is_positive
    pd.DataFrame({"status": is_positive.astype(int), "score": scores}).to_csv(directory / "scores.csv", index=False)
    print_time("cut-point bootstrap, 10,000 cases, 2,000 replicates", lambda: bootstrap_cutpoint(scores, is_positive))


def print_time(name: str, job: Callable[[], object]) -> None:
    print(f"{name}: {min(timeit.repeat(job, number=1, repeat=3)):.4f} s")


def time_all_jobs(directory: Path) -> None:
    print_time("test, n = 1,000,000", compute_rrt_test)
    print_time("exact sample size near 15,000", find_sample_sizes)
    print_time("ESS bootstrap, 100 seeds", run_ess_bootstrap)
    print_time("NPI bootstrap, 100 per group, 10,000 replicates", run_npi_bootstrap)
    survey = simulate_forced_response()
    print_time("regression, 200,000 rows by 30 covariates", lambda: run_fisher_scoring(*survey))
    time_files(directory)


if __name__ == "__main__":
    if len(sys.argv) > 2:
        time_file_job(Path(sys.argv[1], sys.argv[2]))
    else:
        time_all_jobs(Path(sys.argv[1]))
