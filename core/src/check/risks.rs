//! What is new in a version of a skill, of the things that a person should see before accepting it.

use std::collections::BTreeSet;

use crate::base::limits::SKILL_FILES;
use crate::capabilities::{self, Found};
use crate::document::Document;
use crate::{
    CapabilityKind, Digest, Finding, LineCursor, Options, Risks, RuleSet, Skill, rules, text_of,
};

/// A command that holds one of these reaches into the skill's own folder.
const OWN_FOLDER: [&str; 4] = ["SKILL_DIR", "PLUGIN_ROOT", "extensionPath", "skills/"];
/// How many capabilities of the old version are remembered. Any others count as new.
const REMEMBERED: usize = 4 * SKILL_FILES;

/// Hashes of one version's capabilities and review findings. The default has none.
#[derive(Clone, Debug, Default)]
pub struct KnownRisks {
    capabilities: BTreeSet<Digest>,
    findings: Vec<Digest>,
    resources: Option<Digest>,
    main_file: Option<Digest>,
}

impl Skill {
    /// The capabilities and review findings that `old` does not have, or all of them without it.
    ///
    /// Whole commands are compared, wherever they have moved to. Something automatic that uses the
    /// skill's own files is new whenever one of those changes. No setting hides any of this.
    pub fn risks_since(&self, old: Option<&Self>) -> Risks {
        self.risks_beyond(old.map(Self::known_risks).unwrap_or_default())
    }

    /// What [`Self::risks_beyond`] needs of this version.
    pub fn known_risks(&self) -> KnownRisks {
        let Some(document) = self.document() else { return KnownRisks::default() };
        let mut had = BTreeSet::new();
        capabilities::each(self, &document, &mut |found| {
            if had.len() < REMEMBERED {
                had.insert(identity(found));
            }
        });
        let findings = self.review(&document).into_iter().map(|(_, identity)| identity).collect();
        let main_file = Some(Digest::of(document.text().as_bytes()));
        KnownRisks {
            capabilities: had,
            findings,
            resources: Some(self.resources_digest()),
            main_file,
        }
    }

    /// A hash of everything that runs by itself, at full length and wherever it stands.
    pub fn automatic_digest(&self) -> Digest {
        let mut all = BTreeSet::new();
        if let Some(document) = self.document() {
            capabilities::each_declared(self, &document, &mut |found| {
                all.extend(found.automatic.then(|| identity(found)));
            });
        }
        Digest::of(all.iter().map(Digest::hex).collect::<String>().as_bytes())
    }

    /// As [`Self::risks_since`], for a caller that cannot hold both versions in memory.
    pub fn risks_beyond(&self, known: KnownRisks) -> Risks {
        let Some(document) = self.document() else { return Risks::default() };
        let KnownRisks { capabilities: had, findings: mut had_findings, resources, main_file } =
            known;
        let same_main = main_file == Some(Digest::of(document.text().as_bytes()));
        let same_files = resources.is_some_and(|old| old == self.resources_digest());
        let names = self.resources().filter_map(|file| file.path.rsplit('/').next());
        // A module is named without its extension.
        let names: BTreeSet<_> =
            names.flat_map(|name| [name, name.rsplit_once('.').map_or(name, |it| it.0)]).collect();
        let mut is_new = |found: &Found<'_>| {
            !had.contains(&identity(found))
                || (found.automatic && !same_files && uses_files(found, &names))
                || (found.automatic && !same_main && reads_main_file(found))
        };
        let is_new_finding = |(finding, identity): (Finding, Digest)| {
            let known = had_findings.iter().position(|had| *had == identity);
            known.map(|index| had_findings.swap_remove(index)).is_none().then_some(finding)
        };
        Risks {
            capabilities: capabilities::list(self, &document, &mut is_new),
            findings: self.review(&document).into_iter().filter_map(is_new_finding).collect(),
        }
    }

    /// A hash of the path and content of every file but `SKILL.md`.
    fn resources_digest(&self) -> Digest {
        let lines =
            self.resources().map(|file| format!("{} {}\0", Digest::of(file.bytes), file.path));
        Digest::of(lines.collect::<String>().as_bytes())
    }

    /// The review findings that are not also capabilities, each with a hash of what it points at.
    fn review(&self, document: &Document<'_>) -> Vec<(Finding, Digest)> {
        let wanted =
            |rule: &crate::Rule| rule.set() == RuleSet::Review && rule.id() != "runs-by-itself";
        let findings = rules::run(self, Some(document), &Options::default(), wanted).findings;
        let (mut decoded, mut cursor) = ((String::new(), None), LineCursor::default());
        let identify = |finding: Finding| {
            let path = finding.place.file.as_deref().unwrap_or_default();
            let bytes = self.content(path).unwrap_or_default();
            if decoded.0 != path {
                decoded = (path.to_owned(), text_of(path, bytes).ok());
                cursor = LineCursor::default();
            }
            let marked = match finding.place.line.zip(decoded.1.as_deref()) {
                Some((line, text)) => Digest::of(cursor.continued_line(text, line).as_bytes()),
                None => Digest::of(bytes),
            };
            let identity = format!("{} {path} {} {marked}", finding.rule, finding.message);
            (finding, Digest::of(identity.as_bytes()))
        };
        findings.into_iter().map(identify).collect()
    }
}

fn identity(found: &Found<'_>) -> Digest {
    let Found { kind, automatic, text, settings, .. } = found;
    Digest::of(format!("{kind} {automatic} {} {text}{settings}", text.len()).as_bytes())
}

fn uses_files(found: &Found<'_>, names: &BTreeSet<&str>) -> bool {
    let mentions = |text: &str| {
        let mut words = text.split(|c: char| !c.is_alphanumeric() && !"._-".contains(c));
        OWN_FOLDER.iter().any(|mark| text.contains(mark))
            || words.any(|word| !word.is_empty() && names.contains(word))
    };
    found.kind == CapabilityKind::Plugin || mentions(found.text) || mentions(found.settings)
}

fn reads_main_file(found: &Found<'_>) -> bool {
    let text = found.text.to_ascii_lowercase();
    let is_pattern =
        text.contains(['*', '?']) && OWN_FOLDER.iter().any(|it| found.text.contains(it));
    is_pattern || text.contains("skill.md")
}
