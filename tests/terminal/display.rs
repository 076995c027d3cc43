//! Selection of the character set, and terminals that cannot show the explorer.

use crate::{ANSWER, ANSWER_LABEL, Pty};

fn is_drawn_in_ascii(command: &str) -> bool {
    let mut pty = Pty::spawn_shell(command);
    // The second frame proves that the first was received completely.
    pty.wait_for_text(ANSWER)
        .send_keys("n")
        .wait_for_text("Why 18");
    pty.screen_text().is_ascii()
}

#[test]
fn the_flag_or_a_locale_that_is_not_utf8_gives_ascii() {
    assert!(is_drawn_in_ascii("exec digitwalk --ascii"));
    assert!(is_drawn_in_ascii("LANG=C exec digitwalk"));
    assert!(is_drawn_in_ascii("LC_ALL=POSIX exec digitwalk"));
    assert!(is_drawn_in_ascii(
        "LC_ALL= LC_CTYPE=ko_KR.eucKR exec digitwalk"
    ));
}

/// A character without an ASCII substitute becomes `?`. The screen has real question marks too, so
/// their count is compared with that of a second explorer, which draws Unicode.
#[test]
fn ascii_output_has_a_substitute_for_every_character() {
    // Each key sequence continues from the previous one, and is followed by text of its screen.
    let steps = [
        ("", "Why 1180 is missing"),
        ("v", "edits raise"),
        ("v", "Least "),
        ("v/12", "Why 12 can be spelled"),
        ("34", "Why 1234 can be spelled"),
        ("\rw", "Robot: 1234"),
        ("zzz", "All of 50"),
        ("?", "Start here"),
    ];
    for (column_count, row_count) in [(80, 24), (160, 48)] {
        let mut ptys = ["--ascii", ""].map(|flag| {
            let mut pty = Pty::spawn_shell(&format!(
                "read line; exec digitwalk --random 50 --seed 7 {flag}"
            ));
            pty.resize_terminal(column_count, row_count)
                .send_keys("\n")
                .wait_for_text(ANSWER_LABEL);
            pty
        });
        for (keys, expected_text) in steps {
            let [ascii_text, unicode_text] = ptys.each_mut().map(|pty| {
                pty.send_keys(keys).wait_for_text(expected_text);
                // The frame may be incomplete. Only the repaint of Ctrl-L redraws both its first
                // line and its last.
                pty.clear_screen()
                    .send_keys("\x0c")
                    .wait_for_text("digitwalk")
                    .wait_for_text("q quit");
                pty.screen_text()
            });
            assert_eq!(
                ascii_text.matches('?').count(),
                unicode_text.matches('?').count(),
                "{ascii_text}\n{unicode_text}"
            );
            assert!(ptys[0].is_output_ascii(), "{ascii_text}");
        }
        assert!(!ptys[1].is_output_ascii());
    }
}

#[test]
fn a_utf8_locale_or_none_gives_unicode() {
    assert!(!is_drawn_in_ascii(
        "LANG=C LC_CTYPE=en_GB.utf8 exec digitwalk"
    ));
    assert!(!is_drawn_in_ascii("unset LANG; exec digitwalk"));
}

#[test]
fn a_dumb_terminal_is_an_error_that_suggests_explain() {
    let mut pty = Pty::spawn_shell("TERM=dumb exec digitwalk");
    assert_eq!(pty.wait_for_text("digitwalk explain").wait_for_exit(), 1);
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
#[test]
fn a_locale_name_without_a_codeset_is_looked_up() {
    const UTF8_LOCALE: &str = "/usr/lib/locale/C.utf8";
    assert!(!is_drawn_in_ascii("LANG=xx_YY exec digitwalk"));
    if !std::path::Path::new(UTF8_LOCALE).exists() {
        eprintln!("skipped: {UTF8_LOCALE} does not exist");
        return;
    }
    assert!(!is_drawn_in_ascii(&format!(
        "cp -R {UTF8_LOCALE} en_IN; LOCPATH=$HOME LANG=en_IN exec digitwalk"
    )));
}

#[test]
fn a_terminal_of_size_zero_is_an_error() {
    let mut pty = Pty::spawn_shell("stty cols 0 rows 0; exec digitwalk");
    assert_eq!(pty.wait_for_text("a size of 0×0").wait_for_exit(), 1);
}
