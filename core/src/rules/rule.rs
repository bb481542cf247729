//! The types of a rule and of a rule set.

use std::fmt;

use super::subject::Check;
use crate::Severity;

/// A lint rule.
#[derive(Clone, Copy)]
pub struct Rule {
    pub(super) id: &'static str,
    pub(super) severity: Severity,
    pub(super) set: RuleSet,
    pub(super) has_fix: bool,
    pub(super) check: Check,
}

impl Rule {
    /// Its stable name, as in a [`Finding`](crate::Finding).
    pub fn id(&self) -> &'static str {
        self.id
    }

    /// The usual severity of its findings. Its page says where one differs.
    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The set that it belongs to.
    pub fn set(&self) -> RuleSet {
        self.set
    }

    /// Whether [`Skill::fix`](crate::Skill::fix) repairs some of what it finds.
    pub fn has_fix(&self) -> bool {
        self.has_fix
    }

    /// Whether it is enabled by default.
    pub fn is_on_by_default(&self) -> bool {
        self.set != RuleSet::Procedure
    }

    /// Whether it cannot be turned off, because it explains why an input cannot be packed.
    pub fn is_required(&self) -> bool {
        matches!(self.check, Check::Refusal(_))
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Rule").field(&self.id).finish()
    }
}

macro_rules! sets {
    ($($variant:ident $id:literal $title:literal $summary:literal,)*) => {
        /// Rules that can be turned on or off together.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum RuleSet {
            $(#[doc = $summary] $variant,)*
        }

        impl RuleSet {
            /// Every set, in the order of the manual.
            pub const ALL: &[Self] = &[$(Self::$variant),*];

            /// Its ID in settings, which no rule shares.
            pub fn id(self) -> &'static str {
                match self { $(Self::$variant => $id,)* }
            }

            /// Its name as a heading.
            pub fn title(self) -> &'static str {
                match self { $(Self::$variant => $title,)* }
            }

            /// What its rules are about, in one sentence of Markdown.
            pub fn summary(self) -> &'static str {
                match self { $(Self::$variant => $summary,)* }
            }
        }
    };
}

sets! {
    Package "package" "Package" "Why an input gives no package.",
    Frontmatter "frontmatter" "Frontmatter" "Whether an agent can find and parse the top of `SKILL.md`.",
    Fields "fields" "Fields" "Whether the fields are what the specification and the agents expect.",
    Body "body" "Body" "Whether the instructions reach the model as they are written.",
    Files "files" "Files" "Whether the files that the instructions need arrive, and work.",
    Discovery "discovery" "Discovery" "Whether a model is offered the skill, and can tell when to choose it.",
    Cost "cost" "Cost" "What the skill takes of a model's context.",
    Review "review" "Review aids" "What a person should read before trusting the skill. A skill without these findings can still do harm.",
    Procedure "procedure" "Procedures" "The style of a standard operating procedure, which Maia asks for. Off by default.",
}
