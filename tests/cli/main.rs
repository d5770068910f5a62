//! Runs the `seesay` binary as a user would. One test program, so that it is linked once.

mod support;
