//! Tests that run the real command. Those that need a registry are in `tests/api/cli-*.spec.mjs`.

mod check;
mod corpus;
mod folders;
mod harness;
mod hash;
mod inputs;
mod pack;
