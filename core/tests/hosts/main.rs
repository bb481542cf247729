//! The host models: against the real hosts where those can be run, and against their source or
//! documentation where they cannot.

mod documented;
mod measured;
