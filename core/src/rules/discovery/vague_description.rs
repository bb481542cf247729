use std::collections::BTreeSet;
use std::sync::LazyLock;

use crate::base::message::quoted;
use crate::document::Document;
use crate::rules::words::{is_unspaced, stem, words};
use crate::rules::{Check, Findings};

rule! {
    /// The description does not say what the skill is for.
    ///
    /// A model chooses a skill by its description alone. The rule reports a placeholder such as
    /// `TODO`, and a description in which every word could be said of any skill. It knows such words
    /// in English and a few other languages. One word that it does not know is enough to pass, so
    /// a short description is fine.
    ///
    /// ```yaml bad
    /// description: Helps with stuff.
    /// ```
    ///
    /// ```yaml good
    /// description: Drafts release notes.
    /// ```
    "vague-description", Warning, Check::Document(check)
}

/// English, then Spanish, Portuguese, French, German and Russian.
const EMPTY_WORDS: &str = "about agent ai all anything appropriate assist assistance assistant \
    awesome basic brief claude cool custom data description different do document does doing etc \
    everything file fixme general generic get go goes good great handle handy help helper helpful \
    here i kind lot make many me misc miscellaneous more much my necessary need needed new nice other \
    perform placeholder process provide purpose relevant replace short simple some someone something \
    sort stuff task tbd thing todo tool useful utilities utility various very what whatever work xxx \
    ayuda con cosas varias tareas una útil ajuda com coisas várias tarefas aide à avec des choses \
    trucs diverses tâches faire hilft bei mit dingen sachen verschiedenen aufgaben allem помогает с \
    со разными вещами задачами всем";
/// Chinese, then Japanese.
const EMPTY_UNSPACED: &str = "帮助 帮忙 处理 各种 一些 东西 事情 任务 技能 工具 有用 通用 描述 用户 \
    一个 这个 这是 用于 完成 的 做 你 いろいろ 色々 手伝います 手伝う 便利 スキル こと です な を";

fn check(document: &Document<'_>, findings: &mut Findings) {
    let Some((field, text)) = document.field("description").zip(document.field_text("description"))
    else {
        return;
    };
    let lower = text.to_lowercase();
    let is_placeholder = lower.trim_start_matches('[').starts_with("todo:")
        || lower.starts_with("lorem ipsum")
        || (text.contains('-') && document.field_text("name") == Some(text));
    if is_placeholder || words(&lower).all(is_empty) {
        findings.add(
            document.at(field.mark()),
            format!(
                "the description {} does not tell a model when to choose the skill",
                quoted(text)
            ),
            "say what the skill does and when to use it, in the words that a user would ask with",
        );
    }
}

fn is_empty(word: &str) -> bool {
    static ROOTS: LazyLock<BTreeSet<&str>> = LazyLock::new(|| {
        let mut roots = BTreeSet::new();
        roots.extend(EMPTY_WORDS.split(' ').flat_map(|empty| [empty, stem(empty)]));
        roots
    });
    if !word.starts_with(is_unspaced) {
        return ROOTS.contains(stem(word));
    }
    let mut rest = word;
    while let Some(after) = EMPTY_UNSPACED.split(' ').find_map(|empty| rest.strip_prefix(empty)) {
        rest = after;
    }
    rest.is_empty()
}
