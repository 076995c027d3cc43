//! Modal dialogs: forms, menus and confirmations. Each ends in an action.

mod definitions;
mod field;
mod form;
mod menu;
mod paths;
mod render;

pub use self::{definitions::create_dialog, render::render_dialog};
use self::{field::TextField, form::Form, menu::Menu};
use super::{
    action::{DialogCommand, Effect},
    keymap::Scope,
    tasks::TaskSpawner,
};

pub enum Dialog {
    Form(Form),
    Menu(Menu),
    /// A title, a question that one key answers, and the scope of those keys.
    Confirmation(&'static str, String, Scope),
}

impl Dialog {
    pub(super) fn scopes(&self) -> Vec<Scope> {
        match self {
            Self::Form(form) => form.scopes(),
            Self::Menu(menu) => menu.scopes.to_vec(),
            Self::Confirmation(_, _, scope) => vec![*scope],
        }
    }

    pub(super) fn handle_command(
        &mut self,
        command: DialogCommand,
        spawner: &TaskSpawner,
    ) -> Option<Effect> {
        match self {
            _ if command == DialogCommand::Cancel => Some(Effect::CancelDialog),
            Self::Form(form) => form.handle_command(command, spawner),
            Self::Menu(menu) => menu.handle_command(command),
            Self::Confirmation(..) => None,
        }
    }

    /// Returns the text field that takes keys, after clearing what depends on its old text.
    pub(super) fn edit_focused_field(&mut self) -> Option<&mut TextField> {
        match self {
            Self::Form(form) => Some(form.edit_focused_field()),
            Self::Menu(menu) => menu.edit_search_field(),
            Self::Confirmation(..) => None,
        }
    }

    pub(super) fn poll_tasks(&mut self) -> Option<Effect> {
        match self {
            Self::Form(form) => form.poll_tasks(),
            Self::Menu(_) | Self::Confirmation(..) => None,
        }
    }

    /// Returns `true` if a running task may change the dialog's text or close it.
    pub(super) const fn is_busy(&self) -> bool {
        matches!(self, Self::Form(form) if form.is_completing() || form.is_searching())
    }
}
