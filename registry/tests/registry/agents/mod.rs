//! Agents: their sets of skills, their traces, and `/mcp`.

mod links;
mod mcp;
mod support;
mod trace;
