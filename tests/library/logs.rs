//! Texts of several grids, their notes, labels and rules lines.

use crate::support::random_grid;
use digitwalk::grid::{
    Grid, Moves, Rules,
    file::Contents,
    text::{self, Format},
};
use digitwalk::storage::format_size_report;

const KING: Rules = Rules {
    moves: Moves::King,
    stay: false,
    from_zero: false,
};

/// The sizes of the grids in a text, or the error.
fn format_sizes(text: &str, size: Option<&str>) -> String {
    match text::read(text, size.map(|size| size.parse().unwrap())) {
        Ok(found) => found
            .iter()
            .map(|found| found.grid.size().to_string())
            .collect::<Vec<_>>()
            .join(" "),
        Err(error) => error.to_string(),
    }
}

fn generate_bare_text(size: &str, seed: u64) -> String {
    text::write(&random_grid(size, seed), Format::Bare)
}

#[test]
fn what_is_ambiguous_names_the_flag_that_resolves_it() {
    let flat = generate_bare_text("8x14", 1).replace('\n', "");
    let gap_lost = [
        generate_bare_text("6", 1),
        "\n".into(),
        generate_bare_text("6", 2),
        generate_bare_text("6", 3),
    ]
    .concat();
    let scored = generate_bare_text("8x14", 1) + "4498\n";
    for (text, size, expected) in [
        (&*flat, "8x14", "8×14"),
        (&flat, "1x112", "1×112"),
        (&gap_lost, "6", "6×6 6×6 6×6"),
        (&scored, "8x14", "8×14"),
        ("0,1,2\n5,9,4\n8,1,1\n2,9,2\n", "3", "3×3"),
        ("0,1,2\n5,9,4\n8,1,1\n2,9,2\n", "4x3", "4×3"),
        ("0,5,9,4\n1,8,1,1\n2,2,9,2\n", "3", "3×3"),
        ("123\n456\n\n789\n123\n456\n", "5x3", "5×3"),
    ] {
        let message = match text::read(text, None) {
            Ok(found) => format_size_report(&found).unwrap_or_default(),
            Err(error) => error.to_string(),
        };
        assert!(message.contains("--size"), "{text}");
        assert_eq!(format_sizes(text, Some(size)), expected, "{text}");
    }
    assert!(
        format_sizes(&generate_bare_text("6", 1), Some("4x9"))
            .contains("is 6×6, but --size is 4×9")
    );
    assert_eq!(format_sizes(&generate_bare_text("3x112", 1), None), "3×112");
}

#[test]
fn a_count_of_cases_must_be_true() {
    assert_eq!(
        format_sizes("3\n1\n5\n2\n1 2\n3 4\n1\n7\n", None),
        "1×1 2×2 1×1"
    );
    assert!(
        format_sizes("3\n4\n1234\n1234\n1234\n1234\n", None).contains("count of cases, which is 1")
    );
    assert_eq!(
        format_sizes(
            &[
                "2\n".into(),
                generate_bare_text("4x5", 1),
                "\n".into(),
                generate_bare_text("4x5", 2)
            ]
            .concat(),
            None
        ),
        "4×5 4×5"
    );
}

#[test]
fn labels_past_nine_are_left_out() {
    let grid = random_grid("12", 1);
    let rows = text::write(&grid, Format::Tsv).replace('\t', ",");
    let table: String = rows
        .lines()
        .enumerate()
        .map(|(label, row)| format!("{label},{row}\n"))
        .collect();
    assert_eq!(table.parse().as_ref(), Ok(&grid));
    assert_eq!(
        format!(",0,1,2,3,4,5,6,7,8,9,10,11\n{table}").parse(),
        Ok(grid)
    );
}

#[test]
fn a_size_line_decides_between_labels_and_cells() {
    let table = ",1,2,3\n1,6,7,8\n2,0,1,2\n3,4,5,6\n";
    assert_eq!(format_sizes(&format!("4\n{table}"), None), "4×4");
    assert_eq!(format_sizes(&format!("3\n{table}"), None), "3×3");
    assert_eq!(format_sizes(table, Some("3")), "3×3");
}

#[test]
fn a_rules_line_is_read_or_refused() {
    let rules = |text: &str| {
        text::read(text, None)
            .map(|found| found[0].rules)
            .map_err(|error| error.to_string())
    };
    assert_eq!(rules("# Rules: King\n123\n"), Ok(Some(KING)));
    assert_eq!(rules("123\n# rules: see the statement\n"), Ok(None));
    assert!(
        rules("123\n# rules: kign\n")
            .unwrap_err()
            .starts_with("line 2: \"kign\" is not a rule")
    );
}

#[test]
fn a_save_sets_the_rules_line_and_keeps_scores() {
    let saved = |old: &str, grid: &str, rules| {
        Contents::from(old.to_owned()).with_grid(&grid.parse().unwrap(), rules)
    };
    for (old, grid, rules, new) in [
        (
            "# The answer is 4.\n123",
            "123",
            Rules::default(),
            "# The answer is 4.\n123",
        ),
        (
            "# The answer is 4.\n123",
            "124",
            Rules::default(),
            "# The answer is 4.\n124",
        ),
        (
            "123\r\nScore: 3 of 2019\r\n",
            "123",
            KING,
            "123\r\nScore: 3 of 2019\r\n# rules: king\r\n",
        ),
        ("123\n# rules: king\n", "123", Rules::default(), "123\n"),
        (
            "puts(\"123\");\n// rules: stay\n",
            "123",
            KING,
            "puts(\"123\");\n// rules: king\n",
        ),
        (
            "{\"score\": 33, \"grid\": [[1,2,3]]}",
            "124",
            Rules::default(),
            "{\"score\": 33, \"grid\": [[1,2,4]]}",
        ),
    ] {
        assert_eq!(
            saved(old, grid, rules),
            Some(new.to_owned().into()),
            "{old}"
        );
    }
    assert_eq!(
        saved("[[1,2,3]]", "123", KING),
        None,
        "JSON has no comments"
    );
    assert_eq!(saved("123\n456\n\n123\n456\n", "123\n456", KING), None);
}

/// Every later release must go on reading these.
#[test]
fn grid_files_of_format_1_open() {
    for (text, size) in [
        ("2\n1 2\n3 4\n", "2×2"),
        ("2 1\n1\n5\n", "2×1"),
        ("1 2\n12\n", "1×2"),
        ("0123\n4567\n", "2×4"),
        ("1\n1\n", "1×1"),
    ] {
        assert_eq!(format_sizes(text, None), size);
    }
}

#[test]
fn a_small_grid_beside_larger_ones_is_never_dropped() {
    let sample = crate::support::SAMPLE;
    assert_eq!(
        format_sizes(&format!("123\n456\n\n{sample}"), None),
        "2×3 4×4"
    );
    assert_eq!(
        format_sizes(&format!("{sample}try 3\n11\n11\n"), None),
        "4×4 2×2"
    );
    assert_eq!(
        format_sizes(&format!("{sample}\n123\n456\n789\n"), None),
        "4×4 3×3"
    );
}

#[test]
fn submissions_and_dated_logs_give_their_grid() {
    let grid = random_grid("8x14", 1);
    let text = text::write(&grid, Format::Bare);
    let rows: Vec<_> = text.lines().collect();
    let each =
        |before: &str, after: &str| [before, &rows.join(&[after, before].concat()), after].concat();
    for form in [
        format!("fn main() {{\n  println!(r#\"{}\"#);\n}}\n", text.trim()),
        format!("let rows = [{}];\n", each("r#\"", "\"#, ")),
        each("out.write(\"", "\");\nout.newLine();\n"),
        each("cout << \"", "\";\ncout << endl;\n"),
        format!("puts %w[{}]\n", rows.join(" ")),
        format!("print(*\"{}\".split(), sep=\"\\n\")\n", rows.join(" ")),
        format!("2024-03-11 12:03:44,123 INFO new best 437\n{text}"),
        format!("{{\"time\": \"2024-03-11T12:03:44Z\", \"grid\": {rows:?}}}\n"),
        format!("{text}\nflat: {}\n", rows.concat()),
    ] {
        assert_eq!(form.parse().as_ref(), Ok(&grid), "{form}");
    }
}

#[test]
fn scores_are_not_a_grid_and_a_grid_is_not_a_note() {
    let grid = generate_bare_text("8x14", 1);
    let scores = format!("1111\n1112\n1113\n\n{grid}");
    assert_eq!(format_sizes(&scores, None), "3×4 8×14");
    assert_eq!(format_sizes(&scores, Some("8x14")), "8×14");
    assert_eq!(format_sizes(&format!("3 4\n{scores}"), None), "3×4 8×14");
    assert_eq!(
        format_sizes(&format!("{grid}\n14\n{grid}"), Some("8x14")),
        "8×14 8×14"
    );

    let flat = format!(
        "{grid}\nflat: {}\n",
        generate_bare_text("8x14", 2).replace('\n', "")
    );
    assert!(format_size_report(&text::read(&flat, None).unwrap()).is_some());
}

/// Every later release must go on reading these, and the header comment of a recovery file.
#[test]
fn grid_files_of_format_2_open() {
    for (text, size, rules) in [
        ("2 3\n1 _ 3\n_ _ _\n# rules: king\n", "2×3", Some(KING)),
        ("2 3\n1_3\n___\n", "2×3", None),
        ("_23\n45_\n", "2×3", None),
        ("1234567890123456\n", "1×16", None),
        (
            "# {\"format\":1,\"king\":true,\"stay\":false,\"from_zero\":true,\"file\":null}\n2\n1 2\n3 4\n",
            "2×2",
            None,
        ),
    ] {
        assert_eq!(format_sizes(text, None), size);
        assert_eq!(text::read(text, None).unwrap()[0].rules, rules);
    }
}

#[test]
fn blank_fields_dots_color_codes_and_quote_marks_are_read() {
    for text in [
        ",2,3\n4,,6\n7,8,\n",
        "\t2\t3\n4\t\t6\n7\t8\t\n",
        ".23\n4.6\n78.\n",
        "> _23\n> 4_\x1b[33m6\x1b[0m\n> 78_\n",
    ] {
        assert_eq!(text.parse::<Grid>(), "_23\n4_6\n78_".parse(), "{text}");
    }
}

#[test]
fn a_patch_error_names_every_reason() {
    let contents = Contents::from("int g[2][2] = {{1, 2}, {3, 4}};".to_owned());
    let error = contents
        .patch_grid(None, &"1_3".parse().unwrap(), None)
        .unwrap_err();
    assert_eq!(
        error.to_string(),
        "this source code cannot hold an empty cell or change its shape"
    );
}

#[test]
fn a_patch_error_names_the_reading_that_would_change() {
    for (original, grid, expected) in [
        (
            "puts(\"5 2 3\");\nputs(\"4 5 6\");",
            "[[1,2,3,4,5,6,7,8,9,0,1,2,3,4,5,6]]",
            "no literal has two or more rows and columns",
        ),
        (
            "5 2\n4 5\n",
            "2\n1 2\n4 5\n",
            "this 2×2 grid would be read as 1×2",
        ),
        (
            "A,B,C\n5,2,3\n4,5,6\n",
            "52\n45\n",
            "this table cannot change its shape",
        ),
    ] {
        let result =
            Contents::from(original.to_owned()).patch_grid(None, &grid.parse().unwrap(), None);
        let message = result.unwrap_err().to_string();
        assert!(message.contains(expected), "{message}");
    }
}
