//! Lists the digit strings of the walks through some edited cells, by subset construction.

use super::{
    string_trie::StringTrie,
    suffix_cache::{MAX_SUFFIX_LENGTH, SuffixCache},
    work_budget::{Interruption, WorkBudget},
};
use crate::{
    engine::{Board, Number, number::power_of_ten, padded_layout::PaddedIndex},
    grid::{Cell, Digit},
};

const UNREACHABLE: u8 = u8::MAX;

/// The strings of one length and first digit. A string's value ignores its leading zeros.
#[derive(Clone, Copy)]
pub(super) struct StringGroup {
    pub length: usize,
    pub first_digit: Digit,
    pub max_value: Number,
    /// A walk must visit an edited cell within this many moves.
    pub max_approach_length: usize,
}

impl StringGroup {
    pub fn suffix_length(self) -> usize {
        MAX_SUFFIX_LENGTH.min(self.length - 1)
    }
}

/// The end of a walk.
#[derive(Clone, Copy)]
struct WalkState {
    digit: u8,
    index: PaddedIndex,
    /// The moves that the walk still needs to visit an edited cell: 0 once it has visited one.
    distance: u8,
}

impl WalkState {
    /// Orders by digit, then index, then distance.
    fn sort_key(&self) -> u64 {
        u64::from(self.digit) << 40 | u64::from(self.index) << 8 | u64::from(self.distance)
    }
}

/// The unedited board, with each cell's distance from the edited cells.
pub(super) struct EditNeighborhood {
    pub board: Board,
    distances: Vec<u8>,
    /// The nonempty cells in ascending order of distance.
    nearby_cells: Vec<PaddedIndex>,
}

impl EditNeighborhood {
    /// Runs a breadth-first search from `edited_cells` to a depth of `radius`.
    pub fn new(board: Board, edited_cells: impl Iterator<Item = Cell>, radius: usize) -> Self {
        let mut distances = vec![UNREACHABLE; board.digits.len()];
        let mut nearby_cells = Vec::new();
        for cell in edited_cells {
            let index = board.layout.get_index(cell);
            distances[index] = 0;
            nearby_cells.push(index as PaddedIndex);
        }
        let mut visited_count = 0;
        while let Some(&index) = nearby_cells.get(visited_count)
            && usize::from(distances[index as usize]) < radius
        {
            visited_count += 1;
            for (neighbor, digit) in board.neighbor_digits(index) {
                if digit < 10 && distances[neighbor as usize] == UNREACHABLE {
                    distances[neighbor as usize] = distances[index as usize] + 1;
                    nearby_cells.push(neighbor);
                }
            }
        }
        Self {
            board,
            distances,
            nearby_cells,
        }
    }
}

/// Builds tries on one thread.
pub(super) struct StringLister<'a> {
    neighborhood: &'a EditNeighborhood,
    budget: &'a WorkBudget<'a>,
    suffix_cache: SuffixCache<'a>,
}

impl<'a> StringLister<'a> {
    pub fn new(neighborhood: &'a EditNeighborhood, budget: &'a WorkBudget<'a>) -> Self {
        Self {
            neighborhood,
            budget,
            suffix_cache: SuffixCache::new(&neighborhood.board),
        }
    }

    /// Returns the strings of `group` without their first digit. The last two digits are not
    /// constrained by `group`, so the trie may have a few more strings of the unedited board.
    /// With `Rules::stay`, it omits most strings with two equal consecutive digits.
    pub fn build_trie(&mut self, group: StringGroup) -> Result<StringTrie, Interruption> {
        let neighborhood = self.neighborhood;
        let digit = group.first_digit.value();
        let create_state = |&index: &PaddedIndex| WalkState {
            digit: neighborhood.board.digits[index as usize],
            index,
            distance: neighborhood.distances[index as usize],
        };
        let states: Vec<_> = (neighborhood.nearby_cells.iter().map(create_state))
            .take_while(|state| usize::from(state.distance) <= group.max_approach_length)
            .filter(|state| state.digit == digit)
            .collect();
        self.build_node(group, &states, digit.into(), 1)
    }

    /// `states` are the ends of the walks that spell `prefix`, which has `prefix_length` digits.
    fn build_node(
        &mut self,
        group: StringGroup,
        states: &[WalkState],
        prefix: Number,
        prefix_length: usize,
    ) -> Result<StringTrie, Interruption> {
        let remaining_length = group.length - prefix_length;
        if remaining_length == group.suffix_length() {
            let suffixes = states.iter().fold(0, |suffixes, state| {
                suffixes
                    | self
                        .suffix_cache
                        .get_suffixes(state.index, remaining_length)
            });
            return Ok(StringTrie::Leaf(suffixes));
        }
        let max_prefix = group.max_value / power_of_ten(remaining_length - 1);
        let may_stay = self.neighborhood.board.rules.stay;
        let is_listed = |digit: u8| {
            let is_repeat = may_stay && Number::from(digit) == prefix % 10;
            !is_repeat && prefix * 10 + Number::from(digit) <= max_prefix
        };
        let mut children = Vec::with_capacity(self.neighborhood.board.move_offsets.len());
        if remaining_length == MAX_SUFFIX_LENGTH + 1
            && states.iter().all(|state| state.distance == 0)
        {
            let cells = states.iter().map(|state| state.index);
            let triples = (0..10).zip(
                self.suffix_cache
                    .collect_triples(cells, &self.neighborhood.board.move_offsets),
            );
            let leaves = triples.filter(|&(digit, suffixes)| suffixes != 0 && is_listed(digit));
            children.extend(leaves.map(|(digit, suffixes)| (digit, StringTrie::Leaf(suffixes))));
            return Ok(StringTrie::Branch(children));
        }
        let max_distance = group.max_approach_length.saturating_sub(prefix_length);
        let next_states = self.advance_states(states, max_distance)?;
        for child_states in next_states.chunk_by(|a, b| a.digit == b.digit) {
            let digit = child_states[0].digit;
            if !is_listed(digit) {
                continue;
            }
            let child_prefix = prefix * 10 + Number::from(digit);
            let child = self.build_node(group, child_states, child_prefix, prefix_length + 1)?;
            if !child.is_empty() {
                children.push((digit, child));
            }
        }
        Ok(StringTrie::Branch(children))
    }

    /// Returns the sorted states after one move, with the smallest distance for each cell.
    fn advance_states(
        &self,
        states: &[WalkState],
        max_distance: usize,
    ) -> Result<Vec<WalkState>, Interruption> {
        let EditNeighborhood {
            board, distances, ..
        } = self.neighborhood;
        let move_count = states.len() * board.move_offsets.len();
        self.budget.charge_moves(move_count)?;
        let mut next_states = Vec::with_capacity(move_count);
        for state in states {
            for (index, digit) in board.neighbor_digits(state.index) {
                let distance = match state.distance {
                    0 => 0,
                    _ => distances[index as usize],
                };
                if digit < 10 && usize::from(distance) <= max_distance {
                    next_states.push(WalkState {
                        digit,
                        index,
                        distance,
                    });
                }
            }
        }
        next_states.sort_unstable_by_key(WalkState::sort_key);
        next_states.dedup_by_key(|state| state.index);
        Ok(next_states)
    }
}
