//! The inputs of `evidence/results`.

use crate::analysis::evidence::results::{PValueColumns, ResultsParams, ResultsSource};
use crate::dataset::normalize_name;
use crate::form::{Control, Form, FormResult};
use crate::report::Number;
use crate::tools::common::fields::create_alpha_field;
use crate::tools::data::{DataInput, Source};
use crate::tools::evidence::fields::read_prior;

pub const EXAMPLE_TEXT: &str = "Simulated example; no study is behind it.\n\nRecall was better after sleep than after waking, t(58) = 2.31, p = .024. The \
    effect of list length was strong, F(2, 116) = 31.40, p = 1.3 × 10⁻¹¹, and the interaction was significant, F(2, 116) = 2.41, p = .03. \
    Dropout did not differ between groups, χ²(1, N = 64) = 0.27, p = .60. Hours of sleep went with recall, r(28) = .38, p < .05, as did \
    confidence, t(30) = 2.0, p < .05. A rank test agreed, z = 2.58, p = .010. Age made no difference (p = .41).";
/// Several times the length of a thesis.
const MAX_CHARACTER_COUNT: u64 = 2_000_000;
/// Normalised names of a column of p-values, without separators.
const P_VALUE_COLUMN_NAMES: [&str; 5] = ["p", "pval", "pvalue", "pvalues", "sig"];

pub fn read_params(form: &Form, data: &DataInput<'_>) -> FormResult<ResultsParams> {
    let text = form
        .field("text", "Results section", Control::TextArea, parse_text)
        .hint("It stays in this browser, and out of the link.")
        .read_optional("Paste a results section here, such as t(28) = 2.20, p = .036");
    if data.source == Source::Typed {
        let text = text.map(|text| ResultsSource::Text(text.as_deref().unwrap_or(EXAMPLE_TEXT).into()));
        return read_standards(form, || text);
    }
    let p_values = data.read_column("column", "p-values", guess_p_value_column(data));
    let sample_sizes = match data.read_optional_column("n_column", "Sample sizes", "n") {
        Ok(Some(column)) => data.read_numeric("n_column", column).map(Some),
        Ok(None) => Ok(None),
        Err(error) => Err(error),
    };
    read_standards(form, || {
        let filter = data.read_row_filter();
        text?;
        Ok(ResultsSource::Columns(PValueColumns {
            p_values: p_values?,
            sample_sizes: sample_sizes?,
            filter: filter?,
        }))
    })
}

/// Reads α and the prior. `finish_source` reads the fields of the source that follow them in the form.
fn read_standards(form: &Form, finish_source: impl FnOnce() -> FormResult<ResultsSource>) -> FormResult<ResultsParams> {
    form.begin_group("Standards");
    let alpha = create_alpha_field(form, "Base level, α").read_with_default(0.05);
    let prior = read_prior(form);
    Ok(ResultsParams {
        source: finish_source()?,
        alpha: alpha?,
        prior: prior?,
    })
}

fn parse_text(text: &str) -> Result<String, String> {
    if text.chars().count() as u64 > MAX_CHARACTER_COUNT {
        return Err(format!(
            "This is longer than the limit of {} characters.",
            Number::Count(MAX_CHARACTER_COUNT)
        ));
    }
    Ok(text.to_owned())
}

/// The name of the first column that is named like p-values, or "".
fn guess_p_value_column<'a>(data: &'a DataInput<'_>) -> &'a str {
    for column in data.columns() {
        let name = normalize_name(&column.name).replace([' ', '-', '_', '.'], "");
        if P_VALUE_COLUMN_NAMES.contains(&name.as_str()) {
            return &column.name;
        }
    }
    ""
}
