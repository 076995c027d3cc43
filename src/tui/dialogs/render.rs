//! Renders the open dialog as a popup.

use ratatui::{
    layout::{
        Constraint::{Fill, Length},
        Layout, Margin, Position, Rect,
    },
    style::Style,
    text::{Line, Span},
    widgets::{Clear, Paragraph, Widget},
};

use super::{
    Dialog,
    field::TextField,
    form::Form,
    menu::{Menu, MenuItem},
};
use crate::{
    grid::Rules,
    tui::{
        action::{Action, DialogCommand, EditCommand},
        keymap::{self, Scope},
        widgets::{Canvas, build_hint_line, split_top, wrap_text},
    },
};

const DEFAULT_WIDTH: u16 = 60;
const MAX_MENU_WIDTH: usize = 100;
const MAX_LISTED_COMPLETIONS: usize = 24;

/// Centers `dialog` in `area`. `rules` sets the checkboxes of the rules menu.
pub fn render_dialog(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    dialog: &Dialog,
    rules: Rules,
    scopes: &[Scope],
) {
    canvas.caret = None;
    canvas.dim_area(canvas.buffer.area);
    let hints = build_hint_line(keymap::collect_hints(scopes), canvas.theme);
    match dialog {
        Dialog::Menu(menu) => {
            let inner = draw_menu(canvas, area, menu, rules);
            canvas.draw_footer(inner.outer(Margin::new(2, 1)), hints);
        }
        Dialog::Form(form) => {
            let inner = draw_form(canvas, area, form);
            canvas.draw_footer(inner.outer(Margin::new(2, 1)), hints);
        }
        Dialog::Confirmation(title, text, _) => {
            let text_width = get_text_width(area, DEFAULT_WIDTH);
            let mut lines = wrap_text(text, text_width, canvas.theme.strong);
            lines.extend([Line::default(), hints]);
            let inner = draw_popup(canvas, area, title, DEFAULT_WIDTH, lines.len());
            canvas.draw_lines(inner, &lines);
            canvas.caret = (!inner.is_empty()).then_some(inner.as_position());
        }
    }
}

fn get_text_width(area: Rect, popup_width: u16) -> u16 {
    popup_width.min(area.width).saturating_sub(4)
}

/// Draws an empty panel for `line_count` lines in the center of `area`, and returns its inside.
fn draw_popup(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    title: &str,
    width: u16,
    line_count: usize,
) -> Rect {
    let height = u16::try_from(line_count + 2).unwrap_or(u16::MAX);
    // A popup that would leave only narrow strips of the panels visible covers them entirely.
    let covers_area = height >= area.height && width + 24 >= area.width;
    let popup = area.centered(
        Length(if covers_area { area.width } else { width }),
        Length(height),
    );
    Clear.render(popup, canvas.buffer);
    let inner = canvas.draw_panel(popup);
    canvas.draw_title(popup, title);
    inner
}

/// Returns the inside of the popup.
fn draw_menu(canvas: &mut Canvas<'_, Action>, area: Rect, menu: &Menu, rules: Rules) -> Rect {
    let theme = canvas.theme;
    let format_name = |item: &MenuItem| match item.action {
        Action::Edit(EditCommand::ToggleRule(rule)) if rules.has_rule(rule) => {
            format!("[x] {}", item.name)
        }
        Action::Edit(EditCommand::ToggleRule(_)) => format!("[ ] {}", item.name),
        _ => item.name.clone(),
    };
    let get_column_width = |get_text: &dyn Fn(&MenuItem) -> String| {
        let widths = menu
            .items
            .iter()
            .map(|item| Span::raw(get_text(item)).width());
        widths
            .max()
            .map_or(0, |width| width + usize::from(width > 0))
    };
    let group_width = get_column_width(&|item| item.group.into());
    let name_width = get_column_width(&format_name) + 1;
    let content_width =
        group_width + name_width + get_column_width(&|item| item.description.clone());
    // A list that is long enough to need a search takes the whole width, in as many columns as fit.
    let width = match menu.search_field {
        Some(_) => area.width,
        None => (content_width + 6).clamp(DEFAULT_WIDTH.into(), MAX_MENU_WIDTH) as u16,
    };
    let column_count = (usize::from(get_text_width(area, width)) / (content_width + 1)).max(1);

    let mut heading = Vec::new();
    if !menu.introduction.is_empty() {
        heading = wrap_text(menu.introduction, get_text_width(area, width), Style::new());
        heading.push(Line::default());
    }
    let search_height = usize::from(menu.search_field.is_some());
    let inner = draw_popup(
        canvas,
        area,
        menu.title,
        width,
        heading.len() + search_height + menu.items.len().div_ceil(column_count),
    );
    let (heading_area, rest) = split_top(inner, heading.len());
    let (search_area, list_area) = split_top(rest, search_height);
    canvas.draw_lines(heading_area, &heading);

    let items = menu.find_matching_items();
    let pad_text =
        |text: &str, width: usize| format!("{text}{}", " ".repeat(width - Span::raw(text).width()));
    let build_row = |index: usize| {
        let item = items[index];
        let starts_group = index == 0 || items[index - 1].group != item.group;
        let line = Line::from_iter([
            Span::styled(
                pad_text(if starts_group { item.group } else { "" }, group_width),
                theme.strong,
            ),
            Span::styled(pad_text(&format_name(item), name_width), theme.key),
            item.description.as_str().into(),
        ]);
        (line, Action::Dialog(DialogCommand::ConfirmRow(index)))
    };
    let columns = Layout::horizontal(vec![Fill(1); column_count]).split(list_area);
    canvas.caret = canvas.draw_list(&columns, items.len(), menu.selected_index, build_row);
    if items.is_empty() {
        canvas.draw_paragraph(list_area, "Nothing has those words.", theme.faint);
    } else if items.len() > column_count * usize::from(list_area.height) {
        let position = format!(" {} of {} ", menu.selected_index + 1, items.len());
        let border = inner.outer(Margin::new(0, 1)).rows().next_back();
        canvas.draw_right_aligned(border.unwrap_or_default(), &position, theme.faint);
    }
    if let Some(field) = &menu.search_field {
        draw_labeled_field(canvas, search_area, field, field.label.len(), true);
    }
    inner
}

/// Returns the inside of the popup.
fn draw_form(canvas: &mut Canvas<'_, Action>, area: Rect, form: &Form) -> Rect {
    let (theme, text_width) = (canvas.theme, get_text_width(area, DEFAULT_WIDTH));
    let mut messages = Vec::new();
    if let Some(error) = &form.error {
        messages.extend(wrap_text(&format!("✗ {error}"), text_width, theme.missing));
    }
    if let Some(progress) = form.format_search_progress() {
        messages.extend(wrap_text(&progress, text_width, theme.faint));
    }
    if !form.completions.is_empty() {
        let (listed, omitted) = form
            .completions
            .split_at(form.completions.len().min(MAX_LISTED_COMPLETIONS));
        let names = listed.join("  ") + if omitted.is_empty() { "" } else { "  …" };
        messages.extend(wrap_text(&names, text_width, theme.faint));
    }
    let fields = &form.state.fields;
    let shortcuts_height = form.shortcuts.len() + usize::from(!form.shortcuts.is_empty());
    let inner = draw_popup(
        canvas,
        area,
        form.title,
        DEFAULT_WIDTH,
        shortcuts_height + fields.len() + messages.len(),
    );
    // In a short terminal the fields and the messages take precedence over the shortcuts.
    let available_height = usize::from(inner.height).saturating_sub(fields.len() + messages.len());
    let (shortcuts_area, rest) = split_top(inner, shortcuts_height.min(available_height));
    let (fields_area, messages_area) = split_top(rest, fields.len());
    canvas.draw_lines(messages_area, &messages);
    for (index, (row, (key, description))) in shortcuts_area.rows().zip(&form.shortcuts).enumerate()
    {
        let line = Span::styled(format!("{key}  "), theme.key) + Span::raw(description);
        canvas.draw_lines(row, &[line]);
        canvas.add_hit_region(row, Action::Dialog(DialogCommand::ConfirmRow(index)));
    }
    let label_widths = fields.iter().map(|field| field.label.len());
    let label_width = label_widths.max().unwrap_or(0);
    for (index, (row, field)) in fields_area.rows().zip(fields).enumerate() {
        let has_focus = index == form.state.focused_index;
        draw_labeled_field(canvas, row, field, label_width, has_focus);
    }
    inner
}

fn draw_labeled_field(
    canvas: &mut Canvas<'_, Action>,
    row: Rect,
    field: &TextField,
    label_width: usize,
    has_focus: bool,
) {
    let [label_area, area] = row.layout(&Layout::horizontal([
        Length(label_width as u16 + 2),
        Fill(1),
    ]));
    let label_style = if has_focus {
        canvas.theme.key
    } else {
        Style::new()
    };
    canvas.draw_lines(label_area, &[Line::styled(field.label, label_style)]);
    let scroll = field
        .input
        .visual_scroll(usize::from(area.width).saturating_sub(1));
    let text = match field.input.value() {
        "" => Span::styled(&field.placeholder, canvas.theme.faint),
        value if has_focus && field.has_default_text => Span::styled(value, canvas.theme.selected),
        value => Span::raw(value),
    };
    Paragraph::new(text)
        .scroll((0, scroll as u16))
        .render(area, canvas.buffer);
    let caret = Position::new(
        area.x + field.input.visual_cursor().saturating_sub(scroll) as u16,
        area.y,
    );
    if has_focus && area.contains(caret) {
        canvas.caret = Some(caret);
    }
}
