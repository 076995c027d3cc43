//! Every action that the user can ask for, with its keys. An action without keys is only in the help list.

use crossterm::event::KeyCode::*;

use super::{
    Binding,
    Key::{self, Char, Ctrl, Named, Shifted},
    KeymapSection, Scope,
};
use crate::{
    grid::{
        Axis::{Column, Row},
        Digit, Transform,
    },
    tui::action::{
        Action::{
            self, Candidate, Dialog, Edit, File, Move, OpenDialog, ShowView, Tutor, View,
            ViewSpecific,
        },
        CandidateCommand::{self, Robot},
        CycleDirection::{Next, Previous},
        DialogCommand, DialogKind, Direction, EditCommand, FileCommand, InsertSide, Motion,
        RobotCommand, TerminalCommand, TutorCommand, ViewCommand, ViewId,
    },
};

const fn bind_keys(
    keys: &'static [Key],
    actions: &'static [Action],
    description: &'static str,
) -> Binding {
    Binding {
        keys,
        actions,
        description,
        synonyms: "",
        is_essential: false,
        hint: None,
    }
}

impl Binding {
    const fn with_synonyms(mut self, synonyms: &'static str) -> Self {
        self.synonyms = synonyms;
        self
    }

    const fn into_essential(mut self) -> Self {
        self.is_essential = true;
        self
    }

    const fn with_hint(mut self, label: &'static str) -> Self {
        self.hint = Some(label);
        self
    }
}

/// The steps of the arrows, of `hkjl`, and of the corner keys of a number pad.
#[rustfmt::skip]
const ROBOT_STEPS: &[Action] = &[
    step_by(0, -1), step_by(-1, 0), step_by(1, 0), step_by(0, 1),
    step_by(0, -1), step_by(-1, 0), step_by(1, 0), step_by(0, 1),
    step_by(-1, -1), step_by(-1, 1), step_by(1, -1), step_by(1, 1),
];

const fn step_by(row_offset: isize, column_offset: isize) -> Action {
    Candidate(Robot(RobotCommand::StepBy(row_offset, column_offset)))
}

/// [`super::find_action`] replaces the digit of the bound action with that of the key.
#[rustfmt::skip]
pub(super) const DIGITS: &[Key] = &[
    Char('0'), Char('1'), Char('2'), Char('3'), Char('4'), Char('5'), Char('6'), Char('7'), Char('8'), Char('9'),
];

#[rustfmt::skip]
pub(super) static KEYMAP: &[KeymapSection] = &[
    KeymapSection { title: "Learn", scope: Scope::Explorer, bindings: &[
        bind_keys(&[Char('t')], &[Tutor(TutorCommand::Start)], "tutorial: learn by playing").into_essential().with_synonyms("tutor lessons teach introduction"),
    ] },
    KeymapSection { title: "Edit", scope: Scope::Explorer, bindings: &[
        bind_keys(&[Named(Left), Named(Up), Named(Down), Named(Right), Char('h'), Char('k'), Char('j'), Char('l')],
            &[Move(Motion::Step(Direction::Left)), Move(Motion::Step(Direction::Up)), Move(Motion::Step(Direction::Down)), Move(Motion::Step(Direction::Right))],
            "move the cursor").into_essential().with_synonyms("arrows"),
        bind_keys(DIGITS, &[Edit(EditCommand::TypeDigit(Digit::ZERO))], "set the cell, or fill the selection").into_essential().with_synonyms("type change digit"),
        bind_keys(&[Named(Backspace)], &[Edit(EditCommand::Backspace)], "take back the digit just typed").with_synonyms("restore"),
        bind_keys(&[Named(Delete)], &[Edit(EditCommand::Clear)], "empty the cell or the selection").into_essential().with_synonyms("blank clear erase hole wall"),
        bind_keys(&[Char('_')], &[Edit(EditCommand::TypeEmpty)], "empty the cell and advance").with_synonyms("blank"),
        bind_keys(&[Char('u')], &[Edit(EditCommand::Undo)], "undo").into_essential().with_synonyms("revert back"),
        bind_keys(&[Char('U')], &[Edit(EditCommand::Redo)], "redo"),
        bind_keys(&[], &[OpenDialog(DialogKind::Rules)], "rules: king moves, stay, from 0").into_essential().with_synonyms("variant settings options diagonals"),
        bind_keys(&[], &[Edit(EditCommand::InsertLine(Row, InsertSide::Before))], "insert a row above").with_synonyms("add"),
        bind_keys(&[], &[Edit(EditCommand::InsertLine(Row, InsertSide::After))], "insert a row below").with_synonyms("add"),
        bind_keys(&[], &[Edit(EditCommand::InsertLine(Column, InsertSide::Before))], "insert a column to the left").with_synonyms("add"),
        bind_keys(&[], &[Edit(EditCommand::InsertLine(Column, InsertSide::After))], "insert a column to the right").with_synonyms("add"),
        bind_keys(&[], &[Edit(EditCommand::DeleteLine(Row))], "delete the row").with_synonyms("remove"),
        bind_keys(&[], &[Edit(EditCommand::DeleteLine(Column))], "delete the column").with_synonyms("remove"),
        bind_keys(&[], &[OpenDialog(DialogKind::Resize)], "resize the grid").with_synonyms("crop"),
        bind_keys(&[], &[Edit(EditCommand::Transform(Transform::RotateRight))], "rotate clockwise").with_synonyms("turn"),
        bind_keys(&[], &[Edit(EditCommand::Transform(Transform::RotateLeft))], "rotate counterclockwise").with_synonyms("turn anticlockwise"),
        bind_keys(&[], &[Edit(EditCommand::Transform(Transform::Flip(Column)))], "flip left and right").with_synonyms("mirror"),
        bind_keys(&[], &[Edit(EditCommand::Transform(Transform::Flip(Row)))], "flip top and bottom").with_synonyms("mirror"),
        bind_keys(&[], &[Edit(EditCommand::Transform(Transform::Transpose))], "transpose rows and columns"),
        bind_keys(&[], &[OpenDialog(DialogKind::SwapDigits)], "swap two digits everywhere").with_synonyms("exchange replace"),
    ] },
    KeymapSection { title: "Generate", scope: Scope::Explorer, bindings: &[
        bind_keys(&[Char('r')], &[Edit(EditCommand::Randomize)], "another random grid (or selection)").into_essential().with_synonyms("shuffle"),
        bind_keys(&[Char('R')], &[OpenDialog(DialogKind::NewGrid)], "new grid: a size, a seed or an answer").into_essential().with_synonyms("random generate"),
        bind_keys(&[Char('+')], &[Edit(EditCommand::Grow)], "grow by a row and a column").into_essential().with_synonyms("larger bigger size"),
        bind_keys(&[Char('-')], &[Edit(EditCommand::Shrink)], "shrink by a row and a column").into_essential().with_synonyms("smaller size"),
        bind_keys(&[Ctrl('n')], &[OpenDialog(DialogKind::EmptyGrid)], "new empty grid").with_synonyms("blank clear"),
        bind_keys(&[], &[OpenDialog(DialogKind::Examples)], "open an example or a record").with_synonyms("sample best known records examples"),
        bind_keys(&[Char('O')], &[Action::ToggleOptimizer], "optimize: search for a larger answer").with_synonyms("optimise optimizer improve record start stop"),
    ] },
    KeymapSection { title: "Numbers", scope: Scope::Explorer, bindings: &[
        bind_keys(&[Char('n'), Char('p')], &[Candidate(CandidateCommand::StepNumber(Next)), Candidate(CandidateCommand::StepNumber(Previous))],
            "next or previous number").into_essential().with_synonyms("step candidate"),
        bind_keys(&[Char('N'), Char('P')], &[Candidate(CandidateCommand::StepMissing(Next)), Candidate(CandidateCommand::StepMissing(Previous))],
            "next or previous missing number"),
        bind_keys(&[Char('/')], &[Candidate(CandidateCommand::StartEntry)], "check a number, digit by digit").into_essential().with_synonyms("spell test try find go to candidate"),
        bind_keys(&[Char('['), Char(']')], &[Candidate(CandidateCommand::StepPrefix(Previous)), Candidate(CandidateCommand::StepPrefix(Next))],
            "show the cells after fewer or more digits").into_essential().with_synonyms("prefix frontier picture"),
        bind_keys(&[Char('w')], &[Candidate(CandidateCommand::ToggleWalk)], "walk: drive the robot, or stop").into_essential().with_synonyms("path route witness spell show"),
        bind_keys(&[Char(' ')], &[Candidate(CandidateCommand::TogglePlayback)], "play or pause, up to the answer").into_essential().with_synonyms("animate run"),
        bind_keys(&[Char('}'), Char('{')], &[Candidate(CandidateCommand::ChangeSpeed(Next)), Candidate(CandidateCommand::ChangeSpeed(Previous))],
            "play faster or slower").with_synonyms("speed"),
        bind_keys(&[], &[Candidate(CandidateCommand::ToggleDigitMode)], "play digit by digit, or by number"),
        bind_keys(&[], &[Candidate(CandidateCommand::StepCritical(Next))], "next number that one edit can lose").with_synonyms("fragile critical close call"),
    ] },
    KeymapSection { title: "Views", scope: Scope::Explorer, bindings: &[
        bind_keys(&[Char('v')], &[Action::CycleView(Next)], "next view").into_essential().with_synonyms("tab panel"),
        bind_keys(&[Named(Tab), Named(BackTab)], &[View(ViewCommand::StepItem(Next)), View(ViewCommand::StepItem(Previous))],
            "next or previous marked cell or line"),
        bind_keys(&[Named(Enter)], &[View(ViewCommand::Apply)], "act on the marked line of the view"),
        bind_keys(&[Named(Esc)], &[Action::Back], "back: stop, deselect, show the answer").with_synonyms("cancel"),
        bind_keys(&[], &[ShowView(ViewId::Why)], "Why: the proof").with_synonyms("explain reason frontier subset construction algorithm walks dfs depth-first search"),
        bind_keys(&[], &[ShowView(ViewId::Edits)], "Edits: what changing one cell does").with_synonyms("hint best repair"),
        bind_keys(&[], &[ShowView(ViewId::Statistics)], "Statistics: answers of random grids").with_synonyms("odds histogram chart dfs depth limit five digits published"),
        bind_keys(&[], &[ShowView(ViewId::Optimizer)], "Optimizer: the record, and the progress of a run").with_synonyms("best known upper bound"),
        bind_keys(&[], &[ShowView(ViewId::Grids)], "Grids: those of a file with several").with_synonyms("list log"),
        bind_keys(&[], &[ViewSpecific(ViewId::Grids, ViewCommand::ToggleOrder)], "sort the grids: best first, or as read"),
        bind_keys(&[], &[OpenDialog(DialogKind::GoToGrid)], "go to a grid of the file by its number"),
    ] },
    KeymapSection { title: "Cursor", scope: Scope::Explorer, bindings: &[
        bind_keys(&[Char('z')], &[Move(Motion::CycleZoom)], "zoom out, as far as the whole grid").into_essential().with_synonyms("overview cell size"),
        bind_keys(&[Named(PageDown), Named(PageUp)], &[Move(Motion::Page(Direction::Down)), Move(Motion::Page(Direction::Up))], "a page down or up").with_synonyms("scroll"),
        bind_keys(&[Named(Home), Named(End)], &[Move(Motion::Edge(Direction::Left)), Move(Motion::Edge(Direction::Right))], "to the start or end of the row"),
        bind_keys(&[], &[Move(Motion::Edge(Direction::Up))], "to the top edge"),
        bind_keys(&[], &[Move(Motion::Edge(Direction::Down))], "to the bottom edge"),
        bind_keys(&[], &[OpenDialog(DialogKind::GoToCell)], "go to a cell").with_synonyms("jump"),
        bind_keys(&[Char('V')], &[Move(Motion::ToggleSelection)], "select a rectangle with the next moves"),
        bind_keys(&[Shifted(Right), Shifted(Down), Shifted(Up), Shifted(Left)],
            &[Move(Motion::ExtendSelection(Direction::Right)), Move(Motion::ExtendSelection(Direction::Down)), Move(Motion::ExtendSelection(Direction::Up)), Move(Motion::ExtendSelection(Direction::Left))],
            "extend the selection"),
        bind_keys(&[Ctrl('a')], &[Move(Motion::SelectAll)], "select all"),
        bind_keys(&[Char('y')], &[Action::Copy], "copy the selection or the grid").with_synonyms("yank clipboard"),
        bind_keys(&[Ctrl('v')], &[Action::PasteCopied], "paste the copied cells at the cursor"),
    ] },
    KeymapSection { title: "Files", scope: Scope::Explorer, bindings: &[
        bind_keys(&[Ctrl('s')], &[File(FileCommand::Save)], "save").into_essential().with_synonyms("write"),
        bind_keys(&[Char('S')], &[OpenDialog(DialogKind::SaveAs)], "save as"),
        bind_keys(&[Char('o')], &[OpenDialog(DialogKind::Open)], "open a file").into_essential().with_synonyms("load read import"),
        bind_keys(&[], &[OpenDialog(DialogKind::SaveScreenshot)], "save the screen as an SVG picture").with_synonyms("export image screenshot slide"),
        bind_keys(&[Ctrl('r')], &[File(FileCommand::ListUnsaved)], "recover an unsaved grid").with_synonyms("restore crash"),
    ] },
    KeymapSection { title: "Program", scope: Scope::Explorer, bindings: &[
        bind_keys(&[Char('?'), Char(':'), Named(F(1))], &[OpenDialog(DialogKind::Help)], "help: this list of every action").with_synonyms("menu keys commands"),
        bind_keys(&[], &[Action::ToggleMouse], "mouse on or off"),
        bind_keys(&[Char('q')], &[File(FileCommand::Quit)], "quit").into_essential().with_synonyms("exit close leave"),
    ] },
    KeymapSection { title: "Anywhere", scope: Scope::Always, bindings: &[
        bind_keys(&[Ctrl('c')], &[File(FileCommand::Quit)], "quit"),
        bind_keys(&[Ctrl('z')], &[Action::Terminal(TerminalCommand::Suspend)], "suspend"),
        bind_keys(&[Ctrl('l')], &[Action::Terminal(TerminalCommand::Repaint)], "repaint the screen").with_synonyms("redraw refresh"),
    ] },

    KeymapSection { title: "Directly after a digit", scope: Scope::AfterDigit, bindings: &[
        bind_keys(&[Char(','), Named(Enter)], &[Edit(EditCommand::SkipComma), Edit(EditCommand::NextRow)], "next cell or next row, as in a file; Space is a comma for one second"),
    ] },
    KeymapSection { title: "While checking a number", scope: Scope::NumberEntry, bindings: &[
        bind_keys(DIGITS, &[Candidate(CandidateCommand::AppendDigit(Digit::ZERO))], "extend the number"),
        bind_keys(&[Named(Backspace)], &[Candidate(CandidateCommand::RemoveDigit)], "take back its last digit"),
        bind_keys(&[Named(Enter), Named(Esc)], &[Candidate(CandidateCommand::ConfirmEntry), Candidate(CandidateCommand::CancelEntry)], "keep the number, or cancel"),
    ] },
    KeymapSection { title: "While driving the robot", scope: Scope::Robot, bindings: &[
        bind_keys(&[Named(Left), Named(Up), Named(Down), Named(Right), Char('h'), Char('k'), Char('j'), Char('l'), Named(Home), Named(PageUp), Named(End), Named(PageDown)],
            ROBOT_STEPS,
            "step; the last four are the diagonals, as on a number pad"),
        bind_keys(DIGITS, &[Candidate(Robot(RobotCommand::StepToDigit(Digit::ZERO)))], "step to a neighbor with that digit"),
        bind_keys(&[Named(Enter), Named(Backspace), Named(Delete)], &[Candidate(Robot(RobotCommand::Stay)), Candidate(Robot(RobotCommand::StepBack)), Candidate(Robot(RobotCommand::Remove))],
            "start or stay on the cell, take a step back, or take the robot off"),
    ] },
    KeymapSection { title: "In a lesson", scope: Scope::Lesson, bindings: &[
        bind_keys(&[Char('>'), Char('<')], &[Tutor(TutorCommand::StepLesson(Next)), Tutor(TutorCommand::StepLesson(Previous))], "next or previous lesson"),
        bind_keys(&[Char('H'), Char('X'), Char('q')], &[Tutor(TutorCommand::ShowHint), Tutor(TutorCommand::Reset), Tutor(TutorCommand::Leave)], "hint, restart the lesson, or leave the tutorial"),
    ] },
    KeymapSection { title: "While marking cells", scope: Scope::Marking, bindings: &[
        bind_keys(&[Named(Enter), Char(' ')], &[Tutor(TutorCommand::ToggleMark(None))], "add or remove a mark"),
    ] },
    KeymapSection { title: "In a dialog", scope: Scope::Dialog, bindings: &[
        bind_keys(&[Named(Down), Named(Up), Named(Tab), Named(BackTab)], &[Dialog(DialogCommand::MoveFocus(Next)), Dialog(DialogCommand::MoveFocus(Previous))], "next or previous line"),
        bind_keys(&[Named(PageDown), Named(PageUp)], &[Dialog(DialogCommand::Page(Next)), Dialog(DialogCommand::Page(Previous))], "a page down or up"),
        bind_keys(&[Named(Enter)], &[Dialog(DialogCommand::Confirm)], "confirm").with_hint("confirm"),
        bind_keys(&[Named(Esc)], &[Dialog(DialogCommand::Cancel)], "close").with_hint("close"),
    ] },
    KeymapSection { title: "In a short list", scope: Scope::Menu, bindings: &[
        bind_keys(&[Char('j'), Char('k'), Named(End), Named(Home)],
            &[Dialog(DialogCommand::MoveFocus(Next)), Dialog(DialogCommand::MoveFocus(Previous)), Dialog(DialogCommand::JumpToEnd(Next)), Dialog(DialogCommand::JumpToEnd(Previous))],
            "next, previous, last or first line"),
        bind_keys(&[Char(' ')], &[Dialog(DialogCommand::Confirm)], "confirm, or switch a rule"),
    ] },
    KeymapSection { title: "In a file name", scope: Scope::Path, bindings: &[
        bind_keys(&[Named(Tab)], &[Dialog(DialogCommand::CompletePath)], "complete it").with_hint("complete"),
    ] },
    KeymapSection { title: "In the list of unsaved grids", scope: Scope::RecoveryList, bindings: &[
        bind_keys(&[Char('y'), Named(Enter)], &[Dialog(DialogCommand::Confirm)], "recover the grid").with_hint("recover"),
        bind_keys(&[Char('d')], &[Dialog(DialogCommand::Discard)], "discard it for good").with_hint("discard"),
        bind_keys(&[Char('n'), Named(Esc)], &[Dialog(DialogCommand::Cancel)], "leave them for later").with_hint("not now"),
    ] },
    KeymapSection { title: "When asked whether to quit", scope: Scope::ConfirmQuit, bindings: &[
        bind_keys(&[Char('s'), Char('S')], &[File(FileCommand::SaveAndQuit)], "save and quit").with_hint("save"),
        bind_keys(&[Char('k'), Ctrl('c')], &[File(FileCommand::KeepAndQuit)], "quit, and keep the work for the next start").with_hint("keep for later"),
        bind_keys(&[Char('y'), Char('Y')], &[File(FileCommand::DiscardAndQuit)], "discard the work and quit").with_hint("discard"),
        bind_keys(&[Char('n'), Char('N'), Named(Esc)], &[Dialog(DialogCommand::Cancel)], "stay").with_hint("stay"),
    ] },
    KeymapSection { title: "When asked whether to replace a file", scope: Scope::ConfirmOverwrite, bindings: &[
        bind_keys(&[Char('y'), Char('Y')], &[File(FileCommand::ConfirmOverwrite)], "replace it").with_hint("replace"),
        bind_keys(&[Char('n'), Char('N'), Named(Esc)], &[Dialog(DialogCommand::Cancel)], "leave it as it is").with_hint("cancel"),
    ] },
];
