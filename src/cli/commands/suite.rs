//! `digitwalk suite`

use std::{
    fs,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail};
use clap::Args;

use crate::{
    checker::{SUITE_ROUND_COUNT, TestCase, generate_cases, generate_pool},
    cli::{
        arguments::{SolverArgs, warn_of_omitted_rules},
        commands::check::CaseArgs,
        print_to_stderr, print_to_stdout,
        progress::{PROGRESS_DELAY, ProgressReporter},
    },
    grid::text::{self, Format},
    storage::{create_new_file, format_path, has_contents},
};

#[derive(Debug, Args)]
#[command(after_help = "Example:\n  digitwalk suite test && oj test -N -t 2 -c ./a.out")]
pub struct SuiteArgs {
    /// Where to write NAME.in and NAME.out; it is created if it does not exist
    #[arg(value_name = "DIRECTORY")]
    output_directory: PathBuf,
    #[command(flatten)]
    case_args: CaseArgs,
    /// The seed of the tests
    #[arg(long, value_name = "S", default_value_t = 1)]
    seed: u64,
    #[command(flatten)]
    pub solver_args: SolverArgs,
}

impl SuiteArgs {
    pub fn run_command(self) -> Result<()> {
        if self.output_directory.exists() && !self.output_directory.is_dir() {
            bail!("{}: not a directory", format_path(&self.output_directory));
        }
        let cases = self.generate_numbered_cases()?;
        let files = cases
            .iter()
            .flat_map(|case| build_test_files(case, &self.output_directory));
        let absent = find_absent_files(files)?;

        fs::create_dir_all(&self.output_directory)
            .with_context(|| format_path(&self.output_directory))?;
        for file in &absent {
            create_new_file(&file.path, file.text.as_bytes())
                .with_context(|| format_path(&file.path))?;
        }

        print_to_stdout(&cases.iter().map(format_case).collect::<String>())?;
        print_to_stderr(format_args!(
            "{} tests are in {}; {} of their files are new",
            cases.len(),
            format_path(&self.output_directory),
            absent.len()
        ));
        warn_of_omitted_rules(self.solver_args.rules());
        Ok(())
    }

    /// Prefixes each name with its number, so that a judge runs the smallest grid first.
    fn generate_numbered_cases(&self) -> Result<Vec<TestCase>> {
        let spec = self
            .case_args
            .build_spec(self.solver_args.rules(), self.seed)?;
        let reporter = ProgressReporter::new(self.solver_args.create_control());
        let format_progress = || "generating tests".to_owned();
        let mut cases = reporter
            .run_task(PROGRESS_DELAY, format_progress, || {
                generate_cases(
                    spec,
                    &generate_pool(spec),
                    SUITE_ROUND_COUNT,
                    &reporter.control,
                )
            })
            .context("no files were written")?;
        for (number, case) in (1..).zip(&mut cases) {
            case.name = format!("{number:02}-{}", case.name);
        }
        Ok(cases)
    }
}

fn format_case(TestCase { name, input }: &TestCase) -> String {
    let size = input.grid.size().to_string();
    format!("{name:<22} {size:>7}  answer {}\n", input.answer)
}

fn build_test_files(case: &TestCase, output_directory: &Path) -> [TestFile; 2] {
    let file = |extension, text| TestFile {
        path: output_directory.join(&case.name).with_extension(extension),
        text,
    };
    [
        file("in", text::write(&case.input.grid, Format::Contest)),
        file("out", format!("{}\n", case.input.answer)),
    ]
}

/// Fails if any of `files` exists with different contents.
fn find_absent_files(files: impl Iterator<Item = TestFile>) -> Result<Vec<TestFile>> {
    let (mut absent, mut conflicts) = (Vec::new(), Vec::new());
    for file in files {
        // A dangling symbolic link counts as existing.
        if fs::symlink_metadata(&file.path).is_err() {
            absent.push(file);
        } else if !has_contents(&file.path, &file.text) {
            conflicts.push(format_path(&file.path));
        }
    }
    if !conflicts.is_empty() {
        bail!(
            "{}: file exists with different contents; no files were written; remove it or choose another directory",
            conflicts.join(", ")
        );
    }
    Ok(absent)
}

/// A path and its expected contents.
struct TestFile {
    path: PathBuf,
    text: String,
}
