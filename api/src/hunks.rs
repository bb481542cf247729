//! Comparing two texts line by line.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use crate::{DiffLine, Hunk, LineKind};

/// How many unchanged lines stand on each side of a change.
const CONTEXT: u32 = 3;

impl Hunk {
    /// The lines that differ, their endings included.
    pub fn between(old: &str, new: &str) -> Vec<Self> {
        let input = InternedInput::new(old, new);
        // This Myers gives up on the shortest diff before it would take quadratic time.
        let mut diff = Diff::compute(Algorithm::Myers, &input);
        diff.postprocess_no_heuristic(&input);
        let line = |kind, old: Option<u32>, new: Option<u32>| {
            let token = match old {
                Some(index) => input.before[index as usize],
                None => input.after[new.unwrap_or(0) as usize],
            };
            let (old, new) = (old.map(|index| index + 1), new.map(|index| index + 1));
            DiffLine { kind, old, new, text: input.interner[token].into() }
        };
        let same = |old: Range<u32>, new: u32| {
            old.zip(new..).map(|(old, new)| line(LineKind::Same, Some(old), Some(new)))
        };

        let changes: Vec<_> = diff.hunks().collect();
        let near = |a: &imara_diff::Hunk, b: &imara_diff::Hunk| {
            b.before.start - a.before.end <= 2 * CONTEXT
        };
        let hunk = |group: &[imara_diff::Hunk]| {
            let lead = group[0].before.start.min(CONTEXT);
            let (mut old, mut new) = (group[0].before.start - lead, group[0].after.start - lead);
            let mut lines = Vec::new();
            for change in group {
                lines.extend(same(old..change.before.start, new));
                lines.extend(
                    change.before.clone().map(|at| line(LineKind::Removed, Some(at), None)),
                );
                lines.extend(change.after.clone().map(|at| line(LineKind::Added, None, Some(at))));
                (old, new) = (change.before.end, change.after.end);
            }
            lines.extend(same(old..(old + CONTEXT).min(input.before.len() as u32), new));
            Self { lines }
        };
        changes.chunk_by(near).map(hunk).collect()
    }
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
