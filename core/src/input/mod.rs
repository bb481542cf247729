//! From files or an archive to skills.
//!
//! Every input is listed before it is read. The listing alone decides where the skills are and
//! whether they are within the limits; then each file is read straight into its place in the package.

mod edit;
mod entry;
mod find;
mod found;
mod outline;
mod tar;
mod upload;
mod zip;

use std::convert::Infallible;

pub use entry::{Entry, Origin};
pub use find::find_skills;
pub use found::Found;
pub use upload::Upload;
pub(crate) use upload::has_archive_ending;

use crate::Skill;

/// Finds and reads the skills among files that are in memory, given as paths and contents.
pub fn read_files(origin: &Origin, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<Skill> {
    let entries: Vec<_> = files
        .iter()
        .map(|(path, bytes)| Entry::file(path.as_ref(), bytes.as_ref().len() as u64))
        .collect();
    let read = |found: Found| {
        let Ok(skill) = found.read(|index, into| {
            into.copy_from_slice(files[index].1.as_ref());
            Ok::<_, Infallible>(())
        });
        skill
    };
    find_skills(origin, &entries).into_iter().map(read).collect()
}
