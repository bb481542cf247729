//! A demo of the validator, with snippets for embedding it in another site.

use leptos::prelude::*;

use crate::parts::block::{hint, intro, section, snippet};
use crate::{Page, Visit, paths};

const TITLE: &str = "Put the validator on your site";
const LEAD: &str = "One script and one element give any page Skillpin's findings, host verdicts \
    and digest. It runs in your visitor's browser, and sends nothing unless you put it in a form.";

const IN_A_FORM: &str = r#"<form method="post" enctype="multipart/form-data">
  <skill-validator name="package" hosts="claude-code codex" required></skill-validator>
  <button>Submit</button>
</form>"#;

const LISTENING: &str = r#"const validator = document.querySelector("skill-validator");
validator.addEventListener("skill-report", ({ detail }) => {
  for (const skill of detail.skills) console.log(skill.name, skill.valid, skill.digest);
});"#;

const THEMED: &str = "skill-validator {
  --skillpin-accent: rebeccapurple;
  --skillpin-radius: 4px;
  --skillpin-font: Georgia, serif;
}";

pub fn embed(visit: &Visit) -> Page {
    let script = visit.url(paths::VALIDATOR_SCRIPT);
    let script = format!("<script type=\"module\" src=\"{script}\"></script>");
    let tags = format!("{script}\n<skill-validator></skill-validator>");
    let example = |title: &str, about: &str, what: &str, code: &str| {
        section(title, markup! { {hint(about)} {snippet(what, code)} })
    };
    let live = markup! {
        <skill-validator history="" rule-docs=paths::rule("")>
            <p class="empty">"The validator needs JavaScript."</p>
        </skill-validator>
    };
    let body = markup! {
        <div class="stack loose">
            {intro(TITLE, LEAD)}
            {snippet("the tags", &tags)}
            {section("Try it", live)}
            {example(
                "In a form",
                "An invalid skill blocks the form, and a valid one is sent as its canonical zip. \
                 Anyone can send a form without the element, so your server must still check \
                 what it receives.",
                "the form",
                &format!("{script}\n{IN_A_FORM}"),
            )}
            {example("From a script", "The event carries the whole report.", "the script", LISTENING)}
            {example("In your colours", "It also follows the page's colour scheme.", "the style", THEMED)}
        </div>
    };
    Page::new(TITLE, body).summary(LEAD)
}
