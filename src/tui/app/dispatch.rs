//! Routes each action to the component that owns it, and applies the effects that it returns.

use anyhow::Result;

use super::App;
use crate::{
    engine::parse_number,
    grid::Digit,
    tui::{
        action::{Action, CandidateCommand, Effect, FileCommand, ViewId},
        dialogs::{self, Dialog},
        panels::{StatusMessage, ViewRegistry},
        svg,
    },
};

impl App {
    /// Applies `effect`, and shows an error in the status line.
    pub(super) fn run_effect(&mut self, effect: Effect) {
        self.run_effects(Ok([effect]));
    }

    pub(super) fn run_effects(&mut self, effects: Result<impl IntoIterator<Item = Effect>>) {
        if let Err(error) = effects.and_then(|effects| self.apply_effects(effects)) {
            self.status_message = Some(StatusMessage::Error(format!("{error:#}")));
        }
    }

    fn apply_effects(&mut self, effects: impl IntoIterator<Item = Effect>) -> Result<()> {
        effects
            .into_iter()
            .try_for_each(|effect| self.apply_effect(effect))
    }

    fn apply_effect(&mut self, effect: Effect) -> Result<()> {
        match effect {
            Effect::ShowMessage(text) => self.status_message = Some(StatusMessage::Info(text)),
            Effect::Dispatch(action) => {
                let effects = self.dispatch_action(action)?;
                self.apply_effects(effects)?;
            }
            Effect::OpenDialog(kind) => {
                let recent_files = self.files.recent_files.clone();
                self.dialog = Some(dialogs::create_dialog(
                    kind,
                    self.get_model_mut(),
                    &recent_files,
                ));
            }
            Effect::SubmitDialog(action) => self.submit_dialog(action)?,
            Effect::CancelDialog => {
                self.dialog = None;
                self.files.cancel_pending_operation();
            }
            Effect::Terminal(command) => {
                if command.is_quit() {
                    self.user_model.optimizer.stop_run();
                }
                self.terminal.commands.push(command);
            }
        }
        Ok(())
    }

    /// On `Err`, the state of the component is unchanged.
    fn dispatch_action(&mut self, action: Action) -> Result<Vec<Effect>> {
        if let Some(reason) = self.tutor.find_restriction(&action) {
            return Ok(vec![Effect::ShowMessage(reason.into())]);
        }
        let model = (self.tutor.session.as_mut())
            .map_or(&mut self.user_model, |session| &mut session.model);
        model.end_interrupted_input(&action);
        let mut message = None;
        match action {
            Action::Edit(command) => message = model.apply_edit(command)?,
            Action::Move(motion) => model.apply_motion(motion),
            Action::Candidate(command) => {
                if !matches!(command, CandidateCommand::ChangeSpeed(_)) {
                    self.views.active_id = ViewId::Why;
                }
                message = model.apply_candidate_command(command);
            }
            Action::File(command) => return self.dispatch_file_command(command),
            Action::Tutor(command) => {
                if command.replaces_model() {
                    self.views = ViewRegistry::new();
                }
                return Ok(Vec::from_iter(
                    self.tutor.handle_command(command, &mut self.user_model),
                ));
            }
            Action::View(command) => match self.views.active_mut().handle_command(command, model) {
                Some(action) => return self.dispatch_action(action),
                None => message = Some("That key does nothing in this view.".into()),
            },
            Action::Dialog(command) => {
                let dialog = self.dialog.as_mut();
                return Ok(Vec::from_iter(dialog.and_then(|dialog| {
                    dialog.handle_command(command, &model.spawner)
                })));
            }
            Action::OpenDialog(kind) => return Ok(vec![Effect::OpenDialog(kind)]),
            Action::ShowView(id) => self.views.show_view(id, model)?,
            Action::ViewSpecific(id, command) => {
                self.views.show_view(id, model)?;
                return self.dispatch_action(Action::View(command));
            }
            Action::CycleView(direction) => self.views.cycle_view(direction, model),
            Action::SelectEntry(index) => {
                if let Some(entry) = &model.document().collection_entry {
                    model
                        .workspace
                        .select_collection_entry(entry.with_index(index));
                }
            }
            Action::SaveScreenshot(path) => {
                let (buffer, _) = self.render_off_screen();
                self.files
                    .save_screenshot(svg::render_buffer(&buffer), path)?;
            }
            Action::ToggleOptimizer => {
                if model.toggle_optimizer()? {
                    self.views.active_id = ViewId::Optimizer;
                }
            }
            Action::Back => {
                if !self.files.cancel_pending_operation() && !model.cancel_activity() {
                    self.views.active_id = ViewId::Why;
                }
            }
            Action::Copy => return Ok(self.clipboard.copy_cells(model.document())),
            Action::PasteCopied => return self.dispatch_action(self.clipboard.paste_cells()?),
            Action::PasteText(text) if model.candidate.entry_text().is_some() => {
                parse_number(text.trim())?;
                let commands = text
                    .chars()
                    .filter_map(Digit::from_char)
                    .map(CandidateCommand::AppendDigit);
                return Ok(commands
                    .map(Action::Candidate)
                    .map(Effect::Dispatch)
                    .collect());
            }
            Action::PasteText(text) => {
                let action = self
                    .clipboard
                    .interpret_paste(text, model.selected_region())?;
                return self.dispatch_action(action);
            }
            Action::ToggleMouse => message = Some(self.toggle_mouse().into()),
            Action::Terminal(command) => return Ok(vec![Effect::Terminal(command)]),
        }
        Ok(Vec::from_iter(message.map(Effect::ShowMessage)))
    }

    fn dispatch_file_command(&mut self, command: FileCommand) -> Result<Vec<Effect>> {
        self.dialog = None;
        // A lesson prevents every file command but `Quit`, which must ask about the user's own work.
        if self.tutor.leave_tutorial() {
            self.views = ViewRegistry::new();
        }
        // Further optimizer results would make the document unsaved again.
        if matches!(command, FileCommand::SaveAndQuit | FileCommand::KeepAndQuit) {
            self.user_model.optimizer.stop_run();
        }
        self.files
            .handle_command(command, &mut self.user_model.workspace)
    }

    fn submit_dialog(&mut self, action: Action) -> Result<()> {
        let dialog = self.dialog.take();
        match (self.apply_effect(Effect::Dispatch(action)), dialog) {
            (Err(error), Some(Dialog::Form(mut form))) => {
                form.error = Some(format!("{error:#}"));
                self.dialog = Some(Dialog::Form(form));
                Ok(())
            }
            (result, _) => result,
        }
    }

    /// Returns the status message.
    const fn toggle_mouse(&mut self) -> &'static str {
        self.terminal.is_mouse_released = !self.terminal.is_mouse_released;
        if self.terminal.is_mouse_released {
            "Mouse off: the terminal selects text again."
        } else {
            "Mouse on."
        }
    }
}
