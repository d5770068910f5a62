//! The faults that stop a command. A student's mistake is never one: it is a verdict.

use std::fmt;
use std::io;
use std::path::Path;

/// Why a command cannot go on. The message names the cause and the fix.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Fault {
    /// Bad usage, or a mistake in the exercise or in another file of the instructor's.
    Author(String),
    /// This machine cannot do the work: no compiler, no disk, no sandbox.
    Grader(String),
}

impl Fault {
    /// A file that the user named cannot be read.
    pub fn unreadable(path: &Path, error: &io::Error) -> Self {
        Self::Author(format!("cannot read {}: {error}", path.display()))
    }

    /// A file of seesay's own making cannot be written.
    pub fn unwritable(path: &Path, error: &io::Error) -> Self {
        Self::Grader(format!(
            "cannot write {}: {error}. Check that the folder is writable and the disk has room",
            path.display()
        ))
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (Self::Author(message) | Self::Grader(message)) = self;
        f.write_str(message)
    }
}

impl std::error::Error for Fault {}
