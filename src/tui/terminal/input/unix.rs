//! Reads a Unix terminal. One thread blocks on reads, and another decodes and applies the timeouts.
//! Both are detached, and neither wakes while there is no input.

use std::{
    fs::File,
    io::{self, IsTerminal, Read},
    os::fd::AsFd,
    sync::mpsc::{self, Receiver, RecvTimeoutError, Sender},
    thread,
    time::Duration,
};

use super::{decoder::InputDecoder, paste_detector::PasteDetector, send_events};
use crate::tui::terminal::{job_control::FOREGROUND_POLL_INTERVAL, messages::LoopMessage};

pub fn spawn_input_reader(sender: Sender<LoopMessage>) -> io::Result<()> {
    let keyboard = open_keyboard()?;
    let (chunk_sender, chunks) = mpsc::channel();
    thread::spawn(move || read_until_closed(keyboard, &chunk_sender));
    thread::spawn(move || {
        decode_until_closed(&chunks, &sender);
        // SIGHUP does not always come when the terminal closes.
        let _ = sender.send(LoopMessage::Closed);
    });
    Ok(())
}

/// Opens standard input if it is a terminal, and `/dev/tty` otherwise.
fn open_keyboard() -> io::Result<File> {
    let stdin = io::stdin();
    if stdin.is_terminal() {
        Ok(stdin.as_fd().try_clone_to_owned()?.into())
    } else {
        File::open("/dev/tty")
    }
}

fn read_until_closed(mut keyboard: File, chunks: &Sender<Vec<u8>>) {
    let mut buffer = vec![0; 1 << 16];
    loop {
        match keyboard.read(&mut buffer) {
            Ok(count @ 1..) => _ = chunks.send(buffer[..count].to_vec()),
            // The terminal is still open, but a background job cannot read it.
            _ if keyboard.is_terminal() => thread::sleep(FOREGROUND_POLL_INTERVAL),
            _ => return,
        }
    }
}

fn decode_until_closed(chunks: &Receiver<Vec<u8>>, sender: &Sender<LoopMessage>) {
    let mut decoder = InputDecoder::default();
    let mut paste_detector = PasteDetector::default();
    loop {
        let timeout = if paste_detector.is_empty() {
            decoder.read_timeout().unwrap_or(Duration::MAX)
        } else {
            paste_detector.read_timeout()
        };
        let events = match chunks.recv_timeout(timeout) {
            Ok(bytes) => decoder.decode_bytes(&bytes),
            Err(RecvTimeoutError::Timeout) if paste_detector.is_empty() => {
                decoder.flush_on_timeout()
            }
            Err(RecvTimeoutError::Timeout) => {
                send_events(paste_detector.flush(), sender);
                continue;
            }
            Err(RecvTimeoutError::Disconnected) => {
                send_events(paste_detector.flush(), sender);
                return;
            }
        };
        for event in events {
            send_events(paste_detector.push(event), sender);
        }
    }
}
