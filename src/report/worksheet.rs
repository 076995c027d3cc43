//! The sentences of `explain --hide-answer`, and its text form.

use std::fmt;

use crate::{
    engine::Number,
    grid::{Moves, get_cell_char},
    storage::Puzzle,
};

const TEXT_WIDTH: usize = 78;
const WORK_LINE_COUNT: usize = 8;

/// A question about a grid. It holds no search result, so its output cannot reveal one.
pub struct Worksheet<'a> {
    pub puzzle: &'a Puzzle,
    /// Such as `Grid 23`. It is empty for a grid that has no number.
    pub title: &'a str,
    /// The number to ask about. With `None`, the question is the smallest missing number.
    pub number: Option<Number>,
    /// Whether the question about `number` also asks for a walk.
    pub asks_for_walk: bool,
}

impl Worksheet<'_> {
    pub const NAME_PROMPT: &'static str = "Name: ______________________________";
    pub const WORK_TITLE: &'static str = "Your work";
    pub const ANSWER_PROMPT: &'static str = "Answer: ____________________";

    pub fn format_rules(&self) -> String {
        let directions = match self.puzzle.rules.moves {
            Moves::Orthogonal => "up, down, left or right",
            Moves::King => "up, down, left, right or diagonally",
        };
        let stay_clause = if self.puzzle.rules.stay {
            "and it may stand still to repeat a digit"
        } else {
            "but it may not stand still"
        };
        format!(
            "A robot starts on any digit and steps {directions} to an adjacent digit. It may return to a cell, {stay_clause}. The digits that it stands on, in order, spell a number."
        )
    }

    pub fn format_question(&self) -> String {
        match self.number {
            None => format!(
                "Counting from {}, what is the smallest number that the robot cannot spell?",
                self.puzzle.rules.first_number()
            ),
            Some(number) if self.asks_for_walk => {
                format!("Can the robot spell {number}? Draw a walk, or show that there is none.")
            }
            Some(number) => format!("Can the robot spell {number}? Show why or why not."),
        }
    }
}

impl fmt::Display for Worksheet<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let heading = format!("{}   {}", self.title, Self::NAME_PROMPT);
        writeln!(f, "{}\n", heading.trim_start())?;
        writeln!(f, "{}\n", textwrap::fill(&self.format_rules(), TEXT_WIDTH))?;
        for row in self.puzzle.grid.rows() {
            for &digit in row {
                write!(f, " {}", get_cell_char(digit))?;
            }
            writeln!(f)?;
        }
        writeln!(
            f,
            "\n{}",
            textwrap::fill(&self.format_question(), TEXT_WIDTH)
        )?;
        writeln!(f, "\n{}:{}", Self::WORK_TITLE, "\n".repeat(WORK_LINE_COUNT))?;
        writeln!(f, "{}", Self::ANSWER_PROMPT)
    }
}
