//! exercise

pub mod generate;
