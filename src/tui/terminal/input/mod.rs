//! Converts terminal input to events.
//!
//! On Unix, `framing` splits the bytes into sequences, and `decoder` maps each to an event
//! and buffers an incomplete one. crossterm's reader is not used there, because it reports the
//! remainder of a misparsed sequence as typed characters. Windows delivers events directly.
//! On both, `paste_detector` then distinguishes unbracketed pastes from typing.

mod paste_detector;

cfg_select! {
    unix => {
        mod decoder;
        mod framing;
        #[cfg(test)]
        mod tests;
        mod unix;
        pub(super) use self::unix::spawn_input_reader;
    }
    _ => {
        mod windows;
        pub(super) use self::windows::spawn_input_reader;
    }
}

use std::sync::mpsc::Sender;

use crossterm::event::Event;

use super::messages::LoopMessage;

fn send_events(events: Vec<Event>, sender: &Sender<LoopMessage>) {
    for event in events {
        let message = match event {
            Event::Resize(..) => LoopMessage::Resized,
            _ => LoopMessage::Input(event),
        };
        let _ = sender.send(message);
    }
}
