//! Reads the Windows console, which delivers a paste as keystrokes.

use std::{io, sync::mpsc::Sender, thread, time::Duration};

use crossterm::event;

use super::{paste_detector::PasteDetector, send_events};
use crate::tui::terminal::messages::LoopMessage;

/// Reads on a detached thread, since a read may never return after the console closes.
pub fn spawn_input_reader(sender: Sender<LoopMessage>) -> io::Result<()> {
    thread::spawn(move || {
        while forward_burst(&sender).is_ok() {}
        let _ = sender.send(LoopMessage::Closed);
    });
    Ok(())
}

fn forward_burst(sender: &Sender<LoopMessage>) -> io::Result<()> {
    // The console delivers even a paste one key at a time.
    const MIN_READ_TIMEOUT: Duration = Duration::from_millis(2);

    let mut paste_detector = PasteDetector::default();
    loop {
        send_events(paste_detector.push(event::read()?), sender);
        if !event::poll(paste_detector.read_timeout().max(MIN_READ_TIMEOUT))? {
            send_events(paste_detector.flush(), sender);
            return Ok(());
        }
    }
}
