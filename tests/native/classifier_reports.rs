//! The sentences, figures and links of the classifier pages, in complete and partial reports.

use std::cell::Cell;
use std::sync::Arc;

use reprise::link::Link;
use reprise::protocol::{Request, Response};
use reprise::report::{self, Block, Figure, Report, Shape};
use reprise::runtime::{RunContext, Scheduler};
use reprise::tools::CATALOGUE;

use crate::support::*;

/// 1,200 cases per resample times 1,000,000 replicates exceeds the replay's limit.
const OVERSIZED_REPLAY_INPUTS: &str = "tn=900&fp=300&fn=300&tp=900&sampler=oda&replicates=1000000";
/// A value other than the default for each input that the bootstrap and the sweep share.
const SHARED_INPUTS: &str =
    "tn=60&fp=25&fn=9&tp=16&origin=search&confidence=0.9&fraction=0.75&replicates=200&sampler=oda";
/// Every guess is wrong, and the ill have the lowest scores.
const REVERSED_CSV: &str = "truth,guess,score\nill,well,1\nill,well,2\nwell,ill,3\nwell,ill,4\n";

/// The clock advances a second per reading, so every yield is due.
fn start_yielding_run(link: &str) -> Scheduler {
    let milliseconds = Cell::new(0.0);
    let mut scheduler = Scheduler::new(
        CATALOGUE,
        RunContext::new(move || milliseconds.replace(milliseconds.get() + 1000.0)),
    );
    scheduler.receive(Request::Run {
        id: 1,
        link: Link::parse(link),
    });
    scheduler
}

/// Every report that Stop could leave on the page.
fn collect_partial_reports(link: &str) -> Vec<Report> {
    let mut scheduler = start_yielding_run(link);
    let mut reports = Vec::new();
    while scheduler.is_busy() {
        if let Some(Response::Progress {
            partial_report: Some(report),
            ..
        }) = scheduler.step()
        {
            reports.push(report);
        }
    }
    assert!(!reports.is_empty(), "{link} has no partial report");
    reports
}

fn has_key(report: &Report, key: &str) -> bool {
    report.keyed_numbers().any(|(name, _)| name == key)
}

fn get_methods_text(link: &str) -> String {
    run_link(link).report().methods.clone()
}

fn get_separation_figure(result: &RunResult) -> &Arc<Figure> {
    result.report().figures().find(|figure| figure.id == "band").unwrap()
}

fn get_seeds_caption(inputs: &str) -> String {
    let result = run_link(&format!("classifier/bootstrap?{inputs}"));
    result
        .report()
        .tables()
        .find(|table| table.id == "seeds")
        .unwrap()
        .caption
        .clone()
}

#[test]
fn partial_bootstrap_reports_only_finished_work() {
    let reports = collect_partial_reports("classifier/bootstrap?sampler=oda&replicates=2000");
    for report in &reports {
        let methods = &report.methods;
        assert_eq!(
            methods.contains("was compared"),
            has_key(report, "exact_model_low"),
            "{methods}"
        );
        assert_eq!(
            methods.contains("Simulated limits used"),
            has_key(report, "model_low"),
            "{methods}"
        );
        assert!(!methods.contains("4321"), "{methods}");
    }
    assert!(reports.iter().any(|report| has_key(report, "model_low")));
}

#[test]
fn partial_sweep_reports_only_finished_seeds() {
    let reports = collect_partial_reports("classifier/seeds?sampler=oda&replicates=100&seeds=4");
    for report in &reports {
        let methods = &report.methods;
        assert_eq!(
            methods.contains("No seed has been run"),
            report.tables().count() == 0,
            "{methods}"
        );
        assert_eq!(
            methods.contains("4 seeds were planned"),
            report.headline.starts_with("So far"),
            "{methods}"
        );
    }
    assert!(reports.iter().any(|report| report.headline.starts_with("So far")));
}

#[test]
fn partial_cutpoint_search_reports_only_finished_stages() {
    let reports = collect_partial_reports("classifier/cutpoint?permutations=99&replicates=100");
    assert!(!has_key(&reports[0], "ess_oob"));
    assert!(has_key(reports.last().unwrap(), "ess_oob"));
    for report in reports {
        assert!(has_key(&report, "auc"));
        assert!(!has_key(&report, "p_permutation"));
        assert!(report.methods.contains("The permutation test has not been completed"));
        assert_eq!(
            report.methods.contains("The bootstrap has not been completed."),
            !has_key(&report, "ess_oob")
        );
    }
}

#[test]
fn oversized_replay_is_not_reported_as_simulated() {
    let methods = get_methods_text(&format!("classifier/bootstrap?{OVERSIZED_REPLAY_INPUTS}"));
    assert!(methods.contains("was not replayed"), "{methods}");
    assert!(!methods.contains("Simulated limits"), "{methods}");
}

#[test]
fn oversized_sweep_is_not_reported_as_run() {
    let methods = get_methods_text(&format!("classifier/seeds?{OVERSIZED_REPLAY_INPUTS}"));
    assert!(methods.contains("No seed was run"), "{methods}");
    assert!(!methods.contains("was compared"), "{methods}");
}

#[test]
fn repeated_seed_is_not_a_confirmation() {
    assert!(get_seeds_caption("seed=7&seed2=7").contains("confirms nothing"));
    assert!(get_methods_text("classifier/bootstrap?seed=7&seed2=7").contains("(seed 7 only)"));
}

#[test]
fn distinct_seeds_with_one_verdict_agree() {
    assert!(get_seeds_caption("seed=7&seed2=8").starts_with("The two seeds agree."));
}

#[test]
fn seeds_that_contradict_the_exact_limits_are_flagged() {
    // NOVOboot overlaps at seeds 38 and 60, where the exact limits are 30.10 and 19.87.
    assert!(get_seeds_caption("sampler=oda-old&seed=38&seed2=60").contains("but not with the exact row"));
}

#[test]
fn table_below_chance_is_not_called_a_possible_effect() {
    let result = run_link("classifier/bootstrap?tn=20&fp=80&fn=80&tp=20");
    result.assert_text_contains("ESS of −60%, the classifier does worse than chance");
    assert!(!result.report().detail.contains("Real effects"));
}

#[test]
fn table_at_chance_is_not_called_a_possible_effect() {
    let result = run_link("classifier/bootstrap?tn=50&fp=50&fn=50&tp=50");
    result.assert_text_contains("ESS of 0%, the classifier does no better than chance");
    assert!(!result.report().detail.contains("Real effects"));
}

#[test]
fn reversed_predictions_get_a_warning() {
    run_link_with_file("classifier/cutpoint?class=truth&positive=ill&score=guess", REVERSED_CSV)
        .assert_text_contains("worse than chance");
}

#[test]
fn reversed_direction_gets_a_warning() {
    run_link_with_file(
        "classifier/cutpoint?class=truth&positive=ill&score=score&direction=above",
        REVERSED_CSV,
    )
    .assert_text_contains("No cut-point");
}

#[test]
fn rounding_does_not_move_ess_onto_a_threshold() {
    // 100 × 2,499 / 2,500 = 99.96, and 100 × (50/101 + 77/102 − 1) = 24.9951.
    run_link("classifier/bootstrap?tn=50&fp=0&fn=1&tp=2499&replicates=10").assert_text_contains("ESS of 99.96%");
    run_link("classifier/bootstrap?tn=50&fp=51&fn=25&tp=77").assert_text_contains("ESS of 24.995%");
}

#[test]
fn histogram_stays_within_the_range_of_ess() {
    for cells in [
        "tn=5&fp=0&fn=0&tp=5",
        "tn=0&fp=5&fn=5&tp=0",
        "tn=180&fp=17&fn=1&tp=2",
        "tn=499&fp=1&fn=0&tp=30",
    ] {
        let result = run_link(&format!("classifier/bootstrap?{cells}"));
        let figure = result.report().figures().next().unwrap();
        for mark in &figure.marks {
            let (Shape::Bars(points, _) | Shape::Line(points)) = &mark.shape else {
                continue;
            };
            let half_width = if let Shape::Bars(_, width) = mark.shape {
                width / 2.0
            } else {
                0.0
            };
            let total_proportion: f64 = points.iter().map(|point| point.1).sum();
            assert!((total_proportion - 1.0).abs() < 0.002, "{cells}: {}", mark.label);
            for &(ess, _) in points {
                assert!(ess.abs() <= 100.0, "{cells}: {ess}");
                assert!(figure.x.high.unwrap_or(ess + half_width) <= 100.0, "{cells}");
                assert!(figure.x.low.unwrap_or(ess - half_width) >= -100.0, "{cells}");
            }
        }
    }
}

#[test]
fn uncertain_range_follows_the_observed_table() {
    // SciPy, from the exact distributions and 200,000 draws of the order statistics: the probability of separation is
    // 0 at ESS 27.48 (146/7/53/25), 0.002 at 28.76, 0.988 at 29.41 (this table) and 1 at 30.07 (148/5/52/26).
    let result = run_link("classifier/seeds?tn=147&fp=6&fn=52&tp=26&seeds=1");
    result.assert_values(&[("p_separated", "0.99")]);
    let figure = get_separation_figure(&result);
    let caption = &figure.caption;
    let Shape::Span(lower, upper) = figure.marks[0].shape else {
        panic!("the figure has no range: {caption}")
    };
    assert!((27.0..28.77).contains(&lower), "{caption}");
    assert!((29.42..31.5).contains(&upper), "{caption}");
    assert!(caption.contains("For those tables"), "{caption}");
    assert!(!caption.contains("only"), "{caption}");
}

#[test]
fn uncertain_range_is_absent_if_no_table_separates() {
    // Chance scores 100 in 1/4 of the resamples of two cases that have an ESS, so no table can exceed its limit.
    let result = run_link("classifier/seeds?tn=2&fp=0&fn=0&tp=2&seeds=1");
    assert!(get_separation_figure(&result).caption.contains("hardly matters"));
}

#[test]
fn link_to_the_sweep_carries_every_shared_input() {
    let result = run_link(&format!("classifier/bootstrap?{SHARED_INPUTS}"));
    let blocks = &result.report().blocks;
    let Some(Block::Actions(actions)) = blocks.iter().find(|block| matches!(block, Block::Actions(_))) else {
        panic!("the report has no link to classifier/seeds")
    };
    assert_eq!(
        actions[0].link,
        Link::parse(&format!("classifier/seeds?{SHARED_INPUTS}"))
    );
}

#[test]
fn link_to_a_seed_carries_every_shared_input() {
    let rows = run_link(&format!("classifier/seeds?{SHARED_INPUTS}&first_seed=5&seeds=1")).rows("seeds");
    let report::Cell::Link(action) = &rows[0].cells[4] else {
        panic!("the row has no link to classifier/bootstrap")
    };
    assert_eq!(
        action.link,
        Link::parse(&format!("classifier/bootstrap?{SHARED_INPUTS}&seed=5"))
    );
}

fn list_action_links(report: &Report) -> Vec<Link> {
    let mut links = Vec::new();
    for block in &report.blocks {
        if let Block::Actions(actions) = block {
            links.extend(actions.iter().map(|action| action.link.clone()));
        }
    }
    links
}

#[test]
fn searched_table_is_flagged_on_both_pages_and_has_no_fisher_p() {
    let links = list_action_links(run_link("classifier/cutpoint?permutations=99").report());
    let expected_warnings = ["ESS is optimistic", "not independent"];
    assert_eq!(links.len(), expected_warnings.len());
    for (link, expected_warning) in links.into_iter().zip(expected_warnings) {
        let bootstrap = run_link(&link.with("replicates", 100).to_string());
        bootstrap.assert_text_contains(expected_warning);
        let report = bootstrap.report();
        assert!(report.detail.contains("permutation p"), "{}", report.detail);
        assert!(!report.detail.contains("Fisher"), "{}", report.detail);
        assert!(!report.methods.contains("Fisher"), "{}", report.methods);
        assert!(!has_key(report, "fisher_p"));

        let sweep_link = list_action_links(report).remove(0).with("seeds", 1);
        run_link(&sweep_link.to_string()).assert_text_contains(expected_warning);
    }
}

#[test]
fn the_progress_of_the_exact_limits_never_decreases() {
    let mut scheduler = start_yielding_run("classifier/bootstrap?tn=3700&fp=1300&fn=1300&tp=3700");
    let mut fractions = Vec::new();
    while let Some(Response::Progress { progress, .. }) = scheduler.step()
        && progress.task == "Computing the exact limits"
    {
        fractions.push(progress.fraction);
    }
    assert!(fractions.is_sorted() && fractions.last() > Some(&0.7), "{fractions:?}");
}
