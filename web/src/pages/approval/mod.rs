//! The pages on which a person lets a program in.

mod client;
mod device;

pub use self::client::{client, refused};
pub use self::device::{device, enter_code};
