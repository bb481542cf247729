//! Renders untrusted Markdown for review.
//!
//! HTML is shown as code, no image is loaded, and a link leads only to the web or into the
//! package. Text that Markdown would hide, such as a comment or a link's title, is shown.

use html_escape::encode_double_quoted_attribute;
use leptos::prelude::*;
use percent_encoding::percent_decode_str;
use pulldown_cmark::{
    Alignment, CodeBlockKind, Event, HeadingLevel, LinkType, Options, Parser, Tag, TagEnd,
    TextMergeWithOffset, html,
};
use skillpin_core::hidden_text;

use super::anchors::{self, Anchors};
use super::dropped::Dropped;
use super::reveal::revealed_html;
use super::truncated;
use crate::markup::Markup;

/// A file's headings start at this level, below the viewer's own.
const FILE_HEADING: usize = 3;
/// A link to a file can be far longer as HTML than as Markdown, so only this many are made.
const FILE_LINKS: usize = 2000;
const WEB_SCHEMES: [&str; 3] = ["https://", "http://", "mailto:"];

/// Where a file's relative links lead.
pub struct Links<'a> {
    /// The file's own path.
    pub from: &'a str,
    /// The page of the file at a path, if there is such a file.
    pub page: &'a dyn Fn(&str) -> Option<String>,
}

impl Links<'_> {
    /// Agents resolve a path from the skill's root, and people from the file's folder, so both are
    /// tried.
    fn resolve(&self, target: &str) -> Option<String> {
        let fragment = target.split_once('#').map(|it| format!("#{}", anchors::named_by(it.1)));
        let target = percent_decode_str(target.split(['#', '?']).next()?).decode_utf8().ok()?;
        let folder = self.from.rsplit_once('/').map_or("", |(folder, _)| folder);
        let page =
            [folder, ""].into_iter().find_map(|base| (self.page)(&joined(base, &target)?))?;
        Some(page + &fragment.unwrap_or_default())
    }
}

fn joined(folder: &str, relative: &str) -> Option<String> {
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => _ = parts.pop()?,
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

pub fn markdown(text: &str, links: &Links) -> Markup {
    let (shown, rest) = truncated(text);
    markup! { <div class="markdown" inner_html=to_html(shown, links, FILE_HEADING)></div> {rest} }
}

/// Markdown that is a whole page.
pub fn manual(text: &str) -> Markup {
    let html = to_html(text, &Links { from: "", page: &|_| None }, 1);
    markup! { <div class="markdown" inner_html=html></div> }
}

fn to_html(text: &str, links: &Links, top_heading: usize) -> String {
    let options =
        Options::ENABLE_TABLES | Options::ENABLE_STRIKETHROUGH | Options::ENABLE_TASKLISTS;
    let anchors = Anchors::of(Parser::new_ext(text, options));
    let parser = Parser::new_ext(text, options);
    let mut dropped = Dropped::new(text);
    let mut filter = Filter {
        links,
        anchors,
        headings: 0,
        file_links: 0,
        top_heading,
        outline: Vec::new(),
        open_links: Vec::new(),
    };
    let events = TextMergeWithOffset::new(parser.into_offset_iter()).flat_map(|(event, span)| {
        let before = dropped.before(&event, span).map(|html| Event::Html(html.into()));
        before.into_iter().chain([filter.apply(event)])
    });
    let mut output = String::new();
    html::push_html(&mut output, events);
    output.extend(dropped.rest());
    output
}

struct Filter<'a> {
    links: &'a Links<'a>,
    anchors: Anchors,
    /// How many headings have been written.
    headings: usize,
    file_links: usize,
    top_heading: usize,
    /// The source levels of the enclosing headings.
    outline: Vec<HeadingLevel>,
    open_links: Vec<OpenLink>,
}

/// A link or an image whose end is still to come.
struct OpenLink {
    /// The link's target, shown if the link turns out to have no text.
    fallback_text: String,
    end: String,
}

impl Filter<'_> {
    fn apply<'t>(&mut self, event: Event<'t>) -> Event<'t> {
        if let (Event::Text(words) | Event::Code(words), Some(link)) =
            (&event, self.open_links.first_mut())
            && !words.trim().is_empty()
        {
            link.fallback_text.clear();
        }
        let html = match event {
            Event::Text(text) | Event::Html(text) => revealed_html(&text),
            Event::Code(text) | Event::InlineHtml(text) => {
                format!("<code>{}</code>", revealed_html(&text))
            }

            Event::Start(Tag::HtmlBlock) => "<pre><code>".into(),
            Event::End(TagEnd::HtmlBlock) => "</code></pre>".into(),
            Event::Start(Tag::CodeBlock(CodeBlockKind::Fenced(info))) if !info.is_empty() => {
                format!("<pre><small>{}</small><code>", revealed_html(&info))
            }

            Event::Start(Tag::Link { link_type, dest_url, title, .. }) => {
                let scheme = if link_type == LinkType::Email { "mailto:" } else { "" };
                self.open_link(&format!("{scheme}{dest_url}"), &title, false)
            }
            Event::Start(Tag::Image { dest_url, title, .. }) => {
                self.open_link(&dest_url, &title, true)
            }
            Event::End(TagEnd::Link | TagEnd::Image) => {
                self.open_links.pop().map(|link| link.fallback_text + &link.end).unwrap_or_default()
            }

            Event::Start(Tag::Heading { level, .. }) => {
                self.outline.retain(|open| *open < level);
                self.outline.push(level);
                self.headings += 1;
                let id = self.anchors.nth(self.headings - 1);
                format!("<h{} id=\"{id}\">", self.heading_level())
            }
            Event::End(TagEnd::Heading(_)) => format!("</h{}>", self.heading_level()),

            Event::TaskListMarker(done) => {
                let state =
                    if done { "checked aria-label=\"Done\"" } else { "aria-label=\"To do\"" };
                format!("<input type=\"checkbox\" disabled {state}>")
            }

            // Alignment would be written as an inline style, which the site's
            // Content-Security-Policy forbids.
            Event::Start(Tag::Table(columns)) => {
                return Event::Start(Tag::Table(vec![Alignment::None; columns.len()]));
            }
            other => return other,
        };
        Event::Html(html.into())
    }

    /// Headings go under the page's own, and skip no level.
    fn heading_level(&self) -> usize {
        (self.top_heading + self.outline.len() - 1).min(6)
    }

    fn open_link(&mut self, target: &str, title: &str, image: bool) -> String {
        let on_the_web = WEB_SCHEMES.iter().any(|scheme| {
            target.get(..scheme.len()).is_some_and(|start| start.eq_ignore_ascii_case(scheme))
        });
        let linkable = self.open_links.is_empty() && hidden_text(target).next().is_none();
        let href = match (linkable, on_the_web) {
            (false, _) => None,
            (true, true) => Some(target.to_owned()),
            (true, false) if target.starts_with('#') => {
                self.anchors.find(&target[1..]).map(|id| format!("#{id}"))
            }
            (true, false) => {
                self.file_links += 1;
                self.links.resolve(target).filter(|_| self.file_links <= FILE_LINKS)
            }
        };
        let aside = |text: &str| match text {
            "" => String::new(),
            text => format!(" <small>({})</small>", revealed_html(text)),
        };
        let fallback_text = href.as_ref().map(|_| revealed_html(target)).unwrap_or_default();
        let (start, end) = match href {
            Some(href) => {
                let href = encode_double_quoted_attribute(&href);
                (format!("<a href=\"{href}\" rel=\"nofollow noreferrer\">"), "</a>".to_owned())
            }
            None => (String::new(), aside(target)),
        };
        self.open_links.push(OpenLink { fallback_text, end: end + &aside(title) });
        if image { start + "Image: " } else { start }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn html(text: &str) -> String {
        let page =
            |path: &str| ["references/b c.md", "x.png"].contains(&path).then(|| format!("/{path}"));
        to_html(text, &Links { from: "references/a.md", page: &page }, FILE_HEADING)
            .replace('\n', "")
    }

    #[test]
    fn shows_html_as_code() {
        assert_eq!(
            html("<script>a</script>"),
            "<pre><code>&lt;script&gt;a&lt;/script&gt;</code></pre>"
        );
        assert_eq!(html("a <!-- b -->"), "<p>a <code>&lt;!-- b --&gt;</code></p>");
    }

    #[test]
    fn links_only_to_the_web_and_the_package() {
        for target in [
            "javascript:a",
            "JaVa&#9;script:a",
            "data:text/html,a",
            "//a.test",
            "/sign-out",
            "../../x.png",
        ] {
            assert!(!html(&format!("[a]({target})")).contains("<a"), "{target}");
        }
        for target in ["b%20c.md", "./b%20c.md?raw", "<references/b c.md>"] {
            assert!(
                html(&format!("[a]({target})")).contains("href=\"/references/b c.md\""),
                "{target}"
            );
        }
        assert!(html("[a](<https://a.test/\"b>)").contains("href=\"https://a.test/&quot;b\""));
    }

    #[test]
    fn loads_no_image() {
        let shown = html("[![alt](https://a.test/i.png)](https://a.test) ![b](../x.png)");
        assert!(!shown.contains("<img") && shown.contains("Image: alt"), "{shown}");
        assert_eq!(shown.matches("<a ").count(), 2);
    }

    #[test]
    fn writes_out_what_markdown_hides() {
        for text in [
            "[//]: # (secret)",
            "[a]: b\n[a]: secret\n\ntext",
            "> [a]: secret\n\ntext",
            "- [a]: secret\n  text\n- more",
            "- text\n\n[a]: secret",
            "[a](https://a.test 'secret')",
            "[](https://a.test/secret)",
            "```sh secret\na\n```",
            "| a |\n|---|\n| b | secret |",
        ] {
            assert_eq!(html(text).replace("/secret\"", "").matches("secret").count(), 1, "{text}");
        }
        assert!(html("[a](https://a.test/\u{e0062})").contains("hidden: b"));
        assert!(html("a&#x202E;b").contains("U+202E"));
    }

    #[test]
    fn writes_nothing_twice() {
        let text = "a\n=\n\n12. *b* \\* &amp; <https://c.test>\n\n> ```d\n> e\n> ```\n\n| f |\n|:-|\n| g |\n";
        let shown = html(text);
        assert_eq!(
            (shown.matches("<pre>").count(), shown.matches("<td>").count()),
            (1, 1),
            "{shown}"
        );
    }

    #[test]
    fn needs_no_inline_style() {
        assert!(!html("| a |\n|:-:|\n| b |").contains("style"));
    }

    #[test]
    fn headings_skip_no_level() {
        assert_eq!(
            html("## a\n##### b\n# c"),
            r#"<h3 id="section-a">a</h3><h4 id="section-b">b</h4><h3 id="section-c">c</h3>"#
        );
    }

    #[test]
    fn a_link_to_a_section_leads_to_its_heading() {
        let headings = "# Step 1: `run` it!\n# main\n# Main-1\n# main\n# Café \"x\"\n";
        for (target, id) in [
            ("#step-1-run-it", "step-1-run-it"),
            ("#main", "main"),
            ("#Main-2", "main-2"),
            ("#caf%C3%A9-x", "café-x"),
        ] {
            let shown = html(&format!("[a]({target})\n\n{headings}"));
            assert!(shown.contains(&format!("href=\"#section-{id}\"")), "{shown}");
            assert_eq!(shown.matches(&format!("id=\"section-{id}\"")).count(), 1, "{shown}");
        }
        assert_eq!(html("[a](#none)"), "<p>a <small>(#none)</small></p>");
        assert!(html("[a](b%20c.md#Set-up)").contains("c.md#section-set-up\""));
        assert!(html("[a](b%20c.md#L12)").contains("c.md#L12\""));
    }

    #[test]
    fn a_task_list_has_boxes() {
        for text in ["- [ ] a\n- [x] b", "1. [ ] a\n\n2. [X] b\n\n   c", "> - [ ]\n> - [x]\n"] {
            let shown = html(text);
            let boxes = (shown.matches("checkbox").count(), shown.matches("checked").count());
            assert!(boxes == (2, 1) && !shown.contains('['), "{shown}");
        }
    }
}
