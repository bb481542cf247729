//! Browsing and searching. Each sort order scans an index, and stops when the page is full.

use serde::Deserialize;
use skillpin_api::{Listing, ListingPage, ListingQuery, Page, Scope, Shelf, Sort};

use super::cursor::Cursor;
use super::tiers::{Terms, within};
use super::{LISTING, complete, version_columns};
use crate::auth::Cx;
use crate::auth::access::{AccessFacts, GRANTED, Right, granted_skills, right, visibility_filter};
use crate::error::Result;
use crate::limits::LISTINGS_PER_PAGE;
use crate::model::handle;
use crate::service::paging::{self, MAX_ID};
use crate::service::unread;
use crate::storage::{Id, PUBLISHER_ID, Runs, Sql, sql};

/// Up to this many matches are fetched and then sorted. With more, scanning by name is faster.
const FEW_MATCHES: u32 = 2000;

const SHOWN: &str = "CROSS JOIN versions v ON v.id = s.shown_id";
const MATCHES: &str = "search CROSS JOIN skills s ON s.shown_id = search.rowid";

#[derive(Deserialize)]
struct Row {
    tier: usize,
    id: Id,
    show_provenance: bool,
    #[serde(flatten)]
    listing: Listing,
    #[serde(flatten)]
    facts: AccessFacts,
}

/// Builds the SQL that finds one page, as ordered rows of `tier`, `id` and `version_id`.
struct Finder<'a> {
    cx: &'a Cx,
    query: &'a ListingQuery,
    publisher: Option<String>,
    cursor: Cursor,
    /// SQL: the conditions on the skill `s` and the version `v`, apart from the search terms.
    filter: String,
}

pub async fn search(cx: &Cx, query: &ListingQuery) -> Result<ListingPage> {
    let Page { items, next_cursor } = search_with_rights(cx, query).await?;
    Ok(ListingPage { skills: items.into_iter().map(|(listing, _)| listing).collect(), next_cursor })
}

/// As [`search`], and pairs each listing with whether the caller may read its package.
pub async fn search_with_rights(cx: &Cx, query: &ListingQuery) -> Result<Page<(Listing, bool)>> {
    let terms = match query.q.as_deref().map(Terms::read).transpose()? {
        Some(None) => return Ok(Page { items: Vec::new(), next_cursor: None }),
        terms => terms.flatten(),
    };
    let sort = match (query.sort, &terms) {
        (None | Some(Sort::Relevance), None) => Sort::Newest,
        (sort, _) => sort.unwrap_or(Sort::Relevance),
    };
    if query.instructions_only {
        unread::a_few(cx).await;
    }
    let finder = Finder {
        cx,
        query,
        publisher: query.publisher.as_deref().map(handle),
        cursor: Cursor::read(sort, query.cursor.as_deref())?,
        filter: filter(cx, query)?,
    };
    let found = match &terms {
        None => finder.browsing(sort),
        Some(terms) if sort == Sort::Relevance => finder.by_relevance(terms),
        Some(terms) if sort == Sort::Newest => finder.by_age(terms),
        Some(terms) => finder.by_name(terms).await?,
    };

    let size = paging::size(query.limit, LISTINGS_PER_PAGE);
    let mut rows: Vec<Row> = cx.db().all(finder.listings(found, sort, size + 1)).await?;
    rows.retain(|row| right(cx.caller(), row.facts) >= Right::Listing);
    let next_cursor = paging::cut(&mut rows, size).map(|last| {
        Cursor { tier: last.tier, name: last.listing.name.to_string(), id: last.id }.text(sort)
    });
    let with_right = |Row { mut listing, facts, show_provenance, .. }| {
        let readable = right(cx.caller(), facts) == Right::Package;
        complete(cx, &mut listing.version, readable, show_provenance);
        (listing, readable)
    };
    Ok(Page { items: rows.into_iter().map(with_right).collect(), next_cursor })
}

fn filter(cx: &Cx, query: &ListingQuery) -> Result<String> {
    let mut conditions = vec![visibility_filter(cx.caller())];
    if query.publisher.is_some() {
        conditions.push(format!("s.publisher_id = {PUBLISHER_ID}"));
    }
    if query.host.is_some() {
        conditions.push("v.hosts ->> :host IN ('loads', 'warns')".into());
    }
    if query.instructions_only {
        conditions.push(Runs::INSTRUCTIONS_ONLY.into());
    }
    if let Some(shelf) = query.shelf {
        let caller = cx.signed_in()?.require_scope(Scope::Read)?;
        conditions.push(match shelf {
            Shelf::Mine if caller.is_operator() => {
                "s.publisher_id IN (SELECT id FROM publishers WHERE created_by = :account)".into()
            }
            Shelf::Mine => {
                "s.publisher_id IN (SELECT publisher_id FROM members WHERE account_id = :account)"
                    .into()
            }
            Shelf::Shared => format!("s.id IN ({})", granted_skills()),
        });
    } else {
        // A skill whose versions are all yanked keeps its page, but is left out of the catalog.
        conditions.push("v.yanked IS NULL".into());
    }
    Ok(conditions.join(" AND "))
}

impl Finder<'_> {
    fn browsing(&self, sort: Sort) -> Sql {
        // A grant may cover only an old version, so the shared shelf picks among granted versions.
        let (version, age) = match self.query.shelf {
            Some(Shelf::Shared) => (
                format!(
                    "CROSS JOIN versions v ON v.id = (SELECT v.id FROM versions v
                       WHERE v.skill_id = s.id AND v.package_id IS NOT NULL AND {GRANTED}
                       ORDER BY v.yanked IS NULL DESC, v.number DESC LIMIT 1)"
                ),
                "v.id",
            ),
            _ => (SHOWN.into(), "s.shown_id"),
        };
        let (from, filter) = (format!("skills s {version} WHERE"), &self.filter);
        match sort {
            Sort::Name => self.names(&from),
            _ => sql!(
                "SELECT 0 AS tier, v.id, v.id AS version_id FROM {from} {filter} AND {age} < :id
                 ORDER BY {age} DESC LIMIT :limit"
            ),
        }
    }

    /// Selects a page in name order. `from` must end in `WHERE` or `AND`.
    fn names(&self, from: &str) -> Sql {
        let filter = &self.filter;
        sql!(
            "SELECT 0 AS tier, s.id, v.id AS version_id FROM {from} {filter}
               AND (s.name, s.id) > (:after, :id) ORDER BY s.name, s.id LIMIT :limit",
            after = self.cursor.name,
        )
    }

    async fn by_name(&self, terms: &Terms) -> Result<Sql> {
        let words = self.narrowed(terms.all());
        let many = sql!(
            "SELECT rowid FROM search WHERE search MATCH :words LIMIT 1 OFFSET :few",
            words = words,
            few = FEW_MATCHES,
        );
        let from = match self.cx.db().value::<Id>(many).await? {
            None => format!("{MATCHES} {SHOWN} WHERE search MATCH :words AND"),
            Some(_) => format!(
                "skills s {SHOWN}
                 WHERE +s.shown_id IN (SELECT rowid FROM search WHERE search MATCH :words) AND"
            ),
        };
        Ok(self.names(&from).with("words", &words))
    }

    fn by_age(&self, terms: &Terms) -> Sql {
        let select = self.matching(0, "search MATCH :words");
        sql!("{select}", words = self.narrowed(terms.all()))
    }

    /// One subquery per tier. SQLite runs a `UNION ALL` in order, and stops when the page is full.
    fn by_relevance(&self, terms: &Terms) -> Sql {
        const PARAMETERS: [&str; 4] = ["best", "good", "whole", "rest"];
        let (filter, before) = (&self.filter, self.before(0));
        let exact = format!(
            "SELECT 0 AS tier, v.id, v.id AS version_id FROM skills s {SHOWN}
             WHERE s.name = :exact AND {filter} AND +s.shown_id < {before}
             ORDER BY +s.shown_id DESC LIMIT :limit"
        );
        let others = PARAMETERS.iter().zip(1..).map(|(parameter, tier)| {
            self.matching(tier, &format!("search MATCH :{parameter} AND s.name <> :exact"))
        });
        let parts = [exact].into_iter().chain(others).skip(self.cursor.tier.min(PARAMETERS.len()));
        let union = parts
            .map(|part| format!("SELECT * FROM ({part})"))
            .collect::<Vec<_>>()
            .join(" UNION ALL ");
        let tiers = PARAMETERS.into_iter().zip(terms.tiers());
        tiers.fold(sql!("{union} LIMIT :limit", exact = terms.name), |sql, (parameter, words)| {
            sql.with(parameter, &self.narrowed(words))
        })
    }

    fn matching(&self, tier: usize, condition: &str) -> String {
        let (filter, before) = (&self.filter, self.before(tier));
        format!(
            "SELECT {tier} AS tier, v.id, v.id AS version_id FROM {MATCHES} {SHOWN}
             WHERE {condition} AND search.rowid < {before} AND {filter}
             ORDER BY search.rowid DESC LIMIT :limit"
        )
    }

    /// SQL: the exclusive upper bound on version ids in `tier`.
    fn before(&self, tier: usize) -> String {
        if tier == self.cursor.tier { ":id".into() } else { MAX_ID.to_string() }
    }

    fn narrowed(&self, words: String) -> String {
        within(words, self.publisher.as_deref())
    }

    /// Wraps `found` in a query that selects each row's listing.
    fn listings(&self, found: Sql, sort: Sort, limit: usize) -> Sql {
        let (facts, columns) = (AccessFacts::columns(), version_columns());
        let order = if sort == Sort::Name { "s.name, f.id" } else { "f.tier, f.id DESC" };
        let listings = found.within(|found| {
            format!(
                "SELECT f.tier, f.id, {LISTING}, {columns}, {facts} FROM ({found}) f
                 CROSS JOIN versions v ON v.id = f.version_id
                 CROSS JOIN skills s ON s.id = v.skill_id
                 CROSS JOIN publishers p ON p.id = s.publisher_id ORDER BY {order}"
            )
        });
        listings
            .with("id", &self.cursor.id)
            .with("limit", &limit)
            .with("publisher", &self.publisher)
            .with("host", &self.query.host.map(|host| format!("$.\"{host}\"")))
    }
}
