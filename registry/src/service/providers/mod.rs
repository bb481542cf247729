//! Asking an identity provider who someone is, and judging that by the settings.

mod client;
mod github;
mod person;

pub use self::client::{Attempt, Client};
pub use self::person::Admitted;
