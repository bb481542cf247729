//! Claude Code gives the list 1% of the window. Every name stays, and so do the descriptions of most
//! of its own skills. The other descriptions are taken in order, each if it still fits.

use std::collections::BTreeMap;

use super::list::{Budget, Draft, HostSettings, Model, OVER_BUDGET, Row, Site};
use super::offer::{MANUAL, Offer, Reading, Shown};
use crate::HostId;
use crate::document::yaml::{Node, Type};
use crate::hosts::{Unit, without_invisibles};

pub(super) const MODEL: Model = Model { host: HostId::ClaudeCode, offer, fill };

const SHARE: f64 = 0.01;
const DESCRIPTION_LIMIT: usize = 1536;
const LONG_WINDOW: u32 = 1_000_000;
/// Its own skills that always keep their description, each with the width of its entry.
const BUNDLED: [(&str, usize); 11] = [
    ("dataviz", 1447),
    ("update-config", 707),
    ("keybindings-help", 248),
    ("code-review", 1075),
    ("simplify", 188),
    ("fewer-permission-prompts", 191),
    ("loop", 344),
    ("claude-api", 1184),
    ("workflow-authoring", 252),
    ("run", 368),
    (ALWAYS_BUNDLED, 275),
];
/// `disableBundledSkills` leaves this one.
const ALWAYS_BUNDLED: &str = "plugin-authoring";
/// Its own commands, which get a description if there is room after the skills.
const COMMANDS: [(&str, usize); 2] = [("init", 67), ("security-review", 90)];

fn offer(reading: &Reading<'_>) -> Offer {
    let first_line = reading.body_lines().next().unwrap_or_default().trim_start_matches(['#', ' ']);
    let description = match (reading.description(), first_line) {
        (Some(description), _) => description.trim().into(),
        (None, "") => "Skill".into(),
        (None, line) if line.chars().count() > 100 => {
            line.chars().take(97).chain(['.'; 3]).collect()
        }
        (None, line) => String::from(line),
    };
    let mut offer = reading.offer(&description);
    let when = reading.field("when_to_use").filter(|when| when.type_of() != Type::Null);
    offer.addition = without_invisibles(&when.map(texts).unwrap_or_default().join(","));
    let switch =
        reading.field("disable-model-invocation").and_then(Node::scalar).unwrap_or_default();
    let is_manual =
        ["true", "yes", "on", "1"].iter().any(|on| switch.trim().eq_ignore_ascii_case(on));
    let paths = reading.field("paths").filter(|it| matches!(it.type_of(), Type::Text | Type::List));
    let mut patterns = paths.into_iter().flat_map(texts).flat_map(|text| text.split(','));
    let waits = patterns.any(|it| !matches!(it.trim().trim_end_matches("/**"), "" | "**"));
    offer
        .hidden_if(waits, "it is listed only once a file that matches its `paths` is touched")
        .hidden_if(is_manual, MANUAL)
}

fn texts(node: &Node) -> Vec<&str> {
    node.list().unwrap_or(std::slice::from_ref(node)).iter().filter_map(Node::scalar).collect()
}

fn fill(draft: &mut Draft<'_>, settings: &HostSettings) {
    draft.sort_by(&|a, b| {
        let place = |row: &Row<'_>| (row.member.site, row.member.root);
        place(a).cmp(&place(b)).then_with(|| alphabetical(a.name).cmp(alphabetical(b.name)))
    });
    draft.drop_namesakes();
    let mut taken: BTreeMap<_, _> = draft.rows.iter().map(|row| (row.name, 0usize)).collect();
    let own = |&&(name, _): &&(&str, usize)| {
        let is_off = settings.overrides.get(name) == Some(&Shown::Nothing);
        !taken.contains_key(name) && !is_off && (!settings.no_bundled || name == ALWAYS_BUNDLED)
    };
    // Each cost includes the newline after the entry.
    let costs = |&(name, full): &(&str, usize)| {
        let is_bare = settings.overrides.get(name) == Some(&Shown::Name);
        (name.len() + 3, if is_bare { name.len() + 3 } else { full + 1 })
    };
    let pinned: usize = BUNDLED.iter().filter(own).map(|it| costs(it).1).sum();
    let commands: Vec<_> = COMMANDS.iter().filter(own).map(costs).collect();
    draft.drop_hidden();

    for position in 0..draft.rows.len() {
        let row = &mut draft.rows[position];
        // The frontmatter's name follows the folder's, unless another skill has claimed it.
        let alias = row.offer.name.as_str();
        let has_alias = row.member.site != Site::Command
            && !alias.contains(char::is_whitespace)
            && taken.insert(alias, 0).is_none();
        row.least = width(row.name) + 3 + if has_alias { width(alias) + 3 } else { 0 };
        let (text, is_cut) =
            entry_text(row.offer, settings.description_limit.unwrap_or(DESCRIPTION_LIMIT));
        let is_bare = settings.overrides.get(row.name) == Some(&Shown::Name);
        row.most = row.least + if is_bare { 0 } else { 2 + width(&text) };
        if is_cut {
            draft.limit(position, Shown::Cut, "its description is longer than the host allows");
        }
    }

    let (window, chars) = window(settings);
    let share = settings.share.unwrap_or(SHARE);
    let limit = settings.budget.unwrap_or(((chars as f64 * share) as usize).max(1));
    let entries: Vec<_> =
        draft.rows.iter().map(|row| (row.least, row.most)).chain(commands.clone()).collect();
    let total = |cost: fn(&(usize, usize)) -> usize| {
        (pinned + entries.iter().map(cost).sum::<usize>()).saturating_sub(1)
    };
    let (mut used, needed) = (total(|entry| entry.0), total(|entry| entry.1));
    for (position, (least, most)) in entries.iter().enumerate() {
        if used + most - least <= limit {
            used += most - least;
        } else if position < draft.rows.len() {
            draft.limit(position, Shown::Name, OVER_BUDGET);
        }
    }

    let bundled = pinned + commands.iter().map(|command| command.1).sum::<usize>();
    let window = settings.budget.is_none().then_some(window);
    draft.list.budget = Some(Budget { unit: "characters", window, limit, used, needed, bundled });
    draft.remedy = Some(match (needed as u64 * 1000).div_ceil(chars.max(1)) {
        thousandths if window.is_some() && thousandths < 1000 => {
            format!(
                "Set `skillListingBudgetFraction` to 0.{thousandths:03} in `.claude/settings.json`."
            )
        }
        _ => format!("Set the variable `SLASH_COMMAND_TOOL_CHAR_BUDGET` to {needed}."),
    });
    if needed > limit {
        draft.list.caveats.push(
            "Which descriptions stay depends on usage, which is not seen here: the most used come first. This is the list before any use.",
        );
    }
    draft.list.caveats.push(
        "Plugins and MCP servers share the budget and are not counted. The host's own skills vary with the account.",
    );
}

/// The window in tokens and in characters. Claude Code counts 4 characters to a token for the models
/// up to 4.6, and 3 for the later ones, which are also those that have the long window by default.
fn window(settings: &HostSettings) -> (u32, u64) {
    let model = settings.model.as_deref();
    let is_older =
        model.map(|name| ["claude-3", "-4-5", "-4-6"].iter().any(|it| name.contains(it)));
    let is_long = is_older == Some(false) || model.is_some_and(|name| name.ends_with("[1m]"));
    let usual =
        if is_long && !settings.no_long_window { LONG_WINDOW } else { HostSettings::WINDOW };
    let window = settings.window.unwrap_or(usual);
    let is_older = is_older.unwrap_or(window <= HostSettings::WINDOW && !settings.no_long_window);
    (window, u64::from(window) * if is_older { 4 } else { 3 })
}

/// The text after the name, and whether the cut at `limit` UTF-16 units reaches the description.
fn entry_text(offer: &Offer, limit: usize) -> (String, bool) {
    let escaped = |text: &str| text.replace('<', "&lt;").replace('>', "&gt;");
    let mut text = escaped(&offer.description);
    let described = text.len();
    if !offer.addition.is_empty() {
        text = [&text, " - ", &escaped(&offer.addition)].concat();
    }
    if Unit::Utf16.count(&text) <= limit {
        return (text, false);
    }
    let mut units = 0;
    let end = text.find(|c: char| {
        units += c.len_utf16();
        units >= limit
    });
    let end = end.unwrap_or(text.len());
    ([&text[..end], "…"].concat(), end < described)
}

/// A key that sorts as JavaScript's `localeCompare` does for ASCII: punctuation, digits, letters.
fn alphabetical(name: &str) -> impl Iterator<Item = (usize, char)> {
    name.chars()
        .map(|c| (" _-,;:!?.'()[]{}@&#%+=~$".find(c).unwrap_or(usize::MAX), c.to_ascii_lowercase()))
}

/// The columns that `text` takes in a terminal, which is how Claude Code measures the list. These
/// are the common ranges; Unicode's full tables would cost too much in a browser.
fn width(text: &str) -> usize {
    let mut previous = (' ', 0);
    let columns = |c: char| {
        let columns = match u32::from(c) {
            // An emoji that is joined to the last one shares its columns.
            0x2600.. if previous.0 == '\u{200d}' => 0,
            // This selector makes the symbol before it an emoji.
            0xfe0f => usize::from(previous.1 == 1),
            0..0x20
            | 0x300..=0x36f
            | 0x200b..=0x200f
            | 0x20d0..=0x20ff
            | 0x3099
            | 0x309a
            | 0xe31
            | 0xe34..=0xe3a
            | 0xe47..=0xe4e
            | 0x1f3fb..=0x1f3ff => 0,
            0x1f1e6..=0x1f1ff => 1,
            0x1100..=0x115f
            | 0x231a
            | 0x231b
            | 0x23e9..=0x23ec
            | 0x23f0
            | 0x23f3
            | 0x2614
            | 0x2615
            | 0x26a1
            | 0x26aa
            | 0x26ab
            | 0x26d4
            | 0x2705
            | 0x2728
            | 0x274c
            | 0x2753..=0x2757
            | 0x2b50
            | 0x2b55
            | 0x2e80..=0xa4cf
            | 0xac00..=0xd7a3
            | 0xf900..=0xfaff
            | 0xfe30..=0xfe6f
            | 0xff01..=0xff60
            | 0xffe0..=0xffe6
            | 0x1f000..=0x1faff
            | 0x20000..=0x3fffd => 2,
            _ => 1,
        };
        previous = (c, columns);
        columns
    };
    text.chars().map(columns).sum()
}
