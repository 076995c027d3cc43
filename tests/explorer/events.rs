//! Builds the terminal events that the tests send.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseEvent, MouseEventKind};

pub fn create_mouse_event(kind: MouseEventKind, column: u16, row: u16) -> Event {
    Event::Mouse(MouseEvent {
        kind,
        column,
        row,
        modifiers: KeyModifiers::NONE,
    })
}

/// Parses characters and named keys in angle brackets, such as `7<C-s><Enter>`.
pub fn parse_keys(mut keys: &str) -> Vec<KeyEvent> {
    let mut events = Vec::new();
    while let Some(first) = keys.chars().next() {
        let named = keys.strip_prefix('<').and_then(|rest| rest.split_once('>'));
        keys = named.map_or(&keys[first.len_utf8()..], |(_, rest)| rest);
        events.push(match named.map(|(name, _)| name) {
            None => KeyCode::Char(first).into(),
            Some("Enter") => KeyCode::Enter.into(),
            Some("Esc") => KeyCode::Esc.into(),
            Some("Tab") => KeyCode::Tab.into(),
            Some("BackTab") => KeyCode::BackTab.into(),
            Some("End") => KeyCode::End.into(),
            Some("Home") => KeyCode::Home.into(),
            Some("PageUp") => KeyCode::PageUp.into(),
            Some("PageDown") => KeyCode::PageDown.into(),
            Some("Up") => KeyCode::Up.into(),
            Some("Left") => KeyCode::Left.into(),
            Some("Right") => KeyCode::Right.into(),
            Some("Backspace") => KeyCode::Backspace.into(),
            Some("Del") => KeyCode::Delete.into(),
            Some("S-Right") => KeyEvent::new(KeyCode::Right, KeyModifiers::SHIFT),
            Some("S-Down") => KeyEvent::new(KeyCode::Down, KeyModifiers::SHIFT),
            Some("Down") => KeyCode::Down.into(),
            Some("A-Enter") => KeyEvent::new(KeyCode::Enter, KeyModifiers::ALT),
            Some(name) if name.starts_with("A-") => {
                KeyEvent::new(KeyCode::Char(name[2..].parse().unwrap()), KeyModifiers::ALT)
            }
            Some(name) => KeyEvent::new(
                KeyCode::Char(name.strip_prefix("C-").unwrap().parse().unwrap()),
                KeyModifiers::CONTROL,
            ),
        });
    }
    events
}
