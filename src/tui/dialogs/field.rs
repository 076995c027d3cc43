//! A single-line text field.

use crossterm::event::{Event, KeyEvent, KeyModifiers};
use tui_input::{Input, InputRequest, backend::crossterm::to_input_request};

use crate::tui::keymap;

const MAX_TEXT_LENGTH: usize = 4096;

#[derive(Debug)]
pub struct TextField {
    pub label: &'static str,
    /// Shown while the field is empty.
    pub placeholder: String,
    pub input: Input,
    /// The text is a default, which the first typed character replaces.
    pub has_default_text: bool,
    /// Tab completes the text as a path.
    pub is_path: bool,
}

impl TextField {
    pub(super) fn new(label: &'static str, placeholder: impl Into<String>) -> Self {
        Self {
            label,
            placeholder: placeholder.into(),
            input: Input::default(),
            has_default_text: false,
            is_path: false,
        }
    }

    pub(super) fn new_path(placeholder: &str) -> Self {
        Self {
            is_path: true,
            ..Self::new("File", placeholder)
        }
    }

    pub(super) fn with_default_text(self, text: String) -> Self {
        Self {
            input: text.into(),
            has_default_text: true,
            ..self
        }
    }

    /// Returns the trimmed text. Except in a path, full-width characters become their ASCII forms.
    pub(super) fn text(&self) -> String {
        let text = self.input.value().trim();
        if self.is_path {
            text.into()
        } else {
            text.chars().map(keymap::normalize_fullwidth).collect()
        }
    }

    /// Returns `true` if `key` is an editing key.
    pub fn handle_key(&mut self, mut key: KeyEvent) -> bool {
        // tui-input binds its word commands to Meta, not Alt.
        if keymap::strip_escape_prefix(key).is_some_and(|plain| plain.modifiers.is_empty()) {
            key.modifiers = KeyModifiers::META;
        }
        let Some(request) = to_input_request(&Event::Key(key)) else {
            return false;
        };
        self.apply_request(request);
        true
    }

    pub fn insert_text(&mut self, text: &str) {
        for character in text.trim().chars().take(MAX_TEXT_LENGTH) {
            self.apply_request(InputRequest::InsertChar(character));
        }
    }

    fn apply_request(&mut self, request: InputRequest) {
        if let InputRequest::InsertChar(character) = request {
            if self.has_default_text {
                self.input.reset();
            }
            if character.is_control() || self.input.value().len() >= MAX_TEXT_LENGTH {
                return;
            }
        }
        self.has_default_text = false;
        self.input.handle(request);
    }
}
