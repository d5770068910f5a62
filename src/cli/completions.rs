//! `seesay completions`

use clap::CommandFactory;

use super::{Cli, Exit, console};
use crate::base::fault::Fault;

/// Print a script that completes seesay's commands in a shell
#[derive(clap::Args)]
#[command(after_help = "Example:\n  source <(seesay completions bash)")]
pub struct Args {
    shell: clap_complete::Shell,
}

pub fn run(args: &Args) -> Result<Exit, Fault> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "seesay", &mut script);
    console::write_out(|out| out.write_all(&script))?;
    Ok(Exit::Done)
}
