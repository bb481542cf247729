//! The requests and replies of a Skillpin registry, shared by the worker, the site and the command.

mod listing;
mod problem;
mod publish;
mod session;

pub use listing::{Access, Listing, ListingDetail, ListingPage, Version};
pub use problem::Problem;
pub use publish::Published;
pub use session::Viewer;
