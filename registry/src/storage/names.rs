//! Finding accounts, publishers and skills by name.

use super::Id;
use super::database::Db;
use super::sql::{Sql, sql};
use crate::error::{Error, Result};
use crate::model::{SkillRef, handle};

/// SQL: the id of the publisher called `:publisher`.
pub const PUBLISHER_ID: &str = "(SELECT id FROM publishers WHERE name = :publisher)";

/// SQL: the id of the skill that [`SkillRef::bind`] names.
pub const SKILL_ID: &str = "(SELECT id FROM skills WHERE name = :name
    AND publisher_id = (SELECT id FROM publishers WHERE name = :publisher))";

impl SkillRef {
    /// Binds `:publisher` and `:name`.
    pub fn bind(&self, sql: Sql) -> Sql {
        sql.with("publisher", &self.publisher).with("name", &self.name)
    }

    pub fn bind_all(&self, statements: impl IntoIterator<Item = Sql>) -> Vec<Sql> {
        statements.into_iter().map(|sql| self.bind(sql)).collect()
    }
}

impl Db<'_> {
    pub async fn account_id(self, name: &str) -> Result<Id> {
        self.id_of("account", name).await
    }

    pub async fn publisher_id(self, name: &str) -> Result<Id> {
        self.id_of("publisher", name).await
    }

    async fn id_of(self, what: &'static str, name: &str) -> Result<Id> {
        let name = handle(name);
        let id = self.value(sql!("SELECT id FROM {what}s WHERE name = :name", name = name)).await?;
        id.ok_or(Error::UnknownName { what, name })
    }
}
