//! Properties of reading and patching, for grids in many layouts and with corrupted rows.

use crate::support::{any_grid, any_rules, create_seeded_config, random_grid};
use digitwalk::grid::{
    Grid,
    file::Contents,
    text::{self, Format},
};
use digitwalk::storage::format_size_report;
use proptest::{
    prelude::*,
    sample::{Index, select},
};

/// How a grid may be written: what stands before the rows, around each row, between them, and after.
#[derive(Clone, Copy, Debug)]
struct Layout {
    head: &'static str,
    row: [&'static str; 3],
    between: &'static str,
    tail: &'static str,
}

const fn create_line_layout(
    before: &'static str,
    separator: &'static str,
    after: &'static str,
) -> Layout {
    Layout {
        head: "",
        row: [before, separator, after],
        between: "\n",
        tail: "\n",
    }
}

#[rustfmt::skip]
const LAYOUTS: &[Layout] = &[
    create_line_layout("", "", ""),
    create_line_layout("", " ", ""),
    create_line_layout("", ",", ""),
    create_line_layout("", "\t", ""),
    create_line_layout("\"", "\",\"", "\""),
    create_line_layout("| ", " | ", " |"),
    create_line_layout("[", ", ", "]"),
    create_line_layout("  \"", "", "\","),
    create_line_layout("print(\"", "", "\")"),
    create_line_layout("puts(\"", " ", "\");"),
    Layout { head: "My grid\n", tail: "\nPoints: 12\n", ..create_line_layout("", "", "") },
    Layout { head: "print(\"\"\"", tail: "\"\"\")\n", ..create_line_layout("", "", "") },
    Layout { head: "print(\"", between: "\\n", tail: "\")\n", ..create_line_layout("", "", "") },
    Layout { head: "[", between: ", ", tail: "]\n", ..create_line_layout("[", ", ", "]") },
    Layout { head: "{\"grid\": [", between: ", ", tail: "]}\n", ..create_line_layout("\"", "", "\"") },
    Layout { head: "\\begin{pmatrix}\n", between: " \\\\\n", tail: "\n\\end{pmatrix}\n", ..create_line_layout("", " & ", "") },
];

type Cells = Vec<Vec<String>>;

fn get_cells(grid: &Grid) -> Cells {
    let rows = text::write(grid, Format::Contest);
    let row = |line: &str| line.split(' ').map(String::from).collect();
    rows.lines().skip(1).map(row).collect()
}

impl Layout {
    fn write(self, cells: &Cells) -> String {
        let [before, separator, after] = self.row;
        let row = |cells: &Vec<String>| [before, &cells.join(separator), after].concat();
        let rows: Vec<_> = cells.iter().map(row).collect();
        [self.head, &rows.join(self.between), self.tail].concat()
    }
}

/// A corruption of one row.
#[derive(Clone, Debug)]
enum RowMutation {
    /// Some of its cells are replaced.
    Replace(Vec<Index>, &'static str),
    /// All of its cells are.
    ReplaceAll(&'static str),
    /// One thing stands instead of the whole row.
    Elide(&'static str),
    /// Something comes before a cell, or after the last.
    Insert(Index, &'static str),
    /// It ends early.
    Truncate(Index),
    /// Its separators are in another encoding.
    Garble,
}

impl RowMutation {
    fn apply_to(&self, row: &mut Vec<String>) {
        let width = row.len();
        match self {
            Self::Replace(indexes, with) => {
                for index in indexes.iter().take((width - 1) / 2) {
                    row[index.index(width)] = (*with).into();
                }
            }
            Self::ReplaceAll(with) => row.fill((*with).into()),
            Self::Elide(with) => *row = vec![(*with).into()],
            Self::Insert(index, extra) => row.insert(index.index(width + 1), (*extra).into()),
            Self::Truncate(length) => row.truncate(1 + length.index(width - 1)),
            Self::Garble => *row = vec![row.join("\u{fffd}\u{fffd}")],
        }
    }
}

fn any_mutation() -> impl Strategy<Value = RowMutation> {
    let typos = &[
        "l", "O", "x", "?", "-", "*", "é", "%", ":", "=", "(", "\"", "12", "-1", "NA", "null",
        "nan", "#N/A", "foo", "\u{fffd}",
    ][..];
    let extras = &["7", "x", "Best: ", " <- best", "\u{fffd}", "NA"][..];
    prop_oneof![
        5 => (prop::collection::vec(any::<Index>(), 1..4), select(typos)).prop_map(|(indexes, with)| RowMutation::Replace(indexes, with)),
        1 => select(&["NA", "null", "nan", "?", "#N/A", "x"][..]).prop_map(RowMutation::ReplaceAll),
        1 => select(&["...", "null", "None", "…"][..]).prop_map(RowMutation::Elide),
        2 => (any::<Index>(), select(extras)).prop_map(|(index, extra)| RowMutation::Insert(index, extra)),
        1 => any::<Index>().prop_map(RowMutation::Truncate),
        1 => Just(RowMutation::Garble),
    ]
}

proptest! {
    #![proptest_config(create_seeded_config(6000))]

    #[test]
    fn a_malformed_row_never_shrinks_a_grid_silently(
        (rows, columns, count) in (3..10_usize, 3..15_usize, 1..4_u64),
        (seed, which, row) in any::<(u32, Index, Index)>(),
        layout in select(LAYOUTS),
        mutation in any_mutation(),
    ) {
        let size = format!("{rows}x{columns}");
        let mut grids: Vec<_> = (0..count).map(|n| get_cells(&random_grid(&size, u64::from(seed) + n))).collect();
        let mutated = which.index(grids.len());
        let row = &mut grids[mutated][row.index(rows)];
        mutation.apply_to(row);
        // A row that is cut down to the true size of the rest is a size line.
        let gives_size = |size: &[usize]| row.concat() == size.iter().map(usize::to_string).collect::<String>();
        prop_assume!(!gives_size(&[rows - 1, columns]) && !gives_size(&[columns]));
        let text = grids.iter().map(|cells| layout.write(cells)).collect::<Vec<_>>().join("next run\n");
        if let Ok(found) = text::read(&text, None) {
            let whole = found.iter().filter(|found| found.grid.size().cell_count() == rows * columns);
            let is_complete = (found.len(), whole.count()) == (grids.len(), grids.len());
            prop_assert!(is_complete || format_size_report(&found).is_some(), "{}", text);
        }
    }
}

proptest! {
    #![proptest_config(create_seeded_config(1000))]

    #[test]
    fn a_log_gives_each_of_its_grids(
        (size, count, seed) in (select(&["8x14", "6", "4x7"][..]), 3..6_u64, any::<u32>()),
        layout in select(LAYOUTS),
        note in select(&["\n", "Points: 66\n", "437\n", "\n----------\n", "# run 2\n", "[12:03:44] iter 90, best 437, T=0.35\n"][..]),
    ) {
        let grids: Vec<_> = (0..count).map(|n| random_grid(size, u64::from(seed) + n)).collect();
        let text: String = grids.iter().map(|grid| layout.write(&get_cells(grid)) + note).collect();
        let found = text::read(&text, Some(grids[0].size())).map_err(|error| TestCaseError::fail(format!("{error}\n{text}")))?;
        prop_assert!(found.iter().map(|found| &found.grid).eq(&grids), "{}", text);
        if size == "8x14" {
            let inferred = text::read(&text, None);
            prop_assert!(inferred.is_ok_and(|found| found.iter().map(|found| &found.grid).eq(&grids)), "{}", text);
        }
    }

    #[test]
    fn grids_that_are_appended_keep_their_rules(log in prop::collection::vec((any_grid(4), any_rules()), 1..4)) {
        let text: String = log.iter().map(|(grid, rules)| text::write_with_rules(grid, *rules, Format::Contest)).collect();
        let found = text::read(&text, None).map_err(|error| TestCaseError::fail(format!("{error}\n{text}")))?;
        let found: Vec<_> = found.into_iter().map(|found| (found.grid, found.rules.unwrap_or_default())).collect();
        prop_assert_eq!(found, log, "{}", text);
    }
}

proptest! {
    #![proptest_config(create_seeded_config(3000))]

    #[test]
    fn sequential_cells_are_never_removed_silently(
        (side, seed) in (3..7_usize, any::<u32>()),
        (first_column_label, first_row_label, first_labeled_row) in (0..3_usize, 0..2_usize, 0..3_usize),
        empty_column in prop::option::of(any::<Index>()),
        (row, empty_cell) in select(&[
            (["", ",", ""], ""),
            (["", ",", ","], ""),
            ([",", ",", ","], ""),
            (["", "\t", ""], ""),
            (["", " ", ""], "_"),
            (["| ", " | ", " |"], " "),
            (["", ",0;", ",0"], "0"),
        ][..]),
    ) {
        let size = side.to_string();
        let mut cells = get_cells(&random_grid(&size, seed.into()));
        cells[0] = (0..side).map(|column| (first_column_label + column).saturating_sub(1).to_string()).collect();
        for (index, row) in cells[first_labeled_row..].iter_mut().enumerate() {
            row[0] = (first_row_label + index).to_string();
        }
        if let Some(column) = empty_column {
            cells[0][column.index(side)] = empty_cell.into();
        }
        let text = create_line_layout(row[0], row[1], row[2]).write(&cells);
        for cell in cells.iter_mut().flatten().filter(|cell| cell.trim().is_empty()) {
            *cell = "_".into();
        }
        let sized = text::read(&text, Some(size.parse().unwrap())).map(|found| get_cells(&found[0].grid));
        prop_assert_eq!(sized.as_ref(), Ok(&cells), "{}", text);
        if let Ok(found) = text::read(&text, None) {
            prop_assert!(get_cells(&found[0].grid) == cells || format_size_report(&found).is_some(), "{}", text);
        }
    }
}

proptest! {
    #![proptest_config(create_seeded_config(1000))]

    #[test]
    fn a_patch_changes_only_cells(layout in select(LAYOUTS), seed: u32, edited in any_grid(5)) {
        let old_cells = get_cells(&random_grid("4", seed.into()));
        let original = layout.write(&old_cells);
        let contents = Contents::from(original.clone());
        prop_assume!(contents.grids(None).is_ok());
        let Ok(patched) = contents.patch_grid(None, &edited, None) else {
            return Ok(());
        };
        let actual = str::from_utf8(patched.contents.as_bytes()).unwrap();
        let format_with_empty_cell = |empty_cell: &str| {
            let mut cells = get_cells(&edited);
            cells.iter_mut().flatten().filter(|cell| *cell == "_").for_each(|cell| *cell = empty_cell.into());
            layout.write(&cells)
        };
        let is_expected = ["_", "", " "].map(format_with_empty_cell).iter().any(|expected| expected == actual);
        prop_assert!(is_expected, "{} became {}", original, actual);
        prop_assert!(!(actual.contains('_') && actual.starts_with('[')), "{}", actual);
    }
}
