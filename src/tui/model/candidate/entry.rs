//! The entry of a number after `/`. Each typed digit extends the candidate, so its frontier narrows live.

use super::{CandidateState, check_digit_limit};
use crate::{
    engine::Number,
    tui::{action::CandidateCommand, model::analysis::Analysis},
};

#[derive(Clone, Copy)]
pub(super) struct NumberEntry {
    /// `None` before the first digit.
    number: Option<Number>,
    /// The pinned number from before the entry, which canceling restores.
    previous_pinned_number: Option<Number>,
}

impl CandidateState {
    /// Returns the digits typed so far, or `None` if no entry is active.
    pub fn entry_text(&self) -> Option<String> {
        Some(
            self.entry?
                .number
                .map_or_default(|number| number.to_string()),
        )
    }

    /// Ends the entry and keeps the candidate.
    pub const fn end_entry(&mut self) {
        self.entry = None;
    }

    pub(super) fn handle_entry_command(
        &mut self,
        command: CandidateCommand,
        entry: Option<NumberEntry>,
        analysis: &Analysis,
    ) -> Option<String> {
        let previous_pinned_number =
            entry.map_or(self.pinned_number, |entry| entry.previous_pinned_number);
        let typed_number = entry.and_then(|entry| entry.number);
        let number = match command {
            CandidateCommand::ConfirmEntry => {
                self.entered_number = typed_number;
                self.pin_number(typed_number?, analysis);
                return None;
            }
            CandidateCommand::AppendDigit(digit) => {
                if let Err(reason) = check_digit_limit(typed_number) {
                    self.entry = entry;
                    return Some(reason.to_string());
                }
                Some(typed_number.unwrap_or(0) * 10 + Number::from(digit.value()))
            }
            CandidateCommand::RemoveDigit => typed_number
                .filter(|&number| number >= 10)
                .map(|number| number / 10),
            _ => None,
        };
        // A lesson asks for a prediction, so it shows nothing about the number before Enter.
        match number
            .filter(|_| !self.hides_answer)
            .or(previous_pinned_number)
        {
            Some(number) => self.pin_number(number, analysis),
            None => _ = self.unpin_number(),
        }
        if command != CandidateCommand::CancelEntry {
            self.entry = Some(NumberEntry {
                number,
                previous_pinned_number,
            });
        }
        None
    }
}
