//! Where a page of listings starts. It names a place in the order, so publishing shifts no page.

use skillpin_api::Sort;

use crate::error::Result;
use crate::service::paging::{self, NEWEST, wrong_cursor};
use crate::storage::Id;

/// The last listing of the page before.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    /// By relevance: how well it matched.
    pub tier: usize,
    /// By name: its name.
    pub name: String,
    /// By name its skill, and otherwise its version.
    pub id: Id,
}

impl Cursor {
    pub fn read(sort: Sort, text: Option<&str>) -> Result<Self> {
        let Some(text) = text else {
            return Ok(Self { id: if sort == Sort::Name { 0 } else { NEWEST }, ..Self::default() });
        };
        let (tier, name, id) = match (sort, &text.split('.').collect::<Vec<_>>()[..]) {
            (Sort::Relevance, &["r", tier, id]) => {
                (tier.parse().map_err(|_| wrong_cursor())?, "", id)
            }
            (Sort::Newest, &["t", id]) => (0, "", id),
            (Sort::Name, &["n", name, id]) => (0, name, id),
            _ => return Err(wrong_cursor()),
        };
        Ok(Self { tier, name: name.into(), id: paging::id(id)? })
    }

    pub fn text(&self, sort: Sort) -> String {
        let Self { tier, name, id } = self;
        match sort {
            Sort::Relevance => format!("r.{tier}.{id}"),
            Sort::Newest => format!("t.{id}"),
            Sort::Name => format!("n.{name}.{id}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursor_serves_only_its_own_order() {
        let texts = [(Sort::Relevance, "r.2.7"), (Sort::Newest, "t.7"), (Sort::Name, "n.a-b.7")];
        for (sort, _) in texts {
            for (own, text) in texts {
                let again = Cursor::read(sort, Some(text)).ok().map(|cursor| cursor.text(sort));
                assert_eq!(again.as_deref(), (own == sort).then_some(text));
            }
        }
        assert!(Cursor::read(Sort::Newest, Some("t.18446744073709551615")).is_err());
    }
}
