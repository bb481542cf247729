//! Names that a reader could take for one another, such as `acme` and `acrne`.

use crate::storage::{Sql, sql};

/// Each character, and what it can pass for. The indexes of migration 0011 repeat this in order.
const LOOKS: [(char, &str); 9] = [
    ('-', ""),
    ('0', "o"),
    ('1', "l"),
    ('i', "l"),
    ('3', "e"),
    ('4', "a"),
    ('5', "s"),
    ('m', "rn"),
    ('w', "vv"),
];

/// SQL: a text that is the same for all names that look like `name`.
fn looks(name: &str) -> String {
    LOOKS.iter().fold(name.into(), |text, (from, to)| format!("replace({text}, '{from}', '{to}')"))
}

/// Selects, in words, a publisher or another person's account that has `name` or looks like it.
pub(super) fn holder(name: &str) -> Sql {
    let (theirs, wanted) = (looks("name"), looks(":name"));
    sql!(
        "SELECT 'the publisher @' || name FROM publishers WHERE {theirs} = {wanted}
         UNION ALL
         SELECT 'the name of an account' FROM accounts WHERE {theirs} = {wanted} AND id <> :account
         LIMIT 1",
        name = name,
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_indexes_have_the_same_expression() {
        let bare = |text: &str| text.split_whitespace().collect::<String>();
        let migration = bare(include_str!("../../migrations/0011_review.sql"));
        assert_eq!(migration.matches(&format!("({})", bare(&super::looks("name")))).count(), 2);
    }
}
