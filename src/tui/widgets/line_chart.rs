//! A titled line chart with two labeled axes.

use ratatui::{
    layout::Rect,
    style::Style,
    symbols::Marker,
    text::Line,
    widgets::{Axis, Chart, Dataset, GraphType, Widget},
};

use super::canvas::{Canvas, split_top};

/// The lower and upper bound of an axis, each with its label.
pub type AxisBounds = [(f64, String); 2];

pub struct LineChart<'a> {
    pub title: &'a str,
    pub points: &'a [(f64, f64)],
    /// The height of a dashed line across the chart.
    pub level: Option<f64>,
    pub x_bounds: AxisBounds,
    pub y_bounds: AxisBounds,
    pub style: Style,
}

impl LineChart<'_> {
    pub fn render(self, canvas: &mut Canvas<'_, impl Sized>, area: Rect) {
        let (title_area, chart_area) = split_top(area, 1);
        if chart_area.is_empty() {
            return;
        }
        canvas.draw_lines(title_area, &[Line::styled(self.title, self.style)]);
        let build_dataset = |points, marker, style| {
            Dataset::default()
                .data(points)
                .graph_type(GraphType::Line)
                .marker(marker)
                .style(style)
        };
        let level = self
            .x_bounds
            .each_ref()
            .map(|&(x, _)| Some((x, self.level?)));
        let level = Vec::from_iter(level.into_iter().flatten());
        let datasets = vec![
            build_dataset(&level, Marker::Custom('╌'), canvas.theme.activity),
            build_dataset(self.points, Marker::Quadrant, self.style),
        ];
        Chart::new(datasets)
            .x_axis(build_axis(self.x_bounds, canvas.theme.faint))
            .y_axis(build_axis(self.y_bounds, canvas.theme.faint))
            .render(chart_area, canvas.buffer);
    }
}

fn build_axis([(min, min_label), (max, max_label)]: AxisBounds, style: Style) -> Axis<'static> {
    let labels = [min_label, max_label].map(|label| Line::styled(label, style));
    Axis::default()
        .bounds([min, max])
        .labels(labels)
        .style(style)
}
