//! Labels and summaries of answer distributions.

use crate::{
    engine::{Bin, SizeSample, SizeSeries},
    grid::Size,
};

/// The depth limit of the contest's published solution.
const PUBLISHED_DEPTH: usize = 5;
/// The row and column count of the contest's largest grid.
const CONTEST_SIDE: usize = 50;

/// Formats a `fraction` from 0 to 1 with up to two decimals. Only exact values give 0% and 100%.
pub fn format_percent(fraction: f64) -> String {
    let rounded = (fraction * 10_000.0).round() / 100.0;
    if rounded == 0.0 && fraction > 0.0 {
        "<0.01%".into()
    } else if rounded == 100.0 && fraction < 1.0 {
        ">99.99%".into()
    } else {
        format!("{rounded}%")
    }
}

impl Bin {
    /// Formats `answers` as "1000–1499", or as "7" for a single answer.
    pub(crate) fn format_label(&self) -> String {
        let (first, last) = (self.answers.start, self.answers.end - 1);
        if first == last {
            first.to_string()
        } else {
            format!("{first}–{last}")
        }
    }
}

impl SizeSeries {
    /// States up to which size `PUBLISHED_DEPTH` sufficed for the sampled grids, and where it first
    /// failed. Returns `None` if no grid has been solved.
    pub(crate) fn format_summary(&self) -> Option<String> {
        let get_failure_rate =
            |sample: &SizeSample| sample.distribution.get_wrong_fraction(PUBLISHED_DEPTH);
        let samples: Vec<_> = self
            .get_samples()
            .iter()
            .filter(|sample| sample.distribution.get_sample_count() > 0)
            .collect();
        let failure_index = samples
            .iter()
            .position(|sample| get_failure_rate(sample) > 0.0);
        let (passing, remaining) = samples.split_at(failure_index.unwrap_or(samples.len()));
        let failure = remaining.first().map(|sample| {
            let percent = format_percent(get_failure_rate(sample));
            format!("first fail at {}, on {percent} of grids", sample.size)
        });

        let limit = 10_u64.pow(PUBLISHED_DEPTH as u32);
        let Some(largest) = passing.last() else {
            return Some(format!("Five digits reach {limit}, and {}.", failure?));
        };
        let contest_size = Size::new(CONTEST_SIDE, CONTEST_SIDE).ok()?;
        let cited = passing
            .iter()
            .find(|sample| sample.size == contest_size)
            .unwrap_or(largest);
        let [_, _, max] = cited.distribution.get_min_median_max()?;
        let failure = failure.unwrap_or(format!("fail on no grid drawn up to {}", largest.size));
        Some(format!(
            "Five digits are enough at {} for random grids: they reach {limit}, and none drawn passed {max}. They {failure}.",
            cited.size
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_exact_fractions_give_0_and_100_percent() {
        assert_eq!(
            [0.0, 0.0001, 0.125, 1.0].map(format_percent),
            ["0%", "0.01%", "12.5%", "100%"]
        );
        assert_eq!(
            [0.00001, 0.99999].map(format_percent),
            ["<0.01%", ">99.99%"]
        );
    }

    #[test]
    fn bin_labels_are_inclusive_ranges() {
        let format_label = |answers| {
            Bin {
                answers,
                count: 0,
                is_tail: false,
            }
            .format_label()
        };
        assert_eq!(format_label(180_081..1_000_000), "180081–999999");
        assert_eq!(format_label(7..8), "7");
    }
}
