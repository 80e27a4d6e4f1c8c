//! Links from a test on any page to its forecast on `replication/result`.

use super::link_inputs::{LINK_DIGIT_COUNT, MAX_SAMPLE_SIZE, format_link_p_value};
use crate::form::MIN_LN_P;
use crate::link::Link;
use crate::number_parser::format_significant;
use crate::stats::{Level, LnProbability};

pub const REPLICATION_ROUTE: &str = "replication/result";

/// The largest magnitude of a statistic, an estimate or a standard error that the page accepts.
pub const MAX_MAGNITUDE: f64 = 1e100;

/// The largest degrees of freedom that the page accepts.
pub const MAX_DF: f64 = 1e10;

/// How a result came to be reported, which decides the forecast that leads.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum ResultOrigin {
    /// Read in the literature, or selected for its significance.
    Published,
    /// A planned analysis, reported whatever its outcome.
    Planned,
}

impl ResultOrigin {
    pub const fn input_value(self) -> &'static str {
        match self {
            Self::Published => "published",
            Self::Planned => "planned",
        }
    }
}

/// The optional inputs of a link. Each builder returns `None` for figures that the page would reject.
///
/// The page's defaults are an unknown size, α = 0.05 and a published result.
#[derive(Debug, Clone, Copy, PartialEq, Default)]
pub struct ReplicationLink {
    /// The total sample size.
    pub n: Option<u64>,
    /// The two-sided significance level.
    pub alpha: Option<Level>,
    pub origin: Option<ResultOrigin>,
}

impl ReplicationLink {
    pub fn build_from_t(self, t: f64, df: f64) -> Option<Link> {
        let is_accepted = t.abs() <= MAX_MAGNITUDE && (1.0..=MAX_DF).contains(&df);
        is_accepted.then(|| self.build("t", format_number(t)).with("df", format_number(df)))
    }

    pub fn build_from_z(self, z: f64) -> Option<Link> {
        (z.abs() <= MAX_MAGNITUDE).then(|| self.build("z", format_number(z)))
    }

    /// For a difference, or the logarithm of a ratio, whose estimate is normally distributed.
    pub fn build_from_estimate(self, estimate: f64, se: f64) -> Option<Link> {
        let is_accepted = estimate.abs() <= MAX_MAGNITUDE && (MAX_MAGNITUDE.recip()..=MAX_MAGNITUDE).contains(&se);
        is_accepted.then(|| {
            self.build("estimate", format_number(estimate))
                .with("se", format_number(se))
        })
    }

    /// `p` is two-sided, from a test of one parameter.
    pub fn build_from_p(self, p: LnProbability) -> Option<Link> {
        (p.ln() >= MIN_LN_P).then(|| self.build("p", format_link_p_value(p)))
    }

    fn build(self, statistic: &str, value: String) -> Link {
        let mut link = Link::new(REPLICATION_ROUTE)
            .with("statistic", statistic)
            .with("value", value);
        if let Some(n) = self.n.filter(|n| (2..=MAX_SAMPLE_SIZE).contains(n)) {
            link = link.with("n", n);
        }
        if let Some(alpha) = self.alpha {
            link = link.with("alpha", format_number(alpha.get()));
        }
        if let Some(origin) = self.origin {
            link = link.with("origin", origin.input_value());
        }
        link
    }
}

fn format_number(value: f64) -> String {
    format_significant(value, LINK_DIGIT_COUNT)
}
