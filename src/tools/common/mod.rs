//! What tools of different families share.

pub mod errors;
pub mod fields;
pub mod forecast;
pub mod format;
mod link_inputs;
pub mod p_value;
pub mod replication_link;
