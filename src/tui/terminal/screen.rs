//! Draws frames while the process is in the foreground.

use std::{
    cell::RefCell,
    io::{self, Write},
    rc::Rc,
};

use ratatui::{Terminal, backend::CrosstermBackend, buffer::Buffer, layout::Position};

use super::{
    ascii::{self, CharacterSet},
    job_control,
    modes::{MouseOwner, TerminalModes},
};

/// Dropping this restores the terminal.
pub(super) struct Screen {
    terminal: Terminal<CrosstermBackend<FrameWriter>>,
    writer: FrameWriter,
    /// `None` while the shell has the terminal.
    modes: Option<TerminalModes>,
    character_set: CharacterSet,
    /// The terminal may no longer show the last frame.
    is_stale: bool,
}

impl Screen {
    pub fn new(character_set: CharacterSet) -> io::Result<Self> {
        let writer = FrameWriter::default();
        Ok(Self {
            terminal: Terminal::new(CrosstermBackend::new(writer.clone()))?,
            writer,
            modes: None,
            character_set,
            is_stale: true,
        })
    }

    /// Enables the terminal modes, unless the process is in the background.
    pub fn acquire_terminal(&mut self) -> io::Result<()> {
        if self.modes.is_none() && !job_control::is_in_background() {
            self.modes = Some(TerminalModes::enable_modes()?);
            self.request_repaint();
        }
        Ok(())
    }

    /// Restores the terminal until the next [`Self::acquire_terminal`].
    #[cfg(unix)]
    pub fn release_terminal(&mut self) {
        self.modes = None;
    }

    pub fn is_terminal_acquired(&self) -> bool {
        self.modes.is_some()
    }

    /// Makes the next frame redraw every cell.
    pub fn request_repaint(&mut self) {
        self.is_stale = true;
    }

    /// Does nothing unless the terminal is acquired.
    pub fn draw_frame(
        &mut self,
        mouse_owner: MouseOwner,
        render: impl FnOnce(&mut Buffer) -> Option<Position>,
    ) -> io::Result<()> {
        let Some(modes) = &mut self.modes else {
            return Ok(());
        };
        modes.set_mouse_owner(mouse_owner)?;

        // A visible cursor would flicker across the cells as they are written.
        self.terminal.hide_cursor()?;
        if self.is_stale {
            // `Terminal::clear` would wait for the terminal to reply.
            let size = self.terminal.size()?;
            self.terminal.resize(size.into())?;
            self.is_stale = false;
        }
        self.terminal.draw(|frame| {
            if let Some(caret) = render(frame.buffer_mut()) {
                frame.set_cursor_position(caret);
            }
            if self.character_set == CharacterSet::Ascii {
                ascii::convert_to_ascii(frame.buffer_mut());
            }
        })?;
        self.writer.write_to_stdout()
    }
}

/// Buffers a frame's bytes for a single write. ratatui flushes between showing the cursor and
/// moving it, which would flash it on the last cell written.
#[derive(Clone, Default)]
struct FrameWriter(Rc<RefCell<Vec<u8>>>);

impl FrameWriter {
    fn write_to_stdout(&self) -> io::Result<()> {
        let mut stdout = io::stdout().lock();
        stdout.write_all(&self.0.take())?;
        stdout.flush()
    }
}

impl Write for FrameWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        // A legacy Windows console is controlled by API calls between writes, so order matters
        // there. Errors surface at the end of the frame; ratatui's `Drop` would panic printing one
        // from here.
        if cfg!(windows) {
            let _ = self.write_to_stdout();
        }
        Ok(())
    }
}
