//! Bindings that find and read the skills in a listing or an archive.

use std::convert::Infallible;
use std::rc::Rc;

use js_sys::Uint8Array;
use skillpin_core::limits::ARCHIVE_BYTES;
use skillpin_core::{self as core, Entry, Found, Origin, Upload};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::disk::Disk;
use crate::skill::Skill;

/// A file larger than this goes to [`Skills::too_large`] instead of being read.
#[wasm_bindgen(js_name = archiveLimit)]
pub fn archive_limit() -> u32 {
    ARCHIVE_BYTES as u32
}

/// Collects a folder's entries.
#[wasm_bindgen]
#[derive(Default)]
pub struct Entries {
    entries: Vec<Entry>,
    from_browser: bool,
}

#[wasm_bindgen]
impl Entries {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, path: String, kind: &str, size: f64, target: String) {
        self.from_browser |= kind == "empty";
        self.entries.push(match kind {
            "file" => Entry::file(path, size as u64),
            "folder" | "empty" => Entry::folder(path),
            "link" => Entry::link(path, target),
            _ => Entry::special(path),
        });
    }

    /// Builds the listing. This consumes the JavaScript handle.
    pub fn end(self) -> Listing {
        let origin =
            if self.from_browser { Origin::default().from_browser() } else { Origin::default() };
        Listing(core::Listing::new(self.entries), origin)
    }
}

#[wasm_bindgen]
pub struct Listing(core::Listing, Origin);

#[wasm_bindgen]
impl Listing {
    /// The entries whose contents [`Self::find`] needs.
    #[wasm_bindgen(js_name = ignoreFiles)]
    pub fn ignore_files(&self) -> Vec<usize> {
        self.0.ignore_files().into_iter().map(|(index, _)| index).collect()
    }

    pub fn find(&mut self, ignore_files: Vec<Uint8Array>, as_it_stands: bool) -> Skills {
        for (index, content) in self.ignore_files().into_iter().zip(ignore_files) {
            self.0.supply(index, content.to_vec());
        }
        let found = self.0.find(&reading(self.1.clone(), as_it_stands));
        Skills(found.into_iter().map(Member::listed).collect())
    }
}

fn reading(origin: Origin, as_it_stands: bool) -> Origin {
    if as_it_stands { origin.as_it_stands() } else { origin }
}

/// The skills of one input. Each can be read any number of times.
#[wasm_bindgen]
pub struct Skills(Vec<Member>);

enum Member {
    Listed(Box<Found>),
    Unpacked(Rc<core::Skill>),
}

impl Member {
    fn listed(found: Found) -> Self {
        Self::Listed(found.into())
    }
}

impl From<Upload<'_>> for Skills {
    fn from(upload: Upload<'_>) -> Self {
        Self(upload.skills(|_| true).map(|skill| Member::Unpacked(skill.into())).collect())
    }
}

#[wasm_bindgen]
impl Skills {
    pub fn unpack(label: Option<String>, bytes: &[u8], as_it_stands: bool) -> Self {
        let open = if as_it_stands { Upload::open_as_it_stands } else { Upload::open };
        open(label.as_deref(), bytes).into()
    }

    /// Throws the path that could not be read, if there is one.
    #[wasm_bindgen(js_name = onDisk)]
    pub fn on_disk(
        #[wasm_bindgen(unchecked_param_type = "object")] disk: &Disk,
        start: &[u8],
        label: String,
        folder: String,
        as_it_stands: bool,
    ) -> Result<Self, Uint8Array> {
        let found =
            core::find_skills(disk, start, &reading(Origin::folder(label, folder), as_it_stands));
        let mut members = Vec::new();
        for found in found {
            members.push(Member::listed(found.map_err(|error| Uint8Array::from(&*error.path))?));
        }
        Ok(Self(members))
    }

    #[wasm_bindgen(js_name = tooLarge)]
    pub fn too_large(label: Option<String>) -> Self {
        Upload::too_large(label.as_deref()).into()
    }

    pub fn paths(&self) -> Vec<String> {
        let path = |member: &Member| match member {
            Member::Listed(found) => found.path().into(),
            Member::Unpacked(skill) => skill.path().into(),
        };
        self.0.iter().map(path).collect()
    }

    /// Whether the skill is within another.
    #[wasm_bindgen(js_name = isInner)]
    pub fn is_inner(&self, index: usize) -> bool {
        match &self.0[index] {
            Member::Listed(found) => found.within().is_some(),
            Member::Unpacked(skill) => skill.within().is_some(),
        }
    }

    /// Whether the first `count` skills are exactly those of `earlier`, a part of the same listing.
    #[wasm_bindgen(js_name = startsAs)]
    pub fn starts_as(&self, earlier: &Self, count: usize) -> bool {
        (0..count).all(|index| match (self.0.get(index), earlier.0.get(index)) {
            (Some(Member::Listed(now)), Some(Member::Listed(before))) => now == before,
            _ => false,
        })
    }

    /// The entries of the listing whose contents [`Self::read`] needs.
    pub fn wanted(&self, index: usize) -> Vec<usize> {
        match &self.0[index] {
            Member::Listed(found) => found.wanted().map(|(file, _)| file.entry).collect(),
            Member::Unpacked(_) => Vec::new(),
        }
    }

    /// `contents` must match [`Self::wanted`] in order, each with its listed size.
    pub fn read(&self, index: usize, contents: Vec<Uint8Array>) -> Skill {
        match &self.0[index] {
            Member::Unpacked(skill) => Rc::clone(skill).into(),
            Member::Listed(found) => {
                let mut contents = contents.iter();
                let Ok(skill) = found.clone().read(|_, into| {
                    contents.next().expect("one content for each wanted entry").copy_to(into);
                    Ok::<_, Infallible>(())
                });
                Rc::new(skill).into()
            }
        }
    }
}
