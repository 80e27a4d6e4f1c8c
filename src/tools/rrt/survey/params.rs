//! The fields of `rrt/survey` for yes-or-no answers.

use super::answers::{
    GroupRequirement, read_answer_source, read_optional_group, read_two_group_input, read_typed_groups,
};
use super::design_fields::{
    BY_ARM_ID, has_arm_designs, read_arm_design, read_arm_designs, read_shared_designs, set_row_design_error,
};
use super::item_fields::{read_answer_columns, read_item_layout};
use super::regression_fields::{build_regression_params, read_covariate_columns, read_regression_input};
use super::sampling_fields::read_finite_sampling_design;
use super::two_groups::{TWO_GROUP_KINDS, get_design_text};
use crate::analysis::columns::CategoricalColumn;
use crate::analysis::rrt::design::DesignTemplate;
use crate::analysis::rrt::survey::breakdown::{BreakdownParams, BreakdownSource, CountedArm};
use crate::analysis::rrt::survey::data::SurveyData;
use crate::analysis::rrt::survey::prevalence::PrevalenceParams;
use crate::analysis::rrt::survey::regression::TraitRegressionParams;
use crate::analysis::rrt::survey::row_designs::{DesignSource, RowDesignError, RowDesigns};
use crate::analysis::rrt::survey::tally::{AnswerColumns, AnswerGroup, AnswerSource, Grouping};
use crate::analysis::rrt::survey::two_groups::TwoGroupSurveyParams;
use crate::form::{Choice, Form, FormResult};
use crate::stats::rrt::TwoGroupKind;
use crate::stats::{Level, Probability};
use crate::tools::common::fields::read_confidence;
use crate::tools::data::{DataInput, Source};

pub enum SurveyParams {
    OneDesign(Box<OneDesignParams>),
    Breakdown(Box<BreakdownSurveyParams>),
    TwoGroups(Box<TwoGroupSurveyParams>),
}

/// The parameters of a simple random sample in which every respondent had the same item and device.
pub struct OneDesignParams {
    pub prevalence: PrevalenceParams,
    /// `None` without covariates.
    pub regression: Option<TraitRegressionParams>,
    /// The π₀ of the links to `rrt/test`.
    pub null_prevalence: Probability,
}

/// The parameters of a survey with arms, several items, designs from columns, or a sampling design.
pub struct BreakdownSurveyParams {
    pub breakdown: BreakdownParams,
    /// `None` without covariates.
    pub regression: Option<TraitRegressionParams>,
}

#[derive(Clone, Copy)]
enum SurveyDesign {
    OneDesign(DesignTemplate),
    ByArm,
    TwoGroups(TwoGroupKind),
}

/// The first fields of the "More options" group.
struct SurveyOptions {
    confidence: Level,
    null_prevalence: Probability,
    pools_direct_arm: bool,
}

impl SurveyOptions {
    fn build_one_design(
        &self,
        prevalence: PrevalenceParams,
        regression: Option<TraitRegressionParams>,
    ) -> SurveyParams {
        SurveyParams::OneDesign(Box::new(OneDesignParams {
            prevalence,
            regression,
            null_prevalence: self.null_prevalence,
        }))
    }

    fn build_breakdown(&self, source: BreakdownSource, regression: Option<TraitRegressionParams>) -> SurveyParams {
        let breakdown = BreakdownParams {
            source,
            pools_direct_arm: self.pools_direct_arm,
            confidence: self.confidence,
            null_prevalence: self.null_prevalence,
        };
        SurveyParams::Breakdown(Box::new(BreakdownSurveyParams { breakdown, regression }))
    }
}

/// Continues the "Design" group, which the caller begins.
pub fn read_params(form: &Form, data: &DataInput<'_>) -> FormResult<SurveyParams> {
    let designs = match read_survey_design(form, data) {
        Ok(SurveyDesign::TwoGroups(kind)) => {
            let params = read_two_group_params(form, data, kind)?;
            return Ok(SurveyParams::TwoGroups(Box::new(params)));
        }
        Ok(SurveyDesign::ByArm) if data.source == Source::Typed => return read_counted_arm_params(form, data),
        Ok(SurveyDesign::ByArm) => read_arm_designs(form, data),
        Ok(SurveyDesign::OneDesign(template)) => read_shared_designs(form, data, template),
        Err(error) => Err(error),
    };
    if data.source == Source::Typed {
        read_count_params(form, designs)
    } else {
        read_dataset_params(form, data, designs)
    }
}

fn read_survey_design(form: &Form, data: &DataInput<'_>) -> FormResult<SurveyDesign> {
    if has_arm_designs(form, data) {
        return Ok(SurveyDesign::ByArm);
    }
    let mut choices = Vec::new();
    for template in DesignTemplate::ALL {
        choices.push(Choice::new(
            template.id(),
            template.name(),
            SurveyDesign::OneDesign(template),
        ));
    }
    choices.push(Choice::new(
        BY_ARM_ID,
        "Several arms, each with its own design",
        SurveyDesign::ByArm,
    ));
    for kind in TWO_GROUP_KINDS {
        let text = get_design_text(kind);
        choices.push(Choice::new(text.id, text.name, SurveyDesign::TwoGroups(kind)));
    }
    form.select("design", "Design", &choices).read_with_default("forced")
}

fn read_options(form: &Form, has_arms: bool) -> FormResult<SurveyOptions> {
    form.begin_collapsed_group("More options");
    let confidence = read_confidence(form);
    let null_prevalence = form
        .probability("pi0", "Prevalence to test against, π₀")
        .read_with_default(0.1);
    let mut pools_direct_arm = false;
    if has_arms {
        let choices = [
            Choice::new("randomised", "The randomised arms", false),
            Choice::new("all", "Every arm, including direct questioning", true),
        ];
        pools_direct_arm = form
            .select("pool", "Arms to pool", &choices)
            .read_with_default("randomised")?;
    }
    Ok(SurveyOptions {
        confidence: confidence?,
        null_prevalence: null_prevalence?,
        pools_direct_arm,
    })
}

fn read_counts(form: &Form) -> FormResult<Vec<AnswerGroup>> {
    form.begin_group("Answers");
    read_typed_groups(form, GroupRequirement::Any)
}

fn read_count_params(form: &Form, designs: FormResult<RowDesigns>) -> FormResult<SurveyParams> {
    let groups = read_counts(form);
    let options = read_options(form, false)?;
    let prevalence = PrevalenceParams {
        design: designs?.as_fixed().expect("typed counts have no columns").clone(),
        answers: AnswerSource::Counts(groups?),
        confidence: options.confidence,
    };
    Ok(options.build_one_design(prevalence, None))
}

fn read_counted_arm_params(form: &Form, data: &DataInput<'_>) -> FormResult<SurveyParams> {
    let groups = read_counts(form);
    let mut arms = Vec::new();
    for counts in groups.iter().flatten().cloned() {
        arms.push(
            read_arm_design(form, data, &counts.name).and_then(|source| match source {
                Some(DesignSource::Fixed(design)) => Ok(CountedArm { counts, design }),
                _ => Err(set_row_design_error(
                    form,
                    &RowDesignError::ArmsWithoutDesign(vec![counts.name]),
                )),
            }),
        );
    }
    let options = read_options(form, true)?;
    groups?;
    let arms = arms.into_iter().collect::<FormResult<_>>()?;
    Ok(options.build_breakdown(BreakdownSource::Counts(arms), None))
}

fn read_dataset_params(form: &Form, data: &DataInput<'_>, designs: FormResult<RowDesigns>) -> FormResult<SurveyParams> {
    form.begin_group("Answers");
    let answers = read_answer_columns(form, data);
    let group = read_optional_group(data, "region");
    let covariate_columns = read_covariate_columns(data);
    let items = read_item_layout(form, data, answers);
    let sampling = read_finite_sampling_design(form, data);
    let options = read_options(form, form.link().get("arm").is_some());
    let regression_input = read_regression_input(form, data, covariate_columns, items.as_ref().ok());
    let row_filter = data.read_row_filter();

    let survey = SurveyData {
        items: items?,
        designs: designs?,
        sampling: sampling?,
        row_filter: row_filter?,
    };
    let regression = build_regression_params(form, &survey, regression_input?)?;
    let group = group?;
    let options = options?;
    if let Some(prevalence) = build_simple_params(&survey, group.clone(), options.confidence) {
        return Ok(options.build_one_design(prevalence, regression));
    }
    let survey = Box::new(survey);
    Ok(options.build_breakdown(BreakdownSource::Dataset { survey, group }, regression))
}

fn build_simple_params(
    survey: &SurveyData,
    group: Option<CategoricalColumn>,
    confidence: Level,
) -> Option<PrevalenceParams> {
    let simple = survey.as_simple()?;
    let columns = AnswerColumns {
        answer: simple.answer.clone(),
        grouping: group.map(|column| Grouping {
            column,
            category_pair: None,
        }),
    };
    Some(PrevalenceParams {
        design: simple.design.clone(),
        answers: AnswerSource::Dataset {
            columns,
            row_filter: survey.row_filter.clone(),
        },
        confidence,
    })
}

fn read_two_group_params(form: &Form, data: &DataInput<'_>, kind: TwoGroupKind) -> FormResult<TwoGroupSurveyParams> {
    let text = get_design_text(kind);
    let first_gamma = form
        .probability("gamma1", &format!("{} in group 1, γ₁", text.gamma_label))
        .read_with_default(0.25);
    let second_gamma = form
        .probability("gamma2", &format!("{} in group 2, γ₂", text.gamma_label))
        .read_with_default(0.75);
    form.add_remark("procedure", text.procedure);
    let answer_input = read_two_group_input(form, data);
    form.begin_collapsed_group("More options");
    let confidence = read_confidence(form);
    let answers = read_answer_source(data, answer_input);
    Ok(TwoGroupSurveyParams {
        kind,
        gammas: [first_gamma?, second_gamma?],
        answers: answers?,
        confidence: confidence?,
    })
}
