//! Renders a whole frame from the state, without changing it.

use ratatui::{
    buffer::Buffer,
    layout::{Margin, Position, Rect},
};

use super::App;
use crate::tui::{
    action::Action,
    dialogs,
    panels::{CellHighlights, answer, footer, header, lesson, render_grid, status, strip},
    tutor::LessonSession,
    widgets::{Canvas, Theme, get_sub_area},
};

impl App {
    /// `buffer` must have the area of the last [`Self::set_screen_area`]. Returns the position of the text caret.
    pub fn render_frame(&self, buffer: &mut Buffer, theme: &Theme) -> Option<Position> {
        let mut canvas = Canvas::new(buffer, theme);
        self.render_panels(&mut canvas);
        canvas.caret
    }

    /// Renders the current state in color, for hit testing and for SVG screenshots.
    pub(super) fn render_off_screen(&self) -> (Buffer, Vec<(Rect, Action)>) {
        let (mut buffer, theme) = (Buffer::empty(self.layout.screen), Theme::new(true));
        let mut canvas = Canvas::new(&mut buffer, &theme);
        self.render_panels(&mut canvas);
        let hit_regions = canvas.hit_regions;
        (buffer, hit_regions)
    }

    /// Returns the meaning that the active view gives to each cell.
    pub fn build_highlights(&self) -> CellHighlights<'_> {
        self.views.active().build_highlights(self.model())
    }

    fn render_panels(&self, canvas: &mut Canvas<'_, Action>) {
        let (layout, theme) = (self.layout, canvas.theme);
        let (model, session) = (self.model(), self.tutor.session.as_ref());
        let document = model.document();
        if let Some(session) = session {
            header::render_titled_header(
                canvas,
                layout.header,
                &session.format_title(),
                &document.puzzle(),
            );
            lesson::render_lesson_text(canvas, layout.statement, session);
            lesson::render_feedback(canvas, layout.feedback, session);
        } else {
            header::render_header(canvas, layout.header, document, self.files.activity_label());
            header::render_puzzle_statement(canvas, layout.statement, document.rules);
        }
        answer::render_live_answer(canvas, layout.answer, model);

        let mut highlights = self.build_highlights();
        highlights.changed_cell = model.workspace.cell_change().map(|change| change.cell);
        if let Some(session) = session {
            lesson::extend_highlights(session, &mut highlights);
        }
        let legend = render_grid(
            canvas,
            layout.grid,
            &document.grid,
            &model.viewport,
            document.selection,
            &highlights,
        );
        self.views.render_active_view(canvas, layout.view, model);
        strip::render_strip(canvas, layout.candidates, model);

        let key_hints = match session {
            Some(_) => footer::LESSON_KEY_HINTS,
            // The status line says what the arrows and digits do instead of editing.
            None if model.candidate.is_driving() || model.candidate.entry_text().is_some() => {
                &footer::EXPLORER_KEY_HINTS[1..]
            }
            None => footer::EXPLORER_KEY_HINTS,
        };
        footer::render_key_hints(canvas, layout.key_hints, key_hints);
        let footer_area = layout.status.union(layout.key_hints);
        let status_area = layout.status.inner(Margin::new(1, 0));
        let is_marking = session.is_some_and(LessonSession::is_marking);
        let status_lines = status::build_status_lines(
            model,
            self.status_message.as_ref(),
            is_marking,
            legend,
            status_area.width,
            theme,
        );
        footer::render_status_lines(canvas, footer_area, &status_lines);
        if let Some(text) = model.candidate.entry_text() {
            let caret_area = get_sub_area(
                status_area,
                (status::NUMBER_PROMPT.len() + text.len(), 0),
                (1, 1),
            );
            canvas.caret = (!caret_area.is_empty()).then_some(caret_area.as_position());
        }
        if let Some(dialog) = &self.dialog {
            dialogs::render_dialog(
                canvas,
                layout.dialog_area(),
                dialog,
                document.rules,
                &self.scopes(),
            );
            // A message may be about the dialog, so it is not dimmed.
            if self.status_message.is_some() {
                footer::render_status_lines(canvas, footer_area, &status_lines);
            }
        }
    }
}
