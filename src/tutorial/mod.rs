//! Lessons: their TOML format, and the check of an attempt. `docs/tutorial.md` describes the format.

mod goal;

use std::ops::Range;

use anyhow::{Context, Result, anyhow, bail, ensure};
use serde::Deserialize;
use toml::Spanned;

use self::goal::GoalTable;
pub use self::goal::{Attempt, Goal, Verdict};
use crate::{
    catalog::all_examples,
    engine::{MAX_NUMBER, Number, Solver},
    escape::escape_control_characters,
    grid::{Grid, RandomGridSpec, Rules, text},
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
    /// Each gives away more than the one before it.
    pub hints: Vec<String>,
    pub success: String,
    pub solver: Solver,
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
    random: Option<RandomTable>,
    candidate: Option<Number>,
    text: Spanned<String>,
    task: Spanned<String>,
    hint: Option<Spanned<String>>,
    second_hint: Option<Spanned<String>>,
    success: Spanned<String>,
    goal: GoalTable,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct RandomTable {
    size: String,
    seed: u64,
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
        let solver = match (&table.example, &table.grid, &table.random) {
            (Some(name), None, None) => {
                solve_example(name.get_ref()).with_context(|| self.format_line(name.span()))?
            }
            (None, Some(grid), None) => solve_text(grid.get_ref())
                .with_context(|| format!("{}: in `grid`", self.format_line(grid.span())))?,
            (None, None, Some(random)) => {
                solve_random(random).with_context(|| format!("{line}: in `random`"))?
            }
            _ => bail!("{line}: a lesson needs exactly one of `example`, `grid` and `random`"),
        };
        ensure!(
            table.candidate <= Some(MAX_NUMBER),
            "{line}: `candidate` may have at most 19 digits"
        );
        let goal = table.goal.into_goal().context(line.clone())?;
        goal.validate_for(&solver, table.candidate).context(line)?;
        let hints = [(&table.hint, "hint"), (&table.second_hint, "second_hint")].into_iter();
        let hints = hints.filter_map(|(hint, key)| {
            Some(self.read_string(hint.as_ref()?, key, MAX_SENTENCE_LENGTH))
        });
        Ok(Lesson {
            title: self.read_string(&table.title, "title", MAX_TITLE_LENGTH)?,
            text: self.read_string(&table.text, "text", MAX_TEXT_LENGTH)?,
            task: self.read_string(&table.task, "task", MAX_SENTENCE_LENGTH)?,
            hints: hints.collect::<Result<_>>()?,
            success: self.read_string(&table.success, "success", MAX_SENTENCE_LENGTH)?,
            solver,
            candidate: table.candidate,
            goal,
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

fn solve_example(name: &str) -> Result<Solver> {
    let Some(example) = all_examples().find(|example| example.name == name) else {
        bail!(
            "no example is named `{}`; try `sample` or `deep-50`",
            escape_control_characters(name)
        );
    };
    solve_grid(example.grid(), example.rules())
}

fn solve_random(random: &RandomTable) -> Result<Solver> {
    let spec = RandomGridSpec::new(random.size.parse()?, random.seed);
    solve_grid(spec.generate_grid(), Rules::default())
}

fn solve_text(grid_text: &str) -> Result<Solver> {
    let grids = text::read(grid_text, None)?;
    if let Some(report) = format_size_report(&grids) {
        bail!("the size is not certain, so start with a line `ROWS COLUMNS` ({report})");
    }
    let Ok([parsed]) = <[_; 1]>::try_from(grids) else {
        bail!("a lesson takes one grid, and this text has several");
    };
    solve_grid(parsed.grid, parsed.rules.unwrap_or_default())
}

fn solve_grid(grid: Grid, rules: Rules) -> Result<Solver> {
    let size = grid.size();
    ensure!(
        size.cell_count() <= MAX_GRID_CELLS,
        "{size} is more than the {MAX_GRID_CELLS} cells that a lesson allows"
    );
    Ok(Solver::new(grid, rules)?)
}
