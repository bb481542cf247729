//! Resolves paths to modules, and finds the circles between siblings.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::fmt;
use std::path::Path;

use crate::modules::{Crate, Mention, ModulePath};

/// How many re-exports a path is followed through. Globs can import each other without end.
const MAX_REEXPORTS: usize = 8;

/// The first place where a module, or anything inside it, mentions one of its siblings.
#[derive(Clone, Copy)]
struct Import<'a> {
    file: &'a Path,
    mention: &'a Mention,
}

/// For each module, the siblings that it imports.
type Graph<'a> = BTreeMap<ModulePath, BTreeMap<ModulePath, Import<'a>>>;

/// Each module with its import of the next one. The last imports the first.
pub struct Circle<'a>(Vec<(ModulePath, Import<'a>)>);

impl fmt::Display for Circle<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let modules = self.0.iter().chain(self.0.first()).map(|(module, _)| module.join("::"));
        writeln!(f, "{}", modules.collect::<Vec<_>>().join(" -> "))?;
        self.0.iter().try_for_each(|(_, Import { file, mention })| {
            writeln!(f, "  {}:{}: {}", file.display(), mention.line, mention.segments.join("::"))
        })
    }
}

/// The shortest circle through each module that is in one, without repeats.
pub fn find(source: &Crate) -> Vec<Circle<'_>> {
    let graph = sibling_imports(source);
    let mut seen = BTreeSet::new();
    let circles = graph.keys().filter_map(|start| shortest_circle(&graph, start));
    circles
        .filter(|circle| {
            seen.insert(circle.0.iter().map(|(module, _)| module.clone()).collect::<BTreeSet<_>>())
        })
        .collect()
}

fn sibling_imports(source: &Crate) -> Graph<'_> {
    let mut graph = Graph::new();
    for (user, module) in &source.modules {
        for mention in &module.mentions {
            let resolver = Resolver { source, user };
            let Some(target) = resolver.resolve(user, &mention.segments, MAX_REEXPORTS) else {
                continue;
            };
            if target.is_module && !mention.is_use && mention.segments.len() == 1 {
                continue;
            }
            // The two paths first differ at a pair of siblings, unless one contains the other.
            if let Some(fork) = user.iter().zip(&target.module).position(|(a, b)| a != b) {
                let imports = graph.entry(user[..=fork].to_owned()).or_default();
                let import = Import { file: &module.file, mention };
                imports.entry(target.module[..=fork].to_owned()).or_insert(import);
            }
        }
    }
    graph
}

/// A breadth-first search from `start` back to itself.
fn shortest_circle<'a>(graph: &Graph<'a>, start: &ModulePath) -> Option<Circle<'a>> {
    let mut visited = BTreeSet::new();
    let mut queue = VecDeque::from([(start, Vec::new())]);
    while let Some((module, route)) = queue.pop_front() {
        for (next, &import) in graph.get(module).into_iter().flatten() {
            let route = [route.as_slice(), &[(module.clone(), import)]].concat();
            if next == start {
                return Some(Circle(route));
            }
            if visited.insert(next) {
                queue.push_back((next, route));
            }
        }
    }
    None
}

/// What a path names: `module` itself, or something in it.
struct Target {
    module: ModulePath,
    is_module: bool,
}

struct Resolver<'a> {
    source: &'a Crate,
    /// The module whose imports are being resolved.
    user: &'a [String],
}

impl Resolver<'_> {
    /// Resolves `segments` as written in `scope`. Gives `None` for other crates and local names.
    fn resolve(&self, scope: &[String], segments: &[String], fuel: usize) -> Option<Target> {
        let Some((first, rest)) = segments.split_first() else {
            return Some(Target { module: scope.to_owned(), is_module: true });
        };
        let child = [scope, std::slice::from_ref(first)].concat();
        let next = match first.as_str() {
            "crate" => &[],
            "self" => scope,
            "super" => scope.split_last()?.1,
            _ if self.source.modules.contains_key(&child) => &child,
            _ => return self.resolve_name(scope, segments, fuel.checked_sub(1)?),
        };
        // A macro may define the item, so a name that is not found still counts for its module.
        self.resolve(next, rest, fuel).or_else(|| Some(Target::item_in(next)))
    }

    /// Resolves a path that starts with an item or an import of `scope`.
    ///
    /// A re-export by one of the user's ancestors counts for the module that defines the name. Any
    /// other re-export counts for the module that offers it, which has an import of its own.
    fn resolve_name(&self, scope: &[String], segments: &[String], fuel: usize) -> Option<Target> {
        let module = self.source.modules.get(scope)?;
        let (name, rest) = segments.split_first()?;
        if module.items.contains(name) {
            return Some(Target::item_in(scope));
        }
        let target = match module.aliases.get(name) {
            Some(path) => self.resolve(scope, &[path, rest].concat(), fuel),
            None => module.globs.iter().find_map(|glob| {
                let from = self.resolve(scope, glob, fuel).filter(|from| from.is_module)?;
                self.resolve(&from.module, segments, fuel)
            }),
        }?;
        Some(if self.user.starts_with(scope) { target } else { Target::item_in(scope) })
    }
}

impl Target {
    fn item_in(module: &[String]) -> Self {
        Self { module: module.to_owned(), is_module: false }
    }
}
