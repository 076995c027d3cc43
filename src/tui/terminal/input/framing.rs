//! Finds sequence boundaries by syntax alone, so that an unknown sequence is skipped whole.
//!
//! The syntax is that of ECMA-48, plus the exceptions in keyboard and mouse reports. A parser of
//! terminal output, such as `vte`, lacks those and would report their last bytes as typed
//! characters.

pub(super) const ESC: u8 = 0x1b;
const BELL: u8 = 0x07;

/// Returns the length of the first character or sequence, or `None` if it is incomplete.
///
/// `ESC [ D n` gives 3, `ESC ESC [ D` gives 1, and `ESC [ 1 ;` gives `None`.
pub(super) fn get_first_length(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [ESC, ESC, ..] => Some(1),
        [ESC, tail @ ..] => Some(1 + get_tail_length(tail)?),
        _ => get_character_length(bytes),
    }
}

/// Like [`get_first_length`], for the bytes after an ESC.
pub(super) fn get_tail_length(tail: &[u8]) -> Option<usize> {
    match tail {
        // The next byte distinguishes a sequence from Alt plus this character.
        [b'[' | b'O' | b']' | b'P' | b'_'] | [b'[', b'['] => None,
        // The Linux console's F1 to F5.
        [b'[', b'[', b'A'..=b'E', ..] => Some(3),
        // An X10 mouse report: a button and a position, in three bytes of any value.
        [b'[', b'M', report @ ..] => (report.len() >= 3).then_some(5),
        // The keypad's Space.
        [b'O', b' ', ..] => Some(2),
        [b'[' | b'O', body @ ..] => Some(1 + get_control_sequence_length(body)?),
        // A terminal's replies: OSC, DCS and APC.
        [b']', b'0'..=b'9' | b'l' | b'L', ..]
        | [b'P', b'!'..=b'?' | b'|', ..]
        | [b'_', b'G', ..] => get_control_string_length(tail),
        _ => get_character_length(tail),
    }
}

/// Parameters and then a final byte, as in `1;2D`.
fn get_control_sequence_length(body: &[u8]) -> Option<usize> {
    for (index, &byte) in body.iter().enumerate() {
        match byte {
            // rxvt terminates a shifted key with `$`, as in `3$`. Otherwise `$` precedes a final
            // byte.
            b'$' if index > 0 && body[..index].iter().all(u8::is_ascii_digit) => {
                return Some(index + 1);
            }
            b' '..=b'?' => {}
            b'@'..=b'~' => return Some(index + 1),
            // The sequence is truncated, and this byte starts the next one.
            _ => return Some(index),
        }
    }
    None
}

/// Text up to BEL or `ESC \`. Any other control character truncates it, so Ctrl-C is never lost.
fn get_control_string_length(string: &[u8]) -> Option<usize> {
    let end = string.iter().position(u8::is_ascii_control)?;
    match string[end..] {
        [BELL, ..] => Some(end + 1),
        [ESC] => None,
        [ESC, b'\\', ..] => Some(end + 2),
        _ => Some(end),
    }
}

/// One UTF-8 character, or one invalid byte sequence.
fn get_character_length(bytes: &[u8]) -> Option<usize> {
    let start = &bytes[..bytes.len().min(4)];
    let chunk = start.utf8_chunks().next()?;
    match chunk.valid().chars().next() {
        Some(character) => Some(character.len_utf8()),
        None => str::from_utf8(start).err()?.error_len(),
    }
}
