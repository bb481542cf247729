//! The access check that guards every package's bytes and file names.

mod several;

use std::cell::Cell;
use std::ops::Range;

use bytes::Bytes;
use serde::{Deserialize, Serialize};
use skillpin_api::Access;
use skillpin_core::{Digest, PackedFile, SkillPath, is_named_as_text};

pub use self::several::Permits;
use super::access::{AccessFacts, Right, right};
use super::{Cx, Permission, agent};
use crate::error::{Error, Result};
use crate::limits::WARM_ITEM_BYTES;
use crate::model::SkillRef;
use crate::ports::{ByteStream, WhenFull};
use crate::storage::{Asked, Coding, Fetched, Id, Object, PUBLISHER_ID, Runs, SKILL_ID, Sql, sql};

const FILE_COLUMNS: &str =
    r#"path, start, size, digest, is_text AS "utf8:bool", is_executable AS "executable:bool""#;
const FILES: &str = "FROM files WHERE package_id = :package";

/// Proof that the caller may read one package.
pub struct Permit<'a> {
    cx: &'a Cx,
    object: Object,
    pub size: u64,
    /// Whether anyone may read the package.
    pub open: bool,
    /// If the caller is an agent, the version in its set that has this package.
    pub served: Option<Id>,
    /// Set until the fetch has been counted. A backup's is never set.
    uncounted: Cell<Option<Asked>>,
}

/// A file's metadata and its byte range in the package.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct StoredFile {
    pub path: String,
    pub start: u64,
    pub size: u64,
    pub digest: Digest,
    /// Whether the file is valid UTF-8 with no NUL. Other files may still be text, which only
    /// [`skillpin_core::text_of`] can tell.
    pub utf8: bool,
    pub executable: bool,
}

#[derive(Deserialize)]
struct Candidate {
    #[serde(flatten)]
    facts: AccessFacts,
    /// `None` if the version is deleted.
    package_id: Option<Id>,
    digest: Digest,
    size: u64,
    served: Option<Id>,
    /// The reason, if the version is blocked.
    blocked: Option<String>,
    #[serde(flatten)]
    runs: Runs,
}

impl<'a> Permit<'a> {
    /// Succeeds only if the caller may read at least one version that has this digest.
    pub async fn for_digest(cx: &'a Cx, digest: Digest) -> Result<Self> {
        let open = &cx.registry().open_packages;
        // Agents skip the cache, since even an open package must be in the agent's set.
        if let Some((object, size)) = open.get(digest, cx.now()).filter(|_| cx.agent().is_none()) {
            let uncounted = Cell::new(Some(Asked::default()));
            return Ok(Self { cx, object, size, open: true, served: None, uncounted });
        }
        let start = open.start_query(cx.now());
        let candidates = Self::candidates(cx, "v.digest = :digest").with("digest", &digest);
        let permit = Self::from_query(cx, candidates).await?;
        if permit.open {
            open.insert(start, permit.object, permit.size);
        }
        Ok(permit.of_skill(None))
    }

    /// Says which skill the client wants, since several may have the digest. It gives no access.
    pub fn of_skill(self, skill: Option<SkillRef>) -> Self {
        Self { uncounted: Cell::new(Some(Asked { skill, number: None })), ..self }
    }

    /// Those who may publish the skill also get a version that is withheld, so that they can mend it.
    pub async fn for_version(cx: &'a Cx, skill: &SkillRef, number: u32) -> Result<Self> {
        let which = format!("s.id = {SKILL_ID} AND v.number = :number");
        let select = skill.bind(Self::candidates(cx, &which)).with("number", &number);
        let may_publish =
            cx.caller().is_some_and(|it| it.require(Permission::Publish, &skill.publisher).is_ok());
        let permit = if may_publish && !cx.settings().policy.allows_all() {
            Self::despite_settings(cx, cx.db().lookup(select).await?)?
        } else {
            Self::from_query(cx, select).await?
        };
        permit.uncounted.set(Some(Asked { skill: Some(skill.clone()), number: Some(number) }));
        Ok(permit)
    }

    /// For the operator only. Allows blocked and withheld packages, since a backup must be complete.
    pub async fn for_backup(cx: &'a Cx, digest: Digest) -> Result<Self> {
        cx.signed_in()?.require_operator()?;
        let select = Self::candidates(cx, "v.digest = :digest").with("digest", &digest);
        let mut candidates: Vec<Candidate> = cx.db().lookup(select).await?;
        if candidates.iter().all(|version| version.package_id.is_none()) {
            let reviews = Self::of_reviews("r.digest = :digest").with("digest", &digest);
            candidates.extend(cx.db().lookup::<Candidate>(reviews).await?);
        }
        candidates.iter_mut().for_each(|version| version.blocked = None);
        Self::despite_settings(cx, candidates)
    }

    /// The package that waits in one of a publisher's reviews, for those who may review it.
    pub async fn for_review(cx: &'a Cx, publisher: &str, id: Id) -> Result<Self> {
        cx.signed_in()?.require(Permission::SeeReviews, publisher)?;
        let select = Self::of_reviews(&format!("r.id = :id AND r.publisher_id = {PUBLISHER_ID}"));
        let select = select.with("id", &id).with("publisher", publisher);
        Self::despite_settings(cx, cx.db().lookup(select).await?)
    }

    /// Selects the reviews that match `which`, as private versions of the caller's publisher.
    fn of_reviews(which: &str) -> Sql {
        sql!(
            r#"SELECT 'private' AS access, 1 AS "member:bool", 0 AS "granted:bool",
                 0 AS "instructions_only:bool", r.package_id, r.digest, r.size
               FROM reviews r WHERE {which}"#
        )
    }

    fn despite_settings(cx: &'a Cx, mut candidates: Vec<Candidate>) -> Result<Self> {
        candidates.iter_mut().for_each(|version| version.runs = Runs::default());
        Ok(Self { open: false, ..Self::best(cx, &candidates)? })
    }

    /// The error for a forbidden package and for a missing one, which must look the same.
    pub fn refusal(cx: &Cx) -> Error {
        if cx.caller().is_some() { Error::NotFound } else { Error::Unauthorized }
    }

    /// Selects the versions that match `which`. For an agent, only those in its set.
    fn candidates(cx: &Cx, which: &str) -> Sql {
        let (facts, runs) = (AccessFacts::columns(), Runs::columns());
        let (served, in_set) =
            cx.agent().map_or(("NULL", "1".into()), |_| ("v.id", agent::is_served()));
        sql!(
            "SELECT DISTINCT {facts}, {runs}, v.package_id, v.digest, v.size, {served} AS served,
               iif(v.blocked, v.yanked, NULL) AS blocked
             FROM versions v JOIN skills s ON s.id = v.skill_id WHERE {which} AND {in_set}",
            agent_id = cx.agent(),
        )
    }

    /// If the settings forbid anything, no byte of a package goes out before it has been read.
    async fn from_query(cx: &'a Cx, select: Sql) -> Result<Self> {
        let candidates: Vec<Candidate> = cx.db().lookup(select).await?;
        let (permit, policy) = (Self::best(cx, &candidates)?, &cx.settings().policy);
        let is_unread = |it: &Candidate| it.package_id.is_some() && it.runs.capabilities.is_none();
        if !policy.allows_all() && candidates.iter().any(is_unread) {
            let package = (permit.object, permit.size);
            let runs = Runs::read(cx.db(), cx.bucket(), policy, package, WhenFull::Wait).await;
            Self::require_allowed(cx, &permit.unless_deleted(runs).await?)?;
        }
        Ok(permit)
    }

    fn require_allowed(cx: &Cx, runs: &Runs) -> Result<()> {
        let policy = &cx.settings().policy;
        if runs.is_withheld(policy) {
            Err(Error::Withheld { rule: policy.phrase() })
        } else {
            Ok(())
        }
    }

    fn best(cx: &'a Cx, candidates: &[Candidate]) -> Result<Self> {
        let is_open = |version: &Candidate| version.facts.access == Access::Open;
        let best = candidates
            .iter()
            .filter(|version| right(cx.caller(), version.facts) == Right::Package)
            .max_by_key(|version| {
                let is_blocked = version.blocked.is_some();
                (version.package_id.is_some() && !is_blocked, is_blocked, is_open(version))
            })
            .ok_or_else(|| Self::refusal(cx))?;
        if let Some(reason) = best.blocked.clone() {
            return Err(Error::Blocked { reason });
        }
        let object = Object { id: best.package_id.ok_or(Error::Deleted)?, digest: best.digest };
        Self::require_allowed(cx, &best.runs)?;
        let (size, served, uncounted) = (best.size, best.served, Cell::new(None));
        Ok(Self { cx, object, size, open: is_open(best), served, uncounted })
    }

    /// Counts one fetch, however often it is called. Every method that returns bytes calls it.
    pub fn count_fetch(&self) {
        let Some(asked) = self.uncounted.take() else { return };
        let (cx, digest, served) = (self.cx, self.digest(), self.served);
        let (account, agent) = (cx.caller().map(|caller| caller.account), cx.agent());
        cx.registry().fetches.count(Fetched { digest, account, agent, served, asked }, cx.now());
    }

    pub fn digest(&self) -> Digest {
        self.object.digest
    }

    /// Returns the package's files, sorted by path.
    pub async fn files(&self) -> Result<Vec<StoredFile>> {
        let files: Vec<_> = self.cx.db().all(StoredFile::all_of(self.object)).await?;
        let none = || Error::internal(format!("the package {} lists no files", self.digest()));
        self.unless_deleted(if files.is_empty() { Err(none()) } else { Ok(files) }).await
    }

    pub async fn file(&self, path: &str) -> Result<StoredFile> {
        let path: SkillPath = path.parse().map_err(|_| Error::NotFound)?;
        let file = sql!(
            "SELECT {FILE_COLUMNS} {FILES} AND path = :path",
            package = self.object.id,
            path = path.as_str()
        );
        self.unless_deleted(self.cx.db().first(file).await?.ok_or(Error::NotFound)).await
    }

    pub async fn stream(&self, range: Range<u64>) -> Result<Box<dyn ByteStream>> {
        let stream = self.cx.bucket().stream(self.object, range).await;
        self.unless_deleted(stream).await.inspect(|_| self.count_fetch())
    }

    /// Reads a small package or file from the cache. On a miss, verifies its digest and caches it.
    pub async fn read_warm(
        &self,
        range: Range<u64>,
        digest: Digest,
        coding: Coding,
    ) -> Result<Bytes> {
        let warm = &self.cx.registry().warm;
        match warm.get(digest, coding) {
            Some(bytes) => {
                self.count_fetch();
                Ok(bytes)
            }
            None => Ok(warm.insert(digest, coding, self.read(range, digest).await?)),
        }
    }

    pub async fn read_package(&self) -> Result<Vec<u8>> {
        self.read(0..self.size, self.digest()).await
    }

    pub async fn read_file(&self, file: &StoredFile) -> Result<Vec<u8>> {
        self.read(file.range(), file.digest).await
    }

    async fn read(&self, range: Range<u64>, digest: Digest) -> Result<Vec<u8>> {
        let bytes = self.unless_deleted(self.cx.bucket().read(self.object, range).await).await?;
        let is_small = bytes.len() as u64 <= WARM_ITEM_BYTES;
        let check = move || Ok((Digest::of(&bytes) == digest).then_some(bytes));
        // A small read must not queue behind the checks of large uploads.
        let checked = if is_small { check() } else { self.cx.runtime().compute(check).await };
        let damaged =
            || Error::internal(format!("the stored package {} is damaged", self.digest()));
        checked?.ok_or_else(damaged).inspect(|_| self.count_fetch())
    }

    /// Turns an error into [`Error::Deleted`] if the package was deleted after the access check.
    async fn unless_deleted<T>(&self, outcome: Result<T>) -> Result<T> {
        let Err(error) = outcome else { return outcome };
        let held = sql!("SELECT id FROM packages WHERE id = :package", package = self.object.id);
        Err(if self.cx.db().value::<Id>(held).await?.is_some() { error } else { Error::Deleted })
    }
}

impl StoredFile {
    /// Selects all of a package's files, sorted by path.
    pub fn all_of(object: Object) -> Sql {
        sql!("SELECT {FILE_COLUMNS} {FILES} ORDER BY path", package = object.id)
    }

    /// Guesses whether the file is text, for when it is too large to read and check.
    pub fn may_be_text(&self) -> bool {
        self.utf8 || is_named_as_text(&self.path)
    }

    pub fn range(&self) -> Range<u64> {
        self.start..self.start + self.size
    }
}

impl From<PackedFile<'_>> for StoredFile {
    fn from(file: PackedFile<'_>) -> Self {
        Self {
            path: file.path.into(),
            start: file.offset as u64,
            size: file.bytes.len() as u64,
            digest: Digest::of(file.bytes),
            utf8: str::from_utf8(file.bytes).is_ok_and(|text| !text.contains('\0')),
            executable: file.is_executable(),
        }
    }
}
