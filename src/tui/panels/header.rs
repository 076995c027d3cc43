//! The top lines: the document's name, state, size and rules, and the statement of the puzzle.

use ratatui::{
    layout::{Margin, Rect},
    text::{Line, Span},
};

use crate::{
    grid::{Moves, Rules},
    storage::{Puzzle, format_path},
    tui::{
        action::{Action, DialogKind, TutorCommand},
        keymap,
        model::{Document, Origin},
        widgets::{Canvas, find_first_fitting, get_sub_area, truncate_start},
    },
};

const PROGRAM_LABEL: &str = " digitwalk  ";
const INVITATION: &str = "New here? ";
const GAP: &str = "   ";
/// A long name is truncated to make room for the other fields, but not below this width.
const MIN_NAME_WIDTH: usize = 16;

/// `activity` names a running file operation.
pub fn render_header(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    document: &Document,
    activity: Option<&str>,
) {
    let theme = canvas.theme;
    let mut details = format!("{GAP}{}", format_size_and_rules(&document.puzzle()));
    let name = match &document.file {
        Some(file) => {
            if document.origin != Origin::File || document.collection_entry.is_some() {
                details += &format!("{GAP}{}", document.format_label());
            }
            format_path(&file.source.path)
        }
        None => document.format_label(),
    };
    let state = match activity {
        Some(activity) => format!(" {activity}"),
        None if document.is_unsaved() => " ● unsaved".into(),
        None => String::new(),
    };

    let program = Span::styled(PROGRAM_LABEL, theme.key);
    let (state, details) = (Span::styled(state, theme.activity), Span::raw(details));
    let details_width = details.width();
    let available_width =
        usize::from(area.width).saturating_sub(program.width() + state.width() + details_width);
    let name = Span::styled(
        truncate_start(&name, available_width.max(MIN_NAME_WIDTH)),
        theme.strong,
    );
    let line = Line::from_iter([program, name, state, details]);
    let line_width = line.width();
    canvas.draw_lines(area, &[line]);
    let details_area = get_sub_area(area, (line_width - details_width, 0), (details_width, 1));
    canvas.add_hit_region(details_area, Action::OpenDialog(DialogKind::Rules));

    let actions = [
        (Action::Tutor(TutorCommand::Start), "tutorial"),
        (Action::OpenDialog(DialogKind::Help), "help"),
    ];
    // From the right, so that a long name displaces the invitation first, and the help last.
    let mut x = usize::from(area.width);
    for (action, label) in actions.into_iter().rev() {
        let key = keymap::format_key_for(&action);
        let hint = Line::from_iter([Span::styled(key, theme.key), format!(" {label}  ").into()]);
        if x < line_width + 2 + hint.width() {
            return;
        }
        x -= hint.width();
        let hint_area = get_sub_area(area, (x, 0), (hint.width(), 1));
        canvas.draw_lines(hint_area, &[hint]);
        canvas.add_hit_region(hint_area, action);
    }
    if x >= line_width + 2 + INVITATION.len() {
        canvas.draw_text(
            area,
            (x - INVITATION.len(), 0),
            INVITATION,
            theme.strong.not_bold(),
        );
    }
}

/// The header of a lesson or an exported picture. `title` may be empty.
pub fn render_titled_header(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    title: &str,
    puzzle: &Puzzle,
) {
    let program = Span::styled(PROGRAM_LABEL, canvas.theme.key);
    let line = Line::from_iter([program, Span::styled(title, canvas.theme.strong)]);
    let full_line = line.clone()
        + Span::raw(if title.is_empty() { "" } else { GAP })
        + Span::raw(format_size_and_rules(puzzle));
    canvas.draw_lines(
        area,
        &[find_first_fitting([full_line], area.width).unwrap_or(line)],
    );
}

fn format_size_and_rules(Puzzle { grid, rules }: &Puzzle) -> String {
    format!("{}{GAP}{}", grid.size(), rules.format_label())
}

/// Draws the longest statement of the puzzle under `rules` that fits on one line.
pub fn render_puzzle_statement(canvas: &mut Canvas<'_, Action>, area: Rect, rules: Rules) {
    let area = area.inner(Margin::new(1, 0));
    let (moves, short_moves) = match rules.moves {
        Moves::Orthogonal => ("up, down, left or right", "←↑↓→"),
        Moves::King => ("like a chess king", "like a king"),
    };
    let revisits = if rules.stay {
        "stay or go back"
    } else {
        "revisit cells"
    };
    let variants = [
        format!(
            "A robot starts anywhere and steps {moves}. The digits that it stands on spell a number. It may {revisits}."
        ),
        format!(
            "A robot starts anywhere, steps {short_moves} and spells a number. It may {revisits}."
        ),
        format!("A robot steps {short_moves} and spells a number. It may {revisits}."),
        format!("A robot steps {short_moves} to spell numbers."),
    ];
    let statement = find_first_fitting(variants, area.width).unwrap_or_default();
    canvas.draw_lines(area, &[statement.into()]);
}
