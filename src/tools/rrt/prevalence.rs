//! The metrics and notes that report a prevalence estimate and a design's privacy.

use crate::report::{Metric, Number, Report};
use crate::stats::rrt::{Design, Estimate};
use crate::stats::{Level, Probability};
use crate::tools::common::format::{create_interval_metric, format_input, format_percent};

/// An estimate that is clamped to [0, 1] by less than this differs by rounding error only.
const CLAMPING_TOLERANCE: f64 = 1e-12;
/// Below this fraction of ε, Δ understates the disclosure risk enough to need a note.
const MIN_DELTA_TO_EPSILON_RATIO: f64 = 0.1;

/// The point estimate, then its interval and standard error where they exist.
pub fn build_estimate_metrics(estimate: &Estimate, confidence: Level) -> Vec<Metric> {
    let metrics = [
        Some(build_prevalence_metric(estimate)),
        build_interval_metric(estimate, confidence),
        estimate.variance.map(build_standard_error_metric),
    ];
    metrics.into_iter().flatten().collect()
}

pub fn build_prevalence_metric(estimate: &Estimate) -> Metric {
    let metric = Metric::new("Prevalence estimate", "estimate", estimate.prevalence.into());
    if (estimate.unconstrained - estimate.prevalence.get()).abs() > CLAMPING_TOLERANCE {
        return metric.remark(format!("unconstrained: {}", Number::Real(estimate.unconstrained)));
    }
    metric
}

/// Returns `None` if the answers contradict the design.
pub fn build_interval_metric(estimate: &Estimate, confidence: Level) -> Option<Metric> {
    let label = format!("Exact {} interval", format_percent(confidence));
    Some(create_interval_metric(label, ["ci_low", "ci_high"], estimate.interval?))
}

fn build_standard_error_metric(variance: f64) -> Metric {
    let remark = if variance == 0.0 {
        "all answers are alike, so trust the interval".to_owned()
    } else {
        format!("variance {}", Number::Real(variance))
    };
    Metric::new("Standard error", "se", Number::Real(variance.sqrt())).remark(remark)
}

/// Adds a warning if no prevalence is consistent with the answers.
pub fn add_contradiction_warning(report: &mut Report, design: Design, estimate: &Estimate) {
    if estimate.interval.is_some() {
        return;
    }
    let yes_if_trait = design.yes_if_trait().get();
    let yes_if_not = design.yes_if_not().get();
    let min = Number::Percentage(yes_if_trait.min(yes_if_not));
    let max = Number::Percentage(yes_if_trait.max(yes_if_not));
    let text = format!(
        "These answers contradict the design, which on average yields from {min} to {max} yes answers whatever the prevalence. \
         No interval fits them. Check the design's probabilities, which answer counts as yes, and whether people \
         followed the instructions."
    );
    report.add_warning(text, None);
}

/// The `posterior` probability of the trait after `answer`, which is "yes" or "no".
pub fn build_posterior_metric(answer: &str, prior: Probability, posterior: Option<Probability>) -> Metric {
    let label = format!("Probability of the trait after a {answer}");
    let Some(posterior) = posterior else {
        return Metric::new(label, "", Number::Undefined).remark("nobody gives this answer");
    };
    Metric::new(label, &format!("trait_if_{answer}"), posterior.into())
        .remark(format!("{} before the answer", format_input(prior.get())))
}

/// Adds the posterior probabilities of the trait at `prevalence`, and the privacy measures ε and Δ.
pub fn add_privacy_metrics(report: &mut Report, design: Design, prevalence: Probability) {
    let posterior = design.trait_posterior(prevalence);
    let epsilon = design.epsilon();
    let delta = design.delta();
    let epsilon_remark = if epsilon.is_infinite() {
        "some answer proves the truth".to_owned()
    } else {
        let odds_ratio = Number::Real(epsilon.exp()).round_up();
        format!("an answer moves the odds at most {odds_ratio:.3}-fold")
    };
    report.add_metrics([
        build_posterior_metric("yes", prevalence, posterior.by_yes),
        build_posterior_metric("no", prevalence, posterior.by_no),
        Metric::new("Privacy loss, ε", "epsilon", Number::Real(epsilon)).remark(epsilon_remark),
        Metric::new("Privacy measure, Δ", "delta", Number::Real(delta)).remark("of Alghamdi et al.; smaller is safer"),
    ]);
    if delta < MIN_DELTA_TO_EPSILON_RATIO * epsilon {
        let text = if epsilon.is_infinite() {
            "Δ is finite although one answer proves the truth, so it hides that risk. Go by ε."
        } else {
            "Δ is far below ε because the two answers' likelihood ratios offset each other, not because people are safe. Go by ε."
        };
        report.add_note(text, None);
    }
}
