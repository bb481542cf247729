//! The access check for many packages in one query.

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::{Map, Value};
use skillpin_core::{Digest, PluginPart};

use super::{Candidate, FILE_COLUMNS, Permit, StoredFile};
use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::limits::LISTED_FILES;
use crate::storage::{Id, Sql, sql};

/// Proof that the caller may read several packages.
pub struct Permits<'a> {
    cx: &'a Cx,
    by_package: BTreeMap<Id, Permit<'a>>,
}

impl<'a> Permits<'a> {
    /// Skips the digests that the caller may not read.
    pub async fn for_digests(cx: &'a Cx, digests: &[Digest]) -> Result<Self> {
        let select = Permit::candidates(cx, "v.digest IN (SELECT value FROM json_each(:digests))");
        let mut candidates: Vec<Candidate> = cx.db().all(select.with("digests", digests)).await?;
        candidates.sort_by_key(|version| version.package_id);
        let permits = candidates
            .chunk_by(|one, other| one.package_id == other.package_id)
            .filter_map(|versions| Permit::best(cx, versions).ok());
        Ok(Self { cx, by_package: permits.map(|permit| (permit.object.id, permit)).collect() })
    }

    /// Returns each package's files, sorted by path. Skips packages with more than `most` files.
    pub async fn files(&self, most: usize) -> Result<BTreeMap<Digest, Vec<StoredFile>>> {
        let select = sql!(
            "SELECT package_id, {FILE_COLUMNS} FROM files
             WHERE package_id IN (SELECT value FROM json_each(:packages)
                                  WHERE (SELECT count(*) FROM files WHERE package_id = value) <= :most)
             ORDER BY package_id, path LIMIT :limit",
            most = most,
            limit = LISTED_FILES + 1,
        );
        let rows = self.rows(select).await?;
        if rows.len() > LISTED_FILES as usize {
            return Err(Error::TooMany { most: LISTED_FILES, things: "files in one list" });
        }
        let mut files: BTreeMap<_, Vec<_>> = BTreeMap::new();
        rows.into_iter().for_each(|(digest, file)| files.entry(digest).or_default().push(file));
        Ok(files)
    }

    /// For each package, the first kind of plugin part that it has. The database does the matching
    /// of [`PluginPart::of`], since the packages may have too many files to fetch.
    pub async fn plugin_parts(&self) -> Result<BTreeMap<Digest, Option<PluginPart>>> {
        #[derive(Deserialize)]
        struct Found {
            part: Option<usize>,
        }
        let patterns: Vec<_> =
            PluginPart::ALL.iter().map(|part| part.pattern.replace('*', "%")).collect();
        let select = sql!(
            "WITH parts AS MATERIALIZED (SELECT key, value FROM json_each(:patterns))
             SELECT package_id,
               min((SELECT min(key) FROM parts WHERE replace(path, 'ſ', 's') LIKE value)) AS part
             FROM files WHERE package_id IN (SELECT value FROM json_each(:packages))
             GROUP BY package_id",
            patterns = patterns,
        );
        let rows = self.rows(select).await?.into_iter();
        Ok(rows
            .map(|(digest, Found { part })| (digest, part.map(|at| PluginPart::ALL[at])))
            .collect())
    }

    /// Each package's frontmatter.
    pub async fn frontmatters(&self) -> Result<BTreeMap<Digest, Map<String, Value>>> {
        #[derive(Deserialize)]
        struct Stored {
            fields: Map<String, Value>,
        }
        let select = sql!(
            r#"SELECT package_id, fields AS "fields:json" FROM frontmatters
               WHERE package_id IN (SELECT value FROM json_each(:packages))"#
        );
        let rows = self.rows(select).await?;
        Ok(rows.into_iter().map(|(digest, Stored { fields })| (digest, fields)).collect())
    }

    /// Runs `select`, which must take `:packages` and return a `package_id` column.
    async fn rows<T: for<'de> Deserialize<'de>>(&self, select: Sql) -> Result<Vec<(Digest, T)>> {
        #[derive(Deserialize)]
        struct Row<T> {
            package_id: Id,
            #[serde(flatten)]
            item: T,
        }
        let packages: Vec<_> = self.by_package.keys().collect();
        let rows: Vec<Row<T>> = self.cx.db().all(select.with("packages", &packages)).await?;
        Ok(rows
            .into_iter()
            .map(|row| (self.by_package[&row.package_id].digest(), row.item))
            .collect())
    }
}
