//! Times calls of `reprise::stats`.

use reprise::stats::novometric::Scores;
use reprise::stats::rrt::{Design, ExactTest, Mrp, Reproducibility};
use reprise::stats::{Alternative, Level, Probability};

use crate::instruments::{repeat_for_median, time_native};

const RUN_COUNT: usize = 7;

pub fn time_library() {
    println!("\n| Library call | n = 1,000, ms | n = 1,000,000, ms |\n|---|--:|--:|");
    let test = ExactTest::new(
        Design::DIRECT,
        Probability::HALF,
        Level::FIVE_PERCENT,
        Alternative::Greater,
    );
    time_call("RP at one count", |n| Reproducibility::of(test.region(n)).at(n / 2));
    time_call("AUMRP", |n| {
        Mrp::new(&Reproducibility::of(test.region(n)), Probability::HALF).area()
    });
    time_call("Best cut-point and leave-one-out", |n| {
        let scores = Scores::new(generate_scores(n / 2, 0.0), generate_scores(n / 2, 0.1), None).unwrap();
        (scores.best(), scores.leave_one_out())
    });
}

/// Distinct, unsorted scores, uniform on the unit interval that starts at `offset`.
fn generate_scores(count: u64, offset: f64) -> Vec<f64> {
    (0..count)
        .map(|index| (index as f64 * std::f64::consts::GOLDEN_RATIO).fract() + offset)
        .collect()
}

fn time_call<T>(name: &str, call: impl Fn(u64) -> T) {
    let time_size = |n: u64| repeat_for_median(RUN_COUNT, |index| time_native(|| call(n + index as u64)));
    println!("| {name} | {:.3} | {:.3} |", time_size(1000), time_size(1_000_000));
}
