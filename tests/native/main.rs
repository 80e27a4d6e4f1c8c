//! The mathematics and the tools, tested without a browser.

mod architecture;
mod classifier_reports;
mod cutpoint;
mod data_identity;
mod data_pages;
mod docs;
mod evidence;
mod evidence_claims;
mod files;
mod files_text;
mod generated;
mod links;
mod novometric;
mod papers;
mod pinned;
mod replication_outcome;
mod replication_result;
mod results;
mod results_estimates;
mod results_wording;
mod rrt_compare;
mod rrt_plan;
mod rrt_test;
mod shared_inputs;
mod support;
mod teaching;
