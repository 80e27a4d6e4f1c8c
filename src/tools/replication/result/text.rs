//! The sentences of a forecast.

use crate::analysis::replication::result::{ForecastOutput, RequiredRepeatSize};
use crate::analysis::replication::summary::{ResultSummary, SummaryError, SummaryScale, SummaryTest};
use crate::report::Number;
use crate::stats::replication::EffectModel;
use crate::stats::{Level, Probability};
use crate::tools::common::format::{format_count, format_equation, format_input, format_percent, format_qualified};

pub const SHRUNK_LABEL: &str = "After shrinkage";
pub const PREDICTIVE_LABEL: &str = "At face value";

/// The significant digits of a figure that the user gave.
const INPUT_DIGIT_COUNT: usize = 6;
const P_VALUE_DIGIT_COUNT: usize = 3;

fn format_figure(value: f64) -> String {
    format!("{:.INPUT_DIGIT_COUNT$}", Number::Real(value))
}

pub fn explain_summary_error(error: SummaryError) -> String {
    match error {
        SummaryError::PerfectCorrelation => "A correlation of ±1 leaves no variance to test it against.".to_owned(),
        SummaryError::NonPositiveEstimate { estimate: value } | SummaryError::NonPositiveLimit { low: value } => {
            format!(
                "A ratio must be above 0, and {} is not. The logarithm of a ratio is a difference.",
                format_figure(value)
            )
        }
        SummaryError::EmptyInterval { low, high } => format!(
            "The lower limit, {}, must be below the upper limit, {}.",
            format_figure(low),
            format_figure(high)
        ),
        SummaryError::EstimateOutsideInterval { estimate, low, high } => format!(
            "The interval from {} to {} excludes its own estimate, {}. Check the three for a typo or a lost minus sign.",
            format_figure(low),
            format_figure(high),
            format_figure(estimate)
        ),
    }
}

/// "t(28) = 2.4, p = 0.0233", with the recomputed two-sided p-value.
pub fn describe_summary(summary: ResultSummary, test: SummaryTest) -> String {
    describe_summary_at_level(summary, test, Level::FIVE_PERCENT)
}

/// As [`describe_summary`], with enough digits to tell the p-value from `alpha`.
pub fn describe_summary_at_level(summary: ResultSummary, test: SummaryTest, alpha: Level) -> String {
    let p_text = Number::from(test.original.p_value()).format_distinct(alpha.into(), P_VALUE_DIGIT_COUNT);
    let p_equation = format_equation("p", p_text);
    let get_noun = |scale| {
        if scale == SummaryScale::Ratio {
            "a ratio"
        } else {
            "an estimate"
        }
    };
    let figures = match summary {
        ResultSummary::PValue(_) => return p_equation,
        ResultSummary::T { t, df } => format!("t({}) = {}", format_figure(df), format_figure(t)),
        ResultSummary::Z { z } => format!("z = {}", format_figure(z)),
        ResultSummary::Correlation { r, df } => format!("r({}) = {}", format_figure(df), format_figure(r)),
        ResultSummary::F { f, df } => format!("F(1, {}) = {}", format_figure(df), format_figure(f)),
        ResultSummary::ChiSquared { value } => format!("χ²(1) = {}", format_figure(value)),
        ResultSummary::Estimate {
            estimate, se, scale, ..
        } => {
            let se_name = if scale == SummaryScale::Ratio {
                "SE of its logarithm"
            } else {
                "SE"
            };
            format!(
                "{} of {}, {se_name} {}",
                get_noun(scale),
                format_figure(estimate),
                format_figure(se)
            )
        }
        ResultSummary::Interval(interval) => {
            let estimate = interval
                .estimate
                .unwrap_or(interval.scale.back_transform(test.effect.value));
            format!(
                "{} of {}, {} CI {} to {}",
                get_noun(interval.scale),
                format_input(estimate),
                format_percent(interval.confidence),
                format_figure(interval.low),
                format_figure(interval.high)
            )
        }
    };
    format!("{figures}, {p_equation}")
}

/// "0.36", or "above 0.99".
pub fn format_probability(probability: Probability) -> String {
    format_qualified("", format!("{:.2}", Number::from(probability)))
}

/// What the headline and the detail of a forecast state.
pub struct ForecastAnswer {
    pub summary: ResultSummary,
    pub test: SummaryTest,
    pub alpha: Level,
    pub size_ratio: f64,
    pub lead_model: EffectModel,
    pub predictive: Probability,
    pub shrunk: Probability,
}

impl ForecastAnswer {
    pub fn from_output(output: &ForecastOutput) -> Self {
        let params = &output.params;
        Self {
            summary: params.summary,
            test: params.test,
            alpha: params.alpha,
            size_ratio: params.size_ratio,
            lead_model: params.lead_model,
            predictive: output.predictive.agreement,
            shrunk: output.shrunk.agreement,
        }
    }

    pub fn get_lead_probability(&self) -> Probability {
        if self.lead_model == EffectModel::Shrunk {
            self.shrunk
        } else {
            self.predictive
        }
    }

    pub fn write_headline(&self) -> String {
        let outcome = if self.test.original.is_significant(self.alpha) {
            "be significant again, in the same direction,"
        } else {
            "again not be significant"
        };
        format!(
            "A repeat {} would {outcome} with probability {}.",
            describe_size_ratio(self.size_ratio),
            format_probability(self.get_lead_probability())
        )
    }

    pub fn write_detail(&self) -> String {
        let opening = format!(
            "That is for {} (α = {})",
            describe_summary_at_level(self.summary, self.test, self.alpha),
            format_input(self.alpha.get())
        );
        if self.lead_model == EffectModel::Shrunk {
            return format!(
                "{opening}, after shrinkage, since published effects tend to be overstated. At face value it is {}.",
                format_probability(self.predictive)
            );
        }
        format!(
            "{opening}, at face value, as suits a planned analysis. After shrinkage for a published result it is {}.",
            format_probability(self.shrunk)
        )
    }
}

fn describe_size_ratio(size_ratio: f64) -> String {
    if size_ratio == 1.0 {
        return "of the same size".to_owned();
    }
    format!("{} times the size", format_input(size_ratio))
}

/// "needs 156 participants (5.207 times the original)", or why no size suffices.
pub fn describe_required_size(size: RequiredRepeatSize) -> String {
    match size {
        RequiredRepeatSize::Attainable {
            ratio,
            participant_count,
        } => {
            let multiple = format!("{} times the original size", Number::Real(ratio).round_up());
            match participant_count {
                Some(count) => format!("needs {} ({multiple})", format_count(count, "participant")),
                None => format!("needs {multiple}"),
            }
        }
        RequiredRepeatSize::Unattainable { max_power } => format!(
            "cannot be reached at any size (the limit is {})",
            format_qualified("", Number::Percentage(max_power.get()).round_down())
        ),
    }
}

pub fn write_methods(output: &ForecastOutput) -> String {
    let params = &output.params;
    let event = if output.is_significant {
        "is significant in the same direction (a rejection in the opposite tail does not count as agreement)"
    } else {
        "is also not significant in either direction"
    };
    let lead = if params.lead_model == EffectModel::Shrunk {
        "The shrunken forecast is primary, because the result was published or selected."
    } else {
        "The face-value forecast is primary, because the analysis was planned."
    };
    format!(
        "For the original result ({}), we computed the probability that a replication {} {event}, in two-sided tests \
         at α = {}. It is {} at face value (predictive power under a flat prior), and {} after shrinkage with the \
         prior that van Zwet, Schwab and Senn (2021, Statistics in Medicine) estimated from the Cochrane database. \
         {lead} A power of {} {} at face value, and {} after shrinkage. Both forecasts assume that the replication has \
         the same true effect.",
        describe_summary_at_level(params.summary, params.test, params.alpha),
        describe_size_ratio(params.size_ratio),
        format_input(params.alpha.get()),
        format_qualified("", Number::from(output.predictive.agreement)),
        format_qualified("", Number::from(output.shrunk.agreement)),
        format_percent(params.target_power),
        describe_required_size(output.predictive.required_size),
        describe_required_size(output.shrunk.required_size),
    )
}
