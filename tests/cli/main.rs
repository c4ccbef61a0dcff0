//! Tests of the command line.

mod compat;
