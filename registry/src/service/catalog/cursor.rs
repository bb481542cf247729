//! The catalog's keyset cursor. It holds a sort key, so a new listing does not shift later pages.

use skillpin_api::Sort;

use crate::error::Result;
use crate::service::paging::{self, MAX_ID, wrong_cursor};
use crate::storage::Id;

/// The sort key of the previous page's last listing.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Cursor {
    /// When sorting by relevance: how many scored listings have been shown, and the newest version
    /// that there was at the first page.
    pub shown: usize,
    pub ceiling: Option<Id>,
    /// The skill's name, when sorting by name.
    pub name: String,
    /// The skill's id when sorting by name or use, and otherwise the version's.
    pub id: Id,
}

impl Cursor {
    pub fn read(sort: Sort, text: Option<&str>) -> Result<Self> {
        let Some(text) = text else {
            return Ok(Self { id: if sort == Sort::Name { 0 } else { MAX_ID }, ..Self::default() });
        };
        let (mut cursor, parts) = (Self::default(), text.split('.').collect::<Vec<_>>());
        let id = match (sort, &parts[..]) {
            (Sort::Relevance, &["r", ceiling, shown, id]) => {
                cursor.ceiling = Some(paging::id(ceiling)?);
                cursor.shown = shown.parse().map_err(|_| wrong_cursor())?;
                id
            }
            (Sort::Newest, &["t", id]) | (Sort::Use, &["u", id]) => id,
            (Sort::Name, &["n", name, id]) => {
                cursor.name = name.into();
                id
            }
            _ => return Err(wrong_cursor()),
        };
        Ok(Self { id: paging::id(id)?, ..cursor })
    }

    pub fn text(&self, sort: Sort) -> String {
        let Self { shown, ceiling, name, id } = self;
        match sort {
            Sort::Relevance => format!("r.{}.{shown}.{id}", ceiling.unwrap_or(MAX_ID)),
            Sort::Newest => format!("t.{id}"),
            Sort::Use => format!("u.{id}"),
            Sort::Name => format!("n.{name}.{id}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cursor_serves_only_its_own_order() {
        let texts = [(Sort::Relevance, "r.9.2.7"), (Sort::Newest, "t.7"), (Sort::Name, "n.a-b.7")];
        for (sort, _) in texts {
            for (own, text) in texts {
                let again = Cursor::read(sort, Some(text)).ok().map(|cursor| cursor.text(sort));
                assert_eq!(again.as_deref(), (own == sort).then_some(text));
            }
        }
        assert!(Cursor::read(Sort::Newest, Some("t.18446744073709551615")).is_err());
    }
}
