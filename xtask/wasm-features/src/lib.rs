//! Has no code. Cargo builds a crate again for each set of features, and everything above it too.
//! Each of the site's modules depends on this crate, which turns on the features that any of them uses.
//! Linking removes what a module does not call.
