//! The people to whom a setting gives a right, such as making publishers.

use std::fmt;
use std::str::FromStr;

use skillpin_api::{Membership, Role};

use super::new_handle;

/// The operator is always among them.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Entitled {
    #[default]
    Anyone,
    /// Those who have at least one of these roles.
    Members(Vec<Membership>),
}

impl Entitled {
    pub fn includes(&self, memberships: &[Membership]) -> bool {
        let Self::Members(named) = self else { return true };
        let holds = |needed: &Membership| {
            memberships.iter().any(|it| it.publisher == needed.publisher && it.role >= needed.role)
        };
        named.iter().any(holds)
    }

    pub fn names(&self, publisher: &str) -> bool {
        matches!(self, Self::Members(named) if named.iter().any(|it| it.publisher == publisher))
    }
}

/// Reads `anyone`, `operator`, or a list such as `@platform, @security:owner`.
impl FromStr for Entitled {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        if text == "anyone" {
            return Ok(Self::Anyone);
        }
        let member = |item: &str| {
            let named = item.strip_prefix('@')?;
            let (publisher, role) = named.split_once(':').unwrap_or((named, Role::Reader.id()));
            let role = *Role::ALL.iter().find(|known| known.id() == role)?;
            Some(Membership { publisher: new_handle(publisher).ok()?, role })
        };
        let wrong =
            |item| format!("`{item}` is not anyone, operator, @publisher or @publisher:role");
        let items = text.split([',', ' ']).filter(|item| !matches!(*item, "" | "operator"));
        let named = items.map(|item| member(item).ok_or_else(|| wrong(item)));
        named.collect::<Result<_, _>>().map(Self::Members)
    }
}

impl fmt::Display for Entitled {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self::Members(named) = self else { return f.write_str("anyone") };
        f.write_str("the operator")?;
        named.iter().try_for_each(|Membership { publisher, role }| match role {
            Role::Reader => write!(f, " or a member of @{publisher}"),
            Role::Publisher => write!(f, " or a publisher in @{publisher}"),
            Role::Owner => write!(f, " or an owner of @{publisher}"),
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_list_is_read_and_said_in_words() {
        let said = |text: &str| text.parse::<Entitled>().map(|it| it.to_string());
        assert_eq!(said("operator").unwrap(), "the operator");
        assert_eq!(
            said("@a, @b:owner").unwrap(),
            "the operator or a member of @a or an owner of @b"
        );
        for wrong in ["operators", "a", "@a:boss", "@", "anyone, @a"] {
            assert!(said(wrong).is_err(), "{wrong}");
        }
    }
}
