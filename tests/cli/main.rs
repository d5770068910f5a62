//! Runs the `seesay` binary as a user would. One test program, so that it is linked once.

#[cfg(unix)]
mod browser;
#[cfg(unix)]
mod browser_driver;
mod reports;
mod support;
