//! Reads skills from files or from an archive.
//!
//! Every input is listed before it is read. Names, symlinks and ignore files are enough to find the
//! skills, choose their files and check the limits. Each file is then read directly into the
//! package buffer.

mod budget;
mod category;
mod edit;
mod entry;
mod find;
mod found;
mod gather;
mod ignore;
mod listing;
mod origin;
mod outline;
mod repository;
mod search;
mod streamed;
mod tar;
mod upload;
mod zip;

use std::convert::Infallible;

pub use entry::Entry;
pub use find::{find_skill, find_skills};
pub use found::Found;
pub use listing::Listing;
pub use origin::Origin;
pub use upload::Upload;

use crate::Skill;

/// Finds and reads the skills among files that are in memory, given as paths and contents.
pub fn read_files(origin: &Origin, files: &[(impl AsRef<str>, impl AsRef<[u8]>)]) -> Vec<Skill> {
    let entry = |(path, bytes): &(_, _)| {
        Entry::file(AsRef::<str>::as_ref(path), AsRef::<[u8]>::as_ref(bytes).len() as u64)
    };
    read_entries(origin, files.iter().map(entry).collect(), |index| files[index].1.as_ref())
        .collect()
}

/// Finds the skills among `entries`, and reads them one at a time. `content` is given the index of
/// a file.
pub fn read_entries<'a, F: Fn(usize) -> &'a [u8]>(
    origin: &Origin,
    entries: Vec<Entry>,
    content: F,
) -> impl Iterator<Item = Skill> + use<'a, F> {
    let mut listing = Listing::new(entries);
    for (index, _) in listing.ignore_files() {
        listing.supply(index, content(index).into());
    }
    listing.find(origin).into_iter().map(move |found| {
        let Ok(skill) = found.read(|file, into| {
            into.copy_from_slice(content(file.entry));
            Ok::<_, Infallible>(())
        });
        skill
    })
}
