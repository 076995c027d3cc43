//! Suggestions for the usual mistakes in a command line.

use std::{ffi::OsString, iter, path::PathBuf};

use clap::{
    Command,
    error::{ContextKind, ContextValue, ErrorKind},
};

use crate::storage::format_path;

/// clap's own threshold is too loose for file names: it matches `contest` with `convert`.
const MAX_EDIT_DISTANCE: usize = 1;

/// Fails if the explorer's FILE in `arguments` does not exist and is close to a command of `parser`.
/// clap parses both a mistyped command and the name of a new file as FILE.
pub(super) fn reject_mistyped_command(
    mut parser: Command,
    arguments: impl Iterator<Item = OsString>,
) -> Result<(), clap::Error> {
    let Some(path) = parse_file_argument(parser.clone(), arguments) else {
        return Ok(());
    };
    if path.symlink_metadata().is_ok() {
        return Ok(());
    }
    // Building adds the `help` command.
    parser.build();
    let Some(suggestion) = find_similar_command(&parser, &path.to_string_lossy()) else {
        return Ok(());
    };
    let name = format_path(&path);
    let message = format!(
        "unknown command '{name}'; did you mean '{suggestion}'?\n\n  \
         tip: to start a new grid in a file of that name, use './{name}'"
    );
    Err(parser.error(ErrorKind::InvalidSubcommand, message))
}

/// Ignores errors, because the arguments after FILE may be those of the intended command.
fn parse_file_argument(
    parser: Command,
    arguments: impl Iterator<Item = OsString>,
) -> Option<PathBuf> {
    let lenient_parser = parser.ignore_errors(true).disable_help_flag(true);
    let mut matches = lenient_parser.try_get_matches_from(arguments).ok()?;
    matches.remove_one("file")
}

/// Ignores case, and counts a transposition of adjacent characters as one edit.
fn find_similar_command<'a>(parser: &'a Command, name: &str) -> Option<&'a str> {
    let name = name.to_lowercase();
    let is_similar = |command: &&Command| {
        iter::once(command.get_name())
            .chain(command.get_all_aliases())
            .any(|command_name| strsim::osa_distance(&name, command_name) <= MAX_EDIT_DISTANCE)
    };
    Some(parser.get_subcommands().find(is_similar)?.get_name())
}

/// Replaces clap's tip for an unexpected argument of `command_name`, if its intent is clear.
pub(super) fn add_argument_tip(mut error: clap::Error, command_name: &str) -> clap::Error {
    let argument = error
        .get(ContextKind::InvalidArg)
        .map_or_default(ToString::to_string);
    let tip = match (command_name, argument.parse::<u64>()) {
        _ if error.kind() != ErrorKind::UnknownArgument => return error,
        ("gen" | "stats" | "records", _) if argument == "--size" => {
            format!("give the size without a flag, as in 'digitwalk {command_name} 50'")
        }
        ("explain", Ok(number)) => format!("to explain that number, use '--number {number}'"),
        _ => return error,
    };
    error.remove(ContextKind::SuggestedArg);
    error.insert(
        ContextKind::Suggested,
        ContextValue::StyledStrs(vec![tip.into()]),
    );
    error
}
