//! Arguments and value parsers that several commands share.

mod choice;
mod consent;
mod destination;
mod paths;
mod remote;
mod selection;

pub use choice::{Choice, Opened};
use clap::builder::{PossibleValue, PossibleValuesParser, TypedValueParser};
pub use consent::RunConsent;
pub use destination::{Artifact, Destination};
pub use paths::Paths;
pub use remote::{PublisherArg, Remote, day, lifetime, row_id};
pub use selection::Selection;
use serde::de::DeserializeOwned;
use skillpin_api::{Access, Role};
use skillpin_core::HostId;

/// Parses `--host`, and lists the hosts in `--help` and in completions.
pub fn host_ids() -> impl TypedValueParser<Value = HostId> {
    api_words(HostId::ALL.iter().map(|host| host.id()))
}

/// Parses `--access`.
pub fn access_levels() -> impl TypedValueParser<Value = Access> {
    api_words([
        PossibleValue::new("private").help("Only members and grantees see and download it"),
        PossibleValue::new("listed").help("Anyone sees the listing; downloading needs a grant"),
        PossibleValue::new("open").help("Anyone sees and downloads it"),
    ])
}

pub fn roles() -> impl TypedValueParser<Value = Role> {
    api_words(Role::ALL.iter().map(|role| role.id()))
}

/// Parses one of the API's enums from its JSON name.
pub fn api_words<T: DeserializeOwned + Clone + Send + Sync + 'static>(
    words: impl IntoIterator<Item = impl Into<PossibleValue>>,
) -> impl TypedValueParser<Value = T> {
    PossibleValuesParser::new(words).try_map(|word| serde_json::from_value(word.into()))
}
