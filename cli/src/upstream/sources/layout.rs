//! Tells the skills that a source means to offer from its samples and its installed copies.

use std::collections::{BTreeSet, HashMap};

use serde_json::Value;

use crate::project::lock::folder_name;
use crate::project::{LOCK, path_prefixes};
use crate::system::disk;

/// Folders whose skills are never a new home for one that has disappeared.
const SAMPLES: &str = "test tests __tests__ fixtures testdata example examples templates vendor";

/// What a source's own files say about its skills.
#[derive(Default)]
pub struct Layout {
    /// The folders of the skills in its own lock.
    installed: BTreeSet<String>,
    /// The folders that its plugin manifests name, as skills or as folders of skills.
    declared: BTreeSet<String>,
    /// The links to each folder.
    links: HashMap<String, Vec<String>>,
}

impl Layout {
    /// `file` reads a path from the source's root, and `links` has each link with its target.
    pub fn read(file: impl Fn(&str) -> Option<Vec<u8>>, links: &[(String, String)]) -> Self {
        let json =
            |path| file(path).and_then(|it| disk::parse_json(&it).ok()).unwrap_or(Value::Null);
        let (lock, market) = (json(LOCK), json(".claude-plugin/marketplace.json"));
        let mut layout = Self::default();
        layout
            .installed
            .extend(lock["skills"].as_object().into_iter().flatten().map(|it| folder_name(it.0)));
        let (own, root) =
            (json(".claude-plugin/plugin.json"), market["metadata"]["pluginRoot"].as_str());
        let listed =
            market["plugins"].as_array().into_iter().flatten().map(|plugin| (root, plugin));
        for (root, plugin) in listed.chain([(None, &own)]).filter(|it| !it.1["source"].is_object())
        {
            let base = [root, plugin["source"].as_str()].map(Option::unwrap_or_default).join("/");
            let named =
                plugin["skills"].as_array().into_iter().flatten().chain([&plugin["skills"]]);
            for path in named.filter_map(Value::as_str).chain(["skills"]) {
                let parts =
                    base.split('/').chain(path.split('/')).filter(|it| !matches!(*it, "" | "."));
                layout.declared.insert(parts.collect::<Vec<_>>().join("/"));
            }
        }
        for (link, target) in links {
            layout.links.entry(target.clone()).or_default().push(link.clone());
        }
        layout
    }

    pub fn is_installed(&self, folder: &str, name: &str) -> bool {
        folder.starts_with('.') && self.installed.contains(&folder_name(name))
    }

    pub fn is_declared(&self, folder: &str) -> bool {
        let parent = folder.rsplit_once('/').map(|(parent, _)| parent);
        self.declared.contains(folder)
            || parent.is_some_and(|parent| self.declared.contains(parent))
    }

    /// Some other paths that lead to `folder` through a link.
    pub fn aliases(&self, folder: &str) -> Vec<String> {
        let through = |target: &str| {
            let rest = &folder[target.len()..];
            self.links.get(target).into_iter().flatten().map(move |link| format!("{link}{rest}"))
        };
        path_prefixes(folder).flat_map(through).take(64).collect()
    }
}

/// Whether a path is a direct child, or at most three levels below `skills`, a host's folder of
/// skills or a plugin's.
pub fn is_usual(path: &str) -> bool {
    let parts: Vec<_> = path.split('/').filter(|part| !part.is_empty()).collect();
    let Some(at) = parts.iter().position(|part| *part == "skills") else { return parts.len() <= 1 };
    let is_home = match parts[..at] {
        [] | ["plugins", _] => true,
        [host] | [host, _] => host.starts_with('.'),
        _ => false,
    };
    is_home && parts[at + 1..].iter().filter(|part| !part.starts_with('.')).count() <= 3
}

pub fn is_sample(folder: &str) -> bool {
    folder.split('/').rev().skip(1).any(|part| SAMPLES.split(' ').any(|name| name == part))
}
