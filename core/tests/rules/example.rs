//! The examples in the manual, as skills. `docs/development.md` has their notation.

use skillpin_core::{Entry, Origin, SKILL_MD, Skill, Upload, read_entries};

use crate::harness::{BODY, FOLDER, skill_md};

/// The skill that the code blocks in `section` make.
pub fn read(section: &str) -> Skill {
    read_all(section).remove(0)
}

/// That skill, and any others that the blocks put inside it or beside it.
pub fn read_all(section: &str) -> Vec<Skill> {
    let block = |language: &str| {
        let (_, rest) = section.split_once(&format!("```{language}\n"))?;
        Some(rest.split_once("```\n").expect("the block is closed").0)
    };
    let made = || skill_md(block("yaml").unwrap_or(""), block("markdown").unwrap_or(BODY));
    let main = expand(&block("text").map_or_else(made, str::to_owned));
    let listed = block("files").unwrap_or("");
    if let Some((name, content)) = listed.split_once(".zip: ") {
        let name = format!("{name}.zip");
        return vec![Upload::open(Some(&name), content.as_bytes()).first()];
    }
    let mut lines: Vec<_> = listed.lines().collect();
    if !lines.iter().any(|line| is_main(line)) {
        lines.push(SKILL_MD);
    }
    let (entries, contents): (Vec<_>, Vec<_>) = lines.iter().map(|line| file(line, &main)).unzip();
    read_entries(&Origin::default().from_browser(), entries, |index| &contents[index]).collect()
}

fn is_main(line: &str) -> bool {
    line.to_ascii_lowercase().starts_with("skill.md") || line.ends_with("/draft-notes/SKILL.md")
}

fn file(line: &str, main: &[u8]) -> (Entry, Vec<u8>) {
    let placed =
        |path: &str| path.strip_prefix("../").map_or(format!("{FOLDER}/{path}"), Into::into);
    if let Some((path, target)) = line.split_once(" -> ") {
        return (Entry::link(placed(path), target), Vec::new());
    } else if let Some(path) = line.strip_suffix(" (a dropped folder)") {
        return (Entry::folder(placed(path)), Vec::new());
    }
    let (head, typed) = line.split_once(": ").unwrap_or((line, "Text."));
    let (path, remark) = head.split_once(" (").unwrap_or((head, ""));
    let content = match remark.strip_suffix(" bytes)") {
        Some(size) => vec![b'a'; size.parse().unwrap()],
        None if is_main(path) => main.to_vec(),
        None => expand(typed),
    };
    (Entry::file(placed(path), content.len() as u64).executable(remark == "executable)"), content)
}

fn expand(text: &str) -> Vec<u8> {
    if text.contains("<<<<<<<") {
        return text.into();
    }
    let text = text.replace("<LF>", "\n").replace("<CR>", "\r");
    let mut parts = text.split('<');
    let mut bytes = parts.next().unwrap_or_default().as_bytes().to_vec();
    for part in parts {
        let (mark, rest) = part.split_once('>').expect("each `<` starts a mark");
        if let Some(code) = mark.strip_prefix("U+") {
            let c = char::from_u32(u32::from_str_radix(code, 16).unwrap()).unwrap();
            bytes.extend(c.to_string().bytes());
        } else if let Some(byte) = mark.strip_prefix("0x") {
            bytes.push(u8::from_str_radix(byte, 16).unwrap());
        } else {
            let (count, repeated) = mark.split_once(" times: ").expect("the mark is a known one");
            bytes.extend(repeated.repeat(count.parse().unwrap()).bytes());
        }
        bytes.extend(rest.bytes());
    }
    bytes
}
