//! From an exercise and a submission to a result.

pub mod adjust;
pub mod points;
pub mod results;
