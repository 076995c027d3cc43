//! Every style, named by its meaning.
//!
//! The colors are mid-tones of the 256-color palette, with a contrast of about 4:1 on both black and
//! white; the terminal's own cyan and green have 2:1 on white. Each meaning also has a weight or a
//! shape, so that nothing depends on color alone.

use ratatui::style::{Color, Style};

const BLUE: Color = Color::Indexed(32);
const DARK_BLUE: Color = Color::Indexed(26);
const GREEN: Color = Color::Indexed(29);
const RED: Color = Color::Indexed(196);
const ORANGE: Color = Color::Indexed(166);
const DARK_RED: Color = Color::Indexed(160);
const AMBER: Color = Color::Indexed(214);
const GRAY: Color = Color::Indexed(241);
const BLACK: Color = Color::Indexed(16);
const WHITE: Color = Color::Indexed(231);

#[derive(Clone, Copy, Debug)]
pub struct Theme {
    pub strong: Style,
    pub faint: Style,
    pub accent: Style,
    pub key: Style,
    pub spelled: Style,
    pub missing: Style,
    pub cursor: Style,
    pub ruler: Style,
    pub answer: Style,
    pub frontier: Style,
    /// A cell that is one step from the frontier.
    pub adjacent: Style,
    /// An adjacent cell with the next digit, or a cell in which an edit helps.
    pub matched: Style,
    pub walk: Style,
    /// Work in progress, unsaved state, and a candidate other than the answer.
    pub activity: Style,
    pub selected: Style,
    pub robot: Style,
    /// Selects ASCII shapes where no one-to-one replacement of block characters exists.
    pub is_ascii: bool,
}

impl Theme {
    /// Without color no color is set at all, because under `NO_COLOR` crossterm turns each color
    /// change into a reset of bold and reverse.
    pub fn new(has_color: bool) -> Self {
        let plain = Style::new();
        let with_foreground = |color| if has_color { plain.fg(color) } else { plain };
        let choose_style = |colored, monochrome| if has_color { colored } else { monochrome };
        let with_background = |color| choose_style(plain.fg(WHITE).bg(color), plain.reversed());
        Self {
            strong: plain.bold(),
            faint: plain.dim(),
            accent: with_foreground(BLUE),
            key: with_foreground(BLUE).bold(),
            spelled: with_foreground(GREEN),
            missing: with_foreground(RED).bold(),
            cursor: plain.bold().reversed(),
            frontier: with_background(DARK_BLUE).bold(),
            ruler: choose_style(plain.fg(BLUE), plain.dim()),
            answer: with_background(DARK_RED).bold(),
            adjacent: choose_style(plain.fg(WHITE).bg(GRAY), plain.underlined()),
            matched: choose_style(plain.fg(WHITE).bg(GREEN), plain.underlined()).bold(),
            walk: choose_style(plain.fg(BLACK).bg(AMBER), plain.underlined()).bold(),
            activity: with_foreground(ORANGE).bold(),
            selected: plain.bold().reversed(),
            robot: with_background(ORANGE).bold().underlined(),
            is_ascii: false,
        }
    }
}
