//! Finds the numbers that an edit makes missing. Each had a walk through an edited cell, so it is
//! enough to list the strings of those walks and to search the edited board for them.

use std::ops::ControlFlow;

use super::{
    affected_strings::{EditNeighborhood, StringGroup, StringLister},
    local_subgrid::LocalSubgrid,
    string_trie::TrieSearcher,
    work_budget::{Interruption, WorkBudget},
};
use crate::{
    engine::{
        Board, Canceled, Control, Number,
        number::{count_digits, power_of_ten},
        parallel,
    },
    grid::{Cell, Digit, Grid, Region},
};

/// A full search examines about one move for each number and each cell. The budget is the move count of a
/// full search plus this many moves, which take a fraction of a millisecond.
const BASE_MOVE_BUDGET: u64 = 50_000;
/// If the first digit of `max_number` is below this, few strings of that length are in range. Listing them
/// directly is then faster than using reversal, which lists half of all strings of that length.
const MIN_FIRST_DIGIT_FOR_REVERSAL: Number = 3;

/// Returns the numbers up to `max_number` that `old_grid` spells and `new_board` does not, in any
/// order and with duplicates. The two differ only in `edited_cells`. Returns `None` if a full
/// search would be faster. With `Rules::stay`, numbers with two equal consecutive digits may be omitted.
pub(super) fn find_lost_numbers(
    old_grid: &Grid,
    new_board: &Board,
    edited_cells: &[Cell],
    max_number: Number,
    control: &Control,
) -> Result<Option<Vec<Number>>, Canceled> {
    let Some(region) = compute_bounding_region(edited_cells) else {
        return Ok(Some(Vec::new()));
    };
    let subgrid = LocalSubgrid::new(region, max_number, old_grid, new_board.rules);
    let neighborhood = EditNeighborhood::new(
        subgrid.build_board(),
        edited_cells.iter().map(|&cell| subgrid.to_local_cell(cell)),
        count_digits(max_number) - 1,
    );
    let cell_count = old_grid.size().cell_count() as u64;
    let budget = WorkBudget::new(BASE_MOVE_BUDGET + max_number + cell_count, control);

    let search_group = |scratch: &mut Option<_>, group: StringGroup| {
        let (lister, searcher) = scratch.get_or_insert_with(|| {
            let lister = StringLister::new(&neighborhood, &budget);
            (lister, TrieSearcher::new(new_board, &budget))
        });
        Ok(find_lost_in_group(group, lister, searcher, new_board))
    };
    let mut lost_numbers = Vec::new();
    let mut is_complete = true;
    let range = new_board.rules.first_number()..=max_number;
    parallel::map_parallel_ordered(control, string_groups(max_number), search_group, |result| {
        let Ok(numbers) = result else {
            is_complete = false;
            return ControlFlow::Break(());
        };
        lost_numbers.extend(numbers.into_iter().filter(|number| range.contains(number)));
        ControlFlow::Continue(())
    })?;
    control.check_canceled()?;
    Ok(is_complete.then_some(lost_numbers))
}

fn compute_bounding_region(cells: &[Cell]) -> Option<Region> {
    let rows = cells.iter().map(|cell| cell.row);
    let columns = cells.iter().map(|cell| cell.column);
    Some(Region::between(
        Cell::new(rows.clone().min()?, columns.clone().min()?),
        Cell::new(rows.max()?, columns.max()?),
    ))
}

/// Iterates over groups that contain every affected number up to `max_number`, or its reversal.
///
/// A reversed walk is a walk, so only the walks that visit an edited cell in their first half are
/// needed. They share few prefixes, which keeps the trie narrow where frontiers are large.
fn string_groups(max_number: Number) -> impl Iterator<Item = StringGroup> + Send {
    // The longest strings take the most time, so they start first.
    (1..=count_digits(max_number))
        .rev()
        .flat_map(move |length| {
            let power = power_of_ten(length - 1);
            let uses_reversal = length == 1 || max_number / power >= MIN_FIRST_DIGIT_FOR_REVERSAL;
            let (first_digits, max_value, max_approach_length) = if uses_reversal {
                (0..=9, Number::MAX, (length - 1) / 2)
            } else {
                (1..=max_number / power, max_number, length - 1)
            };
            first_digits.map(move |digit| StringGroup {
                length,
                first_digit: Digit::from_last_digit(digit),
                max_value,
                max_approach_length,
            })
        })
}

/// Returns the numbers whose digits, forward or reversed, are a lost string of `group`.
fn find_lost_in_group(
    group: StringGroup,
    lister: &mut StringLister<'_>,
    searcher: &mut TrieSearcher<'_>,
    new_board: &Board,
) -> Result<Vec<Number>, Interruption> {
    let mut trie = lister.build_trie(group)?;
    let suffix_length = group.suffix_length();
    let start_cells = new_board.digit_cells(group.first_digit);
    searcher.remove_spelled(&mut trie, start_cells, suffix_length)?;
    let mut values = Vec::new();
    let first_digit = group.first_digit.value().into();
    trie.collect_values(first_digit, suffix_length, &mut values);
    let both_directions = values
        .into_iter()
        .flat_map(|value| [value, reverse_digits(value, group.length)]);
    let has_no_leading_zero = |&value: &Number| count_digits(value) == group.length;
    Ok(both_directions.filter(has_no_leading_zero).collect())
}

/// Reverses `value` as a string of `length` digits: 120 becomes 210 if `length` is 4.
fn reverse_digits(value: Number, length: usize) -> Number {
    (0..length).fold(0, |reversed, exponent| {
        reversed * 10 + value / power_of_ten(exponent) % 10
    })
}
