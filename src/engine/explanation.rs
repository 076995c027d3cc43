//! The frontier sequence of a number, which proves that it is spelled or missing without a walk.

use super::{
    Board, Canceled, CellSet, Control, Number, decimal_digits, padded_layout::PaddedIndex,
};
use crate::grid::{Digit, DigitSet, Rules};

/// Visiting the moves of one cell takes about as long as shifting and counting this many words.
const WORDS_PER_SPARSE_CELL: usize = 3;

/// The frontier of one prefix, and counts of the digits that are adjacent to it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Step {
    /// The digits spelled so far.
    pub prefix: Number,
    /// The cells on which a walk that spells `prefix` can end.
    pub frontier: CellSet,
    /// The number of cells in `frontier`.
    pub frontier_size: usize,
    /// The nonempty cells that are one move from a cell of `frontier`.
    pub neighbors: CellSet,
    /// The digits in `neighbors`.
    pub next_digits: DigitSet,
    /// For each digit, the size of the frontier of `prefix` followed by that digit.
    pub child_sizes: [usize; 10],
}

/// The frontier of each prefix of a number. `Display` prints it as `digitwalk explain` does.
///
/// ```
/// use digitwalk::{engine::Board, grid::{Rules, examples::SAMPLE}};
///
/// let explanation = Board::new(&SAMPLE.grid(), Rules::default()).explain(17);
/// assert_eq!(explanation.title(), "Why 17 is missing");
/// assert_eq!(explanation.headline(), "No 1 is next to a 7.");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Explanation {
    /// The number that is explained.
    pub number: Number,
    /// One step for each prefix, ending with the first whose frontier is empty.
    pub steps: Vec<Step>,
    /// For each digit, the number of cells of the grid that contain it.
    pub digit_counts: [usize; 10],
    pub(crate) rules: Rules,
}

impl Explanation {
    /// Returns `true` if some walk spells the number.
    pub fn is_spelled(&self) -> bool {
        self.steps.iter().all(|step| step.frontier_size > 0)
    }

    /// Returns two prefixes with the same frontier, of which the second is as long as possible.
    pub(crate) fn find_equal_frontiers(&self) -> Option<[Number; 2]> {
        (1..self.steps.len()).rev().find_map(|index| {
            let step = &self.steps[index];
            let is_equal = |other: &&Step| {
                other.frontier_size == step.frontier_size && other.frontier == step.frontier
            };
            Some([
                self.steps[..index].iter().rfind(is_equal)?.prefix,
                step.prefix,
            ])
        })
    }

    /// Returns the index of the last step with a nonempty frontier, or 0 if there is none.
    pub(crate) fn find_last_nonempty_step(&self) -> usize {
        self.steps
            .iter()
            .rposition(|step| step.frontier_size > 0)
            .unwrap_or(0)
    }
}

/// The cells that are one move from a frontier. The fields are those of [`Step`].
struct Adjacency {
    neighbors: CellSet,
    child_sizes: [usize; 10],
}

impl Board {
    /// Explains why `number` is spelled or missing.
    pub fn explain(&self, number: Number) -> Explanation {
        let digit_counts = self.digit_bitsets.each_ref().map(CellSet::len);
        let mut steps: Vec<Step> = Vec::new();
        for digit in decimal_digits(number) {
            let digit_cells = self.digit_cells(digit);
            let digit_value = Number::from(digit.value());
            let step = match steps.last() {
                None => self.build_step(
                    digit_value,
                    digit_cells.clone(),
                    digit_counts[digit.index()],
                ),
                Some(parent) if parent.frontier_size == 0 => break,
                Some(parent) => self.build_step(
                    parent.prefix * 10 + digit_value,
                    digit_cells.compute_intersection(&parent.neighbors),
                    parent.child_sizes[digit.index()],
                ),
            };
            steps.push(step);
        }
        Explanation {
            number,
            steps,
            digit_counts,
            rules: self.rules,
        }
    }

    fn build_step(&self, prefix: Number, frontier: CellSet, frontier_size: usize) -> Step {
        let adjacency = if frontier_size * WORDS_PER_SPARSE_CELL > self.layout.word_count() {
            self.compute_dense_adjacency(&frontier)
        } else {
            self.compute_sparse_adjacency(&frontier)
        };
        Step {
            prefix,
            frontier,
            frontier_size,
            neighbors: adjacency.neighbors,
            next_digits: Digit::iter()
                .filter(|digit| adjacency.child_sizes[digit.index()] > 0)
                .collect(),
            child_sizes: adjacency.child_sizes,
        }
    }

    /// Shifts the whole bitset once for each move.
    fn compute_dense_adjacency(&self, frontier: &CellSet) -> Adjacency {
        let neighbors = self.compute_neighbors(frontier);
        let digit_bitsets = self.digit_bitsets.each_ref();
        Adjacency {
            child_sizes: digit_bitsets.map(|digit_cells| neighbors.count_intersection(digit_cells)),
            neighbors,
        }
    }

    /// Lists the destination of each move from each member of `frontier`.
    fn compute_sparse_adjacency(&self, frontier: &CellSet) -> Adjacency {
        let get_digit = |index: PaddedIndex| usize::from(self.digits[index as usize]);
        let mut members = Vec::new();
        frontier.indices().for_each(|index| members.push(index));
        let mut destinations = Vec::with_capacity(members.len() * self.move_offsets.len());
        for &offset in &self.move_offsets {
            destinations.extend(
                members
                    .iter()
                    .map(|index| index.wrapping_add_signed(offset)),
            );
        }
        // Each move is one ascending run, and the stable sort merges runs.
        destinations.sort();
        // The sentinel is above 9.
        destinations.retain(|&index| get_digit(index) < 10);
        destinations.dedup();
        let mut child_sizes = [0; 10];
        for &index in &destinations {
            child_sizes[get_digit(index)] += 1;
        }
        Adjacency {
            child_sizes,
            neighbors: CellSet::from_indices(self.layout, destinations),
        }
    }

    /// Returns, for each step of `explanation`, the number of walks that spell its prefix.
    ///
    /// The count at a cell is the sum of the counts at its neighbors in the previous frontier. Both
    /// frontiers are sorted, so each move is one merge of the two.
    ///
    /// # Errors
    /// If `control` is canceled.
    #[doc(hidden)]
    pub fn count_walks(
        &self,
        explanation: &Explanation,
        control: &Control,
    ) -> Result<Vec<u128>, Canceled> {
        let mut previous: Vec<(PaddedIndex, u128)> = Vec::new();
        let mut totals = Vec::new();
        for step in &explanation.steps {
            let initial_count = u128::from(totals.is_empty());
            let mut current =
                Vec::from_iter(step.frontier.indices().map(|index| (index, initial_count)));
            for &offset in &self.move_offsets {
                control.check_canceled()?;
                let mut sources = previous.iter().peekable();
                for (index, count) in &mut current {
                    let source_index = index.wrapping_add_signed(offset);
                    while sources.next_if(|source| source.0 < source_index).is_some() {}
                    *count += sources
                        .next_if(|source| source.0 == source_index)
                        .map_or(0, |source| source.1);
                }
            }
            totals.push(current.iter().map(|&(_, count)| count).sum());
            previous = current;
        }
        Ok(totals)
    }
}
