//! Terminal modes: enabled on entry, and restored on every exit path.

use std::io;

use crossterm::{
    cursor::{Hide, Show},
    event::{DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste},
    execute,
    style::{Attribute, Print, SetAttribute},
    terminal::{EnterAlternateScreen, LeaveAlternateScreen, disable_raw_mode, enable_raw_mode},
};

/// Makes the keypad send digits, in case an earlier program left it in application mode.
const NUMERIC_KEYPAD: &str = "\x1b>";
/// Enables button, wheel and drag reports in SGR encoding. crossterm's `EnableMouseCapture` would
/// also report every movement.
const REPORT_BUTTONS_AND_DRAGS: &str = "\x1b[?1000h\x1b[?1002h\x1b[?1006h";

#[derive(Clone, Copy, PartialEq)]
pub(super) enum MouseOwner {
    Explorer,
    /// Mouse capture is off, so the user can select text.
    Terminal,
}

/// A guard that restores the terminal when dropped.
pub(super) struct TerminalModes {
    mouse_owner: MouseOwner,
}

impl TerminalModes {
    pub fn enable_modes() -> io::Result<Self> {
        enable_raw_mode()?;
        // The guard is created first, so that a failure below restores the terminal.
        let modes = Self {
            mouse_owner: MouseOwner::Terminal,
        };
        execute!(io::stdout(), EnterAlternateScreen, Hide)?;
        if cfg!(unix) {
            execute!(io::stdout(), Print(NUMERIC_KEYPAD))?;
        }
        // An old Windows console has no bracketed paste, and works without it.
        let _ = execute!(io::stdout(), EnableBracketedPaste);
        Ok(modes)
    }

    pub fn set_mouse_owner(&mut self, mouse_owner: MouseOwner) -> io::Result<()> {
        if self.mouse_owner == mouse_owner {
            return Ok(());
        }
        self.mouse_owner = mouse_owner;
        match mouse_owner {
            MouseOwner::Explorer if cfg!(unix) => {
                execute!(io::stdout(), Print(REPORT_BUTTONS_AND_DRAGS))
            }
            MouseOwner::Explorer => execute!(io::stdout(), crossterm::event::EnableMouseCapture),
            MouseOwner::Terminal => execute!(io::stdout(), DisableMouseCapture),
        }
    }
}

impl Drop for TerminalModes {
    /// Attempts every step even if one fails, as all do on a closed terminal.
    fn drop(&mut self) {
        let _ = self.set_mouse_owner(MouseOwner::Terminal);
        let _ = execute!(io::stdout(), DisableBracketedPaste);
        let _ = execute!(io::stdout(), SetAttribute(Attribute::Reset));
        let _ = execute!(io::stdout(), LeaveAlternateScreen, Show);
        let _ = disable_raw_mode();
    }
}
