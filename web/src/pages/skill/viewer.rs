//! The file viewer, for those who may read the package.

use leptos::prelude::*;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use skillpin_api::{Contents, FileGroup, Listing, ListingDetail, PackageFile};
use skillpin_core::{SKILL_MD, SourceLocation, byte_size};

use super::frame;
use super::package::Package;
use crate::markup::{Markup, each};
use crate::pages::report::{can_run, report};
use crate::pages::risks::place_link;
use crate::parts::block::{empty, link, section};
use crate::parts::icon::Icon;
use crate::parts::layout::columns_side_first;
use crate::text::{Links, markdown, numbered, revealed};
use crate::{Page, Visit, paths};

const GROUPS: [(FileGroup, &str); 4] = [
    (FileGroup::References, "References"),
    (FileGroup::Assets, "Assets"),
    (FileGroup::Scripts, "Scripts"),
    (FileGroup::Other, "Other"),
];

pub struct OpenFile {
    pub file: PackageFile,
    /// `None` if it is not text, or too large.
    pub text: Option<String>,
    pub source: bool,
}

pub fn viewer(
    visit: &Visit,
    detail: &ListingDetail,
    contents: &Contents,
    open: Option<&OpenFile>,
) -> Page {
    let package = Package { listing: &detail.listing, contents };
    let places =
        |place: &SourceLocation| place_link(package.page(place.file.as_deref()?, true)?, place);
    let main = match open {
        Some(open) => package.file(open),
        None => markup! {
            {can_run(&contents.report, &places)} {package.instructions()} {report(&contents.report, &places)}
        },
    };
    let shown = open.map_or(SKILL_MD, |open| &open.file.path);
    let side = markup! { {section("Files", package.index(shown))} {package.downloads()} };
    frame(visit, detail, "Files", columns_side_first(main, side))
}

impl Package<'_> {
    fn rendered(&self, path: &str, text: &str) -> Markup {
        markdown(text, &Links { from: path, page: &|path| self.page(path, false) })
    }

    fn instructions(&self) -> Markup {
        let Contents { frontmatter, body, .. } = self.contents;
        let content = markup! {
            <pre class="frontmatter">{revealed(frontmatter.trim_end_matches(['\r', '\n']))}</pre>
            {self.rendered(SKILL_MD, body)}
        };
        self.sheet(SKILL_MD, Some(false), content)
    }

    fn file(&self, OpenFile { file, text, source }: &OpenFile) -> Markup {
        let path = &file.path;
        let is_markdown = path.to_ascii_lowercase().ends_with(".md");
        let content = match text {
            Some(text) if is_markdown && !source => self.rendered(path, text),
            Some(text) => numbered(text),
            None => {
                let why = if file.text {
                    "This file is too large to show"
                } else {
                    "This file is not text"
                };
                let download = format!("Download it ({})", byte_size(file.size));
                empty(why, link(&self.raw(path), &download))
            }
        };
        self.sheet(path, (is_markdown && text.is_some()).then_some(*source), content)
    }

    /// A panel for one file. For Markdown, `source` says whether the source or the rendered view is
    /// shown.
    fn sheet(&self, path: &str, source: Option<bool>, content: Markup) -> Markup {
        let other_view = source.and_then(|source| {
            Some(link(&self.page(path, !source)?, if source { "Rendered" } else { "Source" }))
        });
        markup! {
            <section class="sheet">
                <div class="sheet-head">
                    <h2>{revealed(path)}</h2>
                    <p class="row small">{other_view} {link(&self.raw(path), "Raw")}</p>
                </div>
                {content}
            </section>
        }
    }

    fn raw(&self, path: &str) -> String {
        const ESCAPED: &percent_encoding::AsciiSet =
            &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');
        format!("/packages/{}/{}", self.contents.digest.hex(), utf8_percent_encode(path, ESCAPED))
    }

    fn index(&self, shown: &str) -> Markup {
        let list = |files: &[&PackageFile], group: FileGroup| {
            let entries = each(files, |file| {
                let name = match (group, file.path.split_once('/')) {
                    (FileGroup::Other, _) | (_, None) => &file.path,
                    (_, Some((_, name))) => name,
                };
                let current = (file.path == shown).then_some("page");
                markup! {
                    <li>
                        <a href=self.page(&file.path, false) aria-current=current>{revealed(name)}</a>
                        <span class="muted">{byte_size(file.size)}</span>
                    </li>
                }
            });
            markup! { <ul class="files">{entries}</ul> }
        };
        let (main, rest): (Vec<_>, Vec<_>) =
            self.contents.files.iter().partition(|file| file.path == SKILL_MD);
        let groups = GROUPS.into_iter().filter_map(|(group, label)| {
            let files: Vec<_> = rest.iter().copied().filter(|file| file.group == group).collect();
            let size = byte_size(files.iter().map(|file| file.size).sum());
            let open = files.len() <= 20 || files.iter().any(|file| file.path == shown);
            (!files.is_empty()).then(|| {
                markup! {
                    <details open=open>
                        <summary>
                            <strong>{label}</strong>
                            <span class="muted">{format!(" {} · {size}", files.len())}</span>
                        </summary>
                        {list(&files, group)}
                    </details>
                }
            })
        });
        markup! {
            <nav class="panel stack small file-index" aria-label="Files">
                {list(&main, FileGroup::Other)} {groups.collect_view()}
            </nav>
        }
    }

    fn downloads(&self) -> Markup {
        let Listing { publisher, name, version, .. } = self.listing;
        let tarball =
            format!("/api/v1/skills/{publisher}/{name}/versions/{}/package.tar.gz", version.number);
        let buttons = each(
            [("zip", paths::package(&self.contents.digest)), ("tar.gz", tarball)],
            |(kind, path)| {
                markup! {
                    <a class="button" href=path download=format!("{name}.{kind}") aria-label=format!("Download .{kind}")>
                        {Icon::DOWNLOAD.view()} {format!(".{kind}")}
                    </a>
                }
            },
        );
        let content = markup! {
            <p class="row">{buttons}</p>
            <p class="hint">"The zip is the package itself: its SHA-256 is the digest."</p>
        };
        section("Download", content)
    }
}
