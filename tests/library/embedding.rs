//! The API for embedding the engine: building a grid from rows, and the size limits.

use crate::engine::KING_RULES;
use crate::support::random_grid;
use digitwalk::{
    engine::Board,
    grid::{Axis, DigitSet, FromRowsError, Grid, Region, Size, SizeError, Transform},
};
use std::collections::HashSet;

#[test]
fn from_rows_accepts_arrays_and_vectors_of_any_integer_type() {
    let expected: Result<Grid, _> = Ok("093\n456".parse().unwrap());
    let rows: Vec<Vec<u8>> = vec![vec![0, 9, 3], vec![4, 5, 6]];
    assert_eq!(Grid::from_rows(&rows), expected);
    assert_eq!(Grid::from_rows(rows), expected);
    assert_eq!(Grid::from_rows([[0, 9, 3], [4, 5, 6]]), expected);
    assert_eq!(
        Grid::from_rows([0_usize, 9, 3, 4, 5, 6].chunks(3)),
        expected
    );
}

#[test]
fn from_rows_reports_the_position_and_value_of_an_invalid_digit() {
    // 257 is 1 after truncation to a byte.
    for value in [10, -1, 257] {
        let error = Grid::from_rows([[1, 2, 3], [4, 5, value]]).unwrap_err();
        assert_eq!(
            error,
            FromRowsError::InvalidDigit {
                row: 1,
                column: 2,
                value
            }
        );
        assert_eq!(
            error.to_string(),
            format!("row 2, column 3: expected a digit from 0 to 9, found {value}")
        );
    }
}

#[test]
fn from_rows_rejects_ragged_empty_and_oversized_input() {
    let error = Grid::from_rows([vec![1, 2], vec![3, 4], vec![5]]).unwrap_err();
    assert_eq!(
        error,
        FromRowsError::RowLengthMismatch {
            row: 2,
            expected: 2,
            actual: 1
        }
    );
    assert_eq!(
        error.to_string(),
        "row 3: expected length 2 as in row 1, found length 1"
    );
    for rows in [vec![], vec![Vec::<u8>::new()]] {
        assert_eq!(Grid::from_rows(rows), Err(SizeError::Empty.into()));
    }
    std::assert_matches!(
        Grid::from_rows(std::iter::repeat([0_u8; 2048])),
        Err(FromRowsError::Size(SizeError::TooLarge { rows: 2049, .. }))
    );
}

#[test]
fn grids_and_their_parameters_are_hash_keys() {
    let create_key = |seed| {
        let grid = random_grid("3", seed);
        let size = grid.size();
        (
            grid,
            size,
            KING_RULES,
            Region::from_size(size),
            Transform::Flip(Axis::Row),
            DigitSet::ALL,
        )
    };
    assert_eq!(HashSet::from([1, 2, 1].map(create_key)).len(), 2);
}

#[test]
#[should_panic(expected = "200×200 is too large: the limit is 25600 cells with king moves")]
fn solve_panics_above_the_cell_limit() {
    // An empty grid is solved at once, so this test cannot hang if the check is absent.
    digitwalk::solve(&Grid::new_empty(Size::new(200, 200).unwrap()), KING_RULES);
}

#[test]
fn board_new_panics_exactly_when_admit_fails() {
    for (columns, is_admitted) in [(160, true), (161, false)] {
        let grid = Grid::new_empty(Size::new(160, columns).unwrap());
        assert_eq!(KING_RULES.admit(grid.size()).is_ok(), is_admitted);
        let result = std::panic::catch_unwind(|| Board::new(&grid, KING_RULES));
        assert_eq!(result.is_ok(), is_admitted);
    }
}
