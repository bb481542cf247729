//! The output formats of `check`.

mod diagnostic;
mod excerpt;
mod github;
mod require;
pub mod risks;
mod sarif;
mod text;

use anyhow::Result;
pub use diagnostic::{Criteria, host_errors};
pub use require::{require_package, require_valid};
use skillpin_core::SkillReport;
pub use text::{Tally, broken_hosts, faults, tell_left_out};

use super::input::Input;
use crate::system::terminal;

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    /// Findings on their source lines
    Text,
    /// The full report, for programs
    Json,
    /// SARIF 2.1.0, for code scanning
    Sarif,
    /// Annotations for GitHub Actions
    Github,
}

/// Output is streamed as a head, one entry for each skill, and a tail. Entries are rendered in
/// parallel.
impl Format {
    pub fn head(self, criteria: &Criteria) -> Result<String> {
        Ok(match self {
            Self::Json => "{\"skills\":[\n".into(),
            Self::Sarif => sarif::head(criteria)?,
            Self::Text | Self::Github => String::new(),
        })
    }

    pub fn entry(self, input: &Input, report: &SkillReport, criteria: &Criteria) -> Result<String> {
        match self {
            Self::Text => Ok(text::skill(input, report, criteria)),
            Self::Json => terminal::json(report),
            Self::Sarif => sarif::results(input, &criteria.diagnostics(report)),
            Self::Github => Ok(github::annotations(input, &criteria.diagnostics(report))),
        }
    }

    /// The text between two non-empty entries.
    pub fn separator(self) -> &'static str {
        match self {
            Self::Json | Self::Sarif => ",\n",
            Self::Text | Self::Github => "",
        }
    }

    pub fn tail(self, tally: &Tally) -> String {
        match self {
            Self::Json => "\n]}\n".into(),
            Self::Sarif => sarif::TAIL.into(),
            Self::Text | Self::Github => tally.to_string(),
        }
    }
}
