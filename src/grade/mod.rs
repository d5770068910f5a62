//! From an exercise and a submission to a result.
//!
//! `grader` readies the exercise with its `reference`. `class` and `student` bring each
//! `submission` to it, by way of the `store`. A `player` attempts each case in a `runner`, `judge`
//! or an `arbiter` rules on it, `tally` adds up, and `diagnose` looks again at what failed.

pub mod adjust;
mod arbiter;
mod ask;
mod build;
mod class;
mod diagnose;
mod failure;
mod grader;
mod hints;
mod judge;
mod player;
pub mod points;
mod recorded;
mod reference;
pub mod results;
mod runner;
mod seats;
mod store;
mod student;
mod submission;
mod tally;

pub use ask::{ask, call_once};
pub use class::Shard;
pub use grader::{Grader, Scope};
pub use store::Store;
pub use student::Marked;
