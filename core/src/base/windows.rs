//! The names that Windows cannot give to a file or a folder.

/// Why Windows cannot write a file or a folder of this name, if it cannot.
pub fn windows_name_fault(name: &str) -> Option<String> {
    if let Some(c) = name.chars().find(|&c| "<>:\"|?*".contains(c)) {
        Some(format!("the name holds `{c}`"))
    } else if name.ends_with(['.', ' ']) {
        Some("the name ends in a dot or a space".into())
    } else {
        is_device(name).then(|| "the name is reserved for a device".into())
    }
}

pub(crate) fn is_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or(name).trim_ascii_end().to_ascii_lowercase();
    match stem.split_at_checked(3) {
        Some(("con" | "prn" | "aux" | "nul", "") | ("con", "in$" | "out$")) => true,
        Some(("com" | "lpt", port)) => {
            matches!(port.as_bytes(), [b'1'..=b'9']) || matches!(port, "¹" | "²" | "³")
        }
        _ => false,
    }
}
