//! `seesay schema`

use super::{Exit, console};
use crate::author;
use crate::base::fault::Fault;

/// Print the JSON Schema of case files, for completion and checking in an editor
#[derive(clap::Args)]
#[command(
    after_help = "Example:\n  seesay schema > seesay.schema.json\nThen start a case file with the line: #:schema ../seesay.schema.json"
)]
pub struct Args {}

pub fn run(_: &Args) -> Result<Exit, Fault> {
    console::emit(&format!("{:#}", author::schema()))?;
    Ok(Exit::Done)
}
