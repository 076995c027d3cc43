//! Distinguishes an unbracketed paste from typing, by the characters that arrive in one burst.

use std::{collections::BTreeSet, mem, time::Duration};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEventKind};

/// Buffers the current burst of characters. Enter is `\r`, and Ctrl-J is `\n`.
#[derive(Default)]
pub(super) struct PasteDetector {
    text: String,
}

impl PasteDetector {
    /// Buffers a character key. Any other event ends the burst, and is returned after it.
    pub fn push(&mut self, event: Event) -> Vec<Event> {
        if is_ignored_event(&event) {
            return Vec::new();
        }
        if let Some(character) = event.as_key_event().and_then(convert_key_to_character) {
            self.text.push(character);
            return Vec::new();
        }
        let mut events = self.flush();
        events.push(event);
        events
    }

    #[cfg(unix)]
    pub fn is_empty(&self) -> bool {
        self.text.is_empty()
    }

    /// Returns the idle time that ends the burst. It is zero for a single key, and longest for a
    /// large paste, which a network may deliver in chunks.
    pub fn read_timeout(&self) -> Duration {
        let milliseconds = match self.text.chars().take(256).count() {
            0 | 1 => 0,
            256 => 150,
            _ if is_paste(&self.text) => 50,
            _ => 10,
        };
        Duration::from_millis(milliseconds)
    }

    /// Ends the burst, as one paste or as its keys.
    pub fn flush(&mut self) -> Vec<Event> {
        let text = mem::take(&mut self.text);
        if is_paste(&text) {
            vec![Event::Paste(text.replace("\r\n", "\n").replace('\r', "\n"))]
        } else {
            text.chars()
                .map(convert_character_to_key)
                .map(Event::Key)
                .collect()
        }
    }
}

/// Whether the explorer ignores `event`, which then should not cause a redraw.
fn is_ignored_event(event: &Event) -> bool {
    match event {
        Event::Key(key) => key.is_release(),
        Event::Mouse(mouse) => mouse.kind == MouseEventKind::Moved,
        Event::FocusGained | Event::FocusLost => true,
        Event::Paste(_) | Event::Resize(..) => false,
    }
}

/// Whether `burst` is text, rather than key repeat or scripted keys such as `nnnn`, `9 2` or `/16`
/// Enter.
fn is_paste(burst: &str) -> bool {
    let text = burst.trim();
    let length = text.chars().count();
    let has_several_lines = text.contains(['\r', '\n']);

    // `Sample 1`, `1 2 3 4` or `[[1,2],[3,4]]`.
    let is_separator = |character: char| character.is_whitespace() || ",，、[]".contains(character);
    let has_words =
        length >= 7 && text.contains(is_separator) && text.contains(char::is_alphanumeric);

    // A URL, for example. Followed by Enter, it is more likely a script that fills in a form.
    let letters = text.chars().filter(|character| character.is_alphabetic());
    let is_long_word =
        length >= 32 && !burst.ends_with('\r') && letters.collect::<BTreeSet<_>>().len() >= 8;

    has_several_lines || has_words || is_long_word
}

/// Returns the character that `key` represents in a paste.
fn convert_key_to_character(key: KeyEvent) -> Option<char> {
    let modifiers = key.modifiers - KeyModifiers::SHIFT;
    // Windows reports AltGr, which many layouts need for brackets, as Ctrl+Alt.
    let is_alt_gr = cfg!(windows) && modifiers == KeyModifiers::CONTROL | KeyModifiers::ALT;
    match key.code {
        KeyCode::Enter if modifiers.is_empty() => Some('\r'),
        KeyCode::Tab if modifiers.is_empty() => Some('\t'),
        KeyCode::Char('j') if modifiers == KeyModifiers::CONTROL => Some('\n'),
        KeyCode::Char(character) if modifiers.is_empty() => Some(character),
        KeyCode::Char(character) if is_alt_gr && !character.is_alphanumeric() => Some(character),
        _ => None,
    }
}

fn convert_character_to_key(character: char) -> KeyEvent {
    match character {
        '\r' => KeyCode::Enter.into(),
        '\t' => KeyCode::Tab.into(),
        '\n' => KeyEvent::new(KeyCode::Char('j'), KeyModifiers::CONTROL),
        _ if character.is_uppercase() => {
            KeyEvent::new(KeyCode::Char(character), KeyModifiers::SHIFT)
        }
        _ => KeyCode::Char(character).into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_key_events(text: &str) -> Vec<Event> {
        text.chars()
            .map(convert_character_to_key)
            .map(Event::Key)
            .collect()
    }

    fn build_detector(text: &str) -> PasteDetector {
        let mut detector = PasteDetector::default();
        for key in build_key_events(text) {
            assert_eq!(detector.push(key), []);
        }
        detector
    }

    #[test]
    fn text_is_a_paste() {
        for (input, expected) in [
            ("1 2\r3 q", "1 2\n3 q"),
            ("12\r\n34\r\n", "12\n34\n"),
            ("1\n2", "1\n2"),
            ("Sample 1", "Sample 1"),
            ("1\t2\t3\t4\r", "1\t2\t3\t4\n"),
            ("[[1,2],[3,4]]", "[[1,2],[3,4]]"),
            (
                "puzzles/2019/the-smallest-missing",
                "puzzles/2019/the-smallest-missing",
            ),
        ] {
            assert_eq!(
                build_detector(input).flush(),
                [Event::Paste(expected.into())]
            );
        }
    }

    #[test]
    fn repeated_and_scripted_keys_are_not_a_paste() {
        let repeated = ["n", "]", " ", "\r", "0123456789"].map(|key| key.repeat(100));
        let scripted = ["nnnn", "9 2", "/16\r", "17\n", "sgrid.txt\r"].map(String::from);
        for input in repeated.iter().chain(&scripted) {
            assert_eq!(build_detector(input).flush(), build_key_events(input));
        }
    }

    #[test]
    fn a_digit_with_super_keeps_its_modifier() {
        let key = Event::Key(KeyEvent::new(KeyCode::Char('7'), KeyModifiers::SUPER));
        assert_eq!(PasteDetector::default().push(key.clone()), [key]);
    }

    #[test]
    fn a_large_paste_waits_for_its_next_chunk() {
        let detector = build_detector(&format!("{}\r", "1".repeat(300)));
        assert!(detector.read_timeout() > Duration::from_millis(100));
    }

    #[test]
    fn a_single_key_does_not_wait() {
        assert_eq!(build_detector("７").read_timeout(), Duration::ZERO);
    }

    #[test]
    fn a_non_character_key_ends_the_burst_in_order() {
        let left = Event::Key(KeyCode::Left.into());
        let expected = [build_key_events("12"), vec![left.clone()]].concat();
        assert_eq!(build_detector("12").push(left), expected);
    }
}
