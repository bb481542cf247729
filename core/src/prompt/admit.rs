//! Whether a skill may be loaded.

use crate::base::message::quoted;
use crate::{Digest, HostId, Severity, SkillReport, SourceLocation, Verdict};

/// Requirements for loading a skill, beyond its being valid.
#[derive(Clone, Copy, Debug, Default)]
#[non_exhaustive]
pub struct Demands {
    /// The pin: the digest that its package must have.
    pub digest: Option<Digest>,
    /// A host that must neither reject nor damage it.
    pub host: Option<HostId>,
}

/// Why a skill may not be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum NotAdmitted {
    /// It is not the skill that was pinned.
    #[error("the skill's digest is {actual}, and the pin is {pinned}")]
    Digest {
        /// What was asked for.
        pinned: Digest,
        /// What was found.
        actual: Digest,
    },
    /// The skill is invalid. This is its first error.
    #[error("the skill is not valid: {}{message}", at(.place))]
    Invalid {
        /// What is wrong.
        message: String,
        /// Where it is.
        place: SourceLocation,
    },
    /// The host rejects or damages it; this is the first reason.
    #[error("the skill does not load intact in {host}: {}{message}", at(.place))]
    Host {
        /// The host that was demanded.
        host: HostId,
        /// What it objects to.
        message: String,
        /// Where that is.
        place: SourceLocation,
    },
}

fn at(place: &SourceLocation) -> String {
    match (place.file.as_deref().map(quoted), place.line) {
        (Some(file), Some(line)) => format!("{file}, line {line}: "),
        (Some(file), None) => format!("{file}: "),
        (None, _) => String::new(),
    }
}

impl SkillReport {
    /// Whether the skill is valid and meets `demands`. A digest mismatch is reported first.
    pub fn admit(&self, demands: &Demands) -> Result<(), NotAdmitted> {
        if let Some((pinned, actual)) = demands.digest.zip(self.digest)
            && pinned != actual
        {
            return Err(NotAdmitted::Digest { pinned, actual });
        }
        if let Some(error) = self.findings.iter().find(|found| found.severity == Severity::Error) {
            let (message, place) = (error.message.clone(), error.place.clone());
            return Err(NotAdmitted::Invalid { message, place });
        }
        let objection = |host| {
            let reasons = &self.hosts.get(&host)?.reasons;
            let reason = reasons.iter().find(|reason| reason.verdict >= Verdict::Damaged)?;
            let (message, place) = (reason.message.clone(), reason.place.clone());
            Some(NotAdmitted::Host { host, message, place })
        };
        demands.host.and_then(objection).map_or(Ok(()), Err)
    }
}
