//! The JSON that the commands print. Field names and their order are a stable interface, described
//! in `docs/commands.md`. Rows, columns and grids are numbered from 1.

use std::collections::BTreeMap;

use serde::{Serialize, Serializer};

use crate::{
    catalog::{Record, find_record},
    engine::{
        AnswerDistribution, Bin, DEPTHS, Explanation, Number, ScoredEdit, Step,
        optimize::{UpperBound, compute_upper_bound},
    },
    escape::needs_escape,
    grid::{Cell, Digit, Grid, RandomGridSpec, Rules, Size},
};

/// Returns `report` as one line. serde_json escapes only some of the characters that a terminal obeys.
pub fn format_json_line(report: &impl Serialize) -> String {
    let json = serde_json::to_string(report).expect("the keys of a report are strings or integers");
    let mut line = String::with_capacity(json.len() + 1);
    for character in json.chars() {
        if needs_escape(character) {
            line += &format!("\\u{:04x}", u32::from(character));
        } else {
            line.push(character);
        }
    }
    line + "\n"
}

/// Writes `seed` as a decimal string, because jq and JavaScript round integers above 2^53.
fn serialize_seed<S: Serializer>(seed: &u64, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_str(seed)
}

/// One line of `solve --json`.
#[derive(Serialize)]
pub struct SolveReport<'a> {
    pub answer: Number,
    pub rows: usize,
    pub columns: usize,
    pub seconds: f64,
    pub file: &'a str,
    pub grid: usize,
    /// Omitted without `--max-depth`. With it, `answer` is at most 10 to this power.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub max_depth: Option<u64>,
}

/// The output of `explain --json`.
#[derive(Serialize)]
pub struct ExplainReport {
    number: Number,
    spelled: bool,
    steps: Vec<StepReport>,
    headline: String,
    frontier: Vec<CellReport>,
    /// Omitted without `--walk`, and `null` for a missing number.
    #[serde(skip_serializing_if = "Option::is_none")]
    walk: Option<Option<Vec<CellReport>>>,
}

impl ExplainReport {
    pub fn new(number: Number, explanation: &Explanation, walk: Option<Option<Vec<Cell>>>) -> Self {
        let frontier = &explanation.steps[explanation.find_last_nonempty_step()].frontier;
        let convert_walk = |cells: Vec<Cell>| cells.into_iter().map(CellReport::new).collect();
        Self {
            number,
            spelled: explanation.is_spelled(),
            steps: explanation.steps.iter().map(StepReport::new).collect(),
            headline: explanation.headline(),
            frontier: frontier.iter().map(CellReport::new).collect(),
            walk: walk.map(|walk| walk.map(convert_walk)),
        }
    }
}

#[derive(Serialize)]
struct CellReport {
    row: usize,
    column: usize,
}

impl CellReport {
    const fn new(cell: Cell) -> Self {
        Self {
            row: cell.row + 1,
            column: cell.column + 1,
        }
    }
}

#[derive(Serialize)]
struct StepReport {
    prefix: String,
    cells: usize,
    next_digits: Vec<u8>,
}

impl StepReport {
    fn new(step: &Step) -> Self {
        Self {
            prefix: step.prefix.to_string(),
            cells: step.frontier_size,
            next_digits: step.next_digits.iter().map(Digit::value).collect(),
        }
    }
}

/// One line of `missing --json`.
#[derive(Serialize)]
pub struct MissingReport {
    pub number: Number,
}

/// One line of `records --json`.
#[derive(Serialize)]
pub struct RecordReport {
    rows: usize,
    columns: usize,
    #[serde(flatten)]
    rules: Rules,
    /// `null` if there is no record.
    answer: Option<Number>,
    upper_bound: UpperBound,
    published: Option<Number>,
}

impl RecordReport {
    pub fn new(size: Size, rules: Rules) -> Self {
        let record = find_record(size, rules);
        let published = record.and_then(|record| record.published);
        Self {
            rows: size.rows(),
            columns: size.columns(),
            rules,
            answer: record.map(|record| record.example.answer),
            upper_bound: record.map_or_else(
                || compute_upper_bound(size, rules),
                Record::compute_upper_bound,
            ),
            published: published.map(|published| published.answer),
        }
    }
}

/// The output of `gen --json`.
#[derive(Serialize)]
pub struct GridReport {
    rows: usize,
    columns: usize,
    #[serde(flatten)]
    rules: Rules,
    #[serde(serialize_with = "serialize_seed")]
    seed: u64,
    /// A list of rows, with `null` for an empty cell.
    cells: Vec<Vec<Option<u8>>>,
}

impl GridReport {
    pub fn new(grid: &Grid, rules: Rules, seed: u64) -> Self {
        let convert_row =
            |row: &[Option<Digit>]| row.iter().map(|cell| cell.map(Digit::value)).collect();
        Self {
            rows: grid.size().rows(),
            columns: grid.size().columns(),
            rules,
            seed,
            cells: grid.rows().map(convert_row).collect(),
        }
    }
}

/// The output of `optimize --json`.
#[derive(Serialize)]
pub struct OptimizeReport {
    pub answer: Number,
    pub initial_answer: Number,
    /// Whether the run proved that no grid of the size has a larger answer.
    pub optimal: bool,
    pub seconds: f64,
    #[serde(flatten)]
    pub grid: GridReport,
}

/// One line of `tutor --list --json`.
#[derive(Serialize)]
pub struct LessonReport<'a> {
    pub lesson: usize,
    pub title: &'a str,
    pub solved: bool,
}

/// The output of `hint --json`.
#[derive(Serialize)]
pub struct HintReport {
    answer: Number,
    edits: Vec<EditReport>,
}

impl HintReport {
    pub fn new(answer: Number, edits: &[ScoredEdit]) -> Self {
        let edits = edits.iter().map(EditReport::new).collect();
        Self { answer, edits }
    }
}

#[derive(Serialize)]
struct EditReport {
    #[serde(flatten)]
    cell: CellReport,
    digit: u8,
    answer: Number,
}

impl EditReport {
    fn new(edit: &ScoredEdit) -> Self {
        Self {
            cell: CellReport::new(edit.cell),
            digit: edit.digit.value(),
            answer: edit.answer,
        }
    }
}

/// One line of `stats --json`.
#[derive(Serialize)]
pub struct StatsReport {
    pub samples: usize,
    pub min: Number,
    pub median: Number,
    pub max: Number,
    #[serde(serialize_with = "serialize_seed")]
    seed: u64,
    /// For each depth limit, the fraction of grids on which such a search is wrong.
    pub wrong_at_depth: BTreeMap<usize, f64>,
    histogram: Vec<BinReport>,
    rows: usize,
    columns: usize,
    #[serde(serialize_with = "serialize_seed")]
    pub min_seed: u64,
    #[serde(serialize_with = "serialize_seed")]
    pub max_seed: u64,
}

impl StatsReport {
    /// Returns `None` if `distribution` has no samples.
    pub fn new(
        spec: RandomGridSpec,
        distribution: &AnswerDistribution,
        bins: &[Bin],
    ) -> Option<Self> {
        let [min, median, max] = distribution.min_median_max()?;
        let [min_seed, max_seed] = distribution.extreme_seeds()?;
        let wrong_fractions = DEPTHS.map(|depth| (depth, distribution.get_wrong_fraction(depth)));
        Some(Self {
            samples: distribution.sample_count(),
            min,
            median,
            max,
            seed: spec.seed,
            wrong_at_depth: wrong_fractions.collect(),
            histogram: bins.iter().map(BinReport::new).collect(),
            rows: spec.size.rows(),
            columns: spec.size.columns(),
            min_seed,
            max_seed,
        })
    }
}

#[derive(Serialize)]
struct BinReport {
    from: Number,
    below: Number,
    count: usize,
}

impl BinReport {
    const fn new(bin: &Bin) -> Self {
        Self {
            from: bin.answers.start,
            below: bin.answers.end,
            count: bin.count,
        }
    }
}
