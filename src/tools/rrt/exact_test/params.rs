//! The fields of `rrt/test`.

use crate::analysis::rrt::adaptive::LevelRule;
use crate::analysis::rrt::design::DesignTemplate;
use crate::analysis::rrt::exact_test::{ExactTestParams, SurveySample};
use crate::form::{Choice, Form, FormResult};
use crate::report::Number;
use crate::stats::rrt::Answers;
use crate::tools::common::fields::read_confidence;
use crate::tools::rrt::MAX_RESPONDENT_COUNT;
use crate::tools::rrt::designs::read_design;
use crate::tools::rrt::hypotheses::read_hypotheses;

const LEVEL_RULES: [Choice<LevelRule>; 2] = [
    Choice::new("fixed", "α as given", LevelRule::Fixed),
    Choice::new("adaptive", "α adapted to n", LevelRule::Adaptive),
];

pub fn read_params(form: &Form) -> FormResult<ExactTestParams> {
    form.begin_group("Survey");
    let design = read_design(form, DesignTemplate::Greenberg);
    let sample_size = form
        .count("n", "Sample size, n", 1..=MAX_RESPONDENT_COUNT)
        .log_slider(5, 5000)
        .read_with_default(30);
    let max_yes_count = sample_size.unwrap_or(MAX_RESPONDENT_COUNT);
    let sample = read_sample(form, max_yes_count);
    let hypotheses = read_hypotheses(form, 0.7);

    form.begin_collapsed_group("More options");
    let level_rule = form.select("level", "Level", &LEVEL_RULES).read_with_default("fixed");
    let repeat_size = form
        .count("m", "Size of the repeat, m", 1..=MAX_RESPONDENT_COUNT)
        .log_slider(5, 5000)
        .read_optional("same");
    let manual_threshold = form
        .count("threshold", "Threshold set by hand", 0..=max_yes_count)
        .hint("The first count that rejects H₀.")
        .read_optional("from α");
    let mrp_threshold = form
        .probability("z", "Read the MRP curves at z")
        .read_with_default(ExactTestParams::DEFAULT_MRP_THRESHOLD);
    let confidence = read_confidence(form);

    let sample_size = sample_size?;
    Ok(ExactTestParams {
        design: design?,
        hypotheses: hypotheses?,
        sample: sample?,
        repeat_size: repeat_size?.unwrap_or(sample_size),
        level_rule: level_rule?,
        manual_threshold: manual_threshold?,
        mrp_threshold: mrp_threshold?,
        confidence: confidence?,
    })
}

/// Reads the count of yes answers in a sample of `size`.
fn read_sample(form: &Form, size: u64) -> FormResult<SurveySample> {
    let yes_count = form
        .count("yes", "Yes answers, y", 0..=MAX_RESPONDENT_COUNT)
        .slider(0.0, size as f64, 1.0)
        .read_optional("not yet")?;
    let Some(yes_count) = yes_count else {
        return Ok(SurveySample::Planned { size });
    };
    let Ok(answers) = Answers::new(yes_count, size) else {
        let message = format!(
            "That is more than were asked. Enter 0 to n, which is {}.",
            Number::Count(size)
        );
        return Err(form.set_error("yes", message));
    };
    Ok(SurveySample::Observed(answers))
}
