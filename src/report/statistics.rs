//! Labels and summaries of answer distributions.

use crate::{
    engine::{SizeSample, SizeSeries},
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

impl SizeSeries {
    /// States what the samples show about `PUBLISHED_DEPTH`: that of the contest's size, or else the
    /// last before a failure, and the first with a failure. Returns `None` if no grid has been solved.
    pub(crate) fn format_summary(&self) -> Option<String> {
        let get_failure_rate =
            |sample: &SizeSample| sample.distribution.get_wrong_fraction(PUBLISHED_DEPTH);
        let samples = self.samples().iter();
        let mut samples = samples.filter(|sample| sample.distribution.sample_count() > 0);
        let passing = samples
            .clone()
            .take_while(|sample| get_failure_rate(sample) == 0.0);
        let is_contest_size =
            |sample: &&SizeSample| Ok(sample.size) == Size::new(CONTEST_SIDE, CONTEST_SIDE);
        let cited = passing.clone().find(is_contest_size).or(passing.last());
        let success = cited.and_then(|SizeSample { size, distribution }| {
            let ([_, _, max], count) = (distribution.min_median_max()?, distribution.sample_count());
            Some(format!("Five digits were enough for all {count} grids of {size}: the largest answer was {max}."))
        });
        let failure = samples
            .find(|sample| get_failure_rate(sample) > 0.0)
            .map(|sample| {
                let percent = format_percent(get_failure_rate(sample));
                let count = sample.distribution.sample_count();
                format!(
                    "A five-digit search failed on {percent} of {count} grids of {}.",
                    sample.size
                )
            });
        success
            .into_iter()
            .chain(failure)
            .reduce(|first, second| first + " " + &second)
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
}
