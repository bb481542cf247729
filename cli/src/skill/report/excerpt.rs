//! The source line that a diagnostic points at.

use std::collections::HashMap;
use std::ops::Range;

use skillpin_core::{Skill, SourceLocation, hidden_text, mask_credentials, text_of};

use crate::system::terminal::is_control;

/// A longer line, such as minified code, gets a position but no excerpt.
const LONGEST_LINE: usize = 8 * 1024;

/// A source line that is safe to print. Control characters are replaced one for one, so columns
/// match.
pub struct Excerpt {
    pub line: String,
    /// The byte range of `line` to underline.
    pub marked: Range<usize>,
}

/// The lines of a skill's files, with credentials masked. Each file is prepared once.
pub struct Excerpts<'a> {
    skill: &'a Skill,
    files: HashMap<&'a str, Lines>,
}

struct Lines {
    text: String,
    starts: Vec<usize>,
}

impl<'a> Excerpts<'a> {
    pub fn new(skill: &'a Skill) -> Self {
        Self { skill, files: HashMap::new() }
    }

    pub fn at(&mut self, place: &'a SourceLocation) -> Option<Excerpt> {
        let (file, number) = (place.file.as_deref()?, place.line? as usize);
        let content = self.skill.content(file)?;
        let lines = || Lines::of(&text_of(file, content).unwrap_or_default());
        let text = self.files.entry(file).or_insert_with(lines).get(number)?;
        if text.len() > LONGEST_LINE {
            return None;
        }
        let hidden: Vec<_> = hidden_text(text).collect();
        let shown = |(at, c): (usize, char)| {
            let unseen = (c != '\t' && is_control(c)) || hidden.iter().any(|run| run.contains(&at));
            if unseen { char::REPLACEMENT_CHARACTER } else { c }
        };
        let line: String = text.char_indices().map(shown).collect();
        let offset = |column: u32| {
            let index = column.saturating_sub(1) as usize;
            line.char_indices().nth(index).map_or(line.len(), |(offset, _)| offset)
        };
        let column = place.column.unwrap_or(1);
        let marked = offset(column)..offset(place.end_column.unwrap_or(column + 1).max(column));
        Some(Excerpt { line, marked })
    }
}

impl Lines {
    fn of(text: &str) -> Self {
        let text = mask_credentials(text).into_owned();
        let ends = text.match_indices('\n').map(|(end, _)| end + 1);
        Self { starts: std::iter::once(0).chain(ends).collect(), text }
    }

    fn get(&self, number: usize) -> Option<&str> {
        let start = *self.starts.get(number.checked_sub(1)?)?;
        let end = self.starts.get(number).copied().unwrap_or(self.text.len());
        Some(self.text[start..end].trim_end_matches(['\r', '\n']))
    }
}
