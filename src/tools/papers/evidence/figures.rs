//! The source's figures. Only their captions survive in our copy, so τ₀ = 1, a = b = 1 and the data are our choices.

use crate::analysis::evidence::means::compare_means;
use crate::analysis::evidence::p_value::calibrate_p_value;
use crate::analysis::evidence::proportions::compare_proportions;
use crate::form::Form;
use crate::link::Link;
use crate::report::Figure;
use crate::tools::evidence::{means, p_value, proportions};
use crate::tools::papers::tables::retitle_figure;

const CAPTION: &str =
    "Redrawn with the corrected formulas. Our copy of Pérez et al. (2022) keeps only the caption of this figure.";

pub fn build_figures() -> Vec<Figure> {
    vec![
        build_means_figure("n1=25&n2=25", "Two means, n = 50: P(H₀) with τ₀ = 1"),
        build_means_figure("n1=50&n2=50", "Two means, n = 100: P(H₀) with τ₀ = 1"),
        build_proportions_figure("s1=16&n1=25&s2=9&n2=25", "Fisher's test, n = 50: P(H₀) with a = b = 1"),
        build_proportions_figure(
            "s1=30&n1=50&s2=20&n2=50",
            "Fisher's test, n = 100: P(H₀) with a = b = 1",
        ),
        build_bound_figure(),
    ]
}

/// A form with the inputs of `query`, so that the other parameters take the page's defaults.
fn create_form(query: &str) -> Form {
    Form::new(Link::parse(&format!("?{query}")))
}

fn finish_figure(figure: Figure, title: &str) -> Figure {
    retitle_figure(figure, title).half().caption(CAPTION)
}

fn build_means_figure(query: &str, title: &str) -> Figure {
    let params = means::read_params(&create_form(query)).expect("the inputs are valid");
    let output = compare_means(&params).expect("the default samples vary");
    finish_figure(means::build_posterior_figure(&output), title)
}

fn build_proportions_figure(query: &str, title: &str) -> Figure {
    let form = create_form(&format!("{query}&alternative=greater"));
    let params = proportions::read_params(&form).expect("the inputs are valid");
    finish_figure(
        proportions::build_posterior_figure(&compare_proportions(&params)),
        title,
    )
}

fn build_bound_figure() -> Figure {
    let params = p_value::read_params(&create_form("p=0.05")).expect("the inputs are valid");
    finish_figure(
        p_value::build_bound_figure(&calibrate_p_value(&params)),
        "The lower bound: eq. 13 for four ξ₀",
    )
}
