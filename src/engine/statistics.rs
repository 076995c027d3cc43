//! Empirical distributions of the answers of random grids.

use std::{
    collections::BTreeMap,
    iter,
    ops::{ControlFlow, Range, RangeInclusive},
};

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{Board, Canceled, Control, Number, number::power_of_ten, parallel};
use crate::grid::{RandomGridSpec, Rules, Size};

/// The depth limits whose failure rates are reported. The contest's published solution uses 5.
pub const DEPTHS: RangeInclusive<usize> = 3..=6;

/// How far the inlier range extends beyond the shortest half of the sample, in widths of that half.
const INLIER_MARGIN_FACTOR: Number = 5;

/// One bin of a histogram of answers.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Bin {
    /// The range of answers.
    pub answers: Range<Number>,
    /// The number of grids whose answer is in `answers`.
    pub count: usize,
    /// Whether the bin holds all the outliers on one side of the uniform bins.
    pub is_tail: bool,
}

/// The frequency of each answer in a sample of random grids.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct AnswerDistribution {
    counts: BTreeMap<Number, usize>,
    /// The first seed that gave the smallest answer, and the first that gave the largest.
    extreme_seeds: Option<[u64; 2]>,
    sample_count: usize,
}

impl AnswerDistribution {
    /// Solves `sample_count` random grids whose seeds derive from `spec.seed`, and calls `on_progress`
    /// after each. The result does not depend on the thread count.
    ///
    /// # Errors
    /// If `control` is canceled.
    pub fn sample_grids(
        spec: RandomGridSpec,
        rules: Rules,
        sample_count: usize,
        control: &Control,
        mut on_progress: impl FnMut(&Self) + Send,
    ) -> Result<Self, Canceled> {
        let mut seeds = Xoshiro256PlusPlus::seed_from_u64(spec.seed);
        let specs = (0..sample_count).map(move |_| RandomGridSpec {
            seed: seeds.next_u64(),
            ..spec
        });
        let solve = |(): &mut (), spec: RandomGridSpec| {
            let answer = Board::new(&spec.generate_grid(), rules)
                .answer(&control.create_single_threaded_child())?;
            Ok((answer, spec.seed))
        };
        let mut distribution = Self::default();
        parallel::map_parallel_ordered(control, specs, solve, |(answer, seed)| {
            distribution.add_sample(answer, seed);
            control.set_progress(distribution.sample_count as u64);
            on_progress(&distribution);
            ControlFlow::Continue(())
        })?;
        Ok(distribution)
    }

    fn add_sample(&mut self, answer: Number, seed: u64) {
        let [min_seed, max_seed] = self.extreme_seeds.get_or_insert([seed; 2]);
        let answers = || self.counts.keys();
        if answers().next().is_some_and(|&min| answer < min) {
            *min_seed = seed;
        }
        if answers().next_back().is_some_and(|&max| answer > max) {
            *max_seed = seed;
        }
        *self.counts.entry(answer).or_default() += 1;
        self.sample_count += 1;
    }

    /// Returns the number of solved grids.
    pub const fn sample_count(&self) -> usize {
        self.sample_count
    }

    /// Returns `None` for an empty sample. For an even sample count, the median is the lower one.
    pub fn min_median_max(&self) -> Option<[Number; 3]> {
        Some([
            self.get_order_statistic(0)?,
            self.get_order_statistic((self.sample_count - 1) / 2)?,
            self.get_order_statistic(self.sample_count - 1)?,
        ])
    }

    /// Returns the seeds of a grid with the minimum answer and of one with the maximum.
    pub const fn extreme_seeds(&self) -> Option<[u64; 2]> {
        self.extreme_seeds
    }

    fn get_order_statistic(&self, rank: usize) -> Option<Number> {
        let mut cumulative_count = 0;
        for (&answer, count) in &self.counts {
            cumulative_count += count;
            if cumulative_count > rank {
                return Some(answer);
            }
        }
        None
    }

    fn count_in_range(&self, answers: Range<Number>) -> usize {
        self.counts.range(answers).map(|(_, count)| count).sum()
    }

    /// Returns the fraction of the grids whose answer is in `answers`.
    pub fn get_fraction_in_range(&self, answers: Range<Number>) -> f64 {
        self.count_in_range(answers) as f64 / self.sample_count.max(1) as f64
    }

    /// Returns the fraction of the grids on which a search of walks of at most `depth` cells is wrong.
    /// Such a search prints `10^depth` if it finds no missing number, so that answer counts as correct.
    pub fn get_wrong_fraction(&self, depth: usize) -> f64 {
        self.get_fraction_in_range(power_of_ten(depth) + 1..Number::MAX)
    }

    /// Returns at most `max_bin_count.max(4)` contiguous bins that cover every answer.
    ///
    /// The bins have equal width, except for an optional tail bin at each end. At 300×300, 90% of
    /// the answers lie in 1000000..1005000 and the rest are as low as 150000, so without tail bins
    /// almost all would be in one bin.
    pub fn build_histogram(&self, max_bin_count: usize) -> Vec<Bin> {
        let (Some([min, _, max]), Some(inliers)) =
            (self.min_median_max(), self.find_inlier_range())
        else {
            return Vec::new();
        };
        let max_bin_count = max_bin_count.max(4);
        let width = find_round_bin_width(&inliers, max_bin_count - 2);
        let full_range_width = find_round_bin_width(&(min..=max), max_bin_count);
        if full_range_width <= width {
            return self.build_uniform_bins(&(min..=max), full_range_width);
        }

        let mut bins = self.build_uniform_bins(&inliers, width);
        let (start, end) = (bins[0].answers.start, bins[bins.len() - 1].answers.end);
        if min < start {
            bins.insert(0, self.build_tail_bin(min..start));
        }
        if max >= end {
            bins.push(self.build_tail_bin(end..max + 1));
        }
        bins
    }

    /// Returns the range of the answers near the shortest interval that contains half of the sample.
    fn find_inlier_range(&self) -> Option<RangeInclusive<Number>> {
        let repeat_answer = |(&answer, &count)| iter::repeat_n(answer, count);
        let sorted: Vec<Number> = self.counts.iter().flat_map(repeat_answer).collect();
        let halves = sorted.windows(sorted.len() / 2 + 1);
        let ends = halves.map(|half| (half[0], half[half.len() - 1]));
        let (low, high) = ends.min_by_key(|(low, high)| high - low)?;

        let margin = INLIER_MARGIN_FACTOR * (high - low + 1);
        let inliers = self
            .counts
            .range(low.saturating_sub(margin)..=high + margin);
        let answers = inliers.map(|(&answer, _)| answer);
        Some(answers.clone().min()?..=answers.max()?)
    }

    fn build_uniform_bins(&self, answers: &RangeInclusive<Number>, width: Number) -> Vec<Bin> {
        (answers.start() / width..=answers.end() / width)
            .map(|index| self.build_bin(index * width..(index + 1) * width))
            .collect()
    }

    fn build_tail_bin(&self, answers: Range<Number>) -> Bin {
        Bin {
            is_tail: true,
            ..self.build_bin(answers)
        }
    }

    fn build_bin(&self, answers: Range<Number>) -> Bin {
        Bin {
            count: self.count_in_range(answers.clone()),
            answers,
            is_tail: false,
        }
    }
}

/// The answer distribution of one grid size.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SizeSample {
    pub size: Size,
    /// Empty until sampling reaches this size.
    pub distribution: AnswerDistribution,
}

/// Answer distributions in order of increasing cell count.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct SizeSeries {
    samples_by_size: Vec<SizeSample>,
}

impl SizeSeries {
    pub fn new(mut samples_by_size: Vec<SizeSample>) -> Self {
        samples_by_size.sort_by_key(|sample| sample.size.cell_count());
        Self { samples_by_size }
    }

    pub fn samples(&self) -> &[SizeSample] {
        &self.samples_by_size
    }
}

/// Returns the smallest width of 1, 2, 5, 10, 20, ... at which `max_bin_count` bins cover `answers`.
pub fn find_round_bin_width(answers: &RangeInclusive<Number>, max_bin_count: usize) -> Number {
    let (min, max) = (answers.start(), answers.end());
    (0..19)
        .flat_map(|exponent| [1, 2, 5].map(|factor| factor * power_of_ten(exponent)))
        .find(|width| max / width - min / width < max_bin_count as Number)
        .unwrap_or(max + 1)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn build_distribution(answers: impl IntoIterator<Item = Number>) -> AnswerDistribution {
        let mut distribution = AnswerDistribution::default();
        for answer in answers {
            distribution.add_sample(answer, 0);
        }
        distribution
    }

    #[test]
    fn outliers_go_into_tail_bins() {
        let inliers = (0..90).map(|step| 1_000_000 + 20 * step);
        let bins =
            build_distribution(inliers.chain([180_081, 640_000, 2_000_000])).build_histogram(20);
        let [below, uniform_bins @ .., above] = &bins[..] else {
            panic!("expected at least 2 bins: {bins:?}");
        };
        assert_eq!((&below.answers, below.count), (&(180_081..1_000_000), 2));
        assert_eq!((&above.answers, above.count), (&(1_001_800..2_000_001), 1));
        assert!(below.is_tail && above.is_tail);
        assert_eq!(uniform_bins.len(), 18);
        assert!(
            uniform_bins
                .iter()
                .all(|bin| bin.count == 5 && !bin.is_tail)
        );
    }

    #[test]
    fn bins_are_contiguous_and_cover_every_answer() {
        for sample_count in 1..60 {
            let distribution =
                build_distribution((0..sample_count).map(|step: Number| step.pow(4) % 99_991));
            for max_bin_count in 0..25 {
                let bins = distribution.build_histogram(max_bin_count);
                let total_count: usize = bins.iter().map(|bin| bin.count).sum();
                assert_eq!(total_count, distribution.sample_count());
                assert!(bins.len() <= max_bin_count.max(4));
                for pair in bins.windows(2) {
                    assert_eq!(pair[0].answers.end, pair[1].answers.start);
                }
            }
        }
    }
}
