//! The status line: a message, what the last change did, a prompt, or else the legend of the grid.

use ratatui::{
    style::Style,
    text::{Line, Span},
};

use super::footer::{self, StatusMessage};
use crate::{
    engine::Number,
    grid::get_cell_char,
    tui::{
        action::{Action, DialogKind},
        keymap,
        model::{AnswerChange, CellChange, ChangeCause, Model},
        widgets::{Theme, find_first_fitting},
    },
};

pub const NUMBER_PROMPT: &str = "Check a number: ";

/// The last line has the lowest priority but for a change, which nothing hides.
pub fn build_status_lines(
    model: &Model,
    message: Option<&StatusMessage>,
    is_marking: bool,
    legend: Vec<(Style, String)>,
    width: u16,
    theme: &Theme,
) -> Vec<Line<'static>> {
    let mut lines =
        message.map_or_default(|message| footer::wrap_status_message(message, width, theme));
    let change = model
        .has_unacknowledged_change()
        .then(|| build_change_line(model, theme).or_else(|| build_random_line(model, width, theme)))
        .flatten();
    let record = build_record_span(model, theme);
    let mut line = match (change, record) {
        (Some(change), Some(record)) if change.width() + record.width() < width.into() => {
            change + Span::raw(" ") + record
        }
        (Some(change), record) => {
            lines.extend(record.map(Line::from));
            change
        }
        (None, _) if !lines.is_empty() => return lines,
        (None, record) => build_prompt_line(model, is_marking, width, theme)
            .or(record.map(Line::from))
            .unwrap_or_default(),
    };
    footer::append_legend(&mut line, legend, width);
    lines.push(line);
    lines
}

/// Announces an answer that equals or beats the record.
fn build_record_span(model: &Model, theme: &Theme) -> Option<Span<'static>> {
    let answer = model.visible_answer()?;
    let comparison = model.document().find_record()?.format_comparison(answer)?;
    Some(Span::styled(
        format!("★ {comparison}"),
        theme.spelled.bold(),
    ))
}

fn build_prompt_line(
    model: &Model,
    is_marking: bool,
    width: u16,
    theme: &Theme,
) -> Option<Line<'static>> {
    let with_hints = |start: Line<'static>, hints: &[&str]| {
        let variants = hints
            .iter()
            .map(|hint| start.clone() + Span::styled(format!("   {hint}"), theme.faint));
        find_first_fitting(variants, width).unwrap_or(start)
    };
    Some(if let Some(text) = model.candidate.entry_text() {
        let prompt = Line::from_iter([
            Span::styled(NUMBER_PROMPT, theme.strong),
            Span::styled(format!("{text} "), theme.key),
        ]);
        with_hints(
            prompt,
            &[
                "Type digits. Backspace: shorter   Enter: confirm   Esc: cancel",
                "Backspace: shorter   Enter: confirm   Esc: cancel",
                "Enter: confirm",
            ],
        )
    } else if let Some(region) = model.selected_region() {
        let label = Span::styled(format!("{} selected.", region.size), theme.strong).into();
        with_hints(
            label,
            &[
                "0-9 fill   r random   Delete empty   y copy   O optimize   Esc",
                "0-9 fill   r random   y copy   Esc",
            ],
        )
    } else if let Some(activity) = model.candidate.format_activity() {
        Span::styled(activity, theme.activity).into()
    } else if model.candidate.is_driving() {
        let (label, hints) = match model.candidate.pinned_number() {
            Some(number) if !model.candidate.get_walk(&model.analysis).is_empty() => (
                format!("Robot: {number}"),
                [
                    "Arrows, digits or clicks: step   Backspace: back   w: stop",
                    "Arrows: step   Backspace: back",
                ],
            ),
            _ => (
                "Robot: off the grid".into(),
                [
                    "Arrows: choose a cell   Enter: start there   w: stop",
                    "Enter: start",
                ],
            ),
        };
        // An unsolved lesson refuses `w`, so its hint is omitted.
        let hints = hints.map(|hint| match hint.strip_suffix("   w: stop") {
            Some(shorter_hint) if model.candidate.hides_answer => shorter_hint,
            _ => hint,
        });
        with_hints(Span::styled(label, theme.activity).into(), &hints)
    } else if is_marking {
        let hint = "Arrows: move   Enter or a click: add or remove a mark";
        Span::styled(hint, theme.activity).into()
    } else {
        return None;
    })
}

/// Lists the answers of the last random grids. One that lacks a digit gets the advice to enlarge it.
fn build_random_line(model: &Model, width: u16, theme: &Theme) -> Option<Line<'static>> {
    let (latest, earlier) = model.analysis.tracker.random_answers().split_last()?;
    let explanation = &model.analysis.explanation()?.explanation;
    let drawn_digits = model.document().random_digits();
    let lacking_digit = drawn_digits
        .iter()
        .find(|digit| explanation.digit_counts[digit.index()] == 0);
    let answers: String = earlier.iter().map(|answer| format!("{answer} ")).collect();
    let series = Line::from_iter([
        format!("Answers: {answers}").into(),
        Span::styled(latest.to_string(), theme.key),
    ]);
    let Some(digit) = lacking_digit else {
        return (!earlier.is_empty()).then_some(series);
    };
    let key = keymap::format_key_for(&Action::OpenDialog(DialogKind::NewGrid));
    let advice = Span::styled(
        format!("No {digit} in this grid. Press {key} for a larger size."),
        theme.activity,
    );
    let with_series = (!earlier.is_empty()).then(|| series + Span::raw("   ") + advice.clone());
    find_first_fitting(with_series.into_iter().chain([advice.into()]), width)
}

/// Says what the last step did to a cell and to the answer.
fn build_change_line(model: &Model, theme: &Theme) -> Option<Line<'static>> {
    let answer = model.analysis.answer()?;
    let cell_change = model.workspace.cell_change();
    let mut line = Line::default();
    if let Some(CellChange { old, new, .. }) = cell_change {
        let text = match (old, new) {
            (_, None) => "Emptied a cell.".into(),
            (None, Some(digit)) => format!("Filled in {digit}."),
            (Some(old), Some(new)) => format!("Changed {old} to {new}."),
        };
        line.extend([Span::styled(text, theme.activity), " ".into()]);
    }
    match model.analysis.tracker.change() {
        Some(change) => {
            let style = if answer > change.old_answer {
                theme.spelled.bold()
            } else {
                theme.missing
            };
            line.push_span(Span::styled(
                format!("{} → {answer}", change.old_answer),
                style,
            ));
            line.push_span(format!(": {}.", format_cause(change, answer, cell_change)));
        }
        None if cell_change.is_some() && model.analysis.tracker.has_previous_answer() => {
            line.push_span(format!("The answer is still {answer}."))
        }
        None => return None,
    }
    Some(line)
}

fn format_cause(change: AnswerChange, answer: Number, cell_change: Option<CellChange>) -> String {
    match (change.cause, cell_change) {
        (ChangeCause::Resize, _) => "the size changed".into(),
        (ChangeCause::Rules, _) => "the rules changed".into(),
        (ChangeCause::Optimizer, _) => "the optimizer found this grid".into(),
        _ if answer > change.old_answer => format!("{} can now be spelled", change.old_answer),
        (ChangeCause::OneStep, Some(CellChange { old, .. })) if answer < 10 => {
            format!("that was the only {}", get_cell_char(old))
        }
        (ChangeCause::OneStep, Some(_)) => format!("every walk for {answer} used that cell"),
        _ => format!("{answer} can no longer be spelled"),
    }
}
