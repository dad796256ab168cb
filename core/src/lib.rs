//! All of Replicast's domain logic: text in, plain data out. `docs/architecture.md` has the map and the invariants.

pub mod api;
pub mod assumption;
pub mod capacity;
pub mod catalog;
pub mod check;
pub mod compare;
pub mod config;
pub mod detect;
pub mod error;
pub mod example;
pub mod generate;
pub mod guide;
pub mod hpa;
pub mod ingest;
pub mod json;
pub mod live;
pub mod loadtest;
pub mod pods;
pub mod promql;
pub mod quantity;
pub mod recording;
pub mod replay;
pub mod series;
pub mod simulate;
pub mod source;
pub mod time;
pub mod tune;
pub mod units;

pub use error::{Error, Result};
