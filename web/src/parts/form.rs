//! HTML forms. A refused form is shown again with the values that were submitted.

use leptos::prelude::*;
use skillpin_api::{Access, IDEMPOTENCY_KEY, Scope};

use super::badge::AccessLevel;
use super::block::hint;
use crate::markup::{Markup, each};
use crate::{FormResult, Visit};

pub const DAY_SECONDS: u32 = 24 * 60 * 60;

/// The prefix of a hidden field that records a setting's value at the time the form was rendered.
pub const WAS: &str = "was.";

/// A control's name in the request, its label, and a line of help that may be empty.
#[derive(Clone, Copy)]
pub struct Field<'a>(pub &'a str, pub &'a str, pub &'a str);

/// The options of a `<select>`: each one's value and label.
pub type Options = Vec<(String, String)>;

/// A radio button or a checkbox.
pub struct Choice<'a> {
    pub value: &'a str,
    pub label: &'a str,
    pub meaning: &'a str,
    pub checked: bool,
}

pub struct Form<'a> {
    action: String,
    /// The fields of this same form, if it has just been refused.
    sent: Option<&'a [(String, String)]>,
    parts: Vec<Markup>,
    key: Option<Markup>,
}

impl<'a> Form<'a> {
    pub fn new(visit: &'a Visit, action: impl Into<String>) -> Self {
        let action = action.into();
        let sent = match &visit.outcome {
            Some(FormResult::Refused { fields, .. })
                if visit.path == action || visit.here() == action =>
            {
                Some(&fields[..])
            }
            _ => None,
        };
        Self { action, sent, parts: Vec::new(), key: Some(key()) }
    }

    /// Omits the idempotency key. Use it for a form that is safe to repeat, on a page that is the
    /// same for everyone.
    pub fn repeatable(self) -> Self {
        Self { key: None, ..self }
    }

    /// Records the field's current `value`, so that it is saved only if the user changes it.
    pub fn was(self, name: &str, value: &str) -> Self {
        self.with(was(name, value))
    }

    pub fn with(mut self, part: Markup) -> Self {
        self.parts.push(part);
        self
    }

    /// A required single-line input.
    pub fn line(self, field: Field) -> Self {
        self.input(field, true, None)
    }

    /// Like [`Self::line`], with a value to start from.
    pub fn suggested_line(self, field: Field, initial: &str) -> Self {
        self.input(field, true, Some(initial))
    }

    pub fn optional_line(self, field: Field, initial: &str) -> Self {
        self.input(field, false, Some(initial))
    }

    pub fn area(self, field: Field, initial: &str) -> Self {
        // Leptos does not escape the children of a textarea.
        let text = html_escape::encode_text(self.value(field).unwrap_or(initial)).into_owned();
        let (id, hint) = self.ids(field);
        let control = markup! {
            <textarea id=id name=field.0 rows="3" dir="auto" aria-describedby=hint inner_html=text></textarea>
        };
        self.labelled(field, control)
    }

    pub fn select(self, field: Field, choices: Options, initial: &str) -> Self {
        let (id, hint) = self.ids(field);
        let choices = options(choices, self.value(field).unwrap_or(initial));
        let control =
            markup! { <select id=id name=field.0 aria-describedby=hint>{choices}</select> };
        self.labelled(field, control)
    }

    /// `kind` is `radio` or `checkbox`.
    pub fn choices(self, Field(name, legend, _): Field, kind: &str, choices: Vec<Choice>) -> Self {
        let choices = each(choices, |Choice { value, label, meaning, checked }| {
            let was_sent =
                |sent: &[(String, String)]| sent.iter().any(|it| it.0 == name && it.1 == value);
            let checked = self.typed(name).map_or(checked, was_sent);
            markup! {
                <label class="choice">
                    <input type=kind name=name value=value checked=checked />
                    {label} " " <span class="hint">{meaning}</span>
                </label>
            }
        });
        self.with(
            markup! { <fieldset class="stack tight"><legend>{legend}</legend>{choices}</fieldset> },
        )
    }

    /// Radio buttons for the access levels up to `widest`, or up to the present one.
    pub fn access(self, field: Field, now: Access, widest: Access) -> Self {
        let offered = AccessLevel::all().into_iter().filter(|it| it.access <= widest.max(now));
        let levels = offered.map(|AccessLevel { access, label, meaning }| Choice {
            value: access.id(),
            label,
            meaning,
            checked: access == now,
        });
        let restriction = AccessLevel::restriction(widest).map(hint);
        self.choices(field, "radio", levels.collect())
            .was(field.0, now.id())
            .with(markup! { {restriction} })
    }

    /// Two radio buttons for a setting that is off or on, each with its label and its meaning.
    pub fn switch(self, field: Field, now: bool, [off, on]: [(&str, &str); 2]) -> Self {
        let choice = |value, (label, meaning), checked| Choice { value, label, meaning, checked };
        let choices = vec![choice("false", off, !now), choice("true", on, now)];
        self.choices(field, "radio", choices).was(field.0, &now.to_string())
    }

    /// A checkbox for each of the `offered` scopes.
    pub fn scopes(self, offered: &[Scope], ticked: &[Scope]) -> Self {
        let choice = |scope: &Scope| {
            let (label, meaning) = match scope {
                Scope::Read => ("Read", "Fetch packages, see private listings and ask for access."),
                Scope::Publish => ("Publish", "Publish and yank versions, and change settings."),
                Scope::Manage => ("Manage", "Delete, grant, invite and make tokens."),
            };
            Choice { value: scope.id(), label, meaning, checked: ticked.contains(scope) }
        };
        self.choices(Field("scope", "Scopes", ""), "checkbox", offered.iter().map(choice).collect())
    }

    pub fn submit(self, label: &str) -> Markup {
        self.finish("panel stack", label, "button primary")
    }

    /// Like [`Self::submit`], with a second button that sends the field `deny`.
    pub fn submit_or_deny(self, label: &str) -> Markup {
        markup! {
            <form class="panel stack" method="post" action=self.action autocomplete="off">
                {self.parts} {self.key}
                <p class="row">
                    <button class="button primary">{label}</button>
                    <button class="button" name="deny" value="true" formnovalidate>"Deny"</button>
                </p>
            </form>
        }
    }

    /// Hides the form behind a button, for a destructive change that needs a second click.
    pub fn confirm(self, opener: &str, subject: &str, label: &str) -> Markup {
        let open = self.sent.is_some();
        let form = self.finish("stack", label, "button danger");
        markup! {
            <details class="confirm" open=open>
                <summary class="button compact" aria-label=format!("{opener} {subject}")>
                    {format!("{opener}…")}
                </summary>
                {form}
            </details>
        }
    }

    fn finish(self, class: &str, label: &str, button: &str) -> Markup {
        markup! {
            <form class=class method="post" action=self.action autocomplete="off">
                {self.parts} {self.key}
                <p><button class=button>{label}</button></p>
            </form>
        }
    }

    fn input(self, field: Field, required: bool, initial: Option<&str>) -> Self {
        let (id, hint) = self.ids(field);
        let control = markup! {
            <input
                id=id
                name=field.0
                value=self.value(field).or(initial)
                aria-describedby=hint
                required=required
                autocomplete="off"
                autocapitalize="none"
            />
        };
        self.labelled(field, control)
    }

    fn labelled(self, field: Field, control: Markup) -> Self {
        let (id, hint) = self.ids(field);
        let hint = hint.map(|id| markup! { <p id=id class="hint">{field.2}</p> });
        self.with(
            markup! { <div class="field"><label for=id>{field.1}</label>{control}{hint}</div> },
        )
    }

    /// The ids of a field's control and of its hint.
    fn ids(&self, Field(name, _, hint): Field) -> (String, Option<String>) {
        let id = format!("{}:{name}", self.action);
        let hint = (!hint.is_empty()).then(|| format!("{id}:hint"));
        (id, hint)
    }

    fn value(&self, field: Field) -> Option<&'a str> {
        sent_as(self.typed(field.0)?, field.0)
    }

    /// The submitted values of a refused form. `None` if the user left this setting unchanged, so
    /// that its current value is shown.
    fn typed(&self, name: &str) -> Option<&'a [(String, String)]> {
        let sent = self.sent?;
        let was = sent_as(sent, &format!("{WAS}{name}"));
        (was.is_none() || was != sent_as(sent, name)).then_some(sent)
    }
}

fn sent_as<'a>(sent: &'a [(String, String)], name: &str) -> Option<&'a str> {
    sent.iter().find(|(key, _)| key == name).map(|(_, value)| value.as_str())
}

/// A hidden idempotency key, so that the registry can tell a double click from a new submission.
pub fn key() -> Markup {
    let random = || getrandom::u64().expect("the runtime has a source of randomness");
    hidden(IDEMPOTENCY_KEY, &format!("{:016x}{:016x}", random(), random()))
}

/// Like [`Form::was`], for a form that is built by hand.
pub fn was(name: &str, value: &str) -> Markup {
    hidden(&format!("{WAS}{name}"), value)
}

pub fn hidden(name: &str, value: &str) -> Markup {
    markup! { <input type="hidden" name=name value=value /> }
}

pub fn options(options: Options, chosen: &str) -> Vec<Markup> {
    each(options, |(value, label)| {
        let selected = value == chosen;
        markup! { <option value=value selected=selected>{label}</option> }
    })
}

/// The options for an `expires_in` field: values in seconds, labelled in days.
pub fn lifetimes(days: &[u32]) -> Options {
    let option = |days: &u32| {
        ((days * DAY_SECONDS).to_string(), crate::format::count((*days).into(), "day"))
    };
    days.iter().map(option).collect()
}

/// A form in a row of a list. A screen reader hears `subject` after the button's label.
pub fn inline(action: &str, control: Option<Markup>, label: &str, subject: &str) -> Markup {
    markup! {
        <form class="row inline" method="post" action=action autocomplete="off">
            {control} {key()}
            <button class="button compact" aria-label=format!("{label} {subject}")>{label}</button>
        </form>
    }
}

/// A setting in an [`inline`] form.
pub fn inline_select(name: &str, label: &str, choices: Options, chosen: &str) -> Markup {
    markup! { <select name=name aria-label=label>{options(choices, chosen)}</select> {was(name, chosen)} }
}
