//! The source line that a diagnostic points at.

use std::collections::HashMap;
use std::ops::Range;

use skillpin_core::{Place, Skill};

use crate::terminal::steers;

/// A longer line, such as one of minified code, is pointed at without being shown.
const LONGEST_LINE: usize = 8 * 1024;

/// A line that is fit for a terminal, with each character still in its column.
pub struct Excerpt {
    pub line: String,
    /// Bytes of `line`.
    pub marked: Range<usize>,
}

/// The lines of a skill's files. Each file is split once.
pub struct Excerpts<'a> {
    skill: &'a Skill,
    files: HashMap<&'a str, Vec<&'a [u8]>>,
}

impl<'a> Excerpts<'a> {
    pub fn new(skill: &'a Skill) -> Self {
        Self { skill, files: HashMap::new() }
    }

    pub fn at(&mut self, place: &'a Place) -> Option<Excerpt> {
        let (file, number) = (place.file.as_deref()?, place.line? as usize);
        let content = self.skill.content(file)?;
        let lines = self.files.entry(file).or_insert_with(|| {
            let content = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content);
            content.split(|&byte| byte == b'\n').collect()
        });
        let bytes = lines.get(number.checked_sub(1)?).filter(|line| line.len() <= LONGEST_LINE)?;
        let text = String::from_utf8_lossy(bytes.strip_suffix(b"\r").unwrap_or(bytes));
        let line: String = text.chars().map(shown).collect();
        let offset = |column: u32| {
            let index = column.saturating_sub(1) as usize;
            line.char_indices().nth(index).map_or(line.len(), |(offset, _)| offset)
        };
        let column = place.column.unwrap_or(1);
        let marked = offset(column)..offset(place.end_column.unwrap_or(column + 1).max(column));
        Some(Excerpt { line, marked })
    }
}

fn shown(c: char) -> char {
    let is_tag = matches!(c, '\u{e0000}'..='\u{e007f}');
    if is_tag || (c != '\t' && steers(c)) { char::REPLACEMENT_CHARACTER } else { c }
}
