//! Reads a crate's modules, and the paths that each one mentions outside `#[cfg(test)]` code.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use proc_macro2::{Delimiter, Ident, TokenStream, TokenTree};
use syn::punctuated::Punctuated;
use syn::visit::{self, Visit};
use syn::{Attribute, ImplItem, Item, Meta, Token, UseTree};

/// `crate::a::b` is `["a", "b"]`, and the crate root is empty.
pub type ModulePath = Vec<String>;

/// A path as the source has it, such as `super::lock::Entry`.
pub struct Mention {
    pub segments: Vec<String>,
    pub line: usize,
    /// Whether it is part of a `use`. Elsewhere, a lone name is never a module.
    pub is_use: bool,
}

#[derive(Default)]
pub struct Module {
    pub file: PathBuf,
    pub mentions: Vec<Mention>,
    /// The names of the items that it defines.
    pub items: BTreeSet<String>,
    /// Each name that a `use` binds, with the path that it is bound to.
    pub aliases: BTreeMap<String, Vec<String>>,
    /// The path before each `::*`.
    pub globs: Vec<Vec<String>>,
}

#[derive(Default)]
pub struct Crate {
    pub modules: BTreeMap<ModulePath, Module>,
    test_modules: BTreeSet<ModulePath>,
}

impl Crate {
    /// Reads the crate whose root file is `root`. File names are kept relative to `base`.
    pub fn read(root: &Path, base: &Path) -> Result<Self> {
        let mut this = Self::default();
        this.read_module(&[], root, root.parent().unwrap_or(base), base)?;
        Ok(this)
    }

    /// Submodules are taken from `folder` and not from `mod` items, since macros declare some.
    fn read_module(
        &mut self,
        path: &[String],
        file: &Path,
        folder: &Path,
        base: &Path,
    ) -> Result<()> {
        let text = if file.is_file() { fs::read_to_string(file)? } else { String::new() };
        let name = file.strip_prefix(base).unwrap_or(file);
        let syntax =
            syn::parse_file(&text).with_context(|| format!("cannot parse {}", name.display()))?;
        if is_test_only(&syntax.attrs) {
            return Ok(());
        }
        self.add(path, name, &syntax.items);
        for child in submodules(folder)? {
            let flat = folder.join(format!("{child}.rs"));
            let folder = folder.join(&child);
            let file = if flat.is_file() { flat } else { folder.join("mod.rs") };
            let path = [path, &[child]].concat();
            if !self.test_modules.contains(&path) {
                self.read_module(&path, &file, &folder, base)?;
            }
        }
        Ok(())
    }

    fn add(&mut self, path: &[String], file: &Path, items: &[Item]) {
        let mut module = Module { file: file.to_owned(), ..Module::default() };
        for item in items {
            let (attributes, name) = attributes_and_name(item);
            if let Item::Mod(child) = item {
                let path = [path, &[child.ident.to_string()]].concat();
                if is_test_only(attributes) {
                    self.test_modules.insert(path);
                } else if let Some((_, items)) = &child.content {
                    self.add(&path, file, items);
                }
            } else {
                module.items.extend(name.map(Ident::to_string));
                module.visit_item(item);
            }
        }
        self.modules.insert(path.to_owned(), module);
    }
}

fn submodules(folder: &Path) -> Result<BTreeSet<String>> {
    let mut names = BTreeSet::new();
    if folder.is_dir() {
        for entry in fs::read_dir(folder)? {
            let path = entry?.path();
            if path.is_dir() || path.extension() == Some("rs".as_ref()) {
                names.extend(path.file_stem().map(|name| name.to_string_lossy().into_owned()));
            }
        }
    }
    names.retain(|name| !["mod", "lib", "main", "bin"].contains(&name.as_str()));
    Ok(names)
}

fn attributes_and_name(item: &Item) -> (&[Attribute], Option<&Ident>) {
    match item {
        Item::Const(item) => (&item.attrs, Some(&item.ident)),
        Item::Enum(item) => (&item.attrs, Some(&item.ident)),
        Item::Fn(item) => (&item.attrs, Some(&item.sig.ident)),
        Item::Impl(item) => (&item.attrs, None),
        Item::Macro(item) => (&item.attrs, item.ident.as_ref()),
        Item::Mod(item) => (&item.attrs, Some(&item.ident)),
        Item::Static(item) => (&item.attrs, Some(&item.ident)),
        Item::Struct(item) => (&item.attrs, Some(&item.ident)),
        Item::Trait(item) => (&item.attrs, Some(&item.ident)),
        Item::Type(item) => (&item.attrs, Some(&item.ident)),
        Item::Use(item) => (&item.attrs, None),
        _ => (&[], None),
    }
}

/// Whether there is a `#[cfg(test)]` or a `#[cfg(all(test, ...))]`.
fn is_test_only(attributes: &[Attribute]) -> bool {
    fn needs_test(meta: &Meta) -> bool {
        match meta {
            Meta::List(list) if list.path.is_ident("cfg") || list.path.is_ident("all") => list
                .parse_args_with(Punctuated::<Meta, Token![,]>::parse_terminated)
                .is_ok_and(|conditions| conditions.iter().any(needs_test)),
            Meta::Path(path) => path.is_ident("test"),
            _ => false,
        }
    }
    attributes.iter().any(|attribute| needs_test(&attribute.meta))
}

impl Module {
    fn mention(&mut self, segments: Vec<String>, at: &Ident, is_use: bool) {
        self.mentions.push(Mention { segments, line: at.span().start().line, is_use });
    }

    fn add_use(&mut self, prefix: &[String], tree: &UseTree) {
        let (name, rename) = match tree {
            UseTree::Path(path) => {
                return self.add_use(&[prefix, &[path.ident.to_string()]].concat(), &path.tree);
            }
            UseTree::Group(group) => {
                return group.items.iter().for_each(|tree| self.add_use(prefix, tree));
            }
            UseTree::Glob(glob) => {
                let line = glob.star_token.spans[0].start().line;
                self.mentions.push(Mention { segments: prefix.to_owned(), line, is_use: true });
                return self.globs.push(prefix.to_owned());
            }
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        let mut segments = prefix.to_owned();
        segments.extend((name != "self").then(|| name.to_string()));
        if let Some(alias) = rename.or_else(|| segments.last().cloned()) {
            self.aliases.insert(alias, segments.clone());
        }
        self.mention(segments, name, true);
    }

    /// Finds the paths in a macro's or an attribute's arguments, which `syn` leaves as tokens.
    /// `prefix` is the path before the braces of `a::{b, c}`.
    fn scan(&mut self, prefix: &[String], tokens: TokenStream) {
        let tokens: Vec<TokenTree> = tokens.into_iter().collect();
        let mut rest = tokens.as_slice();
        let mut segments = prefix.to_owned();
        while let [token, after @ ..] = rest {
            rest = after;
            match token {
                TokenTree::Ident(name) => {
                    segments.push(name.to_string());
                    if let [TokenTree::Punct(a), TokenTree::Punct(b), after @ ..] = rest
                        && (a.as_char(), b.as_char()) == (':', ':')
                    {
                        rest = after;
                        if !matches!(rest, [TokenTree::Punct(_), ..]) {
                            continue;
                        }
                    }
                    self.mention(segments, name, false);
                }
                TokenTree::Group(group) if group.delimiter() == Delimiter::Brace => {
                    self.scan(&segments, group.stream());
                }
                TokenTree::Group(group) => self.scan(&[], group.stream()),
                _ => {}
            }
            segments = prefix.to_owned();
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            _ if is_test_only(attributes_and_name(item).0) => {}
            Item::Use(item) if item.leading_colon.is_none() => self.add_use(&[], &item.tree),
            _ => visit::visit_item(self, item),
        }
    }

    fn visit_impl_item(&mut self, item: &ImplItem) {
        match item {
            ImplItem::Const(item) if is_test_only(&item.attrs) => {}
            ImplItem::Fn(item) if is_test_only(&item.attrs) => {}
            _ => visit::visit_impl_item(self, item),
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        if let (None, Some(first)) = (&path.leading_colon, path.segments.first()) {
            let segments = path.segments.iter().map(|segment| segment.ident.to_string());
            self.mention(segments.collect(), &first.ident, false);
        }
        visit::visit_path(self, path);
    }

    fn visit_macro(&mut self, call: &syn::Macro) {
        self.visit_path(&call.path);
        self.scan(&[], call.tokens.clone());
    }

    fn visit_meta_list(&mut self, list: &syn::MetaList) {
        self.scan(&[], list.tokens.clone());
    }
}
