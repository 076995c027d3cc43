//! The messages that pass between components: actions from the user, and effects from components.

use std::path::PathBuf;

use super::{
    candidate::CandidateCommand,
    dialogs::{Dialog, DialogCommand, DialogKind},
    editor::{EditCommand, Motion},
    files::FileCommand,
    tutor::TutorCommand,
    views::{ViewCommand, ViewId},
    workspace::CollectionEntry,
};

/// A direction in a sequence, such as numbers, list rows or tabs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CycleDirection {
    Next,
    Previous,
}

impl CycleDirection {
    /// Returns the index adjacent to `index` among `count` items, wrapping at both ends.
    pub const fn get_wrapped_index(self, index: usize, count: usize) -> usize {
        match self {
            Self::Next => (index + 1) % count,
            Self::Previous => (index + count - 1) % count,
        }
    }
}

/// A request from the user. Keys, clicks, menus and forms all produce one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Action {
    Edit(EditCommand),
    Move(Motion),
    Candidate(CandidateCommand),
    File(FileCommand),
    Tutor(TutorCommand),
    /// A command for the active view.
    View(ViewCommand),
    /// A command for the open dialog.
    Dialog(DialogCommand),
    OpenDialog(DialogKind),
    ShowView(ViewId),
    /// Shows a view and gives it a command.
    ViewSpecific(ViewId, ViewCommand),
    CycleView(CycleDirection),
    SelectEntry(CollectionEntry),
    /// Saves the screen as SVG to this path.
    SaveScreenshot(PathBuf),
    ToggleOptimizer,
    /// Cancels the innermost of: a file operation, the optimizer, the selection, the pinned
    /// candidate, the view.
    Back,
    Copy,
    /// Pastes the cells that `Copy` stored.
    PasteCopied,
    /// Handles a bracketed paste from the terminal.
    PasteText(String),
    ToggleMouse,
    Suspend,
    Repaint,
}

impl Action {
    /// Returns `true` if the action can run even though the user may not have intended it.
    pub const fn is_non_destructive(&self) -> bool {
        matches!(
            self,
            Self::Move(_)
                | Self::Candidate(_)
                | Self::ShowView(_)
                | Self::CycleView(_)
                | Self::OpenDialog(_)
                | Self::File(FileCommand::Quit)
        )
    }
}

/// What a component asks the rest of the explorer to do. `App::apply_effect` carries it out.
pub enum Effect {
    ShowMessage(String),
    Dispatch(Action),
    OpenDialog(Box<Dialog>),
    /// Closes the dialog and dispatches the action. If the action fails, a form stays open with the error.
    SubmitDialog(Action),
    /// Closes the dialog, and cancels the file operation that was waiting for it.
    CancelDialog,
    /// Moves the cursor to the first cell of a newly opened document, and selects its view.
    ResetViewport {
        shows_collection: bool,
    },
    Terminal(TerminalCommand),
}

/// An operation that only the terminal layer can perform.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum TerminalCommand {
    /// Exits and deletes this session's recovery files.
    Quit,
    /// Exits and leaves the recovery files for the next session.
    KeepAndQuit,
    Suspend,
    Repaint,
    /// Puts text on the system clipboard.
    Copy(String),
}

/// The text of the status line, which stays until the next key.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum StatusMessage {
    Info(String),
    Error(String),
}
