//! `seesay doctor`

use super::Exit;
use crate::base::fault::Fault;

/// Show the toolchains found here, and try each of the sandbox's guarantees
#[derive(clap::Args)]
#[command(after_help = "Example:\n  seesay doctor")]
pub struct Args {}

pub fn run(_: &Args) -> Result<Exit, Fault> {
    Err(Fault::Grader("doctor is not built yet".to_owned()))
}
