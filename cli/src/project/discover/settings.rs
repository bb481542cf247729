//! The variables and settings files that change what a host tells its model of its skills.

use std::env;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;
use skillpin_core::{HostId, HostSettings, SKILL_MD, Shown};

use super::Found;
use crate::project::{self, in_home};
use crate::skill::input::read_bounded;
use crate::system::disk::{self, label};
use crate::system::terminal::{self, one_line};

/// Where an organisation puts the settings of Claude Code that override all others.
const MANAGED: &str = if cfg!(target_os = "macos") {
    "/Library/Application Support/ClaudeCode/managed-settings.json"
} else if cfg!(windows) {
    r"C:\Program Files\ClaudeCode\managed-settings.json"
} else {
    "/etc/claude-code/managed-settings.json"
};

#[derive(Default)]
pub struct Settings {
    pub list: HostSettings,
    /// Rules that switch skills on or off. The last one that matches decides.
    switches: Vec<(Target, bool)>,
}

enum Target {
    /// Names, with the wildcards `*` and `?`.
    Names(String),
    File(PathBuf),
}

impl Settings {
    pub fn read(host: HostId, here: &Path, home: &Path) -> Self {
        let own = |relative| in_home(host, home, relative);
        let mut bases: Vec<_> = project::ancestors(here).filter(|base| *base != home).collect();
        bases.reverse();
        match host {
            HostId::ClaudeCode => {
                let local = [bases.first().unwrap_or(&here), &here]
                    .map(|it| it.join(".claude/settings.local.json"));
                let shared = [own(".claude/settings.json"), here.join(".claude/settings.json")];
                Self::of_claude_code(&merged(
                    shared.into_iter().chain(local).chain([MANAGED.into()]),
                ))
            }
            HostId::Codex => {
                let mut config = merged([own(".codex/config.toml")]);
                let trust = |base: &&Path| {
                    config["projects"][&*base.to_string_lossy()]["trust_level"].as_str()
                };
                if bases.iter().rev().find_map(trust) == Some("trusted") {
                    merge(
                        &mut config,
                        merged(bases.iter().map(|base| base.join(".codex/config.toml"))),
                    );
                }
                Self::of_codex(&config)
            }
            HostId::Copilot => Self::of_copilot(&merged([own(".copilot/settings.json")])),
            HostId::Opencode => {
                let folders =
                    [own(".config/opencode")].into_iter().chain(bases.iter().map(PathBuf::from));
                let folders = folders.chain(bases.iter().map(|base| base.join(".opencode")));
                Self::of_opencode(&merged(
                    folders.flat_map(|it| [it.join("opencode.json"), it.join("opencode.jsonc")]),
                ))
            }
            _ => Self::default(),
        }
    }

    pub fn switches_off(&self, skill: &Found) -> bool {
        let applies = |(target, _): &&(Target, bool)| match target {
            Target::Names(pattern) => matches(pattern, &skill.name),
            Target::File(path) => {
                disk::resolve(&skill.on_disk.join(SKILL_MD)).is_ok_and(|it| it == *path)
            }
        };
        self.switches.iter().rfind(applies).is_some_and(|(_, is_on)| !is_on)
    }

    fn of_claude_code(file: &Value) -> Self {
        // The settings' `env` overrides the process's.
        let variable = |name: &str| match &file["env"][name] {
            Value::Null => env::var(name).ok(),
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        };
        let is_on = |name| {
            variable(name)
                .is_some_and(|it| ["1", "true", "yes", "on"].contains(&&*it.to_lowercase()))
        };
        let mut list = HostSettings::default();
        list.model = variable("ANTHROPIC_MODEL").or(file["model"].as_str().map(String::from));
        list.no_long_window = is_on("CLAUDE_CODE_DISABLE_1M_CONTEXT");
        list.budget = variable("SLASH_COMMAND_TOOL_CHAR_BUDGET").and_then(parse_size);
        list.share =
            file["skillListingBudgetFraction"].as_f64().filter(|it| *it > 0.0 && *it <= 1.0);
        list.description_limit = size(&file["skillListingMaxDescChars"]);
        list.no_bundled =
            file["disableBundledSkills"] == true || is_on("CLAUDE_CODE_DISABLE_BUNDLED_SKILLS");
        for (name, mode) in file["skillOverrides"].as_object().into_iter().flatten() {
            let shown = match mode.as_str() {
                Some("off" | "user-invocable-only") => Shown::Nothing,
                Some("name-only") => Shown::Name,
                _ => continue,
            };
            list.overrides.insert(name.clone(), shown);
        }
        Self { list, switches: Vec::new() }
    }

    fn of_codex(config: &Value) -> Self {
        let (mut list, skills) = (HostSettings::default(), &config["skills"]);
        list.window = size(&config["model_context_window"]).and_then(|it| it.try_into().ok());
        list.budget = size(&skills["max_context_tokens"]);
        list.no_bundled = skills["bundled"]["enabled"] == false;
        list.descriptions = config["features"]["omit_skill_descriptions"] == false;
        let switch = |rule: &Value| {
            let file =
                || Some(Target::File(disk::resolve(Path::new(rule["path"].as_str()?)).ok()?));
            let name = rule["name"].as_str().map(|name| Target::Names(name.into()));
            Some((name.or_else(file)?, rule["enabled"].as_bool()?))
        };
        let mut switches: Vec<_> =
            skills["config"].as_array().into_iter().flatten().filter_map(switch).collect();
        if skills["include_instructions"] == false {
            switches.push((Target::Names("*".into()), false));
        }
        Self { list, switches }
    }

    fn of_copilot(file: &Value) -> Self {
        let mut list = HostSettings::default();
        list.budget = env::var("SKILL_CHAR_BUDGET").ok().and_then(parse_size);
        let disabled =
            file["disabledSkills"].as_array().into_iter().flatten().filter_map(Value::as_str);
        Self { list, switches: disabled.map(|name| (Target::Names(name.into()), false)).collect() }
    }

    fn of_opencode(config: &Value) -> Self {
        let switch =
            |pattern: &str, action: &Value| (Target::Names(pattern.into()), action != "deny");
        let mut switches = vec![(Target::Names("*".into()), config["tools"]["skill"] != false)];
        let tools = config["permission"].as_object().into_iter().flatten();
        for (_, rules) in tools.filter(|(tool, _)| matches(tool, "skill")) {
            match rules.as_object() {
                Some(rules) => {
                    switches.extend(rules.iter().map(|(names, action)| switch(names, action)))
                }
                None => switches.push(switch("*", rules)),
            }
        }
        Self { list: HostSettings::default(), switches }
    }
}

fn size(value: &Value) -> Option<usize> {
    value.as_u64()?.try_into().ok().filter(|size| *size > 0)
}

fn parse_size(text: String) -> Option<usize> {
    text.trim().parse().ok().filter(|size| *size > 0)
}

/// The settings of these files, of which a later one overrides an earlier. A faulty file is skipped
/// with a warning.
fn merged(files: impl IntoIterator<Item = PathBuf>) -> Value {
    let mut all = Value::Null;
    for file in indexmap::IndexSet::<_>::from_iter(files).iter().filter(|file| file.is_file()) {
        match parse(file) {
            Ok(settings) => merge(&mut all, settings),
            Err(error) => terminal::warn(one_line(&format!("{} is ignored: {error}", label(file)))),
        }
    }
    all
}

fn parse(file: &Path) -> Result<Value> {
    let bytes = read_bounded(file)?.ok_or(anyhow::anyhow!("it is too large"))?;
    if file.extension().is_some_and(|ending| ending == "toml") {
        // The full error quotes the line, which may hold a secret.
        return toml::from_slice(&bytes).map_err(|error| anyhow::anyhow!("{}", error.message()));
    }
    Ok(disk::parse_json(&without_comments(&bytes))?)
}

fn merge(base: &mut Value, over: Value) {
    match (base, over) {
        (Value::Object(base), Value::Object(over)) => {
            for (key, value) in over {
                merge(base.entry(key).or_insert(Value::Null), value);
            }
        }
        (_, Value::Null) => {}
        (base, over) => *base = over,
    }
}

/// Turns JSON with comments and trailing commas into plain JSON.
fn without_comments(mut rest: &[u8]) -> Vec<u8> {
    let (mut plain, mut in_string) = (Vec::new(), false);
    while let Some(&byte) = rest.first() {
        let until = |end: &[u8]| {
            memchr::memmem::find(&rest[2..], end).map_or(rest.len(), |at| at + 2 + end.len())
        };
        let (length, is_kept) = match rest {
            [b'\\', _, ..] if in_string => (2, true),
            [b'/', b'/', ..] if !in_string => (until(b"\n"), false),
            [b'/', b'*', ..] if !in_string => (until(b"*/"), false),
            _ => (1, true),
        };
        in_string ^= byte == b'"';
        if !in_string && matches!(byte, b'}' | b']') && plain.trim_ascii_end().ends_with(b",") {
            plain.truncate(plain.trim_ascii_end().len() - 1);
        }
        plain.extend(if is_kept { &rest[..length] } else { b"" });
        rest = &rest[length..];
    }
    plain
}

/// Whether `name` fits a pattern with the wildcards `*` and `?`.
fn matches(pattern: &str, name: &str) -> bool {
    let name: Vec<_> = name.chars().collect();
    // Whether the pattern so far can end at each position of the name.
    let mut ends = vec![false; name.len() + 1];
    ends[0] = true;
    for wanted in pattern.chars() {
        let Some(first) = ends.iter().position(|can| *can) else { return false };
        let steps = |at: usize| at > 0 && ends[at - 1] && (wanted == '?' || wanted == name[at - 1]);
        ends =
            (0..ends.len()).map(|at| if wanted == '*' { at >= first } else { steps(at) }).collect();
    }
    ends[name.len()]
}
