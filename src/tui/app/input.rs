//! Maps terminal events to actions, and decides when each can be handled.

use crossterm::event::{
    Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind,
};
use ratatui::layout::Position;

use super::{App, typeahead::InputState};
use crate::{
    grid::Cell,
    tui::{
        action::{
            Action, CandidateCommand, CycleDirection, DialogCommand, Direction, EditCommand,
            Effect, Motion, RobotCommand, TutorCommand, ViewCommand,
        },
        dialogs::Dialog,
        keymap::{self, Key, Scope},
        tutor::LessonSession,
    },
};

enum MappedInput<'a> {
    Action(Action),
    /// A key without a binding in the current scopes. It may be text for a dialog.
    UnboundKey(KeyEvent),
    /// Esc followed by this key, or this key with Alt; terminals send the same bytes for both.
    EscapeThenKey(KeyEvent),
    /// A paste into a dialog.
    Text(&'a str),
    Ignored,
}

impl App {
    /// Returns the keymap scopes that apply now, the most specific first.
    pub(super) fn scopes(&self) -> Vec<Scope> {
        if let Some(dialog) = &self.dialog {
            return [dialog.scopes(), vec![Scope::Always]].concat();
        }
        let (model, session) = (self.model(), self.tutor.session.as_ref());
        let conditions = [
            (Scope::NumberEntry, model.candidate.entry_text().is_some()),
            (Scope::Robot, model.candidate.is_driving()),
            (
                Scope::Marking,
                session.is_some_and(LessonSession::is_marking),
            ),
            (Scope::AfterDigit, model.typing.accepts_separator()),
            (Scope::Lesson, session.is_some()),
            (Scope::Explorer, true),
            (Scope::Always, true),
        ];
        let active = conditions.into_iter().filter(|&(_, is_active)| is_active);
        active.map(|(scope, _)| scope).collect()
    }

    pub(super) fn get_input_state(&self, event: &Event) -> InputState {
        let action = match self.map_event(event) {
            MappedInput::Action(action) => Some(action),
            MappedInput::EscapeThenKey(key) => {
                keymap::strip_escape_prefix(key).and_then(|key| self.find_key_action(key))
            }
            MappedInput::UnboundKey(_) | MappedInput::Text(_) | MappedInput::Ignored => None,
        };
        let is_dialog_busy = self.dialog.as_ref().is_some_and(Dialog::is_busy);
        let model = self.model();
        match action {
            Some(action) if self.tutor.find_restriction(&action).is_some() => InputState::Ready,
            Some(Action::Dialog(DialogCommand::Cancel)) if is_dialog_busy => InputState::Ready,
            Some(Action::File(_) | Action::Dialog(DialogCommand::Confirm))
                if self.files.is_saving() =>
            {
                InputState::Deferred
            }
            Some(Action::Candidate(command))
                if !model
                    .candidate
                    .is_ready_for(command, &model.analysis, model.spawner.now()) =>
            {
                InputState::Blocked
            }
            Some(Action::View(_)) if self.views.active().is_loading(model) => InputState::Blocked,
            _ if self.files.may_change_focus() || is_dialog_busy => InputState::Deferred,
            _ => InputState::Ready,
        }
    }

    pub(super) fn dispatch_event(&mut self, event: &Event) {
        let input = self.map_event(event);
        if !matches!(input, MappedInput::Ignored) {
            self.status_message = None;
            self.get_model_mut().acknowledge_change();
        }
        match input {
            MappedInput::Action(action) => self.run_effect(Effect::Dispatch(action)),
            MappedInput::UnboundKey(key) => {
                if !self.send_key_to_dialog(key) {
                    let message = keymap::format_unbound_message(key.into(), &self.scopes());
                    self.run_effect(Effect::ShowMessage(message));
                }
            }
            MappedInput::EscapeThenKey(key) => {
                if !self.send_key_to_dialog(key)
                    && let Some(plain_key) = keymap::strip_escape_prefix(key)
                {
                    self.dispatch_escape_then_key(plain_key);
                }
            }
            MappedInput::Text(text) => {
                if let Some(field) = self.dialog.as_mut().and_then(Dialog::edit_focused_field) {
                    field.insert_text(text);
                }
            }
            MappedInput::Ignored => {}
        }
    }

    /// Returns `true` if `key` edited a text field.
    fn send_key_to_dialog(&mut self, key: KeyEvent) -> bool {
        let field = self.dialog.as_mut().and_then(Dialog::edit_focused_field);
        field.is_some_and(|field| field.handle_key(key))
    }

    /// Handles the Esc. `key` may have been part of an Alt chord, so it runs only if it is non-destructive.
    fn dispatch_escape_then_key(&mut self, key: KeyEvent) {
        self.dispatch_event(&Event::Key(KeyCode::Esc.into()));
        self.update_components();
        self.run_effect(match self.find_key_action(key) {
            Some(action) if action.is_non_destructive() => Effect::Dispatch(action),
            _ => Effect::ShowMessage(format!(
                "Esc and {} came as one key, so only Esc counted.",
                Key::from(key)
            )),
        });
    }

    fn map_event<'a>(&self, event: &'a Event) -> MappedInput<'a> {
        match event {
            Event::Key(key) if key.is_release() => MappedInput::Ignored,
            Event::Key(key) if keymap::strip_escape_prefix(*key).is_some() => {
                MappedInput::EscapeThenKey(*key)
            }
            Event::Key(key) => match self.find_key_action(*key) {
                Some(action) => MappedInput::Action(action),
                None if is_modifier_key(key.code) => MappedInput::Ignored,
                None => MappedInput::UnboundKey(*key),
            },
            Event::Paste(text) if self.dialog.is_some() => MappedInput::Text(text),
            Event::Paste(text) => MappedInput::Action(Action::PasteText(text.clone())),
            Event::Mouse(mouse) => self
                .find_mouse_action(*mouse)
                .map_or(MappedInput::Ignored, MappedInput::Action),
            Event::Resize(..) | Event::FocusGained | Event::FocusLost => MappedInput::Ignored,
        }
    }

    fn find_key_action(&self, key: KeyEvent) -> Option<Action> {
        if let Some(Dialog::Form(form)) = &self.dialog
            && let Key::Char(character) = key.into()
            && let Some(index) = form.find_shortcut(character)
        {
            return Some(Action::Dialog(DialogCommand::ConfirmRow(index)));
        }
        let (model, action) = (
            self.model(),
            keymap::find_action(key.into(), &self.scopes())?,
        );
        let is_separator = action == Action::Candidate(CandidateCommand::TogglePlayback)
            && model.typing.accepts_space(model.spawner.now());
        Some(if is_separator {
            Action::Edit(EditCommand::SkipSpace)
        } else {
            action
        })
    }

    fn find_mouse_action(&self, mouse: MouseEvent) -> Option<Action> {
        use CycleDirection::{Next, Previous};

        let position = Position::new(mouse.column, mouse.row);
        let has_shift = mouse.modifiers.contains(KeyModifiers::SHIFT);
        let (grid_direction, list_direction) = match mouse.kind {
            MouseEventKind::Down(MouseButton::Left) => return self.find_click_action(position),
            MouseEventKind::Drag(MouseButton::Left) if self.dialog.is_none() => {
                let cell = self.model().viewport.find_cell(position)?;
                return Some(Action::Move(Motion::DragTo(cell)));
            }
            MouseEventKind::ScrollUp if !has_shift => (Direction::Up, Previous),
            MouseEventKind::ScrollDown if !has_shift => (Direction::Down, Next),
            MouseEventKind::ScrollUp | MouseEventKind::ScrollLeft => (Direction::Left, Previous),
            MouseEventKind::ScrollDown | MouseEventKind::ScrollRight => (Direction::Right, Next),
            _ => return None,
        };
        Some(match self.dialog {
            Some(_) => Action::Dialog(DialogCommand::MoveFocus(list_direction)),
            None if self.layout.view.contains(position) => {
                Action::View(ViewCommand::StepItem(list_direction))
            }
            None => Action::Move(Motion::Scroll(grid_direction)),
        })
    }

    /// Hit-tests an off-screen frame of the current state. The last drawn frame would be stale if an
    /// earlier event of the same batch has changed the state.
    fn find_click_action(&self, position: Position) -> Option<Action> {
        let (_, hit_regions) = self.render_off_screen();
        let mut topmost_first = hit_regions.into_iter().rev();
        let action = match topmost_first.find(|(area, _)| area.contains(position)) {
            Some((_, action)) => action,
            None => self.get_cell_click_action(self.model().viewport.find_cell(position)?),
        };
        // A dialog is modal, so a click outside it does nothing.
        (matches!(action, Action::Dialog(_)) == self.dialog.is_some()).then_some(action)
    }

    fn get_cell_click_action(&self, cell: Cell) -> Action {
        let scopes = self.scopes();
        if scopes.contains(&Scope::Robot) {
            Action::Candidate(CandidateCommand::Robot(RobotCommand::StepTo(cell)))
        } else if scopes.contains(&Scope::Marking) {
            Action::Tutor(TutorCommand::ToggleMark(Some(cell)))
        } else {
            Action::Move(Motion::To(cell))
        }
    }
}

const fn is_modifier_key(code: KeyCode) -> bool {
    use KeyCode::{CapsLock, Modifier, Null, NumLock, ScrollLock};
    matches!(code, CapsLock | NumLock | ScrollLock | Modifier(_) | Null)
}
