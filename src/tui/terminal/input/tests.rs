//! The decoder, from bytes to events.

use std::time::Duration;

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton::Left, MouseEvent, MouseEventKind,
};
use proptest::{prelude::*, test_runner::RngSeed};

use super::decoder::InputDecoder;

fn build_key(code: KeyCode) -> Event {
    Event::Key(code.into())
}

fn build_modified_key(modifiers: KeyModifiers, code: KeyCode) -> Event {
    Event::Key(KeyEvent::new(code, modifiers))
}

fn build_typed_keys(text: &str) -> Vec<Event> {
    text.chars().map(KeyCode::Char).map(build_key).collect()
}

fn build_mouse_event(kind: MouseEventKind) -> Event {
    Event::Mouse(MouseEvent {
        kind,
        column: 9,
        row: 4,
        modifiers: KeyModifiers::NONE,
    })
}

/// Decodes `chunks` that arrive `interval` apart, followed by a timeout.
fn decode_chunks(chunks: &[&[u8]], interval: Duration) -> Vec<Event> {
    let mut decoder = InputDecoder::default();
    let mut events = Vec::new();
    for chunk in chunks {
        if decoder
            .read_timeout()
            .is_some_and(|timeout| timeout < interval)
        {
            events.extend(decoder.flush_on_timeout());
        }
        events.extend(decoder.decode_bytes(chunk));
    }
    events.extend(decoder.flush_on_timeout());
    assert_eq!(decoder.read_timeout(), None);
    events
}

const CHUNK_INTERVAL: Duration = Duration::from_millis(400);

/// Sequences without their ESC, and their expected events.
fn list_sequence_tails() -> Vec<(&'static str, Option<Event>)> {
    let known = [
        ("[D", build_key(KeyCode::Left)),
        ("OD", build_key(KeyCode::Left)),
        (
            "[1;2D",
            build_modified_key(KeyModifiers::SHIFT, KeyCode::Left),
        ),
        ("[d", build_modified_key(KeyModifiers::SHIFT, KeyCode::Left)),
        (
            "[55;9u",
            build_modified_key(KeyModifiers::SUPER, KeyCode::Char('7')),
        ),
        ("[3~", build_key(KeyCode::Delete)),
        ("[H", build_key(KeyCode::Home)),
        ("[7~", build_key(KeyCode::Home)),
        ("[4~", build_key(KeyCode::End)),
        ("[5~", build_key(KeyCode::PageUp)),
        (
            "[Z",
            build_modified_key(KeyModifiers::SHIFT, KeyCode::BackTab),
        ),
        ("OP", build_key(KeyCode::F(1))),
        ("[11~", build_key(KeyCode::F(1))),
        ("[[A", build_key(KeyCode::F(1))),
        ("OM", build_key(KeyCode::Enter)),
        ("Op", build_key(KeyCode::Char('0'))),
        ("Oy", build_key(KeyCode::Char('9'))),
        ("Ok", build_key(KeyCode::Char('+'))),
        ("Om", build_key(KeyCode::Char('-'))),
        ("[I", Event::FocusGained),
        ("[O", Event::FocusLost),
        ("[<0;10;5M", build_mouse_event(MouseEventKind::Down(Left))),
        ("[<32;10;5M", build_mouse_event(MouseEventKind::Drag(Left))),
        ("[<0;10;5m", build_mouse_event(MouseEventKind::Up(Left))),
        ("[<35;10;5M", build_mouse_event(MouseEventKind::Moved)),
        ("[<64;10;5M", build_mouse_event(MouseEventKind::ScrollUp)),
        ("[M *%", build_mouse_event(MouseEventKind::Down(Left))),
        ("[200~1\x1b[D２\x1b[201~", Event::Paste("1\x1b[D２".into())),
    ];
    let unknown = [
        "[3$",
        "[11^",
        "Oa",
        "O2P",
        "[E",
        "[99;99x",
        "[1 q",
        "[201~",
        "[<0;0;0M",
        "[<32;-1;5M",
        "[?62;4c",
        "[?2026;2$y",
        "]11;rgb:12/34/56\x07",
        "]52;c;MTIz\x1b\\",
        "P>|xterm(390)\x1b\\",
        "_Gi=1;OK\x1b\\",
    ];
    let known = known.map(|(tail, event)| (tail, Some(event)));
    let unknown = unknown.map(|tail| (tail, None));
    known.into_iter().chain(unknown).collect()
}

#[test]
fn decoding_is_independent_of_split_offset_and_leading_escapes() {
    for (tail, event) in list_sequence_tails() {
        for escapes in 0..4 {
            let bytes = format!("{}\x1b{tail}n", "\x1b".repeat(escapes)).into_bytes();
            let mut expected = vec![build_key(KeyCode::Esc); escapes];
            expected.extend(event.clone());
            expected.extend(build_typed_keys("n"));

            let single_bytes: Vec<_> = bytes.chunks(1).collect();
            assert_eq!(
                decode_chunks(&single_bytes, Duration::ZERO),
                expected,
                "{tail:?}"
            );
            for split_offset in 0..bytes.len() {
                let mut expected = expected.clone();
                if split_offset == escapes + 1 {
                    // The sequence's own ESC timed out as the Esc key.
                    expected.insert(0, build_key(KeyCode::Esc));
                }
                let events = decode_chunks(
                    &[&bytes[..split_offset], &bytes[split_offset..]],
                    CHUNK_INTERVAL,
                );
                assert_eq!(events, expected, "{tail:?} split at {split_offset}");
            }
        }
    }
}

#[test]
fn what_is_typed_or_pasted_after_esc_is_not_a_sequence() {
    let cases: [&[&str]; 6] = [
        &["[", "D"],
        &["O", "p"],
        &["]", "1"],
        &["７"],
        &["[[1,2],[3,4]]"],
        &["[1 2]"],
    ];
    for case in cases {
        let mut chunks = vec![&b"\x1b"[..]];
        chunks.extend(case.iter().map(|chunk| chunk.as_bytes()));
        let expected = [
            vec![build_key(KeyCode::Esc)],
            build_typed_keys(&case.concat()),
        ]
        .concat();
        assert_eq!(decode_chunks(&chunks, CHUNK_INTERVAL), expected);
    }
}

#[test]
fn esc_together_with_one_key_is_alt() {
    let alt = |code| [build_modified_key(KeyModifiers::ALT, code)];
    assert_eq!(
        decode_chunks(&[b"\x1b\r"], CHUNK_INTERVAL),
        alt(KeyCode::Enter)
    );
    for character in "d7[]OPé".chars() {
        let bytes = format!("\x1b{character}").into_bytes();
        assert_eq!(
            decode_chunks(&[&bytes], CHUNK_INTERVAL),
            alt(KeyCode::Char(character))
        );
    }
}

#[test]
fn a_split_character_is_joined_and_invalid_bytes_are_skipped() {
    let chunks: [&[u8]; 2] = [b"\xff1\xef\xbc", b"\x97\xe92"];
    assert_eq!(
        decode_chunks(&chunks, CHUNK_INTERVAL),
        build_typed_keys("1７2")
    );
}

#[test]
fn ctrl_c_terminates_an_incomplete_sequence() {
    for bytes in [&b"\x1b[12;\x03"[..], b"\x1b]11;rgb\x03"] {
        let ctrl_c = build_modified_key(KeyModifiers::CONTROL, KeyCode::Char('c'));
        assert_eq!(InputDecoder::default().decode_bytes(bytes), [ctrl_c]);
    }
}

#[test]
fn an_unterminated_paste_is_delivered_on_timeout() {
    let events = decode_chunks(&[b"\x1b[200~12"], CHUNK_INTERVAL);
    assert_eq!(events, [Event::Paste("12".into())]);
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 5000,
        rng_seed: RngSeed::Fixed(2019),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn decoding_is_independent_of_read_size(
        text in r"(\x1b\[?[\[<MO\]P]?[0-9;:+$]{0,7}[Mmu~A-Z]?|.){0,8}",
        size in 1..8_usize,
    ) {
        let chunks: Vec<_> = text.as_bytes().chunks(size).collect();
        prop_assert_eq!(decode_chunks(&chunks, Duration::ZERO), decode_chunks(&[text.as_bytes()], Duration::ZERO));
    }
}
