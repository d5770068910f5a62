//! Answers the filter's questions: may there be another thread or process, and may this signal be sent?
//!
//! `RLIMIT_NPROC` cannot do the first: it does not bind root, and it counts all of a user's processes.
//! Only numbers in registers decide an answer, so the process cannot change its question afterwards.

use std::mem::zeroed;
use std::os::fd::{AsRawFd, OwnedFd};

use super::meter::Meter;
use super::raw::call;
use super::{MOST_PROCESSES, MOST_THREADS, procfs, syscalls};

pub struct Gate {
    pub listener: OwnedFd,
    /// At least as many as are alive. They are counted afresh on reaching a bound.
    processes: usize,
    threads: usize,
}

impl Gate {
    pub fn new(listener: OwnedFd) -> Self {
        Self { listener, processes: 1, threads: 1 }
    }

    /// Call only when the listener is readable. A question vanishes if a signal interrupts the asker.
    pub fn answer(&mut self, meter: &mut Meter) {
        let listener = self.listener.as_raw_fd();
        // SAFETY: the kernel wants this plain C structure zeroed.
        let mut question: libc::seccomp_notif = unsafe { zeroed() };
        // SAFETY: the pointer is to what this request writes.
        if unsafe { call!(SYS_ioctl, listener, libc::SECCOMP_IOCTL_NOTIF_RECV, &raw mut question) }.is_err() {
            return;
        }
        let first = question.data.args[0] as i32;
        let refusal = match libc::c_long::from(question.data.nr) {
            libc::SYS_exit_group => {
                meter.note_exit(question.pid as i32);
                None
            }
            call if syscalls::SIGNALLING.contains(&call) => {
                (!in_group(first, meter.group())).then_some(libc::EPERM)
            }
            call => {
                let process = call != libc::SYS_clone || first & libc::CLONE_THREAD == 0;
                (!self.admit(process, meter)).then_some(libc::EAGAIN)
            }
        };
        let flags = if refusal.is_none() { libc::SECCOMP_USER_NOTIF_FLAG_CONTINUE as u32 } else { 0 };
        let answer =
            libc::seccomp_notif_resp { id: question.id, val: 0, error: -refusal.unwrap_or(0), flags };
        // SAFETY: the pointer is to what this request reads.
        let _ = unsafe { call!(SYS_ioctl, listener, libc::SECCOMP_IOCTL_NOTIF_SEND, &raw const answer) };
    }

    fn admit(&mut self, process: bool, meter: &mut Meter) -> bool {
        let full = |gate: &Self| gate.threads >= MOST_THREADS || process && gate.processes >= MOST_PROCESSES;
        if full(self) {
            let members = meter.members();
            self.processes = members.len();
            self.threads = members.into_iter().map(|pid| procfs::status(pid).threads).sum();
            if full(self) {
                return false;
            }
        }
        self.threads += 1;
        self.processes += usize::from(process);
        meter.may_have_children |= process;
        true
    }
}

/// Zero means the sender's own group, and a negative number the group of that id.
fn in_group(target: i32, group: i32) -> bool {
    target == 0 || target == -group || target > 0 && procfs::group_of(target) == Some(group)
}
