//! Normalizes key events across terminals, keyboard layouts and input methods.

use std::fmt;

use crossterm::event::{KeyCode, KeyEvent, KeyModifiers};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Key {
    /// A character, with or without Shift.
    Char(char),
    /// A lower-case letter with Ctrl.
    Ctrl(char),
    /// A key that has a name.
    Named(KeyCode),
    /// An arrow with Shift.
    Shifted(KeyCode),
    /// A key with any other modifier. It is never bound, so it cannot act as the plain key.
    Chord(KeyModifiers, KeyCode),
}

impl From<KeyEvent> for Key {
    fn from(event: KeyEvent) -> Self {
        let (code, modifiers) = (event.code, get_effective_modifiers(event));
        let has_control = modifiers - KeyModifiers::SHIFT == KeyModifiers::CONTROL;
        let is_arrow = matches!(
            code,
            KeyCode::Left | KeyCode::Right | KeyCode::Up | KeyCode::Down
        );
        // Shift is part of these keys: it selects the character, or turns Tab into BackTab.
        let has_at_most_shift = KeyModifiers::SHIFT.contains(modifiers);
        match code {
            KeyCode::Char('h') if has_control => Self::Named(KeyCode::Backspace),
            KeyCode::Char('j' | 'm') if has_control => Self::Named(KeyCode::Enter),
            KeyCode::Char(letter) if has_control => Self::Ctrl(letter.to_ascii_lowercase()),
            KeyCode::Char(character) if has_at_most_shift => {
                Self::Char(normalize_fullwidth(character))
            }
            KeyCode::BackTab if has_at_most_shift => Self::Named(code),
            _ if modifiers.is_empty() => Self::Named(code),
            _ if is_arrow && has_at_most_shift => Self::Shifted(code),
            _ => Self::Chord(modifiers, code),
        }
    }
}

/// Windows reports AltGr as Ctrl+Alt, with the character that it produces.
fn get_effective_modifiers(event: KeyEvent) -> KeyModifiers {
    let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
    if cfg!(windows) && event.modifiers.contains(alt_gr) {
        event.modifiers - alt_gr
    } else {
        event.modifiers
    }
}

/// If `event` has Alt, returns it without: a terminal sends the same bytes for Esc and a quick second key.
pub fn strip_escape_prefix(event: KeyEvent) -> Option<KeyEvent> {
    use KeyCode::{Backspace, Char, Enter, Tab};
    let is_one_byte = matches!(event.code, Char(_) | Enter | Tab | Backspace);
    let has_alt = get_effective_modifiers(event).contains(KeyModifiers::ALT);
    (is_one_byte && has_alt).then(|| KeyEvent::new(event.code, event.modifiers - KeyModifiers::ALT))
}

/// Maps a full-width character from an East Asian input method to its ASCII form.
pub fn normalize_fullwidth(character: char) -> char {
    const OFFSET: u32 = '！' as u32 - '!' as u32;
    match character {
        '！'..='～' => char::from_u32(character as u32 - OFFSET).unwrap_or(character),
        '\u{3000}' => ' ',
        '【' | '「' => '[',
        '】' | '」' => ']',
        _ => character,
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Char(' ') => f.write_str("Space"),
            Self::Char(character) if character.is_ascii_graphic() => write!(f, "{character}"),
            Self::Char(character) => write!(f, "{}", character.escape_debug()),
            Self::Ctrl(letter) => write!(f, "Ctrl-{}", letter.to_ascii_uppercase()),
            Self::Shifted(code) => write!(f, "Shift-{}", Self::Named(code)),
            Self::Chord(modifiers, KeyCode::Char(character)) => {
                write!(f, "{modifiers}-{}", Self::Char(character))
            }
            Self::Chord(modifiers, code) => write!(f, "{modifiers}-{}", Self::Named(code)),
            Self::Named(KeyCode::Left) => f.write_str("←"),
            Self::Named(KeyCode::Up) => f.write_str("↑"),
            Self::Named(KeyCode::Down) => f.write_str("↓"),
            Self::Named(KeyCode::Right) => f.write_str("→"),
            Self::Named(KeyCode::PageUp) => f.write_str("PgUp"),
            Self::Named(KeyCode::PageDown) => f.write_str("PgDn"),
            Self::Named(KeyCode::BackTab) => f.write_str("Shift-Tab"),
            Self::Named(KeyCode::F(number)) => write!(f, "F{number}"),
            Self::Named(code) => write!(f, "{code:?}"),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{Key::*, *};

    #[test]
    fn equivalent_key_events_map_to_one_key() {
        let key = |typed, modifiers| Key::from(KeyEvent::new(KeyCode::Char(typed), modifiers));
        let alt_gr = KeyModifiers::CONTROL | KeyModifiers::ALT;
        let control_shift = KeyModifiers::CONTROL | KeyModifiers::SHIFT;
        assert_eq!(key('7', KeyModifiers::SHIFT), Char('7'));
        assert_eq!(key('７', KeyModifiers::NONE), Char('7'));
        assert_eq!(key('？', KeyModifiers::NONE), Char('?'));
        assert_eq!(key('[', alt_gr) == Char('['), cfg!(windows));
        assert_ne!(key('7', KeyModifiers::SUPER), Char('7'));
        assert_eq!(key('h', KeyModifiers::CONTROL), Named(KeyCode::Backspace));
        assert_eq!(key('S', control_shift), Ctrl('s'));
    }
}
