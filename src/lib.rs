//! Would this result hold if the study were run again?
//!
//! [`stats`] holds the mathematics, and is the whole crate under `default-features = false`. It is the
//! supported library interface. The other modules make up the web app and change with it.
//!
//! ```
//! use reprise::stats::rrt::{Design, ExactTest, Reproducibility};
//! use reprise::stats::{Alternative, Level, Probability};
//!
//! let design = Design::greenberg(Probability::new(0.7)?, Probability::new(0.3)?)?;
//! let test = ExactTest::new(design, Probability::new(0.7)?, Level::new(0.05)?, Alternative::Greater);
//! let rp = Reproducibility::of(test.region(30)).at(25);
//! assert_eq!(format!("{:.4} to {:.4}", rp.lower, rp.upper), "0.7340 to 0.8333");
//! # Ok::<(), reprise::stats::Error>(())
//! ```

#[cfg(feature = "engine")]
pub mod analysis;
#[cfg(feature = "cli")]
pub mod cli;
#[cfg(feature = "engine")]
pub mod dataset;
#[cfg(feature = "figures")]
pub mod document;
#[cfg(feature = "messages")]
pub mod file_format;
#[cfg(feature = "messages")]
pub mod form;
#[cfg(feature = "messages")]
pub mod link;
#[cfg(feature = "messages")]
pub mod number_parser;
#[cfg(feature = "figures")]
pub mod plot;
#[cfg(feature = "messages")]
pub mod protocol;
#[cfg(feature = "messages")]
pub mod report;
#[cfg(feature = "engine")]
pub mod runtime;
#[warn(missing_docs)]
pub mod stats;
#[cfg(feature = "engine")]
pub mod tools;
#[cfg(feature = "page")]
pub mod ui;

// The guide's example runs as a test, and the alias lets it be pasted into the crate as it stands.
#[cfg(all(doctest, feature = "engine"))]
#[doc = include_str!("../docs/contributing.md")]
struct Guide;
#[allow(unused_extern_crates)]
extern crate self as reprise;
