//! The sentences of a breakdown's report.

use super::cells::EstimateCell;
use crate::analysis::rrt::survey::breakdown::{ArmPool, BreakdownOutput, BreakdownSource, ItemResult};
use crate::analysis::rrt::survey::domain::{DomainEstimate, DomainInference};
use crate::analysis::rrt::survey::homogeneity::HomogeneityTest;
use crate::report::Number;
use crate::stats::{Bounds, Level, Probability};
use crate::tools::common::format::{format_count, format_list, format_percent, format_qualified, quote_text};
use crate::tools::rrt::SOURCE;
use crate::tools::rrt::survey::comparisons::{describe_test, format_test_name};
use crate::tools::rrt::survey::design_fields::describe_design_source;
use crate::tools::rrt::survey::sampling_fields::describe_sampling_design;

pub fn get_interval_kind(estimate: &DomainEstimate) -> &'static str {
    match estimate.inference {
        DomainInference::Exact(_) => "exact",
        DomainInference::DesignBased { .. } => "approximate, by Korn and Graubard's method",
    }
}

fn format_prevalence(prevalence: Probability) -> String {
    format_qualified("", Number::Percentage(prevalence.get()))
}

fn format_with_interval(prevalence: Probability, interval: Option<Bounds>, confidence: Level) -> String {
    let Some(interval) = interval else {
        return format_prevalence(prevalence);
    };
    format!(
        "{} ({} CI {} to {})",
        format_prevalence(prevalence),
        format_percent(confidence),
        format_qualified("", Number::Percentage(interval.lower).round_down()),
        format_qualified("", Number::Percentage(interval.upper).round_up())
    )
}

/// The pool of a survey with one item, unless its arms were not compared or were found to differ.
fn find_homogeneous_pool(output: &BreakdownOutput) -> Option<&ArmPool> {
    let [item] = output.items.as_slice() else {
        return None;
    };
    let pool = item.pool.as_ref()?;
    (pool.homogeneity?.p_value.get() > 1.0 - output.params.confidence.get()).then_some(pool)
}

/// `arm_cells` is not empty.
pub fn format_headline(output: &BreakdownOutput, arm_cells: &[EstimateCell<'_>]) -> String {
    let confidence = output.params.confidence;
    if let [cell] = arm_cells {
        let estimate = cell.estimate.estimate;
        let text = format_with_interval(estimate.prevalence, estimate.interval, confidence);
        return format!("The estimated prevalence is {text}.");
    }
    if let Some(pool) = find_homogeneous_pool(output) {
        let text = format_with_interval(pool.estimate.prevalence, pool.estimate.interval, confidence);
        let mut headline = format!(
            "Pooled over {} arms, the estimated prevalence is {text}",
            pool.arm_count
        );
        let reference = output.items[0].arms.iter().find(|arm| arm.is_reference);
        if let Some(reference) = reference.filter(|_| !output.params.pools_direct_arm) {
            headline += &format!(
                ", against {} by direct questioning",
                format_prevalence(reference.estimate.estimate.prevalence)
            );
        }
        return headline + ".";
    }
    let get_prevalence = |cell: &EstimateCell<'_>| cell.estimate.estimate.prevalence;
    let mut sorted_cells = arm_cells.to_vec();
    sorted_cells.sort_by(|left, right| get_prevalence(left).get().total_cmp(&get_prevalence(right).get()));
    let format_cell = |cell: &EstimateCell<'_>| {
        format!(
            "{} for {}",
            format_prevalence(get_prevalence(cell)),
            cell.format_quoted_name()
        )
    };
    let lowest = format_cell(&sorted_cells[0]);
    let highest = format_cell(&sorted_cells[sorted_cells.len() - 1]);
    if arm_cells.len() == 2 {
        return format!("The estimated prevalence is {lowest} and {highest}.");
    }
    format!("The estimated prevalence ranges from {lowest} to {highest}.")
}

pub fn format_detail(output: &BreakdownOutput) -> String {
    let mut sentences = Vec::new();
    match output.items.as_slice() {
        [item] => sentences.extend(describe_comparisons(item)),
        items => sentences.push(format!("Each of the {} items is estimated separately.", items.len())),
    }
    if let Some(sampling) = describe_sampling(output) {
        sentences.push(format!("The analysis allows for {sampling}."));
    }
    sentences.join(" ")
}

fn describe_comparisons(item: &ItemResult) -> Vec<String> {
    let mut sentences = Vec::new();
    if let [arm] = item.arms.as_slice() {
        sentences.push(format!(
            "That follows from {}.",
            format_count(arm.estimate.answers.total(), "answer")
        ));
        match arm.group_test {
            Some(test) => sentences.push(describe_test(test, "groups")),
            None if arm.groups.len() > 1 => {
                sentences.push("The clusters are too few or too alike to compare the groups.".to_owned())
            }
            None => {}
        }
        return sentences;
    }
    if let Some(test) = item.pool.as_ref().and_then(|pool| pool.homogeneity) {
        sentences.push(describe_test(test, "pooled arms"));
    } else if let Some(test) = item.all_arms_test {
        sentences.push(describe_test(test, "arms"));
    } else {
        sentences.push("The clusters are too few or too alike to compare the arms.".to_owned());
    }
    if item
        .arms
        .iter()
        .any(|arm| arm.difference.is_some_and(|difference| difference.estimate > 0.0))
    {
        sentences.push(
            "An estimate above the direct one need not be more valid: random answers can raise it too.".to_owned(),
        );
    }
    sentences
}

/// `None` for a simple random sample.
fn describe_sampling(output: &BreakdownOutput) -> Option<String> {
    match &output.params.source {
        BreakdownSource::Dataset { survey, .. } if output.sampling.is_some() => {
            Some(describe_sampling_design(&survey.sampling))
        }
        _ => None,
    }
}

/// Says why the exact test is not offered, if it is not.
pub fn describe_inference(output: &BreakdownOutput, arm_cells: &[EstimateCell<'_>]) -> Option<String> {
    let condition = if output.sampling.is_some() {
        "Under weights, strata or clusters"
    } else if arm_cells.iter().any(|cell| cell.get_degrees_of_freedom().is_some()) {
        "Where the design differs from row to row"
    } else {
        return None;
    };
    Some(format!(
        "{condition}, the answers are not exchangeable and their count is not binomial, so the exact test and the \
         NPI reproducibility probability do not apply. The p-value against π₀ is from an approximate design-based \
         test that agrees with the interval. Set π₀ under “More options”."
    ))
}

/// Joins the distinct values of `texts`, in order.
fn join_unique(texts: impl IntoIterator<Item = String>, join: impl Fn(&[String]) -> String) -> Option<String> {
    let mut distinct = Vec::new();
    for text in texts {
        if !distinct.contains(&text) {
            distinct.push(text);
        }
    }
    (!distinct.is_empty()).then(|| join(&distinct))
}

fn format_test_names(tests: impl Iterator<Item = HomogeneityTest>) -> Option<String> {
    join_unique(tests.map(format_test_name), |names| names.join(" or "))
}

pub fn format_methods(output: &BreakdownOutput, cells: &[EstimateCell<'_>]) -> String {
    let arms = || output.items.iter().flat_map(|item| &item.arms);
    let designs = arms().map(|arm| match &arm.name {
        Some(name) => format!("{} ({})", quote_text(name), describe_design_source(&arm.design)),
        None => describe_design_source(&arm.design),
    });
    let designs = join_unique(designs, format_list).unwrap_or_default();
    let subject = if cells[0].arm.name.is_some() {
        "The arms were"
    } else {
        "The design was:"
    };
    let answer_count = arms().map(|arm| arm.estimate.answers.total()).sum();
    let mut sentences = vec![
        format!("{subject} {designs} (for the notation see {SOURCE})."),
        format!(
            "From {} to {}, each prevalence was estimated as the mean of the transformed answers (z − b)/(a − b), \
             where a = P(yes | trait) and b = P(yes | no trait).",
            format_count(answer_count, "answer"),
            format_count(output.items.len() as u64, "item")
        ),
        describe_intervals(output, cells),
    ];
    let is_complex = output.sampling.is_some();
    if arms().any(|arm| arm.difference.is_some()) {
        let method = if is_complex { "design-based t" } else { "MOVER" };
        sentences.push(format!("Differences from direct questioning have {method} intervals."));
    }
    let pools = || output.items.iter().filter_map(|item| item.pool.as_ref());
    if pools().next().is_some() {
        let subject = if output.params.pools_direct_arm {
            "All arms"
        } else {
            "The randomised arms"
        };
        let method = if is_complex {
            "weighted maximum likelihood, with a sandwich interval on the logit scale"
        } else {
            "maximum likelihood, with a likelihood-ratio interval"
        };
        sentences.push(format!("{subject} of an item were pooled by {method}."));
    }
    let all_arms_tests = output.items.iter().filter_map(|item| item.all_arms_test);
    if let Some(names) = format_test_names(pools().filter_map(|pool| pool.homogeneity).chain(all_arms_tests)) {
        sentences.push(format!("Arms were compared by {names}."));
    }
    if let Some(names) = format_test_names(arms().filter_map(|arm| arm.group_test)) {
        sentences.push(format!("Groups were compared by {names}."));
    }
    let arm_cells: Vec<EstimateCell<'_>> = cells.iter().filter(|cell| cell.group_name.is_none()).copied().collect();
    sentences.push(format_headline(output, &arm_cells));
    sentences.join(" ")
}

fn describe_intervals(output: &BreakdownOutput, cells: &[EstimateCell<'_>]) -> String {
    let level = format_percent(output.params.confidence);
    if let Some(sampling) = describe_sampling(output) {
        let has_correction = matches!(
            &output.params.source,
            BreakdownSource::Dataset { survey, .. } if survey.sampling.population.is_some()
        );
        let omission = if has_correction {
            ""
        } else {
            " No finite population correction was applied."
        };
        return format!(
            "Estimates allow for {sampling}, with standard errors by Taylor linearisation, and {level} intervals \
             after Korn and Graubard (1998).{omission}"
        );
    }
    let methods = cells.iter().map(|cell| match cell.estimate.inference {
        DomainInference::Exact(_) => "exact (Clopper–Pearson) where the answers share one design".to_owned(),
        DomainInference::DesignBased { .. } => {
            "approximate, after Korn and Graubard (1998), where the design differs by row".to_owned()
        }
    });
    let methods = join_unique(methods, format_list).unwrap_or_default();
    format!("Assuming simple random sampling, {level} intervals are {methods}.")
}
