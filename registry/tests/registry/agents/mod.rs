//! Agents: their sets of skills, their traces, and `/mcp`.

mod links;
mod marketplace;
mod mcp;
mod pages;
mod publishers;
mod shown;
mod support;
mod trace;
