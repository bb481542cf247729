//! `skillpin explain`.

use anyhow::Result;
use serde::Serialize;
use skillpin_core::{Rule, RuleSet, Severity};

use crate::system::exit::ExitStatus;
use crate::system::terminal::{Output, STRONG, table};

pub const EXAMPLES: &str = "  \
  skillpin explain unquoted-colon     One rule's page
  skillpin explain procedure          The rules of one set
  skillpin explain                    Every rule";

/// Explain a rule, or list the rules
#[derive(clap::Args)]
pub struct Args {
    /// A rule or a rule set
    rule: Option<String>,
    #[command(flatten)]
    output: Output,
}

#[derive(Serialize)]
struct Explained {
    id: &'static str,
    set: &'static str,
    severity: Severity,
    on_by_default: bool,
    has_fix: bool,
    summary: String,
    page: String,
}

#[derive(Serialize)]
struct Catalog {
    rules: Vec<Explained>,
}

impl From<&Rule> for Explained {
    fn from(rule: &Rule) -> Self {
        Self {
            id: rule.id(),
            set: rule.set().id(),
            severity: rule.severity(),
            on_by_default: rule.is_on_by_default(),
            has_fix: rule.has_fix(),
            summary: rule.summary(),
            page: rule.page(),
        }
    }
}

pub fn run(args: Args) -> Result<ExitStatus> {
    let name = args.rule.as_deref();
    let asked = |set: RuleSet| name.is_none_or(|name| name == set.id());
    match name.filter(|_| !RuleSet::ALL.iter().copied().any(asked)) {
        Some(id) => args.output.print(&Explained::from(Rule::find(id)?), |it| it.page.clone())?,
        None => {
            let rules = Rule::all().iter().filter(|rule| asked(rule.set()));
            args.output.print(&Catalog { rules: rules.map(Explained::from).collect() }, text)?;
        }
    }
    Ok(ExitStatus::Success)
}

fn text(catalog: &Catalog) -> String {
    let section = |rules: &[Explained]| {
        let rows = rules.iter().map(|rule| {
            let level = if rule.on_by_default { rule.severity.id() } else { "off" };
            let fix = if rule.has_fix { "fix" } else { "" };
            [format!("  {}", rule.id), level.into(), fix.into(), rule.summary.clone()]
        });
        format!("{STRONG}{}{STRONG:#}\n{}", rules[0].set, table(rows))
    };
    catalog.rules.chunk_by(|a, b| a.set == b.set).map(section).collect::<Vec<_>>().join("\n")
}
