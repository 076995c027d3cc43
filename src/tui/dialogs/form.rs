//! A dialog of text fields. `definitions.rs` has the fields and the parser of each form.

use std::time::Duration;

use anyhow::Result;

use super::{
    field::TextField,
    paths::{self, PathCompletion},
};
use crate::{
    engine::{
        Number,
        optimize::{GenerateError, generate_with_answer},
    },
    grid::{Grid, RandomGridSpec, Rules},
    tui::{
        action::{Action, DialogCommand, EditCommand, Effect},
        keymap::Scope,
        tasks::{Scheduling, TaskHandle, TaskSpawner, take_newest_value},
    },
};

const EXACT_ANSWER_TIMEOUT: Duration = Duration::from_mins(1);

/// What a valid form leads to.
pub(super) enum Submission {
    Action(Action),
    /// Searches for a grid with this answer, while the form stays open.
    ExactAnswerSearch(RandomGridSpec, Rules, Number),
}

pub(super) struct FormFields {
    pub fields: Vec<TextField>,
    pub focused_index: usize,
    /// The index of the shortcut that submitted the form, if one did.
    pub shortcut_index: Option<usize>,
}

impl FormFields {
    /// Parses the field at `index`, and focuses it if that fails.
    pub fn parse_field<T>(&mut self, index: usize, parse: impl Fn(&str) -> Result<T>) -> Result<T> {
        let result = parse(&self.fields[index].text());
        if result.is_err() {
            self.focused_index = index;
        }
        result
    }
}

type SubmitFn = Box<dyn Fn(&mut FormFields) -> Result<Submission>>;

pub struct Form {
    pub(super) title: &'static str,
    pub(super) state: FormFields,
    /// Why the last submission failed.
    pub error: Option<String>,
    /// The file names that matched the last completion, if there were several.
    pub(super) completions: Vec<String>,
    /// Letters that submit the form in another way, each with its description.
    pub(super) shortcuts: Vec<(char, String)>,
    submit: SubmitFn,
    completion_task: Option<TaskHandle<PathCompletion>>,
    search_task: Option<TaskHandle<Result<Grid, GenerateError>>>,
}

impl Form {
    pub(super) fn new(
        title: &'static str,
        fields: Vec<TextField>,
        submit: impl Fn(&mut FormFields) -> Result<Submission> + 'static,
    ) -> Self {
        Self {
            title,
            state: FormFields {
                fields,
                focused_index: 0,
                shortcut_index: None,
            },
            error: None,
            completions: Vec::new(),
            shortcuts: Vec::new(),
            submit: Box::new(submit),
            completion_task: None,
            search_task: None,
        }
    }

    pub(super) fn scopes(&self) -> Vec<Scope> {
        if self.state.fields[self.state.focused_index].is_path {
            vec![Scope::Path, Scope::Dialog]
        } else {
            vec![Scope::Dialog]
        }
    }

    pub fn find_shortcut(&self, character: char) -> Option<usize> {
        self.shortcuts.iter().position(|&(key, _)| key == character)
    }

    pub(super) fn edit_focused_field(&mut self) -> &mut TextField {
        self.error = None;
        self.completions.clear();
        self.completion_task = None;
        self.search_task = None;
        &mut self.state.fields[self.state.focused_index]
    }

    pub(super) const fn is_completing(&self) -> bool {
        self.completion_task.is_some()
    }

    pub(super) const fn is_searching(&self) -> bool {
        self.search_task.is_some()
    }

    /// Describes the search for an exact answer, if one is running.
    pub(super) fn format_search_progress(&self) -> Option<String> {
        let description = "Searching for such a grid, for up to a minute…";
        Some(match self.search_task.as_ref()?.progress() {
            0 => description.into(),
            count => format!("{description}\nSmaller numbers left: {count}"),
        })
    }

    pub(super) fn handle_command(
        &mut self,
        command: DialogCommand,
        spawner: &TaskSpawner,
    ) -> Option<Effect> {
        match command {
            DialogCommand::Confirm => return self.submit_fields(None, spawner),
            DialogCommand::ConfirmRow(index) => return self.submit_fields(Some(index), spawner),
            DialogCommand::MoveFocus(direction) => {
                let (index, count) = (self.state.focused_index, self.state.fields.len());
                self.state.focused_index = direction.get_wrapped_index(index, count);
            }
            DialogCommand::CompletePath => {
                let text = self.edit_focused_field().input.value().to_owned();
                self.completion_task = Some(spawner.spawn_task(
                    "path completion",
                    Scheduling::Foreground,
                    move |_| Ok(paths::complete_path(&text)),
                ));
            }
            _ => {}
        }
        None
    }

    fn submit_fields(
        &mut self,
        shortcut_index: Option<usize>,
        spawner: &TaskSpawner,
    ) -> Option<Effect> {
        self.error = None;
        self.state.shortcut_index = shortcut_index;
        match (self.submit)(&mut self.state) {
            Ok(Submission::Action(action)) => return Some(Effect::SubmitDialog(action)),
            Ok(Submission::ExactAnswerSearch(spec, rules, answer)) => {
                let deadline = spawner.now() + EXACT_ANSWER_TIMEOUT;
                let task =
                    spawner.spawn_task("exact answer", Scheduling::Foreground, move |task| {
                        let control = task.control.with_deadline(Some(deadline));
                        Ok(generate_with_answer(spec, rules, answer, &control))
                    });
                self.search_task = Some(task);
            }
            Err(error) => self.error = Some(format!("{error:#}")),
        }
        None
    }

    pub(super) fn poll_tasks(&mut self) -> Option<Effect> {
        if let Some(completion) = take_newest_value(&mut self.completion_task) {
            self.edit_focused_field().input = completion.text.into();
            self.completions = completion.matches;
        }
        match take_newest_value(&mut self.search_task)? {
            Ok(grid) => Some(Effect::SubmitDialog(Action::Edit(
                EditCommand::OpenGenerated(grid),
            ))),
            Err(error) => {
                self.error = Some(error.to_string());
                None
            }
        }
    }
}
