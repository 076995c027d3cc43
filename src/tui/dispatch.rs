//! Routes each action to the component that owns it, and applies the effects that it returns.

use anyhow::Result;

use super::{
    App,
    action::{Action, Effect, StatusMessage, TerminalCommand},
    candidate::CandidateCommand,
    dialogs::{self, Dialog},
    editor::{Editor, Motion, TypingState},
    files::FileCommand,
    svg, views,
};
use crate::{
    engine::{decimal_digits, parse_number},
    grid::Cell,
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
                if let Some(effect) = self.dispatch_action(action)? {
                    self.apply_effect(effect)?;
                }
            }
            Effect::OpenDialog(dialog) => self.dialog = Some(*dialog),
            Effect::SubmitDialog(action) => self.submit_dialog(action)?,
            Effect::CancelDialog => {
                self.dialog = None;
                self.files.cancel_pending_operation();
            }
            Effect::ResetViewport { shows_collection } => {
                self.viewport
                    .move_to_change(self.workspace.size(), Cell::default());
                self.views.select_initial_view(shows_collection);
            }
            Effect::Terminal(command) => {
                if matches!(
                    command,
                    TerminalCommand::Quit | TerminalCommand::KeepAndQuit
                ) {
                    self.optimizer.stop_run();
                }
                self.terminal_commands.push(command);
            }
        }
        Ok(())
    }

    /// On `Err`, the state of the component is unchanged.
    fn dispatch_action(&mut self, action: Action) -> Result<Option<Effect>> {
        if let Some(reason) = self.find_lesson_restriction(&action) {
            return Ok(Some(Effect::ShowMessage(reason.into())));
        }
        let now = self.spawner.now();
        if action == Action::Candidate(CandidateCommand::TogglePlayback)
            && self.typing.accepts_space(now)
        {
            self.typing.consume_separator();
            return Ok(None);
        }
        // Any other action ends a run of typed cells, and the entry of a number.
        if !matches!(&action, Action::Edit(command) if command.continues_typing()) {
            self.typing = TypingState::default();
        }
        if !matches!(
            action,
            Action::Candidate(_) | Action::PasteText(_) | Action::Repaint | Action::Suspend
        ) {
            self.candidate.end_entry();
        }
        let (document, selection) = (self.workspace.document(), self.viewport.selection());
        match action {
            Action::Edit(command) => {
                let mut editor = Editor {
                    workspace: &mut self.workspace,
                    viewport: &mut self.viewport,
                    typing: &mut self.typing,
                    seeds: &mut self.seeds,
                    now,
                };
                return Ok(editor.apply_command(command)?.map(Effect::ShowMessage));
            }
            Action::Move(motion) => {
                self.candidate.cancel_reveal_request();
                self.viewport.apply_motion(motion);
            }
            Action::Candidate(command) => return Ok(self.dispatch_candidate_command(command)),
            Action::File(command) => self.dispatch_file_command(command)?,
            Action::Tutor(command) => return Ok(self.dispatch_tutor_command(command)),
            Action::View(command) => {
                let effects = self.with_views(|views, context, _| {
                    views.get_active_mut().handle_command(command, context)
                });
                let Some(effects) = effects else {
                    return Ok(Some(Effect::ShowMessage(
                        "Nothing is marked for that key in this view.".into(),
                    )));
                };
                self.apply_effects(effects)?;
            }
            Action::Dialog(command) => {
                let dialog = self.dialog.as_mut();
                return Ok(dialog.and_then(|dialog| dialog.handle_command(command, &self.spawner)));
            }
            Action::OpenDialog(kind) => {
                self.dialog = Some(dialogs::create_dialog(
                    kind,
                    document,
                    &self.files.recent_files,
                    &mut self.seeds,
                ));
            }
            Action::ShowView(id) => self.views.show_view(id)?,
            Action::ViewSpecific(id, command) => {
                self.views.show_view(id)?;
                return self.dispatch_action(Action::View(command));
            }
            Action::CycleView(direction) => self.views.cycle_view(direction),
            Action::SelectEntry(entry) => {
                self.workspace
                    .select_collection_entry(&entry, self.viewport.cursor());
            }
            Action::SaveScreenshot(path) => {
                let (buffer, _) = self.render_off_screen();
                self.files
                    .save_screenshot(svg::render_buffer(&buffer), path, &self.spawner)?;
            }
            Action::ToggleOptimizer => self.toggle_optimizer()?,
            Action::Back => self.go_back(),
            Action::Copy => {
                let effects = self.clipboard.copy_cells(document, selection);
                self.apply_effects(effects)?;
            }
            Action::PasteCopied => return self.dispatch_action(self.clipboard.paste_cells()?),
            Action::PasteText(text) if self.candidate.entry_text().is_some() => {
                let number = parse_number(text.trim())?;
                let digits = decimal_digits(number).map(CandidateCommand::AppendDigit);
                self.apply_effects(
                    digits.map(|command| Effect::Dispatch(Action::Candidate(command))),
                )?;
            }
            Action::PasteText(text) => {
                return self.dispatch_action(self.clipboard.interpret_paste(text, selection)?);
            }
            Action::ToggleMouse => return Ok(Some(self.toggle_mouse())),
            Action::Suspend => return Ok(Some(Effect::Terminal(TerminalCommand::Suspend))),
            Action::Repaint => return Ok(Some(Effect::Terminal(TerminalCommand::Repaint))),
        }
        Ok(None)
    }

    fn dispatch_candidate_command(&mut self, command: CandidateCommand) -> Option<Effect> {
        if !matches!(command, CandidateCommand::ChangeSpeed(_)) {
            self.views.select_default_view();
        }
        if command == CandidateCommand::CancelEntry {
            self.viewport.return_from_reveal();
        }
        let effect = self.candidate.handle_command(
            command,
            self.viewport.cursor(),
            &self.analysis,
            &self.spawner,
        );
        if matches!(command, CandidateCommand::StepCritical(_))
            && let Some(cell) = self.candidate.find_critical_cell(&self.analysis)
        {
            self.viewport.apply_motion(Motion::To(cell));
        }
        effect
    }

    fn dispatch_file_command(&mut self, command: FileCommand) -> Result<()> {
        self.dialog = None;
        // A lesson refuses every file command but `Quit`, which must ask about the user's own work.
        self.leave_tutorial();
        // Further optimizer results would make the document unsaved again.
        if command == FileCommand::SaveAndQuit {
            self.optimizer.stop_run();
        }
        let cursor = self.viewport.cursor();
        let effects =
            self.files
                .handle_command(command, &mut self.workspace, cursor, &self.spawner)?;
        self.apply_effects(effects)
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

    fn toggle_optimizer(&mut self) -> Result<()> {
        if !self.optimizer.stop_run() {
            let (selection, seed) = (self.viewport.selection(), self.seeds.draw_seed());
            self.optimizer
                .start_run(&self.workspace, selection, seed, &self.spawner)?;
            self.views.select_view(views::OPTIMIZER_VIEW);
        }
        Ok(())
    }

    fn go_back(&mut self) {
        let is_handled = self.files.cancel_pending_operation()
            || self.optimizer.stop_run()
            || self.viewport.clear_selection()
            || self.candidate.reset_state() | self.viewport.return_from_reveal();
        if !is_handled {
            self.views.select_default_view();
        }
    }

    fn toggle_mouse(&mut self) -> Effect {
        self.is_mouse_captured = !self.is_mouse_captured;
        let message = if self.is_mouse_captured {
            "Mouse on."
        } else {
            "Mouse off: the terminal selects text again."
        };
        Effect::ShowMessage(message.into())
    }
}
