//! Comparing two texts line by line.

use std::time::Instant;

use similar::{Algorithm, Change, ChangeTag, DiffOp, capture_diff_slices_deadline, group_diff_ops};

use crate::words::Marker;
use crate::{DiffLine, Hunk, LineKind};

/// How many unchanged lines are shown on each side of a change.
const CONTEXT: usize = 3;

impl Hunk {
    /// The hunks of a line diff. Only `\n` ends a line, and each line keeps its ending.
    ///
    /// It needs no clock, so it runs on wasm: `similar` caps its Myers search by the input's size,
    /// and accepts a longer diff instead of taking quadratic time.
    pub fn between(old: &str, new: &str) -> Vec<Self> {
        Self::until(None, old, new)
    }

    /// Like [`Self::between`]. After `deadline` the diff is still correct, but may be longer.
    pub fn until(deadline: Option<Instant>, old: &str, new: &str) -> Vec<Self> {
        let [old, new] = [old, new].map(|text| Vec::from_iter(text.split_inclusive('\n')));
        let mut marker = Marker::default();
        let hunk = |group: Vec<DiffOp>| {
            let changes = group.iter().flat_map(|op| op.iter_changes(&old, &new));
            let mut lines: Vec<_> = changes.map(line).collect();
            marker.mark(&mut lines);
            Self { lines }
        };
        let operations = capture_diff_slices_deadline(Algorithm::Myers, &old, &new, deadline);
        group_diff_ops(operations, CONTEXT).into_iter().map(hunk).collect()
    }
}

fn line(change: Change<&str>) -> DiffLine {
    let kind = match change.tag() {
        ChangeTag::Equal => LineKind::Same,
        ChangeTag::Delete => LineKind::Removed,
        ChangeTag::Insert => LineKind::Added,
    };
    let [old, new] = [change.old_index(), change.new_index()].map(|index| Some(index? as u32 + 1));
    DiffLine { kind, old, new, text: change.value().into(), marks: Vec::new() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn distant_changes_get_their_own_hunks_with_three_lines_around() {
        let old: String = (1..=20).map(|number| format!("{number}\n")).collect();
        let hunks = Hunk::between(&old, &old.replace("\n5\n", "\nfive\n").replace("20\n", "20"));
        let texts = |hunk: &Hunk| hunk.lines.iter().map(|line| &*line.text).collect::<String>();
        let texts: Vec<_> = hunks.iter().map(texts).collect();
        assert_eq!(texts, ["2\n3\n4\n5\nfive\n6\n7\n8\n", "17\n18\n19\n20\n20"]);
    }

    /// The registry compares files of up to 100,000 lines, where a quadratic search is far too
    /// slow.
    #[test]
    fn repeated_lines_do_not_take_quadratic_time() {
        let start = std::time::Instant::now();
        assert!(!Hunk::between(&"a\n".repeat(100_000), &"a\nb\n".repeat(50_000)).is_empty());
        assert!(start.elapsed().as_secs() < 30, "{:?}", start.elapsed());
    }

    #[test]
    fn applying_the_hunks_to_the_old_text_gives_the_new() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut text = || -> String {
            let lines = ["a\n", "a\n", "a\n", "a\r\n", "\n", "b\n", "c"];
            (0..random.usize(..60)).map(|_| lines[random.usize(..lines.len())]).collect()
        };
        for _ in 0..2000 {
            let (old, new) = (text(), text());
            let (mut applied, mut rest) = (Vec::new(), (1..).zip(old.split_inclusive('\n')));
            let hunks = Hunk::between(&old, &new);
            for line in hunks.iter().flat_map(|hunk| &hunk.lines) {
                if let Some(number) = line.old {
                    applied.extend(rest.by_ref().take_while(|it| it.0 < number).map(|it| it.1));
                }
                if let Some(number) = line.new {
                    applied.push(&line.text);
                    assert_eq!(applied.len(), number as usize);
                }
            }
            applied.extend(rest.map(|it| it.1));
            assert_eq!(applied.concat(), new);
        }
    }
}
