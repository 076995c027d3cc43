//! A write changes only the cells, the size line and the rules line, or else leaves a backup.

use std::{fs, path::Path};

use crate::support::{SAMPLE, any_grid, any_rules, create_seeded_config, random_grid};
use digitwalk::{
    grid::{
        Grid, Rules, Size,
        file::{Contents, MAX_INPUT_BYTES},
        get_cell_char,
    },
    storage::{PendingWrite, RulesLine, SourceFile},
};
use proptest::prelude::*;

/// A file syntax: the text before and after the grid, and the text around each row's cells.
#[derive(Clone, Copy, Debug)]
struct Template {
    header: &'static str,
    row_start: &'static str,
    cell_separator: &'static str,
    row_end: &'static str,
    row_separator: &'static str,
    footer: &'static str,
    is_code: bool,
}

const PLAIN: Template = Template {
    header: "# my best, answer 17\n",
    row_start: "",
    cell_separator: " ",
    row_end: "",
    row_separator: "\n",
    footer: "\n# score: 16 points\n",
    is_code: false,
};

const PYTHON: Template = Template {
    header: "import sys\ngrid = [\n",
    row_start: "    [",
    cell_separator: ", ",
    row_end: "]",
    row_separator: ",\n",
    footer: "\n]\nanswer = 1\n",
    is_code: true,
};

const TEMPLATES: &[Template] = &[
    PLAIN,
    Template {
        header: "",
        cell_separator: "",
        row_separator: "\r\n",
        footer: "\r\n",
        ..PLAIN
    },
    Template {
        header: "",
        cell_separator: ",",
        footer: "\n",
        ..PLAIN
    },
    Template {
        header: "search finished\n",
        footer: "\nscore: 8140\n",
        ..PLAIN
    },
    Template {
        header: "Notes\n\n",
        row_start: "| ",
        cell_separator: " | ",
        row_end: " |",
        footer: "\n\nThe end\n",
        ..PLAIN
    },
    PYTHON,
    Template {
        header: "{\"grid\": [\n",
        footer: "\n], \"score\": 1.5}\n",
        ..PYTHON
    },
    Template {
        header: "int grid[4][4] = {\n",
        row_start: "{",
        row_end: "}",
        footer: "\n};\nint points = 16;\n",
        ..PYTHON
    },
    // A log whose last grid is truncated, and a text that does not parse.
    Template {
        header: "4\n",
        footer: "\nscore: 16\n4\n1 2 3 4\n5 6",
        ..PLAIN
    },
    Template {
        footer: ",\n    [1, 2",
        ..PYTHON
    },
];

impl Template {
    fn render_grid(&self, grid: &Grid) -> String {
        let mut rows = Vec::new();
        for row in grid.rows() {
            let cells: Vec<_> = row
                .iter()
                .map(|&cell| get_cell_char(cell).to_string())
                .collect();
            let cells = cells.join(self.cell_separator);
            rows.push(format!("{}{cells}{}", self.row_start, self.row_end));
        }
        let body = rows.join(self.row_separator);
        format!("{}{body}{}", self.header, self.footer)
    }
}

fn create_source_file(path: &Path, text: &str) -> SourceFile {
    fs::write(path, text).unwrap();
    SourceFile::new(path, None, Some(text.to_owned().into()))
}

fn prepare_sample(path: &Path, source: Option<&SourceFile>) -> anyhow::Result<PendingWrite> {
    let grid = SAMPLE.parse().unwrap();
    PendingWrite::prepare_grid(path, &grid, Rules::default(), RulesLine::Keep, source)
}

fn commit_and_read_backup(pending: PendingWrite) -> Option<String> {
    let backup_path = pending.commit().unwrap().backup_path?;
    Some(fs::read_to_string(backup_path).unwrap())
}

/// Generates 4×4 grids with and without an empty cell, and grids of other sizes.
fn generate_edited_grid() -> impl Strategy<Value = Grid> {
    let same_size = (any::<u64>(), 0..48_usize).prop_map(|(seed, empty_index)| {
        let mut digits = random_grid("4", seed).digits().to_vec();
        if let Some(cell) = digits.get_mut(empty_index) {
            *cell = None;
        }
        Grid::new(Size::new(4, 4).unwrap(), digits)
    });
    prop_oneof![same_size, any_grid(6)]
}

proptest! {
    #![proptest_config(create_seeded_config(300))]

    #[test]
    fn a_save_changes_only_the_grid_or_leaves_a_backup(
        template in prop::sample::select(TEMPLATES),
        seed: u64,
        grid in generate_edited_grid(),
        rules in any_rules(),
        rules_line in prop::sample::select(&[RulesLine::Keep, RulesLine::Update][..]),
    ) {
        let directory = tempfile::tempdir().unwrap();
        let path = directory.path().join("grid");
        let old_text = template.render_grid(&random_grid("4", seed));
        let source = create_source_file(&path, &old_text);
        let pending = PendingWrite::prepare_grid(&path, &grid, rules, rules_line, Some(&source)).unwrap();
        let question = pending.format_question().unwrap_or_default();
        let backup = commit_and_read_backup(pending);

        let new_text = fs::read_to_string(&path).unwrap();
        let parsed = Contents::from(new_text.clone()).grids(None).unwrap();
        prop_assert_eq!(parsed.len(), 1);
        prop_assert_eq!(&parsed[0].grid, &grid);
        let has_rules = parsed[0].rules.unwrap_or_default() == rules;
        prop_assert!(has_rules || rules_line == RulesLine::Keep || question.contains("rules"));
        prop_assert_eq!(question.contains("backup"), backup.is_some());
        if let Some(backup) = backup {
            prop_assert_eq!(backup, old_text);
            return Ok(());
        }

        let may_add_rules = rules_line == RulesLine::Update && !template.is_code;
        let is_added_rules_line = |line: &&str| may_add_rules && line.starts_with("# rules:");
        let lines = new_text.split_inclusive('\n');
        let new_text: String = lines.filter(|line| !is_added_rules_line(line)).collect();
        prop_assert!(!new_text.contains("rules"), "{}", new_text);
        prop_assert!(new_text.starts_with(template.header), "{}", new_text);
        prop_assert!(new_text.ends_with(template.footer), "{}", new_text);
        let is_full = grid.digits().iter().all(Option::is_some);
        prop_assert!(!template.is_code || !new_text.contains('_'), "{}", new_text);
        if is_full && grid.size() == Size::new(4, 4).unwrap() {
            prop_assert_eq!(new_text, template.render_grid(&grid));
        }
    }
}

#[test]
fn another_file_is_backed_up_and_an_identical_backup_is_reused() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("notes");
    for _ in 0..2 {
        fs::write(&path, "my notes\n").unwrap();
        let pending = prepare_sample(&path, None).unwrap();
        let question = pending.format_question().unwrap();
        assert!(question.ends_with("already exists. Replace it? A backup will be made."));
        assert_eq!(commit_and_read_backup(pending).unwrap(), "my notes\n");
    }
    assert_eq!(fs::read_dir(&directory).unwrap().count(), 2);
    assert_eq!(
        commit_and_read_backup(prepare_sample(&path, None).unwrap()),
        None
    );
}

#[test]
fn a_file_that_changes_before_the_commit_is_backed_up() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("grid");
    let source = create_source_file(&path, &random_grid("4", 1).to_string());
    let pending = prepare_sample(&path, Some(&source)).unwrap();
    assert_eq!(pending.format_question(), None);
    fs::write(&path, "newer text\n").unwrap();
    assert_eq!(commit_and_read_backup(pending).unwrap(), "newer text\n");
}

#[test]
fn a_file_that_exceeds_the_input_limit_is_backed_up() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("large");
    let length = MAX_INPUT_BYTES + 1;
    fs::File::create(&path).unwrap().set_len(length).unwrap();
    let receipt = prepare_sample(&path, None).unwrap().commit().unwrap();
    assert_eq!(
        fs::metadata(receipt.backup_path.unwrap()).unwrap().len(),
        length
    );
}

#[test]
fn the_question_for_a_recovered_grid_names_every_loss() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("main.cpp");
    let program = "int grid[3][3] = {{1, 2, 3}, {4, 5, 6}, {7, 8, 9}};\nint main() {}\n";
    fs::write(&path, program).unwrap();
    let pending = prepare_sample(&path, Some(&SourceFile::new(&path, None, None))).unwrap();
    let question = pending.format_question().unwrap();
    for expected in ["may have changed", "cannot be kept", "Replace it", "backup"] {
        assert!(question.contains(expected), "{question}");
    }
    assert_eq!(commit_and_read_backup(pending).unwrap(), program);
}

#[test]
fn a_new_name_gets_the_layout_of_the_source() {
    let directory = tempfile::tempdir().unwrap();
    let old_text = PYTHON.render_grid(&random_grid("4", 1));
    let source = create_source_file(&directory.path().join("old.py"), &old_text);
    let path = directory.path().join("new.py");
    let pending = prepare_sample(&path, Some(&source)).unwrap();
    assert_eq!(pending.format_question(), None);
    assert_eq!(commit_and_read_backup(pending), None);
    let expected = PYTHON.render_grid(&SAMPLE.parse().unwrap());
    assert_eq!(fs::read_to_string(path).unwrap(), expected);
}

#[test]
fn several_grids_and_a_directory_are_refused() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("log");
    for log in [SAMPLE, "1234367801549111\n"].map(|text| text.repeat(2)) {
        fs::write(&path, log).unwrap();
        let error = prepare_sample(&path, None).unwrap_err();
        assert!(error.to_string().contains("2 grids"), "{error}");
    }
    assert!(prepare_sample(directory.path(), None).is_err());
}

#[test]
fn an_export_replaces_a_picture_and_never_a_grid() {
    let directory = tempfile::tempdir().unwrap();
    let path = directory.path().join("picture");
    let prepare_picture = || PendingWrite::prepare_export(&path, "<svg/>".to_owned().into());
    fs::write(&path, SAMPLE).unwrap();
    assert!(prepare_picture().is_err());
    fs::write(&path, "<svg>1</svg>").unwrap();
    assert!(commit_and_read_backup(prepare_picture().unwrap()).is_some());
}
