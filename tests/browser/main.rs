//! The built app in `dist/`, driven in real browsers. `./dev test` builds it and installs them.

mod accessibility;
mod classifier;
mod controls;
mod data;
mod data_identity;
mod deployment;
mod driver;
mod evidence;
mod formats;
mod hosting;
mod navigation;
mod planning;
mod replication_data;
mod replication_outcome;
mod replication_result;
mod resilience;
mod server;
mod survey_answer_types;
mod survey_arms;
mod teaching;
mod walk;
