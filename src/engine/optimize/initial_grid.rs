//! Initial states for new trials.

use rand::{
    RngExt,
    rngs::Xoshiro256PlusPlus,
    seq::{IndexedRandom, SliceRandom},
};
use strum::VariantArray;

use crate::grid::{Cell, Digit, Size};

/// Good grids for king moves are close to a lattice in which the nine cells of every 3×3 block differ.
/// Annealing from random digits forms incompatible lattice domains, so some trials start from one lattice.
#[derive(Clone, Copy, Debug, VariantArray)]
enum InitialPattern {
    Random,
    /// One 3×3 block, repeated.
    Tiled,
    /// A cycle of nine digits, shifted by three in each row.
    ShiftedRows,
}

/// Returns the row-major digits of a random pattern under a random permutation of the digits.
pub(super) fn generate_initial_digits(size: Size, rng: &mut Xoshiro256PlusPlus) -> Vec<Digit> {
    let pattern = *InitialPattern::VARIANTS
        .choose(rng)
        .expect("InitialPattern has variants");
    let mut permutation: Vec<_> = Digit::iter().collect();
    permutation.shuffle(rng);
    let choose_digit = |Cell { row, column }| match pattern {
        InitialPattern::Random => permutation[rng.random_range(0..10)],
        InitialPattern::Tiled => permutation[row % 3 * 3 + column % 3],
        InitialPattern::ShiftedRows => permutation[(3 * row + column) % 9],
    };
    size.cells().map(choose_digit).collect()
}
