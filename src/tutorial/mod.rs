//! Lessons: their TOML format, and the check of an attempt. `docs/tutorial.md` describes the format.

mod goal;

use std::{ops::Range, sync::Arc};

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use toml::Spanned;

pub use self::goal::{Attempt, Goal, Verdict};
use crate::{
    catalog::all_examples,
    engine::{Board, MAX_NUMBER, Number},
    escape::escape_control_characters,
    grid::text,
    storage::Puzzle,
    storage::format_size_report,
};

/// An attempt is checked on every key, on the thread that draws the screen.
const MAX_GRID_CELLS: usize = 10_000;
const MAX_FILE_BYTES: usize = 1 << 20;
/// These limits, in characters, keep a lesson on one screen of 80×24.
const MAX_TITLE_LENGTH: usize = 40;
const MAX_TEXT_LENGTH: usize = 300;
const MAX_SENTENCE_LENGTH: usize = 130;

/// The lessons of one file. Invariant: there is at least one, and their titles differ.
#[derive(Debug)]
pub struct Tutorial {
    /// Identifies the tutorial in the stored progress.
    pub title: String,
    pub lessons: Vec<Lesson>,
}

/// Invariant: no string has a control character or a line break.
#[derive(Debug)]
pub struct Lesson {
    pub title: String,
    pub text: String,
    pub task: String,
    pub hint: String,
    pub success: String,
    pub puzzle: Puzzle,
    /// The number that is explained at the start.
    pub candidate: Option<Number>,
    pub goal: Goal,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TutorialTable {
    title: Spanned<String>,
    lesson: Spanned<Vec<Spanned<LessonTable>>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct LessonTable {
    title: Spanned<String>,
    example: Option<Spanned<String>>,
    grid: Option<Spanned<String>>,
    candidate: Option<Number>,
    text: Spanned<String>,
    task: Spanned<String>,
    hint: Spanned<String>,
    success: Spanned<String>,
    goal: Goal,
}

impl Tutorial {
    pub fn load_builtin() -> Self {
        Self::parse_toml(include_str!("../../assets/tutorial.toml"))
            .expect("a test plays every built-in lesson")
    }

    /// # Errors
    /// If `source` is not a valid lesson file. The message names the line.
    pub fn parse_toml(source: &str) -> Result<Self> {
        ensure!(
            source.len() <= MAX_FILE_BYTES,
            "a lesson file may have at most {MAX_FILE_BYTES} bytes"
        );
        let parser = TutorialParser { source };
        let table: TutorialTable = toml::from_str(source).map_err(|error| {
            anyhow!(escape_control_characters(error.message()))
                .context(parser.format_line(error.span().unwrap_or_default()))
        })?;
        let title = parser.read_string(&table.title, "title", MAX_TITLE_LENGTH)?;
        let line = parser.format_line(table.lesson.span());
        ensure!(
            !table.lesson.get_ref().is_empty(),
            "{line}: there is no lesson"
        );
        let mut lessons: Vec<Lesson> = Vec::new();
        for lesson_table in table.lesson.into_inner() {
            let line = parser.format_line(lesson_table.span());
            let lesson = parser.read_lesson(lesson_table)?;
            ensure!(
                lessons.iter().all(|other| other.title != lesson.title),
                "{line}: two lessons have the title `{}`",
                lesson.title
            );
            lessons.push(lesson);
        }
        Ok(Self { title, lessons })
    }
}

/// Validates the tables of `source`, and converts their byte offsets to line numbers.
struct TutorialParser<'a> {
    source: &'a str,
}

impl TutorialParser<'_> {
    fn format_line(&self, span: Range<usize>) -> String {
        let preceding_bytes = &self.source.as_bytes()[..span.start];
        let newline_count = memchr::memchr_iter(b'\n', preceding_bytes).count();
        format!("line {}", newline_count + 1)
    }

    fn read_lesson(&self, table: Spanned<LessonTable>) -> Result<Lesson> {
        let line = self.format_line(table.span());
        let table = table.into_inner();
        let puzzle = match (&table.example, &table.grid) {
            (Some(name), None) => {
                find_example(name.get_ref()).with_context(|| self.format_line(name.span()))?
            }
            (None, Some(grid)) => parse_puzzle(grid.get_ref())
                .with_context(|| format!("{}: in `grid`", self.format_line(grid.span())))?,
            _ => bail!("{line}: a lesson needs either `example` or `grid`"),
        };
        ensure!(
            table.candidate <= Some(MAX_NUMBER),
            "{line}: `candidate` may have at most 19 digits"
        );
        let board = Board::new(&puzzle.grid, puzzle.rules);
        table.goal.validate_for(&board).context(line)?;
        Ok(Lesson {
            title: self.read_string(&table.title, "title", MAX_TITLE_LENGTH)?,
            text: self.read_string(&table.text, "text", MAX_TEXT_LENGTH)?,
            task: self.read_string(&table.task, "task", MAX_SENTENCE_LENGTH)?,
            hint: self.read_string(&table.hint, "hint", MAX_SENTENCE_LENGTH)?,
            success: self.read_string(&table.success, "success", MAX_SENTENCE_LENGTH)?,
            puzzle,
            candidate: table.candidate,
            goal: table.goal,
        })
    }

    /// Returns `value` as one line, with its control characters escaped.
    fn read_string(&self, value: &Spanned<String>, key: &str, max_length: usize) -> Result<String> {
        let words: Vec<_> = value.get_ref().split_whitespace().collect();
        let text = escape_control_characters(&words.join(" "));
        let length = text.chars().count();
        ensure!(
            (1..=max_length).contains(&length),
            "{}: `{key}` has {length} characters, and must have 1 to {max_length}",
            self.format_line(value.span())
        );
        Ok(text)
    }
}

fn find_example(name: &str) -> Result<Puzzle> {
    let Some(example) = all_examples().find(|example| example.name == name) else {
        bail!(
            "no example is named `{}`; try `sample` or `deep-50`",
            escape_control_characters(name)
        );
    };
    Ok(Puzzle {
        grid: Arc::new(example.grid()),
        rules: example.rules(),
    })
}

fn parse_puzzle(grid_text: &str) -> Result<Puzzle> {
    let grids = text::read(grid_text, None)?;
    if let Some(report) = format_size_report(&grids) {
        bail!("the size is not certain, so start with a line `ROWS COLUMNS` ({report})");
    }
    let Ok([parsed]) = <[_; 1]>::try_from(grids) else {
        bail!("a lesson takes one grid, and this text has several");
    };
    let size = parsed.grid.size();
    ensure!(
        size.cell_count() <= MAX_GRID_CELLS,
        "{size} is more than the {MAX_GRID_CELLS} cells that a lesson allows"
    );
    Ok(Puzzle {
        grid: Arc::new(parsed.grid),
        rules: parsed.rules.unwrap_or_default(),
    })
}
