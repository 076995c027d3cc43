//! `digitwalk tutor`: the tutorial, or a teacher's own lessons.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::Args;

use super::explore::DisplayArgs;
use crate::{
    cli::{
        input,
        output::{Output, ResultArgs},
        print_to_stderr,
    },
    grid::examples::SAMPLE,
    report::json::LessonReport,
    storage::{self, TutorialProgress},
    tui::{LoadResult, Origin, terminal},
    tutorial::Tutorial,
};

#[derive(Debug, Args)]
#[command(mut_arg("output", |output| output.requires("list")))]
#[command(mut_arg("json", |json| json.requires("list")))]
pub struct TutorArgs {
    /// A lesson file in TOML [default: the built-in tutorial]
    file: Option<PathBuf>,
    /// Print the lessons, and which of them are solved
    #[arg(long)]
    list: bool,
    /// Open this lesson, counted from 1 [default: the first that is unsolved]
    #[arg(long, value_name = "N", conflicts_with_all = ["list", "reset"])]
    lesson: Option<usize>,
    /// Forget which lessons are solved, and exit
    #[arg(long)]
    reset: bool,
    #[command(flatten)]
    result_args: ResultArgs,
    #[command(flatten)]
    display_args: DisplayArgs,
}

impl TutorArgs {
    pub fn run_command(self) -> Result<()> {
        let tutorial = match self.file.as_deref() {
            None => Tutorial::load_builtin(),
            path => Tutorial::parse_toml(&input::read_contents(path)?.decode_text())
                .with_context(|| input::format_input_name(path))?,
        };
        if self.reset {
            TutorialProgress::remove_tutorial(&storage::get_state_directory(), &tutorial.title)
                .context("cannot reset the tutorial's progress")?;
            print_to_stderr("Progress forgotten. The next `digitwalk tutor` starts at lesson 1.");
        }
        if self.list {
            return self
                .result_args
                .run_with_output(|output| self.write_lessons(&tutorial, output));
        }
        let count = tutorial.lessons.len();
        if let Some(number) = self.lesson.filter(|number| !(1..=count).contains(number)) {
            bail!("there is no lesson {number}: they run from 1 to {count}");
        } else if self.reset {
            return Ok(());
        }
        let character_set = self.display_args.check_terminal()?;
        let loaded = LoadResult::new(SAMPLE.grid(), SAMPLE.rules(), Origin::Example(SAMPLE.name));
        terminal::run_explorer(loaded, None, None, character_set, |app| {
            app.start_tutorial(tutorial, self.lesson.map(|number| number - 1))
        })
    }

    fn write_lessons(&self, tutorial: &Tutorial, output: &mut Output) -> Result<()> {
        let progress = TutorialProgress::read_from(&storage::get_state_directory());
        for (number, lesson) in (1..).zip(&tutorial.lessons) {
            let is_solved = progress.is_solved(&tutorial.title, &lesson.title);
            if self.result_args.json {
                output.write_json(&LessonReport {
                    lesson: number,
                    title: &lesson.title,
                    solved: is_solved,
                })?;
            } else {
                let state = if is_solved { " (solved)" } else { "" };
                output.write_text(&format!("{number:>2}. {}{state}\n", lesson.title))?;
            }
        }
        Ok(())
    }
}
