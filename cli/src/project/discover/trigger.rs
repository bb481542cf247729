//! Matches `--trigger` against a text, in any of a word's English forms.

const ENDINGS: [&str; 6] = ["ing", "ed", "ment", "ation", "ion", "er"];
/// A shorter base is more often another word, as `us` is of `using`.
const SHORTEST_BASE: usize = 3;

/// Whether `text` has the words of `wanted` in a row, ignoring case and endings.
pub fn mentions(text: &str, wanted: &str) -> bool {
    let (text, wanted) = (text.to_lowercase(), wanted.to_lowercase());
    let (said, sought) = (words(&text), words(&wanted));
    // Non-ASCII text matches as a substring, since some languages have no spaces between words.
    if sought.is_empty() || !sought.iter().all(|word| word.is_ascii()) {
        return said.join(" ").contains(&sought.join(" "));
    }
    let sought: Vec<_> = sought.into_iter().map(bases).collect();
    let is_form = |(word, of): (&&str, &Vec<String>)| bases(word).iter().any(|it| of.contains(it));
    said.windows(sought.len()).any(|run| run.iter().zip(&sought).all(is_form))
}

fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect()
}

/// `word`, and the words that it may be a form of.
fn bases(word: &str) -> Vec<String> {
    let hisses = |stem: &&str| ["s", "x", "z", "ch", "sh"].iter().any(|it| stem.ends_with(it));
    let singular = word.strip_suffix('s').filter(|stem| !stem.ends_with('s')).unwrap_or(word);
    let mut bases = vec![singular.to_owned()];
    bases.extend(word.strip_suffix("es").filter(hisses).map(String::from));
    bases.extend(
        ["ies", "ied"].iter().filter_map(|it| word.strip_suffix(it)).map(|it| format!("{it}y")),
    );
    for stem in ENDINGS.iter().filter_map(|ending| singular.strip_suffix(ending)) {
        bases.extend([stem.into(), format!("{stem}e")]);
        let undoubled = stem
            .chars()
            .next_back()
            .and_then(|last| stem.strip_suffix(last).filter(|rest| rest.ends_with(last)));
        bases.extend(undoubled.map(String::from));
    }
    bases.retain(|base| base.len() >= SHORTEST_BASE);
    bases.push(word.into());
    bases
}

#[cfg(test)]
mod tests {
    use super::mentions;

    #[test]
    fn finds_any_form_of_a_word_from_any_other() {
        for forms in [
            "deploy Deploys deployed deploying deployments",
            "release releases released releasing",
            "run runs running",
            "query queries queried querying",
            "fix fixes fixed",
            "process processes processing",
            "migrate migrations migrating",
        ] {
            for (text, wanted) in
                forms.split(' ').flat_map(|a| forms.split(' ').map(move |b| (a, b)))
            {
                assert!(mentions(&format!("It {text}, once."), wanted), "{text} {wanted}");
            }
        }
        assert!(mentions("Reviews pull requests.", "review pull request"));
    }

    #[test]
    fn does_not_find_other_words() {
        for (text, wanted) in [
            ("notes", "not"),
            ("testament", "test"),
            ("redeploy", "deploy"),
            ("using", "us"),
            ("a pull, no request", "pull request"),
        ] {
            assert!(!mentions(text, wanted), "{text} {wanted}");
        }
    }
}
