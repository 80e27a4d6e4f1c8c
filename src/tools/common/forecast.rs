//! The replication forecast of a test on another page, and its link to `replication/result`.

use super::format::format_input;
use super::replication_link::ReplicationLink;
use crate::analysis::evidence::forecast_input::{ForecastInput, ForecastStatistic};
use crate::link::Link;
use crate::report::{Action, Metric};
use crate::stats::replication::Agreement;
use crate::stats::{Level, LnProbability};

/// `sample_size` is the total number of observations. `None` if the page would reject the figures.
pub fn build_forecast_link(input: ForecastInput, sample_size: Option<u64>) -> Option<Link> {
    let link = ReplicationLink {
        n: sample_size,
        alpha: Some(input.alpha),
        origin: None,
    };
    match input.statistic {
        ForecastStatistic::T { t, df } => link.build_from_t(t, df),
        ForecastStatistic::Z(z) => link.build_from_z(z),
        ForecastStatistic::PValue(p) => link.build_from_p(p),
    }
}

/// The short link that follows a p-value, if its test has a forecast.
pub fn build_forecast_action(input: Option<ForecastInput>, sample_size: Option<u64>) -> Option<Action> {
    Some(Action::new(
        "would it repeat?",
        build_forecast_link(input?, sample_size)?,
    ))
}

/// The probability that a repeat of the same size agrees, at face value and after shrinkage.
pub fn build_agreement_metrics(input: ForecastInput, agreement: Agreement) -> [Metric; 2] {
    let event = if input.is_significant() {
        "Significant again"
    } else {
        "Non-significant again"
    };
    [
        Metric::new(
            format!("{event}, at face value"),
            "rp_predictive",
            agreement.predictive.into(),
        )
        .remark(format!("same size, two-sided α = {}", format_input(input.alpha.get()))),
        Metric::new(format!("{event}, shrunken"), "rp_shrunk", agreement.shrunk.into())
            .remark("for a published result"),
    ]
}

/// The link from a page on which a p-value is typed. `None` if there is none, or if it tests several parameters.
pub fn build_typed_p_value_action(
    p: Option<LnProbability>,
    parameter_count: u64,
    sample_size: Option<u64>,
    alpha: Level,
) -> Option<Action> {
    if parameter_count != 1 {
        return None;
    }
    let input = ForecastInput {
        statistic: ForecastStatistic::PValue(p?),
        alpha,
    };
    Some(Action::new(
        "Would a repeat agree, if this p is two-sided?",
        build_forecast_link(input, sample_size)?,
    ))
}
