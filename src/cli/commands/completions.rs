//! `digitwalk completions`

use anyhow::Result;
use clap::{Args, CommandFactory};
use clap_complete::Shell;

use crate::cli::{CommandLine, print_to_stdout};

#[derive(Debug, Args)]
#[command(after_help = "Example:\n  source <(digitwalk completions bash)")]
pub struct CompletionsArgs {
    /// The shell
    shell: Shell,
}

impl CompletionsArgs {
    pub fn run_command(self) -> Result<()> {
        let mut script = Vec::new();
        clap_complete::generate(
            self.shell,
            &mut CommandLine::command(),
            "digitwalk",
            &mut script,
        );
        Ok(print_to_stdout(&String::from_utf8(script)?)?)
    }
}
