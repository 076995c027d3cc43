//! Decodes bytes into events, independently of read boundaries. It reads no clock: the caller waits
//! for [`InputDecoder::read_timeout`], and then calls [`InputDecoder::flush_on_timeout`].

use std::{mem, time::Duration};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use memchr::memmem;

use super::framing::{self, ESC};

const PASTE_START: &[u8] = b"\x1b[200~";
const PASTE_END: &[u8] = b"\x1b[201~";

/// An ESC that no byte follows within this time is the Esc key.
const ESCAPE_TIMEOUT: Duration = Duration::from_millis(30);
/// An unambiguous sequence prefix waits longer, to tolerate network latency.
const SEQUENCE_TIMEOUT: Duration = Duration::from_secs(1);
const PASTE_TIMEOUT: Duration = Duration::from_secs(5);

#[derive(Default)]
pub(super) struct InputDecoder {
    /// The bytes of an unfinished character, sequence or paste.
    pending: Vec<u8>,
    /// The last byte was an ESC that timed out as the Esc key. The rest of its sequence may still
    /// arrive.
    follows_escape: bool,
}

impl InputDecoder {
    pub fn decode_bytes(&mut self, bytes: &[u8]) -> Vec<Event> {
        // A paste may be megabytes long, so it is not searched from its start at every read.
        let was_pasting = self.pending.starts_with(PASTE_START);
        let search_offset = self.pending.len().saturating_sub(PASTE_END.len());
        self.pending.extend_from_slice(bytes);
        if was_pasting && memmem::find(&self.pending[search_offset..], PASTE_END).is_none() {
            return Vec::new();
        }

        if self.follows_escape {
            let Some(length) = framing::get_tail_length(&self.pending) else {
                return Vec::new();
            };
            if is_late_tail(&self.pending[..length]) {
                self.pending.insert(0, ESC);
            }
            self.follows_escape = false;
        }

        let mut events = Vec::new();
        let mut decoded_length = 0;
        while let Some((length, event)) = decode_first(&self.pending[decoded_length..]) {
            decoded_length += length;
            events.extend(event);
        }
        self.pending.drain(..decoded_length);
        events
    }

    /// Returns how long to wait for the rest of `pending`, or `None` if it is empty.
    pub fn read_timeout(&self) -> Option<Duration> {
        match self.pending[..] {
            [] => None,
            [ESC] => Some(ESCAPE_TIMEOUT),
            // Such as a `[` that is typed after Esc.
            [byte] if byte.is_ascii() => Some(ESCAPE_TIMEOUT),
            _ if self.pending.starts_with(PASTE_START) => Some(PASTE_TIMEOUT),
            _ => Some(SEQUENCE_TIMEOUT),
        }
    }

    /// Decodes `pending` if it is a key or an unterminated paste, and otherwise discards it.
    pub fn flush_on_timeout(&mut self) -> Vec<Event> {
        let pending = mem::take(&mut self.pending);
        self.follows_escape = pending == [ESC];
        let event = match pending[..] {
            [_] | [ESC, _] => decode_sequence(&pending),
            _ => pending.strip_prefix(PASTE_START).map(create_paste_event),
        };
        Vec::from_iter(event)
    }
}

/// Whether `tail`, which arrived in one read after an ESC timed out, is the rest of its sequence. A
/// single character is a key, and `[[` or `[1,2]` starts a pasted grid.
fn is_late_tail(tail: &[u8]) -> bool {
    let is_several_characters = tail.len() > 1 && tail[0].is_ascii();
    is_several_characters && !matches!(tail, [b'[', .., b'[' | b']'])
}

/// Returns the length of the first complete character, sequence or paste, and its event if it has
/// one.
fn decode_first(bytes: &[u8]) -> Option<(usize, Option<Event>)> {
    if let Some(rest) = bytes.strip_prefix(PASTE_START) {
        let text = &rest[..memmem::find(rest, PASTE_END)?];
        let length = PASTE_START.len() + text.len() + PASTE_END.len();
        return Some((length, Some(create_paste_event(text))));
    }
    let length = framing::get_first_length(bytes)?;
    Some((length, decode_sequence(&bytes[..length])))
}

fn create_paste_event(text: &[u8]) -> Event {
    Event::Paste(String::from_utf8_lossy(text).into_owned())
}

/// Returns `None` if `bytes` is an unknown sequence.
fn decode_sequence(bytes: &[u8]) -> Option<Event> {
    let key = |code, modifiers| Some(Event::Key(KeyEvent::new(code, modifiers)));
    match *bytes {
        // With nothing after them, these start no sequence.
        [ESC, b'['] => key(KeyCode::Char('['), KeyModifiers::ALT),
        [ESC, b'O'] => key(KeyCode::Char('O'), KeyModifiers::ALT | KeyModifiers::SHIFT),
        // A terminal's reply, which terminput would decode as Alt plus its first character.
        [ESC, b']' | b'P' | b'_', _, ..] => None,
        // The keypad in application mode. `*+,-./0123456789` come as `j` to `y`.
        [ESC, b'O', letter @ b'j'..=b'y'] => decode_sequence(&[letter - b'j' + b'*']),
        [ESC, b'O', b'X'] => decode_sequence(b"="),
        [ESC, b'O', b'M'] => decode_sequence(b"\r"),
        // rxvt's arrows with Shift.
        [ESC, b'[', b'a'] => key(KeyCode::Up, KeyModifiers::SHIFT),
        [ESC, b'[', b'b'] => key(KeyCode::Down, KeyModifiers::SHIFT),
        [ESC, b'[', b'c'] => key(KeyCode::Right, KeyModifiers::SHIFT),
        [ESC, b'[', b'd'] => key(KeyCode::Left, KeyModifiers::SHIFT),
        [ESC, b'[', ref report @ .., b'M' | b'm'] if is_off_screen(report) => None,
        _ => {
            let event = terminput::Event::parse_from(bytes).ok()??;
            terminput_crossterm::to_crossterm(event).ok()
        }
    }
}

/// Whether a mouse report such as `<32;0;5` names row or column 0, from which terminput would subtract 1.
fn is_off_screen(report: &[u8]) -> bool {
    let report = String::from_utf8_lossy(report);
    let mut position = report.split(';').skip(1);
    position.any(|number| number.parse() == Ok(0_u16))
}
