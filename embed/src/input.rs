//! From a listing or an archive to skills.

use std::convert::Infallible;
use std::rc::Rc;

use js_sys::{TypeError, Uint8Array};
use skillpin_core::limits::{ARCHIVE_BYTES, ARCHIVE_ENTRIES};
use skillpin_core::{self as core, Entry, Found, Origin, Upload};
use wasm_bindgen::prelude::wasm_bindgen;

use crate::skill::Skill;

/// The size past which a file is given to [`Skills::too_large`] instead of being read.
#[wasm_bindgen(js_name = archiveLimit)]
pub fn archive_limit() -> u32 {
    ARCHIVE_BYTES as u32
}

/// The number of files at which the listing of a skill's folder may stop.
#[wasm_bindgen(js_name = entryLimit)]
pub fn entry_limit() -> usize {
    ARCHIVE_ENTRIES
}

/// What is in a folder.
#[wasm_bindgen]
#[derive(Default)]
pub struct Listing(Vec<Entry>);

#[wasm_bindgen]
impl Listing {
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    pub fn add(&mut self, path: Vec<u8>, kind: &str, size: f64) -> Result<(), TypeError> {
        self.0.push(match kind {
            "file" => Entry::file(path, size as u64),
            "executable" => Entry::file(path, size as u64).executable(true),
            "folder" => Entry::folder(path),
            "link" => Entry::link(path),
            "special" => Entry::special(path),
            _ => return Err(TypeError::new("an entry's `kind` is folder, link or special")),
        });
        Ok(())
    }

    /// `label` and `folder` are given together, for a real folder.
    pub fn find(&self, label: Option<String>, folder: Option<String>) -> Skills {
        let origin = label.zip(folder).map(|(label, folder)| Origin::folder(label, folder));
        let found = core::find_skills(&origin.unwrap_or_default(), &self.0);
        Skills(found.into_iter().map(Member::Listed).collect())
    }
}

/// The skills of one input. Each can be read any number of times.
#[wasm_bindgen]
pub struct Skills(Vec<Member>);

enum Member {
    Listed(Found),
    Unpacked(Rc<core::Skill>),
}

impl From<Upload<'_>> for Skills {
    fn from(upload: Upload<'_>) -> Self {
        Self(upload.into_skills().map(|skill| Member::Unpacked(skill.into())).collect())
    }
}

#[wasm_bindgen]
impl Skills {
    pub fn unpack(label: Option<String>, bytes: &[u8]) -> Self {
        Upload::open(label.as_deref(), bytes).into()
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

    /// The entries of the listing whose contents [`Self::read`] needs.
    pub fn wanted(&self, index: usize) -> Vec<usize> {
        match &self.0[index] {
            Member::Listed(found) => found.wanted().collect(),
            Member::Unpacked(_) => Vec::new(),
        }
    }

    /// `contents` are those of [`Self::wanted`], each of the size that was listed.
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
