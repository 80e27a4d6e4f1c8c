//! The page's wording of the library's errors.

use crate::form::UserMessage;
use crate::stats::Error;

/// Explains `error` in the terms of the page, with advice where there is any.
pub fn explain_error(error: &Error) -> String {
    let sentence = match error {
        Error::InvalidProbability { .. } => "A probability must lie from 0 to 1.",
        Error::InvalidLevel { .. } => "A level must lie strictly between 0 and 1.",
        Error::CountExceedsTotal { .. } => "A count cannot exceed its total.",
        Error::ZeroCount { .. } | Error::TooFewObservations { .. } => "There are too few observations.",
        Error::SizeLimitExceeded { .. } => "This size is above the limit of the exact computation.",
        Error::RootNotBracketed { .. } | Error::RootNotConverged { .. } => {
            "The numerical search found no solution for these inputs. Try less extreme values."
        }
        Error::UninformativeDesign { .. } => {
            "This design carries no information: people with and without the trait say yes equally often. \
             The two chances of a yes must differ."
        }
        Error::EveryAnswerForced { .. } => {
            "The forced answers leave nobody to tell the truth. Together they must stay below 1."
        }
        Error::IdenticalGroupProbabilities { .. } => {
            "The two groups need different devices, or the second unknown cannot be told from the prevalence."
        }
        Error::EqualHypotheses { .. } => "The two prevalences are the same, so no sample can tell them apart.",
        Error::PrevalenceNotInAlternative { .. } => {
            "This prevalence is on the wrong side of π₀ for the alternative. Change one of the two."
        }
        Error::PowerBelowLevel { .. } => "The power must exceed α, which a test has with no effect at all.",
        Error::TooManyRespondents { required, .. } => {
            return format!("This needs about {required} respondents, which is too many.");
        }
        Error::NoVariance { .. } | Error::StatisticOverflow { .. } => {
            "There is no variance to judge the difference by. At least one standard deviation must be above 0."
        }
        Error::NonPositivePenalisedCutoff { .. } => {
            "The formula's bracket, χ² + ln b + C, is not positive, so the approximation does not exist."
        }
        Error::LevelReachesOne { .. } => {
            "The formula gives 1 or more, which is no significance level: the sample is too small for it."
        }
        Error::EffectTooSmall { .. } => "This effect is too small to detect with a billion observations in each group.",
        Error::EmptyClass { .. } => "This actual class has no cases, so there is no ESS. Each row needs at least one.",
        Error::ResampleTooSmall { .. } => {
            "A resample needs at least two cases, one for each class. Raise the fraction, or enter more cases."
        }
        Error::ConstantScore { .. } => "Every case has the same score, so there is nowhere to cut.",
        Error::Collinear { .. } => "A column is constant, or follows from the others.",
        Error::ColumnRangeTooSmall { .. } => {
            "The values are so close together that their coefficient would overflow. Multiply them by a power of ten."
        }
        Error::ConstantResponse { .. } => "The response has the same value in every row used.",
        Error::PerfectFit { .. } => "These columns give the response exactly, so no noise is left to test against.",
    };
    sentence.to_owned()
}

/// Makes `Form::check` and `Form::set_error` show the page's wording, never the library's message.
impl UserMessage for Error {
    fn to_user_message(&self) -> String {
        explain_error(self)
    }
}
