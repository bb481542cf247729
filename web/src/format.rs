//! Formats numbers and excerpts for display.

/// `1234567` as `1,234,567`.
pub fn number(value: u64) -> String {
    match value / 1000 {
        0 => value.to_string(),
        thousands => format!("{},{:03}", number(thousands), value % 1000),
    }
}

/// `1 file` or `2 files`.
pub fn count(value: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

/// The start of `text` on one line, with an ellipsis if it is longer than `limit` code points.
pub fn excerpt(text: &str, limit: usize) -> String {
    let line = text.split_whitespace().collect::<Vec<_>>().join(" ");
    match line.char_indices().nth(limit) {
        Some((cut, _)) => format!("{}…", line[..cut].trim_end()),
        None => line,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn groups_thousands() {
        assert_eq!([0, 999, 1000, 1_020_003].map(number), ["0", "999", "1,000", "1,020,003"]);
    }

    #[test]
    fn cuts_between_code_points() {
        assert_eq!(excerpt("日本語 の\n文章", 4), "日本語…");
        assert_eq!(excerpt(" two\nlines ", 9), "two lines");
    }
}
