//! Every command, as plain data. Input produces an [`Action`], and a component replies with an [`Effect`].

use std::{
    path::PathBuf,
    sync::atomic::{AtomicUsize, Ordering::Relaxed},
};

use strum::{IntoStaticStr, VariantArray};

use crate::{
    engine::Number,
    grid::{Axis, Cell, Digit, Grid, RandomGridSpec, Rule, Size, Transform, examples::Example},
};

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
    /// Shows the grid with this index in the collection of the active document.
    SelectEntry(usize),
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
    Terminal(TerminalCommand),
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

impl From<CandidateCommand> for Action {
    fn from(command: CandidateCommand) -> Self {
        Self::Candidate(command)
    }
}

/// What a component asks the rest of the explorer to do. `App::apply_effect` carries it out.
pub enum Effect {
    ShowMessage(String),
    Dispatch(Action),
    /// Unlike [`Action::OpenDialog`], no lesson can prevent this.
    OpenDialog(DialogKind),
    /// Closes the dialog and dispatches the action. If the action fails, a form stays open with the error.
    SubmitDialog(Action),
    /// Closes the dialog, and cancels the file operation that was waiting for it.
    CancelDialog,
    Terminal(TerminalCommand),
}

/// A change to the grid or its rules. Each is one undo step.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum EditCommand {
    /// Fills the selection, or sets the cursor's cell and advances.
    TypeDigit(Digit),
    /// Like `TypeDigit`, with an empty cell.
    TypeEmpty,
    /// Restores the cell that was just typed into, or else moves back one cell.
    Backspace,
    /// Ignores a comma after a typed digit.
    SkipComma,
    /// Ignores a space after a typed digit. A second one is no separator.
    SkipSpace,
    /// Moves to the start of the row below the last typed digit.
    NextRow,
    /// Types cells in reading order from the cursor.
    TypeCells(Vec<Option<Digit>>),
    /// Empties the selection, or the cursor's cell.
    Clear,
    /// Pastes a rectangle at the selection's corner or the cursor, and shows the reader's size report.
    Paste(Grid, Option<String>),
    /// Sets a cell and moves the cursor to it.
    SetCell(Cell, Digit),
    Undo,
    Redo,
    InsertLine(Axis, InsertSide),
    DeleteLine(Axis),
    Resize(Size),
    /// Appends a random row and column.
    Grow,
    /// Removes the last row and column.
    Shrink,
    /// Transforms the selection, or the whole grid.
    Transform(Transform),
    ToggleRule(Rule),
    /// Fills the selection with random digits, or opens a random grid of the same size.
    Randomize,
    OpenRandom(RandomGridSpec),
    /// Opens a grid that the search for an exact answer has found.
    OpenGenerated(Grid),
    OpenEmpty(Size),
    OpenExample(&'static Example),
}

impl EditCommand {
    pub const fn continues_typing(&self) -> bool {
        matches!(
            self,
            Self::TypeDigit(_)
                | Self::TypeEmpty
                | Self::Backspace
                | Self::SkipComma
                | Self::SkipSpace
                | Self::NextRow
        )
    }
}

/// The position of a new row or column relative to the cursor.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum InsertSide {
    Before,
    After,
}

/// A change of the cursor, the selection or the scroll offset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Motion {
    Step(Direction),
    ExtendSelection(Direction),
    /// Extends the selection to a cell.
    DragTo(Cell),
    /// Starts or ends a selection that every motion extends.
    ToggleSelection,
    SelectAll,
    Scroll(Direction),
    Page(Direction),
    Edge(Direction),
    /// Moves in reading order, wrapping after the last cell.
    NextCell,
    PreviousCell,
    /// Moves to a cell, and centers it if it was not visible.
    To(Cell),
    /// Zooms out by one level: to smaller cells, then to the whole grid, then back to the default.
    CycleZoom,
    /// Leaves the overview, centered on a cell.
    ZoomInOn(Cell),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Left,
    Down,
    Up,
    Right,
}

impl Direction {
    /// Returns the cell at `distance` in this direction, which may be outside the grid.
    pub const fn offset_cell(self, Cell { row, column }: Cell, distance: usize) -> Cell {
        match self {
            Self::Left => Cell::new(row, column.saturating_sub(distance)),
            Self::Right => Cell::new(row, column.saturating_add(distance)),
            Self::Up => Cell::new(row.saturating_sub(distance), column),
            Self::Down => Cell::new(row.saturating_add(distance), column),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CandidateCommand {
    StepNumber(CycleDirection),
    StepMissing(CycleDirection),
    /// Steps through the numbers below the answer that a single edit can make missing.
    StepCritical(CycleDirection),
    /// Moves the focus to an adjacent prefix of the candidate.
    StepPrefix(CycleDirection),
    /// Focuses the prefix with this index.
    FocusPrefix(usize),
    GoTo(Number),
    /// Starts the entry of a number, in which each digit extends the candidate.
    StartEntry,
    AppendDigit(Digit),
    RemoveDigit,
    ConfirmEntry,
    /// Ends the entry and restores the candidate from before it.
    CancelEntry,
    TogglePlayback,
    ChangeSpeed(CycleDirection),
    ToggleDigitMode,
    ToggleWalk,
    Robot(RobotCommand),
}

/// While the walk is empty, `StepBy` moves the cursor, and `StepToDigit`, `StepTo` and `Stay` start a walk.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RobotCommand {
    /// Steps by a row offset and a column offset.
    StepBy(isize, isize),
    /// Steps to an adjacent cell that holds this digit.
    StepToDigit(Digit),
    StepTo(Cell),
    /// Stays on the robot's cell, or starts on the cursor's.
    Stay,
    StepBack,
    /// Takes the robot off the grid.
    Remove,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum FileCommand {
    /// Saves the active document to its file, or asks for a path.
    Save,
    SaveAs(PathBuf),
    /// Saves all the grids of an unsaved collection to one file.
    SaveCollection(DocumentId, PathBuf),
    /// Continues the save that is waiting for confirmation.
    ConfirmOverwrite,
    /// Opens a file, with the size of its grids if the user gave one.
    Open(PathBuf, Option<Size>),
    /// Opens the grids of a pasted text.
    Paste(String),
    ListUnsaved,
    Recover(RecoverySource),
    Discard(RecoverySource),
    /// Quits, or asks first if there is unsaved work.
    Quit,
    /// Saves the active or the newest unsaved work, and then continues with `Quit`.
    SaveAndQuit,
    DiscardAndQuit,
    /// Quits once all unsaved work is in recovery files.
    KeepAndQuit,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum RecoverySource {
    /// A document or collection of this process.
    Workspace(DocumentId),
    /// A recovery file that no process has locked.
    File(PathBuf),
}

/// Identifies a document or a collection within the process. Later ones compare greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct DocumentId(pub usize);

impl DocumentId {
    /// Reserves `count` consecutive identifiers and returns the first.
    pub fn allocate_range(count: usize) -> Self {
        static NEXT_ID: AtomicUsize = AtomicUsize::new(0);
        Self(NEXT_ID.fetch_add(count, Relaxed))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TutorCommand {
    /// Starts the built-in tutorial at its first unsolved lesson.
    Start,
    StepLesson(CycleDirection),
    Reset,
    ShowHint,
    /// Adds or removes the mark on a cell, by default the cursor's.
    ToggleMark(Option<Cell>),
    Leave,
}

impl TutorCommand {
    /// Returns `true` if the command may put another model on screen.
    pub const fn replaces_model(self) -> bool {
        !matches!(self, Self::ShowHint | Self::ToggleMark(_))
    }
}

/// The views in tab order. The name of a variant is the title of its tab.
#[derive(Clone, Copy, Debug, PartialEq, Eq, IntoStaticStr, VariantArray)]
pub enum ViewId {
    Why,
    Edits,
    Statistics,
    Optimizer,
    Grids,
}

/// A command whose meaning depends on the active view.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ViewCommand {
    /// Moves to another highlighted cell or list row.
    StepItem(CycleDirection),
    ToggleOrder,
    SelectRow(usize),
    /// Selects the grid with this index in its collection.
    SelectGrid(usize),
    /// Acts on the selected row.
    Apply,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum DialogKind {
    GoToGrid,
    GoToCell,
    Resize,
    EmptyGrid,
    SwapDigits,
    NewGrid,
    /// Asks for the size of a file that was named on the command line and does not exist.
    NewFile,
    Open,
    /// Like `Open`, for a path that needs a size for this reason.
    OpenWithSize(PathBuf, String),
    SaveAs,
    SaveCollection(DocumentId),
    SaveScreenshot,
    /// Asks this question before a save.
    ConfirmOverwrite(String),
    ConfirmQuit(String),
    /// The name, the description and the source of each item of unsaved work.
    Recovery(Vec<(String, String, RecoverySource)>),
    Rules,
    Examples,
    Help,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DialogCommand {
    Confirm,
    Cancel,
    /// Moves to the adjacent field or row.
    MoveFocus(CycleDirection),
    Page(CycleDirection),
    JumpToEnd(CycleDirection),
    /// Selects and confirms the row with this index.
    ConfirmRow(usize),
    /// Discards the unsaved work of the selected row.
    Discard,
    CompletePath,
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

impl TerminalCommand {
    pub const fn is_quit(&self) -> bool {
        matches!(self, Self::Quit | Self::KeepAndQuit)
    }
}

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
