//! Runs the `seesay` binary as a user would. One test program, so that it is linked once.

#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod browser_driver;
mod course;
mod languages;
mod lms;
mod lms_adjust;
mod lms_roster;
mod messy;
mod reports;
#[cfg(target_os = "linux")]
mod sandbox;
#[cfg(target_os = "linux")]
mod sandbox_attempts;
#[cfg(target_os = "linux")]
mod sandbox_batch;
#[cfg(target_os = "linux")]
mod sandbox_course;
mod support;
