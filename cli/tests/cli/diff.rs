//! `skillpin diff` on two folders.

use serde_json::json;

use crate::harness::Sandbox;

#[test]
fn a_rename_is_shown_as_one_and_the_output_is_still_a_patch() {
    let sandbox = Sandbox::new();
    let steps = "Read the log.\nGroup the changes.\nWrite the notes.\n";
    sandbox.skill("old/demo").skill("new/demo");
    sandbox.write("old/demo/a.md", "Only moved.\n").write("new/demo/docs/b.md", "Only moved.\n");
    sandbox.write("old/demo/c.md", steps).write("new/demo/d.md", steps.replace("log", "list"));
    sandbox.write("old/demo/z.md", "Before.\n").write("new/demo/z.md", "After.\n");

    let run = sandbox.run("diff ./old/demo ./new/demo").exits(0);
    let run = run.prints("rename from a.md\nrename to docs/b.md\n");
    let run = run.prints("+++ b/d.md\n@@ -1,3 +1,3 @@\n-Read the log.\n+Read the list.\n");
    assert!(!run.stdout.contains("Only moved."), "{}", run.stdout);

    let files = sandbox.run("diff ./old/demo ./new/demo --format json").json()["files"].take();
    assert_eq!([&files[0]["path"], &files[0]["change"]], [&json!("a.md"), &json!("removed")]);
    assert_eq!([&files[3]["change"], &files[3]["renamed_from"]], [&json!("added"), &json!("a.md")]);

    sandbox.write("patch", &run.stdout);
    sandbox.git("old/demo", "apply ../../patch");
    sandbox.run("diff ./old/demo ./new/demo").tells("They are the same.");
}

#[test]
fn a_zero_width_space_after_a_space_is_shown() {
    let sandbox = Sandbox::new();
    sandbox.skill("old/demo").skill("new/demo");
    sandbox.write("old/demo/a.md", "Ask first.\n").write("new/demo/a.md", "Ask \u{200b}first.\n");
    sandbox.run("diff ./old/demo ./new/demo").prints("+Ask \\u{200b}first.\n");
}
