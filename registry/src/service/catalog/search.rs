//! Browsing and searching, a page at a time. Only a search by name or by use reads all its matches.

use serde::Deserialize;
use skillpin_api::{Listing, ListingPage, ListingQuery, Marks, Scope, SearchSummary, Shelf, Sort};

use super::cursor::Cursor;
use super::matches::Matches;
use super::scope::{self, INDEXED};
use super::terms::{Term, Terms};
use super::{LISTING, complete, ranking, version_columns};
use crate::auth::Cx;
use crate::auth::access::{AccessFacts, GRANTED, Right, granted_skills, right, visibility_filter};
use crate::error::Result;
use crate::limits::{LISTINGS_PER_PAGE, SCORED_MATCHES};
use crate::model::{handle, tag};
use crate::service::{paging, unread, words};
use crate::storage::{Id, PUBLISHER_ID, Runs, Sql, sql};

/// Up to this many matches are fetched and then sorted. With more, scanning in order is faster.
const FEW_MATCHES: u32 = 2000;
/// In a large registry, so is one for each this many versions, since a scan is then long.
const VERSIONS_PER_MATCH: u32 = 128;

const SHOWN: &str = "CROSS JOIN versions v ON v.id = s.shown_id";

#[derive(Deserialize)]
struct Row {
    /// Its place among the scored matches, counted from 1. `None` for any other listing.
    place: Option<usize>,
    id: Id,
    show_provenance: bool,
    is_latest: bool,
    #[serde(flatten)]
    listing: Listing,
    #[serde(flatten)]
    facts: AccessFacts,
}

/// Builds the SQL that finds one page, as rows of `place`, `id` and `version_id`.
struct Finder<'a> {
    cx: &'a Cx,
    query: &'a ListingQuery,
    publisher: Option<String>,
    tag: Option<String>,
    sort: Sort,
    cursor: Cursor,
    /// SQL: the conditions on the skill `s` and the version `v`, apart from the search terms.
    filter: String,
}

pub async fn search(cx: &Cx, query: &ListingQuery) -> Result<ListingPage> {
    let terms = query.q.as_deref().map(Terms::read).transpose()?;
    let sort = match (query.sort, &terms) {
        (None | Some(Sort::Relevance), None) => Sort::Newest,
        (sort, _) => sort.unwrap_or(Sort::Relevance),
    };
    if query.instructions_only {
        unread::a_few(cx).await;
    }
    let mut finder = Finder {
        cx,
        query,
        publisher: query.publisher.as_deref().map(handle),
        tag: query.tag.as_deref().map(tag).transpose()?,
        sort,
        cursor: Cursor::read(sort, query.cursor.as_deref())?,
        filter: filter(cx, query)?,
    };
    let (found, matches) = match terms {
        None => (finder.browsing().await?, None),
        Some(terms) if terms.list.is_empty() => {
            return Ok(ListingPage {
                search: Some(SearchSummary::default()),
                ..ListingPage::default()
            });
        }
        Some(terms) => finder.searching(terms).await.map(|(found, it)| (found, Some(it)))?,
    };

    let size = paging::size(query.limit, LISTINGS_PER_PAGE);
    let mut rows: Vec<Row> = cx.db().all(finder.listings(found, size + 1)).await?;
    rows.retain(|row| right(cx.caller(), row.facts) >= Right::Listing);
    let next_cursor = paging::cut(&mut rows, size).map(|last| finder.after(last).text(sort));
    let mut page = ListingPage { next_cursor, ..ListingPage::default() };
    for Row { mut listing, facts, is_latest, show_provenance, .. } in rows {
        complete(
            cx,
            &mut listing.version,
            right(cx.caller(), facts) == Right::Package,
            show_provenance,
        );
        let marks = |text| matches.iter().flat_map(|it| ranking::marks(&it.terms, text)).collect();
        let (name, description) = (marks(listing.name.as_str()), marks(&listing.description));
        page.marks.push(Marks { name, description, is_earlier_version: !is_latest });
        page.skills.push(listing);
    }
    page.search = matches.map(|Matches { best, more, has_every_word, corrections, .. }| {
        let count = if more { SCORED_MATCHES } else { best.len() };
        SearchSummary { count: count as u32, more, has_every_word, corrections }
    });
    Ok(page)
}

fn filter(cx: &Cx, query: &ListingQuery) -> Result<String> {
    let mut conditions = vec![visibility_filter(cx.caller())];
    if query.publisher.is_some() {
        conditions.push(format!("s.publisher_id = {PUBLISHER_ID}"));
    }
    if query.tag.is_some() {
        conditions.push("instr(s.tags, json_quote(:tag))".into());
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

/// SQL: joins the skill `s` to its newest granted version `v`. A grant may cover only an old one.
fn granted_version() -> String {
    format!(
        "CROSS JOIN versions v ON v.id = (SELECT v.id FROM versions v
           WHERE v.skill_id = s.id AND v.package_id IS NOT NULL AND {GRANTED}
           ORDER BY v.yanked IS NULL DESC, v.number DESC LIMIT 1)"
    )
}

impl Finder<'_> {
    async fn browsing(&self) -> Result<Sql> {
        Ok(match (self.query.shelf, &self.tag) {
            (Some(Shelf::Shared), _) => {
                self.in_order(&format!("skills s {} WHERE", granted_version()), "v.id")
            }
            (_, Some(tag)) => self.all_matching(&format!("\"{tag}\"{}", self.narrowing())).await?,
            _ => self.in_order(&format!("skills s {SHOWN} WHERE"), "s.shown_id"),
        })
    }

    /// FTS5: the words of the publisher and the tag. They match some other listings too.
    fn narrowing(&self) -> String {
        let publisher = self.publisher.iter().map(|it| ("publisher", it));
        let parts = publisher.chain(self.tag.iter().map(|it| ("description", it)));
        parts
            .map(|(column, text)| format!(" AND {column}: \"{}\"", words::of(text).join(" ")))
            .collect()
    }

    /// Selects a page of the listings that match an FTS5 query.
    async fn all_matching(&self, words: &str) -> Result<Sql> {
        let from = if self.sort != Sort::Newest && self.are_many(words).await? {
            let among = "+s.shown_id IN (SELECT rowid FROM search WHERE search MATCH :words)";
            format!("skills s {SHOWN} WHERE {among} AND")
        } else {
            format!("{INDEXED} WHERE search MATCH :words AND")
        };
        Ok(self.in_order(&from, "search.rowid").with("words", words))
    }

    /// Selects a page by name, by use, or else by the column `age`. `from` must end in `WHERE` or `AND`.
    fn in_order(&self, from: &str, age: &str) -> Sql {
        let filter = &self.filter;
        match self.sort {
            Sort::Name => sql!(
                "SELECT NULL AS place, s.id, v.id AS version_id FROM {from} {filter}
                   AND (s.name, s.id) > (:after, :id) ORDER BY s.name, s.id LIMIT :limit",
                after = self.cursor.name,
            ),
            // The cursor holds no count, since only the publisher may know that.
            Sort::Use => sql!(
                "SELECT NULL AS place, s.id, v.id AS version_id FROM {from} {filter}
                   AND (s.uses, s.id) < (ifnull((SELECT uses FROM skills WHERE id = :id), :id), :id)
                 ORDER BY s.uses DESC, s.id DESC LIMIT :limit"
            ),
            _ => sql!(
                "SELECT NULL AS place, v.id, v.id AS version_id FROM {from} {filter} AND {age} < :id
                 ORDER BY {age} DESC LIMIT :limit"
            ),
        }
    }

    async fn searching(&mut self, terms: Terms) -> Result<(Sql, Matches)> {
        let is_shared = self.query.shelf == Some(Shelf::Shared);
        let scope = scope::Scope {
            cx: self.cx,
            filter: &if is_shared {
                format!("{} AND {GRANTED}", self.filter)
            } else {
                self.filter.clone()
            },
            earlier: self.earlier(),
            narrowing: &self.narrowing(),
            ceiling: self.cursor.ceiling.unwrap_or(paging::MAX_ID).into(),
            bind: &|sql| self.bind(sql),
        };
        let matches = scope.find(terms, self.sort).await?;
        let words = matches.terms.joined(Term::query, "AND") + scope.narrowing;
        let scored = "json_each(:best) b CROSS JOIN versions v ON v.id = b.value
            CROSS JOIN skills s ON s.id = v.skill_id WHERE";
        let found = match self.sort {
            Sort::Relevance => {
                let others = format!(
                    "{INDEXED} WHERE search MATCH :words AND +v.id NOT IN (SELECT value FROM json_each(:best)) AND
                    search.rowid <= :ceiling AND"
                );
                self.by_relevance(matches.more.then(|| self.in_order(&others, "search.rowid")))
            }
            _ if !matches.more => self.in_order(scored, "+v.id"),
            _ => self.all_matching(&words).await?,
        };
        let ceiling = scope.ceiling.get();
        self.cursor.ceiling = Some(ceiling);
        let best: Vec<_> = matches.best.iter().map(|it| it.id).collect();
        Ok((found.with("words", &words).with("best", &best).with("ceiling", &ceiling), matches))
    }

    /// SQL: the old versions that stand for their skills, since the caller has a grant for those and
    /// not for the latest. Outside the shared shelf, a latest version that they may see comes first.
    fn earlier(&self) -> Option<String> {
        let caller = self.cx.caller().filter(|it| it.has(Scope::Read) && !it.is_operator())?;
        let (version, granted, filter) = (granted_version(), granted_skills(), &self.filter);
        let latest_counts = match self.query.shelf {
            Some(Shelf::Shared) => GRANTED.into(),
            _ => visibility_filter(Some(caller)),
        };
        Some(format!(
            "FROM skills s {version} WHERE s.id IN ({granted}) AND {filter}
               AND NOT EXISTS (SELECT 1 FROM versions v WHERE v.id = s.shown_id AND {latest_counts})"
        ))
    }

    async fn are_many(&self, words: &str) -> Result<bool> {
        let beyond = sql!(
            "SELECT rowid FROM search WHERE search MATCH :words LIMIT 1 OFFSET
               max({FEW_MATCHES}, ifnull((SELECT max(id) FROM versions), 0) / {VERSIONS_PER_MATCH})",
            words = words,
        );
        Ok(self.cx.db().value::<Id>(beyond).await?.is_some())
    }

    /// The scored matches, and then `others`. SQLite runs a `UNION ALL` in order, and stops when the
    /// page is full.
    fn by_relevance(&self, others: Option<Sql>) -> Sql {
        let scored =
            "SELECT key + 1 AS place, value AS id, value AS version_id FROM json_each(:best)
            WHERE key >= :shown";
        let both =
            |others: &str| format!("{scored} UNION ALL SELECT * FROM ({others}) LIMIT :limit");
        let found = others.map_or(sql!("{scored} LIMIT :limit"), |others| others.within(both));
        found.with("shown", &self.cursor.shown)
    }

    /// The cursor of the page that follows `last`.
    fn after(&self, last: &Row) -> Cursor {
        let (shown, id) = match last.place {
            Some(place) => (place, paging::MAX_ID),
            None => (u16::MAX.into(), last.id),
        };
        Cursor { shown, ceiling: self.cursor.ceiling, name: last.listing.name.to_string(), id }
    }

    /// Wraps `found` in a query that selects each row's listing.
    fn listings(&self, found: Sql, limit: usize) -> Sql {
        let (facts, columns) = (AccessFacts::columns(), version_columns());
        let order = match self.sort {
            Sort::Name => "s.name, f.id",
            Sort::Use => "s.uses DESC, f.id DESC",
            _ => "f.place NULLS LAST, f.id DESC",
        };
        let listings = found.within(|found| {
            format!(
                r#"SELECT f.place, f.id, v.id = s.shown_id AS "is_latest:bool", {LISTING}, {columns},
                     {facts} FROM ({found}) f
                   CROSS JOIN versions v ON v.id = f.version_id
                   CROSS JOIN skills s ON s.id = v.skill_id
                   CROSS JOIN publishers p ON p.id = s.publisher_id ORDER BY {order}"#
            )
        });
        self.bind(listings).with("id", &self.cursor.id).with("limit", &limit)
    }

    /// Gives `sql` the values that the filter needs.
    fn bind(&self, sql: Sql) -> Sql {
        sql.with("publisher", &self.publisher)
            .with("tag", &self.tag)
            .with("host", &self.query.host.map(|host| format!("$.\"{host}\"")))
    }
}
