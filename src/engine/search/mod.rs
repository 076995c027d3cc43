//! Finds missing numbers by searching blocks, the numbers with a common prefix, in order.
//!
//! `block` searches one block with the help of `suffix_masks`.

mod block;
mod suffix_masks;

use std::ops::{ControlFlow, Range};

use self::block::{BlockSearcher, MissingSet, NumberBlock, RepeatPruning};
use super::{Board, Canceled, Control, MAX_NUMBER, Number, number::count_digits, parallel};

/// Keeps the table of a block's spelled suffixes under 2 MB.
const MAX_SUFFIX_LENGTH: usize = 7;

impl Board {
    /// Returns the smallest missing number. At any time, all numbers from `Rules::first_number` that are below
    /// [`Control::progress`] are spelled.
    ///
    /// # Errors
    /// If `control` is canceled.
    pub fn answer(&self, control: &Control) -> Result<Number, Canceled> {
        self.find_answer(control, |lower_bound| control.set_progress(lower_bound))
    }

    /// Like [`Self::answer`], but passes each new lower bound of the answer to `on_progress`.
    #[doc(hidden)]
    pub fn find_answer(
        &self,
        control: &Control,
        on_progress: impl Fn(Number) + Sync,
    ) -> Result<Number, Canceled> {
        // A walk for 1234 contains a walk for 234. The search therefore looks ahead at the numbers
        // in `power..2 * power`: if `power + n` is spelled, so is `n`. The loop terminates because
        // each digit multiplies the walks by at most 9 and the numbers by 10.
        let mut lower_bound = self.rules.first_number();
        let mut power = 10;
        let pruning = if self.rules.stay {
            RepeatPruning::Enabled
        } else {
            RepeatPruning::Disabled
        };
        loop {
            let get_implied_bound = |searched_end: Number| lower_bound.max(searched_end - power);
            let on_lookahead = |searched_end| on_progress(get_implied_bound(searched_end));
            let lookahead =
                self.find_first_missing(power..2 * power, pruning, control, on_lookahead)?;
            if let Some(longer) = lookahead {
                let remaining = get_implied_bound(longer)..power;
                let shorter = self.find_first_missing(remaining, pruning, control, on_progress)?;
                return Ok(shorter.unwrap_or(longer));
            }
            lower_bound = 2 * power;
            power *= 10;
        }
    }

    /// Returns the smallest missing number in `start..=MAX_NUMBER`. The progress of `control` is the
    /// end of the range searched so far.
    ///
    /// # Errors
    /// If `control` is canceled.
    pub fn find_next_missing(
        &self,
        start: Number,
        control: &Control,
    ) -> Result<Option<Number>, Canceled> {
        let on_progress = |searched_end| control.set_progress(searched_end);
        self.find_first_missing(
            start..Number::MAX,
            RepeatPruning::Disabled,
            control,
            on_progress,
        )
    }

    /// Returns the largest missing number below `end`. The progress of `control` is the start of the
    /// range searched so far.
    ///
    /// # Errors
    /// If `control` is canceled.
    pub fn find_previous_missing(
        &self,
        end: Number,
        control: &Control,
    ) -> Result<Option<Number>, Canceled> {
        let range = self.clamp_range(0..end);
        let get_block_before =
            |end: Number| (end > range.start).then(|| self.select_block(end - 1, &range));
        let blocks = std::iter::successors(get_block_before(range.end), |block| {
            get_block_before(block.range().start)
        });
        let mut result = None;
        self.search_blocks(blocks, control, |block, missing_set| {
            control.set_progress(block.range().start);
            result = missing_set.members_in(range.clone()).next_back();
            if result.is_some() {
                ControlFlow::Break(())
            } else {
                ControlFlow::Continue(())
            }
        })?;
        Ok(result)
    }

    /// Calls `on_missing` with each missing number in `range`, in ascending order, until it returns
    /// `Break`. The progress of `control` is the end of the range searched so far.
    ///
    /// # Errors
    /// If `control` is canceled.
    ///
    /// ```
    /// use std::ops::ControlFlow;
    /// use digitwalk::{engine::{Board, Control}, grid::{Rules, examples::SAMPLE}};
    ///
    /// let mut missing = Vec::new();
    /// Board::new(&SAMPLE.grid(), Rules::default()).for_each_missing(1..21, &Control::default(), |number| {
    ///     missing.push(number);
    ///     ControlFlow::Continue(())
    /// })?;
    /// assert_eq!(missing, [17, 18, 20]);
    /// # Ok::<(), digitwalk::engine::Canceled>(())
    /// ```
    pub fn for_each_missing(
        &self,
        range: Range<Number>,
        control: &Control,
        on_missing: impl FnMut(Number) -> ControlFlow<()> + Send,
    ) -> Result<(), Canceled> {
        let on_progress = |searched_end| control.set_progress(searched_end);
        self.scan_range(
            range,
            RepeatPruning::Disabled,
            control,
            on_progress,
            on_missing,
        )
    }

    /// Returns the first `max_count` missing numbers in `range`, in ascending order.
    ///
    /// # Errors
    /// If `control` is canceled.
    pub fn collect_missing(
        &self,
        range: Range<Number>,
        max_count: usize,
        control: &Control,
    ) -> Result<Vec<Number>, Canceled> {
        let mut missing = Vec::new();
        self.for_each_missing(range, control, |number| {
            if missing.len() < max_count {
                missing.push(number);
            }
            if missing.len() < max_count {
                ControlFlow::Continue(())
            } else {
                ControlFlow::Break(())
            }
        })?;
        Ok(missing)
    }

    fn find_first_missing(
        &self,
        range: Range<Number>,
        repeat_pruning: RepeatPruning,
        control: &Control,
        on_progress: impl Fn(Number) + Sync,
    ) -> Result<Option<Number>, Canceled> {
        let mut result = None;
        self.scan_range(range, repeat_pruning, control, on_progress, |number| {
            result = Some(number);
            ControlFlow::Break(())
        })?;
        Ok(result)
    }

    /// `on_progress` receives the end of the range searched so far.
    fn scan_range(
        &self,
        range: Range<Number>,
        repeat_pruning: RepeatPruning,
        control: &Control,
        on_progress: impl Fn(Number) + Sync,
        mut on_missing: impl FnMut(Number) -> ControlFlow<()> + Send,
    ) -> Result<(), Canceled> {
        let range = self.clamp_range(range);
        let get_block_at =
            |start: Number| (start < range.end).then(|| self.select_block(start, &range));
        let blocks = std::iter::successors(get_block_at(range.start), |block| {
            get_block_at(block.range().end)
        });
        let blocks = blocks.map(|block| NumberBlock {
            repeat_pruning,
            ..block
        });
        on_progress(range.start);
        self.search_blocks(blocks, control, |block, missing_set| {
            missing_set
                .members_in(range.clone())
                .try_for_each(&mut on_missing)?;
            on_progress(block.range().end.min(range.end));
            ControlFlow::Continue(())
        })
    }

    fn clamp_range(&self, range: Range<Number>) -> Range<Number> {
        range.start.max(self.rules.first_number())..range.end.min(MAX_NUMBER + 1)
    }

    /// Returns a block that contains `number`. It is large enough to amortize the frontier of its
    /// prefix, which costs a pass over the board, and small enough that little work lies beyond
    /// the answer or outside `range`.
    fn select_block(&self, number: Number, range: &Range<Number>) -> NumberBlock {
        let length = count_digits(number);
        let length_for_board = count_digits(self.size().cell_count() as Number / 5) - 1;
        // A range of fewer than 100 numbers then avoids the cost of building the suffix masks.
        let length_for_range = count_digits((range.end - range.start) / 10);
        let suffix_length = length_for_board
            .max(length.saturating_sub(3))
            .max(3)
            .min(length_for_range)
            .min(MAX_SUFFIX_LENGTH);
        NumberBlock::from_member(number, suffix_length.min(length - 1))
    }

    fn search_blocks(
        &self,
        blocks: impl Iterator<Item = NumberBlock> + Send,
        control: &Control,
        mut on_result: impl FnMut(NumberBlock, MissingSet) -> ControlFlow<()> + Send,
    ) -> Result<(), Canceled> {
        let search_block = |searcher: &mut BlockSearcher, block| {
            Ok((block, searcher.search_block(self, block, control)?))
        };
        parallel::map_parallel_ordered(control, blocks, search_block, |(block, missing_set)| {
            on_result(block, missing_set)
        })
    }
}
