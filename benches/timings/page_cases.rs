//! The links that are timed: a default and a large input for each page.

pub struct PageCase {
    pub name: &'static str,
    /// `{}` counts up from `first_value`.
    pub link: &'static str,
    pub first_value: u64,
    /// The input whose slider is dragged.
    pub slider: Option<&'static str>,
    pub baseline: Option<Baseline>,
}

const fn create_case(name: &'static str, link: &'static str, first_value: u64) -> PageCase {
    PageCase {
        name,
        link,
        first_value,
        slider: None,
        baseline: None,
    }
}

impl PageCase {
    const fn with_slider(self, input: &'static str) -> Self {
        Self {
            slider: Some(input),
            ..self
        }
    }

    const fn with_baseline(self, job: &'static str, repeat_count: f64) -> Self {
        Self {
            baseline: Some(Baseline { job, repeat_count }),
            ..self
        }
    }
}

pub const CASES: &[PageCase] = &[
    create_case("rrt/test, n = 60", "rrt/test?n={}&yes=40", 60).with_slider("gamma"),
    create_case(
        "rrt/test, n = 1,000,000",
        "rrt/test?design=direct&n={}&yes=581000&pi0=0.58&pi1=0.5815",
        1_000_000,
    )
    .with_baseline("test, n = 1,000,000", 1.0),
    create_case(
        "rrt/test, n = 10,000,000",
        "rrt/test?n={}&yes=5802000&pi1=0.701&alternative=two-sided",
        9_999_900,
    ),
    create_case("rrt/plan, n near 300", "rrt/plan?pi0=0.1&pi1=0.200{}", 10).with_slider("power"),
    create_case(
        "rrt/plan, n near 15,000",
        "rrt/plan?design=direct&pi0=0.42&pi1=0.430000{}",
        10,
    )
    .with_baseline("exact sample size near 15,000", 1.0),
    create_case(
        "rrt/plan, n near 150,000",
        "rrt/plan?design=direct&pi0=0.42&pi1=0.42316{}",
        10,
    ),
    create_case(
        "rrt/plan, n near 9,000,000",
        "rrt/plan?design=direct&pi0=0.42&pi1=0.4204100{}",
        10,
    ),
    create_case("rrt/compare, default", "rrt/compare?pi0=0.1&pi1=0.200{}", 10).with_slider("power"),
    create_case(
        "rrt/compare, four designs near 100,000",
        "rrt/compare?designs=4&pi0=0.1&pi1=0.10500{}",
        10,
    ),
    create_case(
        "papers, computed once and drawn again",
        "papers?source=rrt&unused={}",
        1,
    ),
    create_case("evidence/p-value, default", "evidence/p-value?p=0.03&n={}", 80).with_slider("p"),
    create_case(
        "evidence/p-value, q = 1,000",
        "evidence/p-value?p=0.6&q=1000&n={}",
        999_999_000,
    ),
    create_case("evidence/alpha, default", "evidence/alpha?p=0.03&n={}", 80).with_slider("n"),
    create_case(
        "evidence/alpha, q = 1,000",
        "evidence/alpha?p=1e-300&q=1000&n={}",
        999_999_000,
    ),
    create_case("evidence/anova, default", "evidence/anova?k=4&r={}", 80).with_slider("f"),
    create_case(
        "evidence/anova, 1,000 groups",
        "evidence/anova?k=1000&f=0.002&r={}",
        5_000_000,
    ),
    create_case(
        "replication/data, NPI bootstrap",
        "replication/data?test=welch&seed={}",
        1,
    )
    .with_baseline("NPI bootstrap, 100 per group, 10,000 replicates", 1.0),
    create_case(
        "replication/data, n = 10,000,000",
        "replication/data?source=counts&test=binomial&n1=10000000&s1={}",
        5_005_000,
    ),
    create_case("replication/outcome, default", "replication/outcome?estimate2=0.{}", 30).with_slider("se2"),
    create_case("evidence/means, default", "evidence/means?n1={}", 30).with_slider("n2"),
    create_case(
        "evidence/means, a billion",
        "evidence/means?mean1=10.0002&variances=unequal&n2=1e9&n1={}",
        999_999_000,
    ),
    create_case("evidence/proportions, default", "evidence/proportions?n1={}", 30).with_slider("s2"),
    create_case(
        "evidence/proportions, ξ₀ at its limit",
        "evidence/proportions?s1=260&s2=230&n2=500&n1={}",
        480,
    ),
    create_case(
        "evidence/proportions, a million",
        "evidence/proportions?s1=401500&s2=400000&n2=1e6&n1={}",
        999_900,
    ),
    create_case(
        "evidence/false-discoveries, r = 1,000",
        "evidence/false-discoveries?r=1000&seed={}",
        1,
    )
    .with_slider("effect"),
    create_case(
        "evidence/false-discoveries, r = 1,000,000",
        "evidence/false-discoveries?r=1e6&effect=0.01&seed={}",
        1,
    ),
    create_case(
        "classifier/bootstrap, N = 200",
        "classifier/bootstrap?tn=71&fp=29&fn=24&tp={}",
        70,
    )
    .with_slider("confidence"),
    create_case(
        "classifier/bootstrap, N = 2,000",
        "classifier/bootstrap?tn=710&fp=290&fn=240&tp={}",
        750,
    ),
    create_case(
        "classifier/bootstrap, N = 1,000,000",
        "classifier/bootstrap?tn=310000&fp=190000&fn=240000&tp={}",
        259_900,
    ),
    create_case(
        "classifier/seeds, 1,000 seeds at N = 200",
        "classifier/seeds?tn=86&fp=14&fn=14&tp={}",
        80,
    )
    .with_slider("confidence")
    .with_baseline("ESS bootstrap, 100 seeds", 10.0),
    create_case(
        "classifier/seeds, 10,000 seeds at N = 2,000",
        "classifier/seeds?tn=710&fp=290&fn=240&seeds=10000&tp={}",
        750,
    ),
    create_case(
        "classifier/seeds, 20 seeds at N = 1,000,000",
        "classifier/seeds?tn=310000&fp=190000&fn=240000&seeds=20&tp={}",
        259_900,
    ),
    create_case("rrt/survey, example", "rrt/survey?forced_yes=0.160{}", 10).with_slider("forced_no"),
    create_case(
        "rrt/survey, three arms",
        "rrt/survey?arm=region&group=&covariates=&design:city=direct&design:town=warner&design:village=forced&forced_yes:village=0.160{}",
        10,
    ),
    create_case("evidence/models, example", "evidence/models?alpha=0.050{}", 10).with_slider("alpha"),
    create_case(
        "classifier/cutpoint, example",
        "classifier/cutpoint?score=noise&seed={}",
        1,
    ),
    create_case("evidence/results, example", "evidence/results?alpha=0.050{}", 10).with_slider("prior"),
    create_case("class, 30 students", "class?yes=12&classes=100&n={}", 30).with_slider("forced_no"),
    create_case(
        "class, 100,000 classes of 10,000",
        "class?yes=4000&classes=100000&n={}",
        9900,
    ),
    create_case("class/respond", "class/respond?question={}", 1),
    create_case(
        "lesson/classifier, every answer",
        "lesson/classifier?step=all&answer=shown&unused={}",
        1,
    ),
    create_case(
        "replication/result, t test",
        "replication/result?statistic=t&value=2.4&df={}",
        28,
    )
    .with_slider("value"),
    create_case("home, pasted result", "?result=t({}) = 2.4", 28),
    create_case("home", "?yes={}", 50).with_slider("yes"),
    create_case(
        "classifier/seeds, 20 replayed seeds",
        "classifier/seeds?sampler=oda-old&seeds=20&first_seed={}",
        1,
    ),
];

/// A job of `baselines.py`.
#[derive(Clone, Copy)]
pub struct Baseline {
    pub job: &'static str,
    /// How many times that job must run to do the work of the page.
    pub repeat_count: f64,
}
