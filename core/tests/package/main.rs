//! From input to package: the digest's properties, what is refused, and that nothing panics.

mod archives;
mod mutations;
mod properties;
mod refusals;
mod sources;
