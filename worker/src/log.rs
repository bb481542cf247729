//! One JSON object a line. No line may hold a secret, a URL or a skill's text.

pub fn error(event: &str, cause: &str) {
    let line = serde_json::json!({ "level": "error", "event": event, "cause": cause });
    worker::console_error!("{line}");
}
