//! The answer line: the answer, its reason or the number that the panel shows instead, and the record.

use std::cmp::Ordering;

use ratatui::{
    layout::{Margin, Rect},
    text::{Line, Span},
};

use super::{Canvas, Theme, find_first_fitting, get_sub_area};
use crate::{
    catalog::Record,
    engine::Number,
    grid::{Grid, examples::Example},
    tui::{
        action::Action, analysis::Analysis, candidate::CandidateState, editor::EditCommand, keymap,
        workspace::Document,
    },
};

const GAP: &str = "    ";
const MIN_GAP: &str = "  ";

pub fn render_live_answer(
    canvas: &mut Canvas<'_>,
    area: Rect,
    document: &Document,
    analysis: &Analysis,
    candidate: &CandidateState,
) {
    let (theme, area) = (canvas.theme, area.inner(Margin::new(1, 0)));
    if candidate.hides_answer {
        return;
    }
    let Some(answer) = analysis.get_answer() else {
        let progress = analysis.get_solver_progress().unwrap_or(0).max(1);
        let text = format!("Solving… All below {progress} can be spelled.");
        return canvas.draw_lines(area, &[Line::styled(text, theme.activity)]);
    };
    let details = build_details(answer, analysis, candidate, theme);
    let Some(record) = document.find_record() else {
        let line = build_answer_line(answer, details.full, area.width, theme);
        return canvas.draw_lines(area, &[line]);
    };
    let status = format_record_status(&record.example, answer, &document.grid);
    let record_lines = build_record_lines(record, status, theme);

    let get_remaining_width = |line: &Line<'_>| {
        let width = line.width() + MIN_GAP.len();
        area.width.saturating_sub(width as u16)
    };
    let fit_detail = |detail: Option<&Span<'static>>, record_line| {
        let details = std::slice::from_ref(detail?);
        find_line_with_detail(answer, details, get_remaining_width(record_line), theme)
    };
    // The reason is abbreviated if the complete record then fits, and omitted only for a `status`.
    let line = fit_detail(details.full.first(), &record_lines[0])
        .or_else(|| fit_detail(details.abbreviated.as_ref(), &record_lines[0]))
        .or_else(|| status.map(|_| build_answer_line(answer, Vec::new(), area.width, theme)))
        .or_else(|| {
            record_lines
                .iter()
                .find_map(|line| fit_detail(details.full.first(), line))
        })
        .unwrap_or_else(|| build_answer_line(answer, details.full.clone(), area.width, theme));

    let record_width = get_remaining_width(&line);
    canvas.draw_lines(area, &[line]);
    if let Some(record_line) = find_first_fitting(record_lines, record_width) {
        let width = record_line.width();
        let record_area = get_sub_area(area, (usize::from(area.width) - width, 0), (width, 1));
        let action = Action::Edit(EditCommand::OpenExample(&record.example));
        canvas.add_hit_region(record_area, action);
        canvas.draw_lines(record_area, &[record_line]);
    }
}

/// The text that follows the answer.
#[derive(Default)]
struct Details {
    /// Variants, longest first.
    full: Vec<Span<'static>>,
    /// Used only if it makes the complete record fit.
    abbreviated: Option<Span<'static>>,
}

/// Returns the reason for `answer` while the panel explains it, and otherwise the key to go back.
fn build_details(
    answer: Number,
    analysis: &Analysis,
    candidate: &CandidateState,
    theme: &Theme,
) -> Details {
    match (candidate.get_number(analysis), analysis.get_explanation()) {
        (Some(number), _) if number != answer => {
            let key = keymap::format_key_for(&Action::Back);
            let text = format!("Showing {number}. {key}: back");
            let variants = [format!("{text} to {answer}"), text];
            Details {
                full: variants
                    .map(|text| Span::styled(text, theme.activity))
                    .into(),
                abbreviated: None,
            }
        }
        (_, Some(current)) => Details {
            full: vec![current.explanation.headline().into()],
            abbreviated: current.explanation.format_short_headline().map(Span::raw),
        },
        (_, None) => Details::default(),
    }
}

/// Returns the answer, followed by the first of `details` that fits in `width`.
pub fn build_answer_line(
    answer: Number,
    details: Vec<Span<'static>>,
    width: u16,
    theme: &Theme,
) -> Line<'static> {
    let statement = build_statement(answer, theme);
    find_line_with_detail(answer, &details, width, theme)
        .or_else(|| find_first_fitting([statement], width))
        .unwrap_or_else(|| Line::styled(answer.to_string(), theme.key))
}

fn build_statement(answer: Number, theme: &Theme) -> Line<'static> {
    Line::from_iter([
        Span::styled("Smallest missing number: ", theme.strong),
        Span::styled(answer.to_string(), theme.key),
    ])
}

/// Returns `None` if none of `details` fits in `width` after the answer, even with [`MIN_GAP`].
fn find_line_with_detail(
    answer: Number,
    details: &[Span<'static>],
    width: u16,
    theme: &Theme,
) -> Option<Line<'static>> {
    let statement = build_statement(answer, theme);
    let variants = details.iter().flat_map(|detail| {
        [GAP, MIN_GAP].map(|gap| statement.clone() + Span::raw(gap) + detail.clone())
    });
    find_first_fitting(variants, width)
}

/// Returns the variants of the text at the right end of the line, longest first.
fn build_record_lines(
    record: &Record,
    status: Option<&'static str>,
    theme: &Theme,
) -> Vec<Line<'static>> {
    let summaries = record.format_summary_variants().into_iter();
    let lines = summaries.map(|summary| Line::from(Span::styled(summary, theme.accent)));
    let Some(status) = status else {
        return lines.collect();
    };
    let status = Span::styled(status, theme.spelled.bold());
    let lines = lines.map(|line| line + Span::raw(MIN_GAP) + status.clone());
    lines.chain([status.clone().into()]).collect()
}

/// Returns `None` if `answer` is below the record, or `grid` is the record itself.
fn format_record_status(record: &Example, answer: Number, grid: &Grid) -> Option<&'static str> {
    match answer.cmp(&record.answer) {
        Ordering::Less => None,
        Ordering::Equal if *grid == record.grid() => None,
        Ordering::Equal => Some("★ equaled"),
        Ordering::Greater => Some("★ a new record!"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{catalog::RECORDS, grid::examples::SAMPLE};

    /// A test by keys is impossible, since a grid that beats a record would be the record.
    #[test]
    fn an_answer_above_the_record_is_a_new_record() {
        let record = &RECORDS[0].example;
        let status = format_record_status(record, record.answer + 1, &SAMPLE.grid());
        assert_eq!(status, Some("★ a new record!"));
    }
}
