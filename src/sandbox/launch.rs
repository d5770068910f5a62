//! What a process is started with, what it may use, and how each of its steps can end.

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::Scratch;

pub struct Launch<'a> {
    /// Absolute, and beneath something readable.
    pub program: &'a Path,
    pub args: &'a [OsString],
    /// Added to the fixed environment, or replacing its variables of the same name.
    pub env: &'a [(String, OsString)],
    /// The working folder, and the only writable place.
    pub scratch: &'a Scratch,
    /// What may be read and run besides the system's own files: toolchains, other scratch folders.
    pub readable: &'a [PathBuf],
    pub stdin: &'a [u8],
    /// Whether it gets requests and sends replies, through the paths in `SEESAY_REQUESTS` and
    /// `SEESAY_REPLIES`. On Unix these are also its descriptors 3 and 4.
    pub channel: bool,
}

impl Launch<'_> {
    /// The whole environment, given the host's `PATH` and the paths of the channel's two ends.
    pub(super) fn environment<'a>(
        &'a self,
        path: &'a OsStr,
        [requests, replies]: [&'a OsStr; 2],
    ) -> BTreeMap<&'a str, &'a OsStr> {
        let scratch = self.scratch.path().as_os_str();
        let mut all = BTreeMap::from([("PATH", path), ("HOME", scratch), ("TMPDIR", scratch)]);
        let fixed = [("LANG", "C.UTF-8"), ("TZ", "UTC"), ("USER", "student")];
        all.extend(fixed.map(|(name, value)| (name, OsStr::new(value))));
        if self.channel {
            all.extend([("SEESAY_REQUESTS", requests), ("SEESAY_REPLIES", replies)]);
        }
        all.extend(self.env.iter().map(|(name, value)| (name.as_str(), value.as_os_str())));
        all
    }
}

/// What one step may use.
#[derive(Debug, Clone, Copy)]
pub struct Limits {
    pub cpu: Duration,
    /// Resident, for the whole process tree.
    pub memory_bytes: u64,
    /// Stdout and stderr together.
    pub output_bytes: usize,
}

impl Limits {
    /// How long a step may sleep or block. Waiting for a busy CPU does not count.
    pub(super) fn idle(&self) -> Duration {
        self.cpu.saturating_mul(2).saturating_add(Duration::from_secs(1))
    }

    /// When a step ends whatever it seems to be doing.
    pub(super) fn elapsed(&self) -> Duration {
        self.cpu.saturating_mul(30).saturating_add(Duration::from_secs(30))
    }
}

#[derive(Debug)]
pub struct Step {
    pub end: End,
    pub stdout: Vec<u8>,
    pub stderr: Vec<u8>,
    /// Measured from outside, threads and children included.
    pub cpu: Duration,
}

/// After anything but `Reply`, the whole process tree is dead.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum End {
    Reply(Vec<u8>),
    Exited(i32),
    Signalled(i32),
    CpuLimit,
    WallLimit,
    /// Also too many processes, where they could not be refused one by one.
    MemoryLimit,
    /// Also too much in the scratch folder.
    OutputLimit,
    /// An oversized frame, or the channel closed by a process that lives on.
    BadReply,
}

/// What a step has printed, up to its limit.
pub(super) struct Printed {
    /// Stdout, then stderr.
    streams: [Vec<u8>; 2],
    room: usize,
    pub overflowed: bool,
}

impl Printed {
    pub fn new(limits: &Limits) -> Self {
        Self { streams: Default::default(), room: limits.output_bytes, overflowed: false }
    }

    pub fn add(&mut self, stream: usize, bytes: &[u8]) {
        let kept = bytes.len().min(self.room);
        self.streams[stream].extend_from_slice(&bytes[..kept]);
        self.room -= kept;
        self.overflowed |= kept < bytes.len();
    }

    pub fn into_step(self, end: End, cpu: Duration) -> Step {
        let [stdout, stderr] = self.streams;
        Step { end, stdout, stderr, cpu }
    }
}
