//! The built-in grids: two examples, and the best known grid for each size and rules.

use crate::grid::{
    Moves, Rules, Size,
    examples::{Example, SAMPLE, example},
};

/// The best known grid for one size and rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    /// The grid and its answer.
    pub example: Example,
    /// The rules, which count from 1.
    pub rules: Rules,
    /// Whether it is proved that no grid of this size has a larger answer.
    pub is_proved: bool,
    /// The largest answer that others are known to have published.
    pub published: Option<PublishedAnswer>,
    row_count: usize,
    column_count: usize,
}

/// An answer that was found outside this project.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct PublishedAnswer {
    /// The smallest missing number of the published grid.
    pub answer: u64,
    /// The short name of its source. `docs/records.md` has the citation.
    pub source: &'static str,
}

impl Record {
    /// Returns the size without parsing the grid.
    #[expect(clippy::missing_panics_doc, reason = "every size in RECORDS is valid")]
    pub fn size(&self) -> Size {
        Size::new(self.row_count, self.column_count).expect("the size of a record is valid")
    }

    /// Returns `true` if this is the record for `rules`.
    pub fn matches_rules(&self, rules: Rules) -> bool {
        // A grid that spells 10 contains a 0, so `from_zero` does not change its answer.
        let from_zero = rules.from_zero && self.example.answer <= 10;
        self.rules == Rules { from_zero, ..rules }
    }

    fn matches_size(&self, size: Size) -> bool {
        let (rows, columns) = (size.rows(), size.columns());
        [(rows, columns), (columns, rows)].contains(&(self.row_count, self.column_count))
    }

    const fn mark_proved(mut self) -> Self {
        self.is_proved = true;
        self
    }

    const fn with_published(mut self, answer: u64, source: &'static str) -> Self {
        self.published = Some(PublishedAnswer { answer, source });
        self
    }
}

/// Returns the record for `size` and `rules`. Its size may be the transpose of `size`.
///
/// ```
/// use digitwalk::{catalog::find_record, grid::{Rules, Size}};
///
/// assert_eq!(find_record(Size::new(5, 5)?, Rules::default()).unwrap().example.answer, 58);
/// assert_eq!(find_record(Size::new(5, 6)?, Rules::default()), None);
/// # Ok::<(), digitwalk::grid::SizeError>(())
/// ```
pub fn find_record(size: Size, rules: Rules) -> Option<&'static Record> {
    RECORDS
        .iter()
        .find(|record| record.matches_size(size) && record.matches_rules(rules))
}

/// Returns the largest answer of any grid of `size` under `rules`, if its record is proved optimal.
///
/// Counting from 0 never raises an answer, so a proof holds wherever its record does.
///
/// ```
/// use digitwalk::{catalog::find_proved_optimum, grid::{Rules, Size}};
///
/// assert_eq!(find_proved_optimum(Size::new(4, 4)?, Rules::default()), Some(33));
/// assert_eq!(find_proved_optimum(Size::new(50, 50)?, Rules::default()), None);
/// # Ok::<(), digitwalk::grid::SizeError>(())
/// ```
pub fn find_proved_optimum(size: Size, rules: Rules) -> Option<u64> {
    let record = find_record(size, rules)?;
    record.is_proved.then_some(record.example.answer)
}

/// Iterates over every embedded grid: [`SAMPLE`], [`DEEP`] and then those of [`RECORDS`].
pub fn all_examples() -> impl Iterator<Item = &'static Example> {
    let record_examples = RECORDS.iter().map(|record| &record.example);
    [&SAMPLE, &DEEP].into_iter().chain(record_examples)
}

/// A 50×50 grid on which the contest's published solution, a search of depth 5, is wrong.
pub const DEEP: Example = example!("deep-50", "Defeats a five-digit search", 100024);

const ORTHOGONAL: Rules = create_rules(Moves::Orthogonal, false);
const ORTHOGONAL_STAY: Rules = create_rules(Moves::Orthogonal, true);
const KING: Rules = create_rules(Moves::King, false);
const KING_STAY: Rules = create_rules(Moves::King, true);

const fn create_rules(moves: Moves, stay: bool) -> Rules {
    Rules {
        moves,
        stay,
        from_zero: false,
    }
}

const ALLEN: &str = "James Dow Allen";
const BAEKJOON: &str = "YiTanJang, Baekjoon 18789";
const CONTEST_2010: &str = "King Walking contest, 2010";
const NUMERICAL_BOGGLE: &str = "Numerical Boggle";

/// Embeds `assets/grids/$name.txt` as a record that is neither proved nor compared with a publication.
macro_rules! record {
    ($name:literal, $rows:literal x $columns:literal, $rules:ident, $answer:literal) => {
        Record {
            example: example!(
                $name,
                concat!("The ", $rows, "×", $columns, " record"),
                $answer
            ),
            rules: $rules,
            is_proved: false,
            published: None,
            row_count: $rows,
            column_count: $columns,
        }
    };
}

/// The records, at most one for each size and rules, ordered by rules and then by cell count.
#[rustfmt::skip]
pub const RECORDS: &[Record] = &[
    record!("dense-2", 2 x 2, ORTHOGONAL, 5).mark_proved(),
    record!("dense-3", 3 x 3, ORTHOGONAL, 10).mark_proved(),
    record!("dense-4", 4 x 4, ORTHOGONAL, 33).mark_proved(),
    record!("dense-5", 5 x 5, ORTHOGONAL, 58).mark_proved(),
    record!("dense-6", 6 x 6, ORTHOGONAL, 127).mark_proved(),
    record!("dense-7", 7 x 7, ORTHOGONAL, 198),
    record!("dense-8", 8 x 8, ORTHOGONAL, 274),
    record!("dense-9", 9 x 9, ORTHOGONAL, 357),
    record!("dense-10", 10 x 10, ORTHOGONAL, 549),
    record!("dense-11", 11 x 11, ORTHOGONAL, 739),
    record!("dense-12", 12 x 12, ORTHOGONAL, 1239),
    record!("dense-50", 50 x 50, ORTHOGONAL, 103428),

    record!("dense-stay-2", 2 x 2, ORTHOGONAL_STAY, 5).mark_proved(),
    record!("dense-stay-3", 3 x 3, ORTHOGONAL_STAY, 10).mark_proved(),
    record!("dense-stay-4", 4 x 4, ORTHOGONAL_STAY, 37).mark_proved(),
    record!("dense-stay-5", 5 x 5, ORTHOGONAL_STAY, 69).mark_proved(),
    record!("dense-stay-6", 6 x 6, ORTHOGONAL_STAY, 183),
    record!("dense-stay-7", 7 x 7, ORTHOGONAL_STAY, 254),
    record!("dense-stay-8", 8 x 8, ORTHOGONAL_STAY, 309),
    record!("dense-stay-9", 9 x 9, ORTHOGONAL_STAY, 496),
    record!("dense-stay-10", 10 x 10, ORTHOGONAL_STAY, 798),
    record!("dense-stay-11", 11 x 11, ORTHOGONAL_STAY, 1396),
    record!("dense-stay-12", 12 x 12, ORTHOGONAL_STAY, 1725),

    record!("king-2x2", 2 x 2, KING, 5).mark_proved(),
    record!("king-3x3", 3 x 3, KING, 10).mark_proved(),
    record!("king-4x4", 4 x 4, KING, 44).mark_proved(),
    record!("king-5x5", 5 x 5, KING, 99).mark_proved(),
    record!("king-6x6", 6 x 6, KING, 439).with_published(397, NUMERICAL_BOGGLE),
    record!("king-7x7", 7 x 7, KING, 1279),
    record!("king-8x8", 8 x 8, KING, 3290),
    record!("king-9x9", 9 x 9, KING, 4487),
    record!("king-10x10", 10 x 10, KING, 9889),
    record!("king-8x14", 8 x 14, KING, 13229).with_published(10110, BAEKJOON),
    record!("king-11x11", 11 x 11, KING, 18665),
    record!("king-12x12", 12 x 12, KING, 29765),

    record!("stay-2x2", 2 x 2, KING_STAY, 5).mark_proved(),
    record!("stay-3x3", 3 x 3, KING_STAY, 10).mark_proved(),
    record!("stay-4x4", 4 x 4, KING_STAY, 59).mark_proved().with_published(59, CONTEST_2010),
    record!("stay-4x5", 4 x 5, KING_STAY, 159).mark_proved().with_published(159, ALLEN),
    record!("stay-5x5", 5 x 5, KING_STAY, 369).mark_proved().with_published(369, CONTEST_2010),
    record!("stay-6x6", 6 x 6, KING_STAY, 1867).with_published(1867, CONTEST_2010),
    record!("stay-7x7", 7 x 7, KING_STAY, 6389).with_published(6389, CONTEST_2010),
    record!("stay-8x8", 8 x 8, KING_STAY, 37965).with_published(37138, CONTEST_2010),
    record!("stay-9x9", 9 x 9, KING_STAY, 164563).with_published(137095, CONTEST_2010),
    record!("stay-10x10", 10 x 10, KING_STAY, 506789).with_published(384057, CONTEST_2010),
    record!("stay-11x11", 11 x 11, KING_STAY, 1529184).with_published(490158, CONTEST_2010),
    record!("stay-12x12", 12 x 12, KING_STAY, 3029087).with_published(1603594, CONTEST_2010),
    record!("stay-13x13", 13 x 13, KING_STAY, 5295897),
];
