//! Repairs missing or misplaced `---` fences.

use std::ops::Range;

use super::Repair;
use super::mistake::{after_key, margin};
use crate::base::limits::FRONTMATTER_BYTES;
use crate::base::text::{BLANK, BOM, Line, lines};
use crate::document::{Document, is_usual_key};

/// Frontmatter that starts below this many lines is taken to be an example.
const LINES_ABOVE: usize = 10;

impl Document<'_> {
    /// The file's line ending.
    pub(crate) fn newline(&self) -> &'static str {
        let first = lines(self.text()).next();
        if first.is_some_and(|line| line.next - line.text.len() == 2) { "\r\n" } else { "\n" }
    }

    /// The offset where the fields end, if the body follows them without a closing `---`. A later
    /// `---` is then a Markdown horizontal rule.
    pub(crate) fn unclosed_at(&self) -> Option<usize> {
        let fences = self.fences.as_ref()?;
        if fences.close.is_some() && self.frontmatter.yaml.is_ok() {
            return None;
        }
        let from = fences.inside.start;
        let to = fences.close.as_ref().map_or(self.text().len(), |close| close.start);
        let region =
            &self.text()[from..self.text().floor_char_boundary(to.min(from + FRONTMATTER_BYTES))];
        let (length, after) = fields_in(region);
        let mut rest = lines(&region[length..]);
        let is_field =
            |line: Line<'_>| after_key(line.text).is_some_and(|(key, _)| is_usual_key(key));
        let is_clear = match (after, &fences.close) {
            // The line could also be a wrapped continuation of the last value.
            (Some(line), _) if line.start == length => is_mistyped_fence(line.text),
            (None, _) if region.len() < to - from => false,
            (_, None) => true,
            (Some(line), Some(_)) => {
                region[length..line.start].contains('#') && !rest.any(is_field)
            }
            (None, Some(_)) => false,
        };
        (is_clear && length > 0).then_some(from + length)
    }

    /// Whether part of the body was parsed as frontmatter, so YAML errors there would be
    /// misleading.
    pub(crate) fn runs_into_body(&self) -> bool {
        let end = self.fences.as_ref().map_or(0, |fences| fences.inside.end);
        self.unclosed_at().is_some_and(|at| at < end)
    }
}

impl Repair {
    /// Closes the frontmatter at the place that [`Document::unclosed_at`] gives.
    pub fn close_frontmatter(document: &Document<'_>, at: usize) -> Self {
        let (text, newline) = (document.text(), document.newline());
        if let Some(line) = lines(&text[at..]).next().filter(|line| is_mistyped_fence(line.text)) {
            return Self::replace(at..at + line.text.len(), "---");
        }
        // Cover the body text that was parsed as fields, so that no other repair edits it.
        let end = document.fences.as_ref().map_or(at, |fences| fences.inside.end.max(at));
        let lead = if text[..at].ends_with('\n') { "" } else { newline };
        Self::replace(at..end, [lead, "---", newline, &text[at..end]].concat())
    }

    /// Moves misplaced frontmatter to the top of a file that does not start with `---`.
    pub fn open_frontmatter(document: &Document<'_>) -> Option<Self> {
        let start = document.text().len() - document.text().trim_start_matches(BOM).len();
        let (text, newline) = (&document.text()[start..], document.newline());
        let is_fence = |line: &str| line.trim_end() == "---" || is_mistyped_fence(line);
        let first = lines(text).take(LINES_ABOVE).find(|line| after_usual_key(line.text))?;
        let open = lines(&text[..first.start]).last();
        let (length, after) = fields_in(&text[first.start..]);
        let fields = first.start..first.start + length;
        let close = after.filter(|line| is_fence(line.text))?;
        let has = |key| lines(&text[fields.clone()]).any(|line| line.text.starts_with(key));
        if !has("name:") || !has("description:") || open.is_some_and(|line| !is_fence(line.text)) {
            return None;
        }
        let above = &text[..open.map_or(0, |line| line.start)];
        let mut end = first.start + close.next;
        let block = ["---", newline, &text[first.start..first.start + close.start], "---", newline];
        let kept = match above.trim() {
            "" => "",
            code if code.starts_with("```") && !code.contains('\n') => {
                let unwrapped = closing_code_fence(&text[end..])?;
                let kept =
                    [&text[end..end + unwrapped.start], &text[end + unwrapped.end..]].concat();
                end = text.len();
                return Some(Self::replace(start..start + end, block.concat() + &kept));
            }
            other if other.contains("```") || other.contains("~~~") => return None,
            _ => above,
        };
        Some(Self::replace(start..start + end, block.concat() + kept))
    }
}

fn after_usual_key(line: &str) -> bool {
    after_key(line).is_some_and(|(key, _)| is_usual_key(key))
}

/// The line of `rest` that closes a code block wrapped around the frontmatter or the whole file.
/// The range is empty if the code fences in `rest` are already balanced.
fn closing_code_fence(rest: &str) -> Option<Range<usize>> {
    if lines(rest).filter(|line| line.text.trim_start().starts_with("```")).count() % 2 == 0 {
        return Some(0..0);
    }
    let mut filled = lines(rest).filter(|line| !line.text.trim().is_empty());
    let closes = |line: &Line<'_>| {
        line.text.starts_with("```") && line.text.trim_matches(['`', ' ']).is_empty()
    };
    let line = filled.next().filter(closes).or_else(|| filled.last().filter(closes))?;
    Some(line.start..line.next)
}

/// Whether `line` is a mistyped `---`: indented, too short or too long, auto-corrected to a dash,
/// or YAML's `...`.
fn is_mistyped_fence(line: &str) -> bool {
    let line = line.trim_matches(BLANK);
    line == "..." || (line.len() > 1 && line.chars().all(|c| matches!(c, '-' | '–' | '—')))
}

/// Returns the length of the fields at the start of `text`, and the first line after them that is
/// not blank, a comment or a heading.
fn fields_in(text: &str) -> (usize, Option<Line<'_>>) {
    let (mut length, mut past_heading) = (0, false);
    let mut filled =
        lines(text).filter(|line| !line.text.trim_matches(BLANK).is_empty()).peekable();
    // The indent of the key whose block scalar this line may belong to.
    let mut block = None;
    while let Some(line) = filled.next() {
        let is_adjacent = line.start == length;
        let indent = margin(line.text).len();
        block = block.filter(|&key| indent > key);
        let goes_on = |next: &Line<'_>| next.text.starts_with(BLANK) || after_usual_key(next.text);
        let is_text = block.is_some() && filled.peek().is_none_or(goes_on);
        if is_mistyped_fence(line.text) && !is_text {
            return (length, Some(line));
        }
        let opens_block = |(_, value): (_, &str)| value.starts_with(['|', '>']);
        block =
            block.or(after_key(&line.text[indent..]).is_some_and(opens_block).then_some(indent));
        let is_field = match after_key(line.text) {
            _ if line.text.starts_with('#') => {
                past_heading = true;
                continue;
            }
            Some((key, _)) => is_adjacent || is_usual_key(key),
            None if line.text.starts_with(BLANK) => !past_heading,
            None => {
                is_adjacent && (line.text.starts_with("- ") || line.text.starts_with([']', '}']))
            }
        };
        if !is_field {
            return (length, Some(line));
        }
        (length, past_heading) = (line.next, false);
    }
    (length, None)
}
