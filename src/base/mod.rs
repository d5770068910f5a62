//! What every other module needs: faults, users' text and files.

pub mod fault;
pub mod files;
pub mod text;
