//! The sentences of an [`Explanation`]. They address users, so they avoid the term "frontier".

use std::{cmp::Ordering, fmt};

use crate::engine::{Explanation, Number, Step, decimal_digits};
use crate::grid::{Cell, Digit, Grid, get_cell_char};

/// Returns "no cell", "1 cell" or "5 cells".
pub fn format_cell_count(cell_count: usize) -> String {
    match cell_count {
        0 => "no cell".into(),
        1 => "1 cell".into(),
        _ => format!("{cell_count} cells"),
    }
}

/// Returns "a 7" or "an 8".
pub fn format_digit_article(digit: Digit) -> String {
    let article = if digit.value() == 8 { "an" } else { "a" };
    format!("{article} {digit}")
}

impl Explanation {
    /// Returns a title such as "Why 17 is missing" or "Why 16 can be spelled".
    pub fn title(&self) -> String {
        let verdict = if self.is_spelled() {
            "can be spelled"
        } else {
            "is missing"
        };
        format!("Why {} {verdict}", self.number)
    }

    /// Returns the digit of the number that follows `steps[step].prefix`, if any.
    pub(crate) fn get_next_digit(&self, step: usize) -> Option<Digit> {
        decimal_digits(self.number).nth(step + 1)
    }

    /// Returns the reason in one sentence, such as "No 1 is next to a 7."
    pub fn headline(&self) -> String {
        let last = &self.steps[self.steps.len() - 1];
        let digit = Digit::from_last_digit(last.prefix);
        let cell_count = self.digit_counts[digit.index()];
        if cell_count == 0 {
            return format!("The grid has no {digit}.");
        }
        let Some(previous) = self.steps.iter().rev().nth(1) else {
            return format!(
                "The grid has {} on {}.",
                format_digit_article(digit),
                format_cell_count(cell_count)
            );
        };
        let (prefix, next_digit) = (previous.prefix, Self::format_next_digit(previous, digit));
        if self.is_stay_move(previous, digit) {
            return format!("After {prefix} the robot can stand still, which repeats the {digit}.");
        }
        match (self.is_spelled(), prefix) {
            (false, ..10) => format!("No {prefix} is next to {next_digit}."),
            (false, _) => format!("No walk for {prefix} ends next to {next_digit}."),
            (true, ..10) => format!("Some {prefix} is next to {next_digit}."),
            (true, _) => format!("Some walk for {prefix} ends next to {next_digit}."),
        }
    }

    /// Returns a shorter headline, such as "No 3 follows 10.", if only the last digit is unreachable.
    pub(crate) fn format_short_headline(&self) -> Option<String> {
        let (prefix, digit) = (self.number / 10, self.number % 10);
        let fails_at_last_digit = !self.is_spelled() && self.steps.last()?.prefix == self.number;
        (fails_at_last_digit && prefix > 0).then(|| format!("No {digit} follows {prefix}."))
    }

    /// Returns the conclusion for a missing number, such as "No 1 is next to a 7. So 17 is missing."
    pub(crate) fn format_conclusion(&self) -> String {
        let prefix = self.steps[self.steps.len() - 1].prefix;
        let headline = self.headline();
        if prefix == self.number {
            format!("{headline} So {prefix} is missing.")
        } else {
            format!(
                "{headline} So {prefix} is missing, and with it {}.",
                self.number
            )
        }
    }

    /// Returns a sentence that compares the number with the grid's `answer`.
    #[doc(hidden)]
    pub fn format_comparison(&self, answer: Number) -> String {
        let first = self.rules.first_number();
        match self.number.cmp(&answer) {
            _ if self.number < first => {
                format!("Counting starts at 1, so 0 does not matter. The answer is {answer}.")
            }
            Ordering::Less => format!("The first number that cannot be spelled is {answer}."),
            Ordering::Equal if answer == first => {
                format!("Nothing smaller is missing: counting starts at {first}.")
            }
            Ordering::Equal => "Nothing smaller is missing.".into(),
            Ordering::Greater if self.is_spelled() => {
                format!("But a smaller number is missing: {answer}.")
            }
            Ordering::Greater => format!("It is not the smallest: {answer} is missing too."),
        }
    }

    fn is_stay_move(&self, step: &Step, digit: Digit) -> bool {
        self.rules.stay && Digit::from_last_digit(step.prefix) == digit
    }

    /// Returns "a 7", or "another 7" if the prefix of `step` ends in 7.
    fn format_next_digit(step: &Step, digit: Digit) -> String {
        if Digit::from_last_digit(step.prefix) == digit {
            format!("another {digit}")
        } else {
            format_digit_article(digit)
        }
    }
}

impl fmt::Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.write_text(f, &[])
    }
}

impl Explanation {
    /// Writes the title, the headline, the frontier sizes with any `walk_counts`, and the digits
    /// that can follow the last frontier.
    pub(crate) fn write_text(&self, f: &mut impl fmt::Write, walk_counts: &[u128]) -> fmt::Result {
        writeln!(f, "{}\n\n{}\n", self.title(), self.headline())?;
        let width = self.steps.len().max("After".len()) + 3;
        let mut write_row = |prefix: &str, cells: &str, walks: Option<String>| {
            let row = format!("{prefix:width$}{cells:22}{}", walks.unwrap_or_default());
            writeln!(f, "{}", row.trim_end())
        };
        write_row(
            "After",
            "the robot can be on",
            walk_counts.first().map(|_| "walks".into()),
        )?;
        for (index, step) in self.steps.iter().enumerate() {
            let cells = format_cell_count(step.frontier_size);
            write_row(
                &step.prefix.to_string(),
                &cells,
                walk_counts.get(index).map(u128::to_string),
            )?;
        }
        let last_nonempty = &self.steps[self.find_last_nonempty_step()];
        if last_nonempty.frontier_size == 0 || self.is_spelled() {
            return Ok(());
        }
        write!(
            f,
            "\nAfter {}, the next digit can be:",
            last_nonempty.prefix
        )?;
        for digit in last_nonempty.next_digits.iter() {
            write!(f, " {digit}")?;
        }
        if last_nonempty.neighbors.is_empty() {
            write!(f, " none")?;
        }
        let last = &self.steps[self.steps.len() - 1];
        let digit = Digit::from_last_digit(last.prefix);
        writeln!(f, "\nNo {digit}, so {} is missing.", self.number)
    }
}

/// Returns one line for each cell of `walk`, such as "1  left, back to  row 1, column 1".
pub fn format_walk(grid: &Grid, walk: &[Cell]) -> Vec<String> {
    let moves: Vec<_> = (0..walk.len())
        .map(|index| format_last_move(&walk[..=index]))
        .collect();
    let width = moves.iter().map(String::len).max().unwrap_or(0);
    let line = |(&cell, name): (&Cell, &String)| {
        format!("{}  {name:width$}  {cell}", get_cell_char(grid[cell]))
    };
    walk.iter().zip(&moves).map(line).collect()
}

fn format_last_move(walk: &[Cell]) -> String {
    use Ordering::{Equal, Greater, Less};
    let [earlier @ .., from, to] = walk else {
        return "start on".into();
    };
    let direction = match (to.row.cmp(&from.row), to.column.cmp(&from.column)) {
        (Equal, Equal) => return "stay on".into(),
        (Less, Less) => "up-left",
        (Less, Equal) => "up",
        (Less, Greater) => "up-right",
        (Equal, Less) => "left",
        (Equal, Greater) => "right",
        (Greater, Less) => "down-left",
        (Greater, Equal) => "down",
        (Greater, Greater) => "down-right",
    };
    let back = if earlier.contains(to) { ", back" } else { "" };
    format!("{direction}{back} to")
}
