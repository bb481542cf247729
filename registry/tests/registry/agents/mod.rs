//! Agents: their sets of skills, their traces, and `/mcp`.

mod links;
mod mcp;
mod pages;
mod support;
mod trace;
