//! Sentences about a record, and the comparison of an answer with it.

use std::{
    cmp::Ordering,
    collections::HashMap,
    sync::{LazyLock, Mutex, PoisonError},
};

use crate::{
    catalog::Record,
    engine::{
        Number,
        optimize::{UpperBound, compute_upper_bound},
    },
    grid::{Rules, Size},
};

impl Record {
    /// Counting takes about a millisecond and every frame of the Optimizer view needs the bound, so it is cached.
    pub(crate) fn compute_upper_bound(&self) -> UpperBound {
        static BOUNDS: LazyLock<Mutex<HashMap<(Size, Rules), UpperBound>>> =
            LazyLock::new(Mutex::default);
        let (size, rules) = (self.size(), self.rules);
        let mut bounds = BOUNDS.lock().unwrap_or_else(PoisonError::into_inner);
        *bounds
            .entry((size, rules))
            .or_insert_with(|| compute_upper_bound(size, rules))
    }

    /// Returns "Record for 4×4: 33, proved". An upper bound is added only if it is informative.
    pub(crate) fn format_summary(&self) -> String {
        let (size, answer) = (self.size(), self.example.answer);
        let status = match self.compute_upper_bound().to_number() {
            _ if self.is_proved => ", proved".into(),
            Some(bound) if bound <= 2 * answer => format!("; at most {bound} is possible"),
            _ => String::new(),
        };
        format!("Record for {size}: {answer}{status}")
    }

    /// Returns the size, the rules and the answer in columns of fixed width.
    pub(crate) fn format_menu_row(&self) -> String {
        let (size, rules) = (self.size().to_string(), self.rules.format_label());
        let status = if self.is_proved { "possible" } else { "known" };
        let answer = self.example.answer;
        format!("{size:<5}  {rules:<22}  {answer:>7}  best {status}")
    }

    /// Returns a sentence if `answer` equals or exceeds the answer of this record.
    pub(crate) fn format_comparison(&self, answer: Number) -> Option<String> {
        let best_known = self.example.answer;
        match answer.cmp(&best_known) {
            Ordering::Less => None,
            Ordering::Equal if self.is_proved => Some(format!("{answer} is the best possible.")),
            Ordering::Equal => Some(format!("{answer} equals the best known.")),
            Ordering::Greater => Some(format!(
                "A new record: {answer} beats the best known, {best_known}."
            )),
        }
    }

    /// Returns the comparison with `answer`, or the summary if `answer` is below the record.
    pub(crate) fn format_comparison_or_summary(&self, answer: Number) -> String {
        self.format_comparison(answer)
            .unwrap_or_else(|| self.format_summary() + ".")
    }
}

/// Returns a table for each run of `records` with equal rules. No line is wider than 80 columns.
pub fn format_record_table(records: &[&Record]) -> String {
    let format_row = |[size, answer, bound, published, source]: [&str; 5]| {
        let row = format!("{size:<5}  {answer:>8}  {bound:>19}  {published:>9}  {source}");
        row.trim_end().to_owned()
    };
    let mut lines = Vec::new();
    for group in records.chunk_by(|first, second| first.rules == second.rules) {
        lines.push(format!("With {}:", group[0].rules));
        lines.push(format_row([
            "Size",
            "Answer",
            "Upper bound",
            "Published",
            "Source",
        ]));
        for record in group {
            let bound = if record.is_proved {
                "proved optimal".into()
            } else {
                record.compute_upper_bound().to_string()
            };
            lines.push(format_row([
                &record.size().to_string(),
                &record.example.answer.to_string(),
                &bound,
                &record
                    .published
                    .map_or_default(|published| published.answer.to_string()),
                record
                    .published
                    .map_or_default(|published| published.source),
            ]));
        }
        lines.push(String::new());
    }
    lines.push("To print a grid: digitwalk records SIZE [--moves king] [--stay]\n".into());
    lines.join("\n")
}

/// Returns the error message for a `size` and `rules` that have no record.
pub fn format_no_record(size: Size, rules: Rules) -> String {
    let bound = compute_upper_bound(size, rules);
    format!(
        "no record for {size} with {rules}; the answer of such a grid is at most {bound}\n\
         `digitwalk records` lists the records, and `digitwalk optimize` searches for a grid"
    )
}

#[cfg(test)]
mod tests {
    use crate::{catalog::find_record, grid::Rules};

    #[test]
    fn only_an_equal_or_larger_answer_is_reported() {
        let record = find_record("50".parse().unwrap(), Rules::default()).unwrap();
        let answer = record.example.answer;
        assert_eq!(record.format_comparison(answer - 1), None);
        assert_eq!(
            record.format_comparison(answer).unwrap(),
            format!("{answer} equals the best known.")
        );
        assert_eq!(
            record.format_comparison(999_999).unwrap(),
            format!("A new record: 999999 beats the best known, {answer}.")
        );
    }
}
