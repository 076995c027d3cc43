//! Random grids that a seed reproduces on every platform and in every release.

use rand::{Rng, SeedableRng, rngs::Xoshiro256PlusPlus};

use super::{Digit, DigitSet, Grid, Size};

/// Cells drawn from one 64-bit word. Eight cells use under 27 bits, so the bias is below 2⁻³⁷.
const CELLS_PER_WORD: usize = 8;

/// Generated seeds are below this, so that they are short enough to type.
pub(crate) const SEED_LIMIT: u64 = 1_000_000_000;

/// The parameters that determine a random grid.
///
/// ```
/// use digitwalk::grid::{RandomGridSpec, Size};
///
/// let spec = RandomGridSpec::new(Size::new(8, 14)?, 7);
/// assert_eq!(spec.generate_grid(), spec.generate_grid());
/// # Ok::<(), digitwalk::grid::SizeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct RandomGridSpec {
    /// The grid's size.
    pub size: Size,
    /// The generator's seed.
    pub seed: u64,
    /// The digits to draw from, each equally likely. An empty set gives zeros.
    pub digits: DigitSet,
}

impl RandomGridSpec {
    /// Creates a specification that uses all ten digits.
    pub const fn new(size: Size, seed: u64) -> Self {
        Self {
            size,
            seed,
            digits: DigitSet::ALL,
        }
    }

    /// Generates the grid.
    pub fn generate_grid(self) -> Grid {
        let mut choices = [Digit::ZERO; 10];
        let mut count = 0;
        for digit in self.digits.iter() {
            choices[count] = digit;
            count += 1;
        }
        let mut generator = Xoshiro256PlusPlus::seed_from_u64(self.seed);
        let mut digits = vec![Digit::ZERO; self.size.cell_count()];
        for cells in digits.chunks_mut(CELLS_PER_WORD) {
            // Only raw generator output is used, because `rand` may change its range sampling.
            // The word is a fraction in [0, 1), and each multiplication shifts out one digit.
            let mut fraction = generator.next_u64();
            for cell in cells {
                let scaled = u128::from(fraction) * count as u128;
                *cell = choices[(scaled >> 64) as usize];
                fraction = scaled as u64;
            }
        }
        Grid::new(self.size, digits)
    }
}

/// Returns a seed below `SEED_LIMIT` from system entropy.
pub fn generate_seed() -> u64 {
    rand::random_range(0..SEED_LIMIT)
}
