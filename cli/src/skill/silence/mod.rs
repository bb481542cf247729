//! Takes the findings that a project has accepted out of a report.

mod baseline;
mod ignore;
mod remark;

use std::borrow::Cow;

pub use baseline::{Baseline, Recorded};
pub use ignore::{Ignore, Ignores};
use skillpin_core::{HostId, Options, SkillReport};

use super::input::Input;

/// A project's `[[ignore]]` entries and its baseline.
#[derive(Default)]
pub struct Silencer {
    pub ignores: Ignores,
    pub baseline: Option<Baseline>,
}

/// What [`Silencer::apply`] did to one report.
#[derive(Default)]
pub struct Silenced {
    pub count: usize,
    /// The skill's new entry, if the baseline is being updated.
    pub recorded: Option<Recorded>,
}

impl Silencer {
    /// Removes the accepted findings, and the accepted reasons of the required `hosts`. `valid` and
    /// the verdicts stay as they are, since a registry or a host still objects.
    pub fn apply(&self, input: &Input, report: &mut SkillReport, hosts: &[HostId]) -> Silenced {
        if self.ignores.is_empty() && self.baseline.is_none() {
            return Silenced::default();
        }
        let path = input.real_path();
        let mut known = self.baseline.as_ref().map(|baseline| baseline.of_skill(&path));
        let count = remark::remove(&input.skill, report, hosts, |remark| {
            self.ignores.cover(input, &path, remark)
                || known.as_mut().is_some_and(|known| known.accepts(remark))
        });
        Silenced { count, recorded: known.and_then(baseline::Known::into_recorded) }
    }

    /// The options for fixing a skill, which leave alone what is ignored in it.
    pub fn for_fixing<'a>(&self, input: &Input, options: &'a Options) -> Cow<'a, Options> {
        let mut options = Cow::Borrowed(options);
        for rule in self.ignores.rules_in_main_file(input) {
            // This fails only for a host's ID, and a host has no fix.
            let _ = options.to_mut().rules.set(rule, skillpin_core::Level::Off);
        }
        options
    }
}
