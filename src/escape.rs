//! Escapes text from a file, a file name or another program, so that it cannot command a terminal.

/// Escapes control characters, direction overrides and characters that have no width.
pub fn escape_control_characters(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        let is_invisible = matches!(
            character,
            '\u{200b}' | '\u{2028}'..='\u{202e}' | '\u{2060}'..='\u{2069}' | '\u{feff}'
        );
        if character.is_control() || is_invisible {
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
