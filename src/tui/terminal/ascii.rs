//! ASCII fallback for terminals that lack Unicode symbols or draw them two columns wide. It is a
//! pass over the rendered frame, so the views are independent of it.

use std::env;

use ratatui::{buffer::Buffer, text::Span};

/// The characters that the screen may use.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum CharacterSet {
    /// All of Unicode.
    Unicode,
    /// ASCII only.
    Ascii,
}

impl CharacterSet {
    /// Returns `Ascii` if a locale is set and its encoding is not UTF-8.
    pub fn from_locale() -> Self {
        let locale = ["LC_ALL", "LC_CTYPE", "LANG"]
            .into_iter()
            .filter_map(env::var_os)
            .find(|locale| !locale.is_empty());
        match locale {
            Some(locale) if !is_utf8_locale(&locale.to_string_lossy()) => Self::Ascii,
            _ => Self::Unicode,
        }
    }
}

/// A name without a codeset, such as `en_IN`, is UTF-8 unless the installed locale has another codeset.
fn is_utf8_locale(name: &str) -> bool {
    let is_utf8 = |text: &str| text.to_lowercase().replace('-', "").contains("utf8");
    if name.contains('.') {
        return is_utf8(name);
    }
    !matches!(name, "C" | "POSIX") && query_codeset(name).is_none_or(|codeset| is_utf8(&codeset))
}

cfg_select! {
    unix => {
        /// Returns `nl_langinfo(CODESET)` for the locale `name`, or `None` if it is not installed.
        fn query_codeset(name: &str) -> Option<String> {
            use std::ffi::{CStr, CString};

            let name = CString::new(name).ok()?;
            // SAFETY: `name` is NUL-terminated, and `uselocale` affects only this thread. The codeset
            // is copied, and the previous locale restored, before `locale` is freed.
            unsafe {
                let locale = libc::newlocale(libc::LC_CTYPE_MASK, name.as_ptr(), std::ptr::null_mut());
                if locale.is_null() {
                    return None;
                }
                let previous_locale = libc::uselocale(locale);
                let codeset = CStr::from_ptr(libc::nl_langinfo(libc::CODESET));
                let codeset = codeset.to_string_lossy().into_owned();
                libc::uselocale(previous_locale);
                libc::freelocale(locale);
                Some(codeset)
            }
        }
    }
    _ => {
        fn query_codeset(_name: &str) -> Option<String> {
            None
        }
    }
}

/// Replaces each non-ASCII symbol with one ASCII character per column, preserving styles.
pub fn convert_to_ascii(buffer: &mut Buffer) {
    let width = usize::from(buffer.area.width).max(1);
    for row in buffer.content.chunks_mut(width) {
        for column in 0..row.len() {
            let symbol = row[column].symbol();
            if symbol.is_ascii() {
                continue;
            }
            let substitute = symbol.chars().next().map_or('?', get_ascii_substitute);
            // A wide character also covers the next cell.
            let column_count = Span::raw(symbol).width().max(1);
            let style = row[column].style();
            for cell in row[column..].iter_mut().take(column_count) {
                cell.set_char(substitute).set_style(style);
            }
        }
    }
}

fn get_ascii_substitute(character: char) -> char {
    match character {
        // Box drawing: lines, then corners and junctions.
        '─' | '╌' => '-',
        '│' | '┊' => '|',
        '\u{2500}'..='\u{257f}' => '+',
        // Quadrant blocks, by how much of the character they fill.
        '▘' | '▝' => '\'',
        '▖' | '▗' => '.',
        '▀' => '"',
        '▌' | '▐' | '▚' | '▞' => ':',
        // Block elements: thin and light ones, then the rest.
        '▁' | '▂' => '_',
        '▃' | '▄' => '=',
        '▏' | '▎' | '▍' | '▕' => '|',
        '░' => '.',
        '▒' => ':',
        '\u{2580}'..='\u{259f}' | '■' => '#',
        '←' | '◀' | '◂' | '‹' => '<',
        '→' | '▶' | '▸' | '›' => '>',
        '↑' | '▲' | '▴' => '^',
        '↓' | '▼' | '▾' => 'v',
        '↔' => '-',
        '↕' => '|',
        '↗' | '↙' => '/',
        '↖' | '↘' => '\\',
        '↺' | '↻' => '@',
        '✓' => '+',
        '✗' | '×' => 'x',
        '…' | '·' => '.',
        '●' | '•' | '★' => '*',
        '○' => 'o',
        '–' | '—' | '−' => '-',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        _ => '?',
    }
}

#[cfg(test)]
mod tests {
    use ratatui::{style::Stylize, text::Line};

    use super::*;

    #[test]
    fn a_locale_name_without_a_codeset_defaults_to_utf8() {
        assert!(is_utf8_locale("xx_YY"));
        for name in ["C", "POSIX", "xx_YY.ISO-8859-1"] {
            assert!(!is_utf8_locale(name), "{name}");
        }
    }

    #[test]
    fn conversion_preserves_columns_and_styles() {
        let buffer = |[first, second]: [&'static str; 2]| {
            Buffer::with_lines([Line::from(first), Line::from(second.bold())])
        };
        let mut actual = buffer(["╭─│█▗ ←↗↘ ✓✗ 4×4…", "a한글e\u{301}.txt"]);
        convert_to_ascii(&mut actual);
        assert_eq!(actual, buffer(["+-|#. </\\ +x 4x4.", "a?????.txt"]));
    }
}
