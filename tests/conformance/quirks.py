"""Valid and invalid ways that people write frontmatter. `$` stands for the skill's name."""

SENTENCES = ["Drafts release notes.", "Use it when a release is near", "Reads logs, traces and metrics", "Sorts tickets"]

# Fragments to insert into a description.
HAZARDS = [
    "Use when: asked", "triggers on:", "see https://example.com/a#b", "for C# and F#", "ticket #41", "at 10:30", "it's",
    'say "hello"', "say 'hello'", '"a", "b"', "a --- b", "a -- b", "a - b", "[draft]", "{name}", "<b>bold</b>", "a > b",
    "x | y", "50%", "R&D", "a & b", "*.md", "**bold**", "`code`", "@team", "wow!", "why?", "C:\\Users\\me", "a\\nb",
    "\\d+", '\\"q\\"', "\\u00e9", "\\ud83d\\ude00", "don\\'t", "a\tb", "a:\tb", "写作：发布说明", "é ñ ü", "😀", "—", "“curly”",
    "a\u00a0b", "a:\u00a0b", "a\u3000b", "a\u200bb", "$ARGUMENTS", "...", "a\u200cb", "می\u200cخواهم", "क्\u200dष", "👩\u200d💻", "❤\ufe0f", "1\ufe0f\u20e3", "a\ufe0f", "🏳\ufe0f\u200d🌈", "שלום\u200f", "a, b", "(1) one; (2) two", "key: value: more", "&lt;",
]

# Fragments to start a description with.
OPENERS = [
    "[beta] ", "[a, b] ", "{x} ", '"Quoted" ', "'Quoted' ", "`cmd` ", "@team ", "*Bold* ", "**Bold** ", "&more ", "!Note ",
    "% ", "# ", "#tag ", "- ", "-x ", "? ", ": ", "> ", "| ", ", ", "<x> ", "= ", "~ ", "😀 ", "1. ", "Note: ", "\\ ", "(a) ",
]

# Whole values of `description`, as typed after its colon.
DESCRIPTIONS = [
    "", " ", ' ""', " ''", ' " "', " ~", " null", " true", " False", " yes", " no", " 42", " 0", " 1.0", " 1.10", " 1e3", " 0x1F",
    " 007", " 0o17", " 1_000", " 0b11", " 12:30", " .inf", " +1", " 2024-01-15", " 2024-01-15T10:00:00Z", " 1.2.3", " =", " <<",
    " [a]", " [a, b]", " []", " {}", " {a: b}", " {{name}}", " [TODO: say what it does]", " [TODO]", " <what it does>", " -", " ?",
    " >", " |", " >-", " |\n", " # to do", "\n  - a\n  - b", "\n- a\n- b", "\n  en: a\n  fr: b", "\n  Use when: asked",
    " !!str Text", " !!str 42", " ! Text", " !custom Text", " &d Text", " *missing", "Text", "Text: more", "\tText", "   Text   ",
    " Text\t", ' "Text" # why', ' "Text"# why', " Text # why", " Text\n  # why\n  more", " Text\n# why\n  more", " Text\n  # why",
    ' "Text" and more', ' "Text".', " 'Text's'", " 'It''s'", ' "Text', " 'Text", ' Text"', ' "Text\'', " “Text”", ' "A" "B"', ' ""Text""',
    ' "A\\\n  B"', ' "A\\\n  \\ B"', ' "A\n\n  B"', ' "A\n  B\n"', ' "\n  A\n  "', " A\n\n  B", " A\n\n\nB", " A\n  - b\n  - c",
    " A:\n  - b\n  - c", " A\n- b\n- c", " A:", " A\n  name: other", " |\n  name: other\n  description: inner", " >\nA\nB",
    " > A", " | A", " >\n  A\n B", " >\n    A\n  B", " >\n  A\n    B", " |2\n    A\n  B", " >+\n  A\n\n", " > # why\n  A", " >\n\n  A",
    " |\n  A\n  ---\n  B", " |\n  A\n\t\n  B", " |\n  A\n  \tB", " |\n  \tA", " |\n\tA", " |\n  A\n\tB", " |\n  # A\n  B", " |\n  A\n# why",
    " |\n  A\n   \n  B", " |\n    \n  A", " >-  \n  A", " |\n  A: b\n  C: d", "\n  >\n  A", '\n  "A: b"', "\n\n  A", "\n\tA", " A\n\tB",
    " A\n \tB", ' "A\n\tB"', " A\n\u3000B", " A\n\u00a0\u00a0B", "\u00a0Text", " \u00a0", ' "a\\/b"', ' "\\x41\\t\\e"', ' "\\ud83d"',
    ' "\\U0001F600"', " a\x1bb", " a\x0cb", " a\x7fb", " a\x85b", " a\u2028b", ' "a\u2028b"', " a\ufeffb", " a\ufffdb", ' "a\x07b"',
    *(f" {'a' * n}" for n in (1024, 1025, 1537, 3000)),
    *(f" {mark}\n  {'a' * n}" for mark in (">", ">-", "|") for n in (1023, 1024)),
    f' "{"a" * 1023}  "', f" {'😀' * 512}", f" {'😀' * 513}", f" {'写' * 1024}",
]

# Whole `name` lines.
NAMES = [
    "", 'name: "$"', "name: '$'", "name:  $  ", "name:\t$", "name : $", '"name": $', "name:$", "name:\n  $", "name: >\n  $",
    "name: >-\n  $", "name: $ # why", 'name: " $ "', "name: other-$", "name: Big $", "name: $_x", "name: $.x", "name: a:$", "name: a: $",
    "name: a/$", "name: @a/$", 'name: "@a/$"', "name: /$", "name: $ (beta)", "name: $ & more", "name: 技能$", "name: é$", "name: -$",
    "name: $-", "name: a--$", "name: _$", "name: .$", "name: 😀 $", "name: [$]", "name: {{$}}", "name:\n  - $", "name:", 'name: ""',
    'name: " "', "name: null", "name: true", "name: false", "name: 0", "name: 404", "name: 1.5", "name: 2024-01-15", "name: 1_000",
    "Name: $", "title: $", "name：$", "name: $\nname: $", f"name: ${'x' * 64}", " name: $", "- name: $", 'name: "$', "name: <$>",
]

# Other entries.
EXTRAS = [
    "license: MIT", "license: Apache-2.0 (see LICENSE)", "license: 2.0", "license:", "license: [MIT]", 'license: "MIT', "license: See: file",
    "compatibility: Needs git", "compatibility: Needs: git", "compatibility: >=3.10", 'compatibility: ">=3.10"', "compatibility:",
    "compatibility:\n  - a", "compatibility:\n  os: linux", f"compatibility: {'c' * 501}", f"compatibility: >\n  {'c' * 500}",
    "version: 1.0", "version: 1.2.3", "created: 2024-01-15", "created: 2024-13-45", "author: @me", "author: Me <me@example.com>",
    "author: `me`", "homepage: https://example.com", "homepage:https://example.com", "tags: [a, b]", "tags: [a, b,]", "tags: [a, b",
    "tags: []", "tags: [#a, #b]", "tags: #a #b", "tags: [@a]", "tags: [*.md]", "tags: [a:b, c: d]", "tags: [a?, b]", "tags: [what is it?]",
    "tags: [a,, b]", 'tags: ["a" "b"]', "tags: [“a”, “b”]", "tags: a, b", 'tags: "a", "b"', "tags:\n- a\n- b", "tags:\n  - a\n - b",
    "tags:\n  - a\n    - b", "tags:\n\t- a", "tags:\n  -a\n  -b", "tags:\n  * a\n  * b", "tags:\n  - a: b: c", "tags:\n  - `a`", "tags:\n  -\ta",
    'tags:\n  - "a" or "b"', "tags:\n  - *.md", "tags: [\n  a,\n  b\n]", "tags: [\na,\nb\n]", "tags: [a,\nb]", "tags: [\n\ta\n]",
    "tags: [\n  a, # why\n  b\n  ]", "tags: - a", "tags: a\n  - b", "tags: [a]# why", "glob: *.md", "glob: **/*.ts", "glob: *", "x: %", "x: !", "x: &",
    "x: -", "x: =", "x: a:", "x: |", "x: >\n  a: b", "x: |-\n  a", "x: ]", "x: ,a", "x: ? a", "x: !env HOME", "x: !!int a", "x: !!binary aGk=",
    "x: !!python/object a", "x: &a b\ny: *a", "x: &a\n  k: v\ny:\n  <<: *a", "x: *nowhere", "x: {{ a }}", "x: ${HOME}", "x: 1\nx: 2", "x:\ta",
    "x: a\t", "x: 'a\nb'", "1: a", "true: a", "a b: c", "? a\n: b", ": a", "触发: 写作", "触发：写作", "x.y: a: b", "x1: a: b", "x_y: a: b", "x-y: a: b",
    "loose text", "- item", "  indented: a", "...", "%TAG", "", "  ", "\t", "# comment", "# a: b: c", "  # comment", "\t# comment", "# --- part ---",
    "// comment", "<!-- comment -->", "x: a --- b", "x: 99999999999999999999999", 'x: "C:\\dir"', 'x: "\\ud83d\\ude00"',
    "metadata:", "metadata: {}", "metadata: []", "metadata: null", 'metadata: ""', "metadata: text", "metadata: 3", "metadata: [a]", "metadata:\n  - a",
    "metadata:\n  author: me\n  version: 1.0", "metadata:\n    a: b\n    c: d", "metadata:\n  a: b\n   c: d", "metadata:\n    a: b\n  c: d",
    "metadata:\n\ta: b", "metadata:\n\ta: b\n\tc:\n\t\td: e", "metadata:\n  a: b\n\tc: d", "metadata:\n  \ta: b", "metadata:\n  a: b: c", "metadata:\n  a: @b",
    "metadata:\n  a: b\n  a: c", "metadata:\n  a: b\nmetadata:\n  c: d", "metadata:\n  a:\n    b: c\n  d:\n      e: f", "metadata:\n  a: [b, c]",
    "metadata:\n  name: inner\n  description: Inner", "metadata:\n  description: Inner: text", "metadata:\n  internal: true",
    "metadata:\n  short-description: Short", "metadata:\n  short-description: 3", "metadata:\n  short-description:\n    a: b",
    "metadata:\n  short-description: a\n  short-description: b", "metadata:\n  [a]: b", "metadata:\n  a:b\n  c:d",
    'metadata: {"a":{"b":["c"],"d":"😀"}}', 'metadata: { "a": { "b": true } }', 'metadata: {"a":{"b":"c"}', 'metadata: {"a":"b"}}',
    'metadata: {"a": 1, "a": 2}', "metadata: {a: b, c: [d]}", "metadata: {a:b}", "metadata: {url: https://example.com}", 'metadata: \'{"a": 1}\'',
    'metadata:\n  {\n    "a": { "b": ["c"] },\n  }', 'metadata: {\n  "a": 1\n}', 'metadata: {\n"a": 1\n}', 'metadata:\n{\n  "a": 1\n}',
    'metadata:\n  {\n    "a": 1\n}', 'metadata: {\n  "a": {\n    "b": 1\n}}', 'metadata: {\n\t"a": 1\n}', 'metadata:\n  a: [\n    b\n  ]',
    'metadata:\n  a: [\n    b\n]', 'metadata:\n  {"a": 1}\n  b: c', 'metadata: {"a": 1}\n  b: c', 'metadata: {\n  "a": 1\n  "b": 2\n  }',
    "allowed-tools: Read Write", "allowed-tools: Read, Bash(git:*)", "allowed-tools: Bash(git add: *)", "allowed-tools: [Read, Bash(git:*)]",
    'allowed-tools: ["Read", "Bash"]', "allowed-tools:\n  - Read\n  - Bash(npm *)", "allowed-tools: *", 'allowed-tools: "*"', "allowed-tools:",
    "allowed-tools: []", "allowed-tools: [1]", "allowed-tools: true", "allowed-tools:\n  - a: b", "allowed-tools:\n  -", "allowed-tools: {}",
    "argument-hint: [file]", "argument-hint: [a] [b]", "argument-hint: [a|b] <c>", "argument-hint: <file> [options]", 'argument-hint: "[file]"',
    "argument-hint: <when: today>", "argument-hint: [when: today]", "argument-hint: [a] [b: c]", "argument-hint:", "argument-hint: 3",
    "argument-hint: {file}", "argument-hint: []", "argument-hint: [--flag]", "argument-hint: [a] # why", "argument-hint: true",
    *(f"{key}: {value}" for key in ("user-invocable", "disable-model-invocation") for value in ("true", "True", "FALSE", '"true"', "yes", "1", "")),
    "model: sonnet", "model: 4", "model: [a]", "context: fork", "effort: 3", "agent: [a]", "when_to_use: On a release", "when_to_use: Say: go",
    "when_to_use: [a]", "hooks: text", "arguments: [a, b]", "shell: fish", "tools: Read, Bash", "enabled: false", "user-invokable: false",
]

# Whole-file templates, with `%` for the fields and `@` for the body.
FRAMES = [
    "---\n%\n---\n\n@\n", "\ufeff---\n%\n---\n@\n", "\n---\n%\n---\n@\n", " ---\n%\n---\n@\n", "--- \n%\n---\n@\n", "---\t\n%\n---\n@\n",
    "---\n%\n--- \n@\n", "---\n%\n---\t\n\n@\n", "---\n%\n----\n@\n", "----\n%\n----\n@\n", "---\n%\n ---\n@\n", "---\n%\n---@\n", "---\n%\n--- @\n",
    "---\n%---\n@\n", "---\n%\n...\n@\n", "---\n%\n@\n", "---\n%\n", "---\n%\n\n# Title\n", "---\n%\n\n@\n\n---\n\nMore.\n", "---\n%\n---", "---\n%\n---\n",
    "---\n%\n--- ", "---\n\n%\n\n---\n@\n", "---\n%\n---\n@\n\n---\n\nMore.\n", "---\n%\n---\n---\n@\n", "---\n---\n%\n---\n@\n", "---\n---\n@\n",
    "---yaml\n%\n---\n@\n", "--- # why\n%\n---\n@\n", "--- %\n---\n@\n", "---%\n---\n@\n", "%\n---\n@\n", "%\n\n@\n", "@\n", "", "# Title\n\n---\n%\n---\n@\n",
    "<!-- note -->\n---\n%\n---\n@\n", "```yaml\n---\n%\n---\n```\n@\n", "+++\n%\n+++\n@\n", "—\n%\n—\n@\n", "---\u00a0\n%\n---\n@\n",
    "\ufeff\ufeff---\n%\n---\n@\n", "---\n%\n--\n@\n", "---\n# comment\n%\n---\n@\n",
]
