//! Compares the solver with a plain search of the digit trie, on the same random grids.
//!
//! `BASELINE=PROGRAM` replaces the plain search with another solver. It receives `--repeat`, `--king`
//! for king moves, and a grid on stdin. It prints the answer to stdout and its seconds to stderr.

mod support;

use std::{
    io::Write,
    process::{Command, Stdio},
};

use digitwalk::{
    engine::{Board, Control},
    grid::{Grid, Moves, Rules},
};
use support::{
    compute_quantile, format_seconds, generate_random_grid, is_selected, measure_seconds,
};

/// Larger grids skip the baseline, so that the benchmark takes less than a minute.
const MAX_BASELINE_SIDE: usize = 500;

/// The plain algorithm of `docs/algorithm.md`.
struct TrieSolver {
    /// The digits in row-major order, padded with the sentinel 10.
    digits: Vec<u8>,
    move_offsets: Vec<isize>,
    last_seen: Vec<u32>,
    visit_count: u32,
}

/// Cell indices for each digit. The last entry collects the sentinel.
type CellsByDigit = [Vec<u32>; 11];

impl TrieSolver {
    fn solve_grid(grid: &Grid, rules: Rules) -> u64 {
        let stride = grid.size().columns() + 2;
        let (mut digits, mut digit_cells) = (
            vec![10; (grid.size().rows() + 2) * stride],
            CellsByDigit::default(),
        );
        for cell in grid.size().cells() {
            let index = (cell.row + 1) * stride + cell.column + 1;
            let digit = grid[cell].expect("a random grid has no empty cells");
            digits[index] = digit.value();
            digit_cells[digit.index()].push(index as u32);
        }
        let move_offsets = rules
            .move_offsets()
            .map(|(row_offset, column_offset)| row_offset * stride as isize + column_offset)
            .collect();
        let mut solver = Self {
            last_seen: vec![0; digits.len()],
            digits,
            move_offsets,
            visit_count: 0,
        };
        let search_length = |suffix_length: usize| {
            let mut levels = vec![CellsByDigit::default(); suffix_length];
            (1..10).find_map(|digit| {
                solver.find_first_missing(digit as u64, &digit_cells[digit], &mut levels)
            })
        };
        (0..)
            .find_map(search_length)
            .expect("every grid has an answer")
    }

    /// Returns the smallest missing number that is `prefix` followed by `levels.len()` digits.
    fn find_first_missing(
        &mut self,
        prefix: u64,
        frontier: &[u32],
        levels: &mut [CellsByDigit],
    ) -> Option<u64> {
        if frontier.is_empty() {
            return Some(prefix * 10_u64.pow(levels.len() as u32));
        }
        let (child_frontiers, remaining_levels) = levels.split_first_mut()?;
        child_frontiers.iter_mut().for_each(Vec::clear);
        self.visit_count += 1;
        for &cell in frontier {
            for neighbor in self
                .move_offsets
                .iter()
                .map(|&offset| (cell as usize).wrapping_add_signed(offset))
            {
                if std::mem::replace(&mut self.last_seen[neighbor], self.visit_count)
                    != self.visit_count
                {
                    child_frontiers[usize::from(self.digits[neighbor])].push(neighbor as u32);
                }
            }
        }
        (0..10).find_map(|digit| {
            self.find_first_missing(
                prefix * 10 + digit as u64,
                &child_frontiers[digit],
                remaining_levels,
            )
        })
    }
}

fn measure_baseline(grid: &Grid, rules: Rules) -> (f64, u64) {
    let Some(program) = std::env::var_os("BASELINE") else {
        return measure_seconds(|| TrieSolver::solve_grid(grid, rules));
    };
    let mut command = Command::new(program);
    command
        .arg("--repeat")
        .args((rules.moves == Moves::King).then_some("--king"));
    let mut child = command
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .expect("BASELINE names an executable");
    child
        .stdin
        .take()
        .expect("stdin is piped")
        .write_all(grid.to_string().as_bytes())
        .expect("BASELINE reads the grid from stdin");
    let output = child.wait_with_output().expect("BASELINE exits");
    let decode_output = |bytes: &[u8]| String::from_utf8_lossy(bytes).trim().to_owned();
    (
        decode_output(&output.stderr)
            .parse()
            .expect("BASELINE prints its seconds to stderr"),
        decode_output(&output.stdout)
            .parse()
            .expect("BASELINE prints the answer to stdout"),
    )
}

fn main() {
    let (orthogonal, king) = (
        Rules::default(),
        Rules {
            moves: Moves::King,
            ..Rules::default()
        },
    );
    println!(
        "{:12} {:>10} {:>10} {:>8} {:>16}",
        "medians", "digitwalk", "baseline", "ratio", "time ÷ answer"
    );
    for (name, side, rules, grid_count) in [
        ("50", 50, orthogonal, 15),
        ("200", 200, orthogonal, 15),
        ("500", 500, orthogonal, 3),
        ("1000", 1000, orthogonal, 5),
        ("100 king", 100, king, 3),
        ("2048", 2048, orthogonal, 3),
    ] {
        if !is_selected(name) {
            continue;
        }
        let measure_grid = |grid: Grid| {
            let (seconds, answer) = measure_seconds(|| {
                Board::new(&grid, rules)
                    .answer(&Control::default())
                    .expect("the control is not canceled")
            });
            let (baseline, expected) = if side > MAX_BASELINE_SIDE {
                (0.0, answer)
            } else {
                measure_baseline(&grid, rules)
            };
            assert_eq!(answer, expected);
            [
                seconds,
                baseline,
                baseline / seconds,
                seconds * 1e9 / answer as f64,
            ]
        };
        let runs: Vec<_> = (0..grid_count)
            .map(|_| measure_grid(generate_random_grid(&side.to_string())))
            .collect();
        let [seconds, baseline, ratio, nanoseconds_per_number] =
            [0, 1, 2, 3].map(|column| compute_quantile(runs.iter().map(|run| run[column]), 0.5));
        let (baseline, ratio) = if baseline > 0.0 {
            (format_seconds(baseline), format!("{ratio:.0}×"))
        } else {
            Default::default()
        };
        println!(
            "{name:12} {:>10} {baseline:>10} {ratio:>8} {nanoseconds_per_number:>13.2} ns",
            format_seconds(seconds)
        );
    }
}
