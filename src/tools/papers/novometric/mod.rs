//! The tables, figures and claims of Rhodes (2020).

mod cases;
mod claims;

use self::cases::{CLASSIFIERS, PaperClassifier, SEEDS, get_other_seed};
pub use self::claims::check_claims;
use super::comparison::PublishedValue;
use super::tables::{PublishedTable, retitle_figure};
use crate::analysis::classifier::bootstrap::{BootstrapParams, ExactLimitsParams, compute_exact_limits, run_bootstrap};
use crate::analysis::classifier::sampling::{BootstrapSampler, SamplingParams, TableOrigin};
use crate::report::Figure;
use crate::runtime::RunContext;
use crate::stats::Level;
use crate::stats::novometric::RSampler;
use crate::stats::pace::Pace;
use crate::tools::classifier::bootstrap::figures::build_bootstrap_figure;

pub async fn recompute_tables(context: &RunContext) -> Vec<PublishedTable> {
    let mut ess_values = Vec::new();
    let mut limits = Vec::new();
    for (index, classifier) in (0..).zip(&CLASSIFIERS) {
        ess_values.push(PublishedValue::new(
            format!("{} of 100 right", classifier.correct_count),
            classifier.published_ess,
            classifier.create_config().table().ess(),
            Some(&classifier.build_link("classifier/bootstrap")),
        ));
        let pace = context.progress_scope("Replaying Table 2", index, CLASSIFIERS.len() as u64);
        limits.extend(compare_limits(classifier, &pace).await);
    }
    vec![
        PublishedTable::new("ESS: Tables 1, 3 and 4", ess_values),
        PublishedTable::new("Table 2: limits for two seeds, beside the exact ones", limits),
    ]
}

async fn compare_limits(classifier: &PaperClassifier, pace: &impl Pace) -> Vec<PublishedValue> {
    let exact = compute_exact_limits(&ExactLimitsParams::new(&classifier.create_config()), pace).await;
    let mut values = Vec::new();
    for (seed, published) in SEEDS.into_iter().zip(&classifier.published_limits) {
        let run = classifier.create_emulator().run_seed(seed, pace).await;
        let name = format!("ESS {}, seed {seed}", classifier.published_ess);
        let link = classifier.build_seed_link(seed);
        let model = PublishedValue::new(
            format!("{name}, model"),
            published.model_lower,
            exact.model_lower,
            Some(&link),
        );
        let model_convention = "NOVOboot draws the model from one random half of the data.";
        values.push(model.with_convention(run.model.limit.unwrap_or(f64::NAN), model_convention, Some(&link)));
        let chance = PublishedValue::new(
            format!("{name}, chance"),
            published.chance_upper,
            exact.chance_upper,
            Some(&link),
        );
        let chance_convention = "A simulated limit varies a little with the seed.";
        values.push(chance.with_convention(run.chance.limit.unwrap_or(f64::NAN), chance_convention, Some(&link)));
    }
    values
}

pub async fn build_figures(context: &RunContext) -> Vec<Figure> {
    let figure_count = (CLASSIFIERS.len() * SEEDS.len()) as u64;
    let mut figures = Vec::new();
    for (number, classifier) in (1..).zip(&CLASSIFIERS) {
        for (letter, seed) in ('A'..).zip(SEEDS) {
            let params = BootstrapParams {
                prevalence: None,
                sampling: SamplingParams {
                    origin: TableOrigin::Prespecified,
                    config: classifier.create_config(),
                    confidence: Level::NINETY_FIVE_PERCENT,
                    sampler: BootstrapSampler::Novoboot(RSampler::Rounding),
                },
                primary_seed: seed.into(),
                confirming_seed: get_other_seed(seed).into(),
                single_resample_count: 0,
            };
            let pace = context.progress_scope("Redrawing the figures", figures.len() as u64, figure_count);
            let output = run_bootstrap(&params, &pace).await;
            let figure = build_bootstrap_figure(&output).expect("a finished bootstrap has a figure");
            let title = format!("Figure {number}{letter}: ESS {}, seed {seed}", classifier.published_ess);
            let caption =
                "Bars replay the run of Rhodes (2020). Curves are the exact distributions for the whole table.";
            figures.push(retitle_figure(figure, &title).half().caption(caption));
        }
    }
    figures
}
