//! The fields of the sampling design, and its wording.

use crate::analysis::columns::ColumnHandle;
use crate::analysis::rrt::survey::sampling::{
    InvalidSamplingCell, SamplingDesign, SamplingRole, WeightColumn, WeightKind,
};
use crate::form::{Choice, Form, FormError, FormResult};
use crate::report::Report;
use crate::tools::common::format::{format_count, format_list, quote_text};
use crate::tools::data::{DataInput, describe_cell};

/// With fewer degrees of freedom, a design-based variance is too unstable to pass without a warning.
const MIN_RELIABLE_DEGREES_OF_FREEDOM: u64 = 8;
/// More names than this would bury the rest of a warning.
const MAX_LISTED_STRATUM_COUNT: usize = 8;

/// Reads the "Sampling design" group. The source must have a dataset.
pub fn read_sampling_design(form: &Form, data: &DataInput<'_>) -> FormResult<SamplingDesign> {
    let declared_column = data.columns().iter().find(|column| column.metadata.is_weight);
    if declared_column.is_some() {
        form.begin_group("Sampling design");
    } else {
        form.begin_collapsed_group("Sampling design");
    }
    let is_given = |name: &str| form.raw_value(name).is_some_and(|text| !text.trim().is_empty());
    let declared_weight = match declared_column {
        Some(column) if !is_given("weight") && !is_given("inclusion_probability") => {
            read_declared_weight(form, data, &column.name)
        }
        _ => Ok(None),
    };
    let weight = data.read_optional_column("weight", "Sampling weights", "");
    let probability = data.read_optional_column("inclusion_probability", "Or inclusion probabilities", "");
    let stratum = data.read_optional_column("stratum", "Strata", "");
    let cluster = data.read_optional_column("cluster", "Clusters (primary sampling units)", "");
    let read_weights = |column: ColumnHandle, kind: WeightKind| {
        let values = data.read_numeric(get_weight_field(kind), column)?;
        Ok(Some(WeightColumn { values, kind }))
    };
    let weights = match (weight?.or(declared_weight?), probability?) {
        (None, None) => None,
        (Some(column), None) => read_weights(column, WeightKind::SamplingWeight)?,
        (None, Some(column)) => read_weights(column, WeightKind::InclusionProbability)?,
        (Some(_), Some(_)) => {
            let message = "Give either weights or inclusion probabilities: one is the reciprocal of the other.";
            return Err(form.set_error("inclusion_probability", message));
        }
    };
    Ok(SamplingDesign {
        weights,
        stratum: stratum?,
        cluster: cluster?,
        population: None,
    })
}

/// [`read_sampling_design`] with the finite population correction, which only a prevalence supports.
pub fn read_finite_sampling_design(form: &Form, data: &DataInput<'_>) -> FormResult<SamplingDesign> {
    let design = read_sampling_design(form, data);
    let column = data.read_optional_column("fpc", "Population size, for a one-stage sample", "")?;
    let population = column.map(|column| data.read_numeric("fpc", column)).transpose()?;
    Ok(SamplingDesign { population, ..design? })
}

/// Asks whether to use the weight variable that the file declares. Returns it if so.
fn read_declared_weight(form: &Form, data: &DataInput<'_>, name: &str) -> FormResult<Option<ColumnHandle>> {
    let choices = [
        Choice::new("", "Not chosen", None),
        Choice::new("sampling", "Use it as sampling weights", Some(true)),
        Choice::new("ignore", "Ignore it", Some(false)),
    ];
    let label = format!("The file's weight variable, {}", quote_text(name));
    match form.select("declared_weight", &label, &choices).read_with_default("")? {
        Some(true) => Ok(data.get_dataset()?.find_column(name)),
        Some(false) => Ok(None),
        None => {
            let message = format!("The file is weighted by {}. Say whether to use it.", quote_text(name));
            Err(form.set_error("declared_weight", message))
        }
    }
}

fn get_weight_field(kind: WeightKind) -> &'static str {
    match kind {
        WeightKind::SamplingWeight => "weight",
        WeightKind::InclusionProbability => "inclusion_probability",
    }
}

pub fn set_sampling_error(form: &Form, error: &InvalidSamplingCell) -> FormError {
    let cell = describe_cell(&error.column, error.row);
    let SamplingRole::Weight(kind) = error.role else {
        let message = format!(
            "{cell}. Every row of a stratum needs the same value: the number of its clusters (or people) in the \
             population, which is at least the number sampled, or else its sampling fraction."
        );
        return form.set_error("fpc", message);
    };
    let rule = match kind {
        WeightKind::SamplingWeight => "A weight cannot be negative",
        WeightKind::InclusionProbability => "An inclusion probability must be above 0 and at most 1",
    };
    let message = format!("{cell}. {rule}. Correct it, or list it as a missing code under “Reading the file”.");
    form.set_error(get_weight_field(kind), message)
}

/// For example, "weights “w”, strata “region” and clusters “school”".
pub fn describe_sampling_design(sampling: &SamplingDesign) -> String {
    let mut phrases = Vec::new();
    if let Some(weights) = &sampling.weights {
        let noun = match weights.kind {
            WeightKind::SamplingWeight => "weights",
            WeightKind::InclusionProbability => "inclusion probabilities",
        };
        phrases.push(format!("{noun} {}", quote_text(&weights.values.column.name)));
    }
    if let Some(column) = &sampling.stratum {
        phrases.push(format!("strata {}", quote_text(&column.name)));
    }
    if let Some(column) = &sampling.cluster {
        phrases.push(format!("clusters {}", quote_text(&column.name)));
    }
    if let Some(population) = &sampling.population {
        let name = quote_text(&population.column.name);
        phrases.push(format!(
            "a finite population correction from {name} (for prevalences only)"
        ));
    }
    format_list(&phrases)
}

pub fn add_simple_sampling_note(report: &mut Report) {
    report.add_paragraph("These results assume simple random sampling: equal weights, no strata and no clusters.");
}

/// Warns of strata with a single cluster, and of few `degrees_of_freedom`.
pub fn add_sampling_warnings(report: &mut Report, single_cluster_strata: &[String], degrees_of_freedom: u64) {
    if !single_cluster_strata.is_empty() {
        let listed = single_cluster_strata.iter().take(MAX_LISTED_STRATUM_COUNT);
        let mut names: Vec<String> = listed.map(|name| quote_text(name)).collect();
        if single_cluster_strata.len() > names.len() {
            names.push(format_count(
                (single_cluster_strata.len() - names.len()) as u64,
                "other",
            ));
        }
        let subject = match names.as_slice() {
            [name] => format!("The stratum {name} has"),
            _ => format!("The strata {} each have", format_list(&names)),
        };
        let text = format!(
            "{subject} only one cluster, which gives no variance within the stratum. Such a cluster is compared \
             with the overall mean instead, which tends to overstate the standard error. Consider merging it with \
             a similar stratum."
        );
        report.add_warning(text, None);
    }
    if degrees_of_freedom == 0 {
        let text = "An estimate whose rows lie in one cluster per stratum has no degrees of freedom, so it has no \
                    standard error or interval.";
        report.add_warning(text, None);
    } else if degrees_of_freedom < MIN_RELIABLE_DEGREES_OF_FREEDOM {
        let text = format!(
            "An estimate rests on only {} of freedom (clusters minus strata), so its standard error is imprecise.",
            format_count(degrees_of_freedom, "degree")
        );
        report.add_warning(text, None);
    }
}
