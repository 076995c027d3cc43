//! The text format, as people really save and mistype it.

use crate::support::{SAMPLE, any_grid, create_seeded_config, random_grid};
use digitwalk::grid::{
    Cell, Digit, Grid, RandomGridSpec, Rules,
    file::Contents,
    text::{self, Format},
};
use proptest::prelude::*;

/// The sample, in many layouts.
const FORMS: &[&str] = &[
    SAMPLE,
    "\u{feff}4\r\n1 2 3 4\r\n3 6 7 8\r\n0 1 5 4\r\n9 1 1 1",
    "4 4\r1\t2\t3\t4\r3\t6\t7\t8\r0\t1\t5\t4\r9\t1\t1\t1\r",
    "1E+00,2E+00,3,4\n3,6,7,8\n0,1,5,4\n9,1,1,1\n",
    "4x4\n1234\n3678\n0154\n9111\n",
    "4 1 2 3 4 3 6 7 8 0 1 5 4 9 1 1 1",
    "4\n1 2 3 4 3 6\n7 8 0 1 5 4\n9 1 1 1\n",
    "\n  1\u{a0}2 3 4\n\n  3 6 7 8\n\n  0 1 5 4\n\n  9 1 1 1  \n\n",
    "4,,,\n1,2,3,4\n3,6,7,8\n0,1,5,4\n9,1,1,1\n,,,\n",
    "\"1\";\"2\";\"3\";\"4\"\n\"3\";\"6\";\"7\";\"8\"\n\"0\";\"1\";\"5\";\"4\"\n\"9\";\"1\";\"1\";\"1\"\n",
    "sep=,\n,1,2,3,4,\n,3,6,7,8,\n,0,1,5,4,\n,9,1,1,1,\n",
    "[[1,2,3,4],[3,6,7,8],[0,1,5,4],[9,1,1,1]]",
    "{\"n\": 4, \"grid\": [\n  [1, 2, 3, 4],\n  [3, 6, 7, 8],\n  [0, 1, 5, 4],\n  [9, 1, 1, 1]\n]}",
    "grid = ['1234', '3678', '0154', '9111']",
    "array([[1., 2., 3., 4.],\n       [3., 6., 7., 8.],\n       [0., 1., 5., 4.],\n       [9., 1., 1., 1.]])",
    "int grid[4][4] = {\n  {1, 2, 3, 4}, // top\n  {3, 6, 7, 8},\n  /* middle */\n  {0, 1, 5, 4},\n  {9, 1, 1, 1},\n};",
    "let grid = vec![vec![1, 2, 3, 4], vec![3, 6, 7, 8], vec![0, 1, 5, 4], vec![9, 1, 1, 1]];",
    "| 1 | 2 | 3 | 4 |\n|---|---|---|---|\n| 3 | 6 | 7 | 8 |\n| 0 | 1 | 5 | 4 |\n| 9 | 1 | 1 | 1 |\n",
    "print(\"\"\"1234\n3678\n0154\n9111\"\"\")\n",
    "print('1 2 3 4\\n3 6 7 8\\n0 1 5 4\\n9 1 1 1')\n",
    "#include <iostream>\nint main() {\n  std::cout << \"1234\" << std::endl << \"3678\" << std::endl;\n  std::cout << \"0154\\n\";\n  std::cout << \"9111\\n\";\n  return 0;\n}\n",
    "g[0] = \"1234\";\ng[1] = \"3678\";\ng[2] = \"0154\";\ng[3] = \"9111\";\n",
    "$$\\begin{array}{cccc} 1 & 2 & 3 & 4 \\\\ \\hline 3 & 6 & 7 & 8 \\\\ 0 & 1 & 5 & 4 \\\\ 9 & 1 & 1 & 1 \\end{array}$$",
    "const GRID: [[u8; 4]; 4] = [[1, 2, 3, 4], [3, 6, 7, 8], [0, 1, 5, 4], [9, 1, 1, 1]];",
    "var grid = [4][4]int{\n  {1, 2, 3, 4},\n  {3, 6, 7, 8},\n  {0, 1, 5, 4},\n  {9, 1, 1, 1},\n}\n",
    "MOVES = [(-1, 0), (0, -1),\n  (0, 1), (1, 0)]\nROWS = \"\"\"\n1234\n3678\n0154\n9111\n\"\"\"\nstack = [[0, 0]]\n",
    "int dx[] = {0, 1, 0, -1}, dy[] = {1, 0, -1, 0};\nint seen[12][12] = {0};\nchar g[4][5] = {\"1234\", \"3678\", \"0154\", \"9111\"};\n",
    "order [np.int64(2), np.int64(0)] of [5, 5, 2, 0]\n1 2 3 4\n3 6 7 8\n0 1 5 4\n9 1 1 1\n",
    "{\"meta\": {\"url\": \"a//b#2\"}, \"path\": [[0, 1], [1, 1]], \"cells\": [[1,2,3,4],[3,6,7,8],[0,1,5,4],[9,1,1,1]], \"stay\": false}",
    "A = [1 2 3 4; 3 6 7 8; 0 1 5 4; 9 1 1 1];",
    "[\n [\n  1,\n  2,\n  3,\n  4\n ],\n [\n  3,\n  6,\n  7,\n  8\n ],\n [0, 1,\n  5, 4], [9, 1,\n 1, 1]\n]",
    "   0  1  2  3\n0  1  2  3  4\n1  3  6  7  8\n2  0  1  5  4\n3  9  1  1  1\n",
    "     [,1] [,2] [,3] [,4]\n[1,]    1    2    3    4\n[2,]    3    6    7    8\n[3,]    0    1    5    4\n[4,]    9    1    1    1\n",
    "row,a,b,c,d\nr1,1,2,3,4\nr2,3,6,7,8\nr3,0,1,5,4\nr4,9,1,1,1\n",
    "1\n4\n1 2 3 4\n3 6 7 8\n0 1 5 4\n9 1 1 1\n",
    "1 2 3 4\n3 6 7 8\n\n0 1 5 4\n9 1 1 1\n",
    "```text\n1 2 3 4\n3 6 7 8\n0 1 5 4\n9 1 1 1\n```\n",
    "Sample 1 of 2\n# from 2019\n1234\n3678\n0154\n9111\nscore : 16\n",
    "样例输入 1\n４\n１ ２ ３ ４\n３ ６ ７ ８\n０ １ ５ ４\n９ １ １ １\n점수 16\n",
];

fn patch_text(original: &str, grid: &Grid) -> Option<String> {
    let patched = Contents::from(original.to_owned())
        .patch_grid(None, grid, None)
        .ok()?;
    String::from_utf8(patched.contents.as_bytes().to_vec()).ok()
}

fn format_error(text: &str) -> String {
    text.parse::<Grid>().expect_err(text).to_string()
}

#[test]
fn every_form_gives_the_same_grid() {
    for form in FORMS {
        assert_eq!(
            form.parse::<Grid>().map(|grid| grid.to_string()).as_deref(),
            Ok(SAMPLE),
            "{form}"
        );
    }
}

#[test]
fn every_form_keeps_its_layout_through_an_edit() {
    let mut grid: Grid = SAMPLE.parse().unwrap();
    grid[Cell::new(1, 2)] = Some(Digit::ZERO);
    for form in FORMS {
        assert_eq!(
            patch_text(form, &grid),
            Some(form.replace(['7', '７'], "0"))
        );
    }
}

#[test]
fn a_new_size_keeps_an_even_layout_and_refuses_any_other() {
    let grid = "567\n890".parse().unwrap();
    assert_eq!(
        patch_text("Mine\r\n2\r\n1,2\r\n3,4\r\n", &grid).unwrap(),
        "Mine\r\n2 3\r\n5,6,7\r\n8,9,0\r\n"
    );
    assert_eq!(
        patch_text("[[1, 2], [3, 4]]", &grid).unwrap(),
        "[[5, 6, 7], [8, 9, 0]]"
    );
    assert_eq!(patch_text("1 2 3 # top\n4 5 6\n7 8 9\n", &grid), None);
    assert_eq!(patch_text("int g[2][2] = {{1, 2}, {3, 4}};", &grid), None);
}

#[test]
fn a_file_keeps_its_encoding() {
    let utf16 = |text: &str| {
        let bytes: Vec<u8> = "\u{feff}"
            .encode_utf16()
            .chain(text.encode_utf16())
            .flat_map(u16::to_le_bytes)
            .collect();
        Contents::read(&bytes[..]).unwrap()
    };
    assert_eq!(
        utf16("é\n123\n").with_grid(&"456".parse().unwrap(), Rules::default()),
        Some(utf16("é\n456\n"))
    );
    let latin1 = Contents::read(&b"R\xe9sultat\n123\n"[..]).unwrap();
    assert_eq!(
        latin1.with_grid(&"456".parse().unwrap(), Rules::default()),
        Some(b"R\xe9sultat\n456\n".to_vec().into())
    );
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let cases = [
        "",
        "hello\n",
        "3\n1 2 3\n4 5\n7 8 9\n",
        "3\n1 2 3\n4 5 6\n",
        "3\n1 2 3\n4 5 6\n7 8 9\n1 1 1\n",
        "123\n4567\n8901\n2345\n",
        "1 2 3\n4 15 6\n7 8 9\n",
        "1 2 3\n4 -5 6\n7 8 9\n",
        "l 2 3\n4 5 6\n7 8 9\n",
        "3\n1 2 3\n4 5 6\n7 8 g\n",
        "1234\n5678\n9O12\n",
        "# 2 3\n4 5 6\n7 8 9\n",
        "#DIV/0!,2,3\n4,5,6\n7,8,9\n",
        "1,2,3\n\"#N/A\",\"#N/A\",\"6\"\n7,8,9\n",
        "1\t2\n3\t4\n###\t6\n",
        "1 2 3\n456\n7 8 9\n",
        "1 2 3\nand then\n7 8 9\n",
        "123\n456\n789\n\n123\n456\n789\n",
        "[[1,2],[3,4],",
        "123\n# rules: king\n",
        "123\nrules: king\n",
        "1 2 3 4 5 6 7 8 9 0 1 2 3 4 5 6",
        "moves = [(0, 1), (-1, 0)]\ngrid = [[1, 2, 3],\n [4, -5, 6]]\n",
        "a = [[1, 2], [3, 4]]\nb = [[1, 2], [3, -4]]\n",
        "dx = [0, 1, 0, 1]\n",
        "\n{\"moves\": \"queen\", \"cells\": [[1, 2], [3, 4]]}",
        "5000000\n1 2\n3 4\n",
        "1 2 3\n4 \u{1b}[31m 6\n",
    ];
    insta::assert_snapshot!(
        cases
            .map(|text| format!("{text:?}\n    {}\n", format_error(text)))
            .concat()
    );
}

#[test]
fn a_true_size_line_wins_over_a_narrow_row() {
    let size = |text: &str| text.parse::<Grid>().unwrap().size().to_string();
    assert_eq!(
        [
            size("1\n1\n"),
            size("2 2\n1 2\n3 4\n"),
            size("5 2\n1 2\n3 4\n"),
            size("7\n")
        ],
        ["1×1", "2×2", "3×2", "1×1"]
    );
}

/// Users keep seeds, so these grids must never change.
#[test]
fn a_seed_gives_the_same_grid_for_ever() {
    insta::assert_snapshot!(format!(
        "{}{}",
        random_grid("3x11", 1),
        RandomGridSpec {
            size: "2x9".parse().unwrap(),
            seed: u64::MAX,
            digits: "137".parse().unwrap()
        }
        .generate_grid()
    ));
}

proptest! {
    #![proptest_config(create_seeded_config(1000))]

    #[test]
    fn what_is_written_reads_back(grid in any_grid(4), format in prop::sample::select(&[Format::Contest, Format::Bare, Format::Json][..])) {
        let tsv = text::write(&grid, Format::Tsv);
        let from_tsv = text::read(&tsv, Some(grid.size())).map(|parsed| parsed[0].grid.clone());
        prop_assert_eq!(from_tsv.as_ref(), Ok(&grid), "{}", tsv);
        let text = text::write(&grid, format);
        prop_assert_eq!(text.parse(), Ok(grid));
    }

    #[test]
    fn any_text_is_a_grid_or_a_clean_message(text in r#"([0-9]{1,3}|[ ,;\n\n\r\[\]{}()#/*"'x.|-]|[a-z]{2}|\x1b|７|\u{2028}){0,30}"#) {
        match text.parse::<Grid>() {
            Ok(grid) => prop_assert_eq!(patch_text(&text, &grid), Some(text)),
            Err(error) => prop_assert!(!error.to_string().contains(char::is_control)),
        }
    }
}
