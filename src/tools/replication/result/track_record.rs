//! How the forecasts fared on studies that were really repeated.
//!
//! The figures are aggregates of the `RProjects` data of the R package ReplicationSuccess 1.3.3: the 132 originals
//! that were significant at 0.05, each forecast at the actual size of its replication.

use crate::report::{Number, Table};
use crate::row;

pub const TRACK_RECORD: &str = "Such forecasts have been too hopeful. Of 132 significant findings that were really \
                                repeated, 51% held, where the face-value forecast expected 85% and the shrunken one \
                                69%.";

pub const TRACK_RECORD_CREDIT: &str = "The data are from four replication projects in psychology, economics, social \
                                       science and philosophy, as compiled in the R package ReplicationSuccess.";

struct ForecastScore {
    name: &'static str,
    mean_forecast: f64,
    brier_score: f64,
}

const SCORES: [ForecastScore; 4] = [
    ForecastScore {
        name: "Plug-in",
        mean_forecast: 0.919,
        brier_score: 0.392,
    },
    ForecastScore {
        name: "At face value",
        mean_forecast: 0.847,
        brier_score: 0.331,
    },
    ForecastScore {
        name: "After shrinkage",
        mean_forecast: 0.694,
        brier_score: 0.242,
    },
    ForecastScore {
        name: "The observed rate, 67 of 132",
        mean_forecast: 0.508,
        brier_score: 0.250,
    },
];

pub fn build_track_record_table() -> Table {
    let rows = SCORES.iter().map(|score| {
        row![
            score.name,
            Number::Percentage(score.mean_forecast),
            Number::Decimals(score.brier_score, 3)
        ]
    });
    let caption = "A lower Brier score is better; its standard error is 0.01 to 0.04. The findings are from the \
                   Open Science Collaboration (2015), Camerer et al. (2016, 2018) and Cova et al. (2021), whose rates \
                   range from 32% to 77%. They are not a random sample of research.";
    Table::new(
        "track-record",
        "Forecasts for 132 real replications",
        &["Forecast", "Mean", "Brier score"],
    )
    .rows(rows)
    .caption(caption)
}
