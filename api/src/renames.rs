//! Pairs removed files with the added files that they have become.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet, VecDeque};

use skillpin_core::Digest;

/// A line is counted for only this many of the removed files that have it, which keeps the time
/// linear.
const FILES_PER_LINE: usize = 8;

/// A file that only one of two versions has.
pub struct Unpaired<'a> {
    pub path: &'a str,
    pub digest: Digest,
    /// Empty if the file is not text, or has not been read.
    pub lines: Vec<&'a str>,
}

impl Unpaired<'_> {
    fn name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    fn distinct_lines(&self) -> HashSet<&str> {
        self.lines.iter().map(|line| line.trim()).filter(|line| !line.is_empty()).collect()
    }
}

/// The renames, each as an index into `removed` and one into `added`. Two files are paired if they
/// have the same bytes, or else if at least half of each is lines that the other has.
pub fn find_renames(removed: &[Unpaired], added: &[Unpaired]) -> Vec<(usize, usize)> {
    let mut pairs = Pairs::default();
    pairs.equal(removed, added, true);
    pairs.equal(removed, added, false);
    pairs.alike(removed, added);
    pairs.by_added.into_iter().map(|(new, old)| (old, new)).collect()
}

#[derive(Default)]
struct Pairs {
    by_added: BTreeMap<usize, usize>,
    taken: HashSet<usize>,
}

impl Pairs {
    fn add(&mut self, old: usize, new: usize) {
        self.by_added.insert(new, old);
        self.taken.insert(old);
    }

    /// Empty files are all alike, so they are paired only `by_name`.
    fn equal(&mut self, removed: &[Unpaired], added: &[Unpaired], by_name: bool) {
        let empty = Digest::of(b"");
        let key = |file: &Unpaired| (file.digest, by_name.then(|| file.name().to_owned()));
        let mut waiting: HashMap<_, VecDeque<usize>> = HashMap::new();
        for (old, file) in removed.iter().enumerate() {
            if !self.taken.contains(&old) && (by_name || file.digest != empty) {
                waiting.entry(key(file)).or_default().push_back(old);
            }
        }
        for (new, file) in added.iter().enumerate() {
            if !self.by_added.contains_key(&new)
                && let Some(old) = waiting.get_mut(&key(file)).and_then(VecDeque::pop_front)
            {
                self.add(old, new);
            }
        }
    }

    fn alike(&mut self, removed: &[Unpaired], added: &[Unpaired]) {
        let mut holders: HashMap<&str, Vec<usize>> = HashMap::new();
        let mut sizes = vec![0; removed.len()];
        for (old, file) in removed.iter().enumerate().filter(|it| !self.taken.contains(&it.0)) {
            for line in file.distinct_lines() {
                sizes[old] += line.len();
                let files = holders.entry(line).or_default();
                if files.len() < FILES_PER_LINE {
                    files.push(old);
                }
            }
        }
        for (new, file) in added.iter().enumerate() {
            if holders.is_empty() || self.by_added.contains_key(&new) {
                continue;
            }
            let (mut size, mut shared) = (0, HashMap::<usize, usize>::new());
            for line in file.distinct_lines() {
                size += line.len();
                for old in holders.get(line).into_iter().flatten() {
                    *shared.entry(*old).or_default() += line.len();
                }
            }
            shared.retain(|old, bytes| {
                !self.taken.contains(old) && 2 * *bytes >= size.max(sizes[*old])
            });
            if let Some((old, _)) = shared.into_iter().max_by_key(|&(old, n)| (n, Reverse(old))) {
                self.add(old, new);
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn files<'a>(files: &[(&'a str, &'a str)]) -> Vec<Unpaired<'a>> {
        let file = |&(path, text): &(&'a str, &'a str)| Unpaired {
            path,
            digest: Digest::of(text.as_bytes()),
            lines: text.lines().collect(),
        };
        files.iter().map(file).collect()
    }

    #[test]
    fn equal_files_keep_their_names_where_they_can_and_are_paired_once() {
        let removed = files(&[("a/x", "same"), ("a/y", "same"), ("a/.keep", ""), ("e", "")]);
        let added =
            files(&[("b/w", "same"), ("b/x", "same"), ("b/z", "same"), ("b/.keep", ""), ("f", "")]);
        assert_eq!(find_renames(&removed, &added), [(1, 0), (0, 1), (2, 3)]);
    }

    #[test]
    fn an_edited_file_is_paired_while_half_of_it_stays() {
        let removed = files(&[("a", "one\ntwo\nsix\n"), ("b", "red\ntan\n\n\n\n")]);
        let added = files(&[("c", "red\nyellow\n\n\n\n"), ("d", "one\ntwo\nten\n")]);
        assert_eq!(find_renames(&removed, &added), [(0, 1)]);
    }
}
