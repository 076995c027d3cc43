//! Escapes text from a file, a file name or another program, so that it cannot command a terminal.

/// Returns `true` for control characters, direction overrides and characters that have no width.
pub fn needs_escape(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}')
}

pub fn escape_control_characters(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        if needs_escape(character) {
            escaped.extend(character.escape_default());
        } else {
            escaped.push(character);
        }
    }
    escaped
}

/// Escapes the first `max_length` characters of `text`, and marks any omission with an ellipsis.
pub fn format_excerpt(text: &str, max_length: usize) -> String {
    match text.char_indices().nth(max_length) {
        Some((end, _)) => escape_control_characters(&text[..end]) + "…",
        None => escape_control_characters(text),
    }
}
