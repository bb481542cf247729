//! Binding a skill to its repository, so that a namesake from elsewhere cannot become its next
//! version.

use serde::Deserialize;
use skillpin_api::{Binding, VersionOrigin, VersionSource, repository_address};

use super::audit::event;
use super::origin;
use crate::auth::{Cx, Permission};
use crate::error::{Error, Result};
use crate::model::SkillRef;
use crate::storage::{SKILL_ID, Sql, sql};

/// How a binding names the repository's root, since a form cannot tell empty text from none.
const ROOT: &str = ".";

/// Where an upload is from, as far as a binding is concerned.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct Places {
    /// The repository that it mirrors, or else its checkout or its CI job.
    stated: Option<Binding>,
    /// Its CI job.
    proved: Option<Binding>,
    is_mirror: bool,
}

impl Places {
    pub fn of(origin: Option<&VersionOrigin>, source: Option<&VersionSource>) -> Self {
        let place = |repository: &str, path: Option<&str>| Binding {
            repository: Some(repository_address(repository).unwrap_or_else(|| repository.into())),
            path: path.map(|path| if path.is_empty() { ROOT } else { path }.into()),
            proof: false,
        };
        let own = source.and_then(|it| Some(place(it.repository.as_ref()?, it.path.as_deref())));
        Self {
            stated: origin.map(|it| place(&it.repository, Some(&it.path))).or(own.clone()),
            proved: own.filter(|_| source.is_some_and(|it| it.proved)),
            is_mirror: origin.is_some(),
        }
    }

    /// The skill's binding once this upload is a version. Fails if `binding` does not allow that.
    pub fn under(&self, skill: &SkillRef, binding: Option<Binding>) -> Result<Option<Binding>> {
        let Some(binding) = binding else {
            // A mirror follows its skill by name, wherever upstream moves it.
            let first = |it: Binding| Binding { path: it.path.filter(|_| !self.is_mirror), ..it };
            return Ok(self.stated.clone().map(first));
        };
        let place = if binding.proof { &self.proved } else { &self.stated };
        let upload = match (place, &self.stated) {
            _ if binding == Binding::default() => return Ok(Some(binding)),
            (Some(place), _) if allows(&binding, place) => return Ok(Some(binding)),
            (Some(place), _) => format!("is from {place}"),
            (None, Some(stated)) => format!("only says that it is from {stated}"),
            (None, None) => "names no repository".into(),
        };
        Err(Error::Bound { skill: skill.to_string(), binding: binding.to_string(), upload })
    }
}

/// Forges ignore case in a repository's name. A job that uploads an archive knows no folder.
fn allows(binding: &Binding, place: &Binding) -> bool {
    let repositories = binding.repository.as_ref().zip(place.repository.as_ref());
    repositories.is_none_or(|(bound, other)| bound.eq_ignore_ascii_case(other))
        && binding
            .path
            .as_ref()
            .zip(place.path.as_ref())
            .is_none_or(|(bound, other)| bound == other)
}

/// Rebinds or unbinds a skill. It may be a deleted one, which keeps a demand for proof.
pub async fn set(cx: &Cx, skill: &SkillRef, wanted: &Binding) -> Result<Binding> {
    cx.signed_in()?.require(Permission::Own, &skill.publisher)?;
    let folder = |path: &str| match path.trim_start_matches("./").trim_end_matches('/') {
        "" | ROOT => Ok(ROOT.into()),
        path => origin::folder("path", path),
    };
    let repository = wanted.repository.as_ref().map(|it| origin::address("repository", it));
    let binding = Binding {
        repository: repository.transpose()?,
        path: wanted.path.as_deref().map(folder).transpose()?,
        proof: wanted.proof,
    };
    if binding.path.is_some() && binding.repository.is_none() {
        return Err(Error::bad_request("A binding to a folder also needs its repository."));
    }
    #[derive(Deserialize)]
    struct Stored {
        binding: Option<Binding>,
    }
    let select = sql!(r#"SELECT binding AS "binding:json" FROM skills WHERE id = {SKILL_ID}"#);
    let stored: Stored = cx.db().first(skill.bind(select)).await?.ok_or(Error::NotFound)?;
    cx.db().batch(saving(skill, stored.binding.as_ref(), Some(&binding))).await?;
    Ok(binding)
}

pub(super) fn saving(
    skill: &SkillRef,
    before: Option<&Binding>,
    after: Option<&Binding>,
) -> Vec<Sql> {
    let mut batch =
        vec![sql!("UPDATE skills SET binding = :binding WHERE id = {SKILL_ID}", binding = after)];
    if let Some(after) = after {
        let before = before.map(Binding::to_string).unwrap_or_default();
        let bound = event("skill.bind", skill).detail(after).change(before, after);
        batch.extend(bound.for_publisher(&*skill.publisher));
    }
    skill.bind_all(batch)
}
