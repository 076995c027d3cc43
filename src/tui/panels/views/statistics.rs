//! The Statistics view: the distribution of answers among random grids of this size, and across sizes.

use ratatui::{
    layout::{
        Constraint::{Fill, Length},
        Layout, Rect,
    },
    style::Style,
    text::{Line, Span},
    widgets::{Row, Table, Widget},
};

use super::{View, draw_placeholder, format_item_keys};
use crate::{
    engine::{AnswerDistribution, Canceled, Control, DEPTHS, SizeSample, SizeSeries},
    grid::{DigitSet, Moves, RandomGridSpec, Rules, Size},
    report::format_percent,
    tui::{
        action::{Action, EditCommand, ViewCommand, ViewId},
        model::{Document, Model},
        tasks::{AsyncMemo, Scheduling, TaskContext},
        widgets::{Canvas, render_histogram, size_plot, split_top, wrap_text},
    },
};

const SAMPLING_SEED: u64 = 1;
const DEPTH_TABLE_HEIGHT: u16 = 3;

/// An edit invalidates neither result, since both depend only on the size, digits and rules.
#[derive(Default)]
pub struct StatisticsView {
    distribution: AsyncMemo<(RandomGridSpec, Rules), AnswerDistribution>,
    series: AsyncMemo<(DigitSet, Rules), SizeSeries>,
    shows_size_plot: bool,
    selected_button: usize,
}

#[derive(Clone, Copy)]
enum StatisticsButton {
    SwitchChart,
    OpenWorst,
    OpenBest,
}

impl StatisticsView {
    const fn buttons(&self) -> &'static [(StatisticsButton, &'static str)] {
        if self.shows_size_plot {
            &[(StatisticsButton::SwitchChart, "[back to this size]")]
        } else {
            &[
                (StatisticsButton::SwitchChart, "[other sizes]"),
                (StatisticsButton::OpenWorst, "[open worst]"),
                (StatisticsButton::OpenBest, "[open best]"),
            ]
        }
    }

    fn press_button(&mut self, index: usize, document: &Document) -> Option<Action> {
        let seed_index = match self.buttons()[index].0 {
            StatisticsButton::SwitchChart => {
                self.shows_size_plot = !self.shows_size_plot;
                self.selected_button = 0;
                return Some(Action::ShowView(ViewId::Statistics));
            }
            StatisticsButton::OpenWorst => 0,
            StatisticsButton::OpenBest => 1,
        };
        let seed = self.distribution.latest_value()?.extreme_seeds()?[seed_index];
        let spec = RandomGridSpec {
            seed,
            ..get_sampling_spec(document)
        };
        Some(Action::Edit(EditCommand::OpenRandom(spec)))
    }

    fn draw_buttons(&self, canvas: &mut Canvas<'_, Action>, area: Rect) {
        let mut x = 0;
        for (index, (_, label)) in self.buttons().iter().enumerate() {
            let style = if index == self.selected_button {
                canvas.theme.selected
            } else {
                canvas.theme.accent
            };
            let action = Action::View(ViewCommand::SelectRow(index));
            canvas.draw_button(area, (x, 0), Span::styled(*label, style), action);
            x += label.len() + 2;
        }
    }

    fn draw_distribution(&self, canvas: &mut Canvas<'_, Action>, mut area: Rect, model: &Model) {
        let (Some(distribution), Some(answer)) =
            (self.distribution.latest_value(), model.analysis.answer())
        else {
            return draw_placeholder(canvas, area, model, "Solving random grids…");
        };
        let percentile = format_percent(distribution.get_fraction_in_range(0..answer));
        let size = model.workspace.size();
        let has_spacing = area.height > 16;
        let rank = format!("{answer} beats {percentile} of random {size} grids.");
        canvas.flow_paragraph(&mut area, &rank, canvas.theme.strong);
        if let Some([min, median, max]) = distribution.min_median_max() {
            let summary = format!("Least {min}, median {median}, most {max}.");
            canvas.flow_paragraph(&mut area, &summary, Style::new());
        }
        let rows = Layout::vertical([Length(0), Fill(1), Length(DEPTH_TABLE_HEIGHT)]);
        let [_, chart_area, table_area] = area.layout(&rows.spacing(u16::from(has_spacing)));
        render_histogram(canvas, chart_area, distribution, answer);
        draw_depth_table(canvas, table_area, distribution);
    }

    fn draw_series(&self, canvas: &mut Canvas<'_, Action>, area: Rect) {
        let theme = canvas.theme;
        let Some(series) = self.series.latest_value() else {
            return canvas.draw_paragraph(area, "Solving random grids…", theme.activity);
        };
        let mut lines = size_plot::build_size_plot(series, area.width.into(), theme);
        let legend = wrap_text(size_plot::LEGEND, area.width, theme.faint);
        let summary = wrap_text(
            &series.format_summary().unwrap_or_default(),
            area.width,
            theme.strong,
        );
        // The summary is the conclusion, so a short panel omits the legend instead.
        if lines.len() + legend.len() + summary.len() <= area.height.into() {
            lines.extend(legend);
        }
        if lines.len() + summary.len() < area.height.into() {
            lines.push(Line::default());
        }
        lines.extend(summary);
        canvas.draw_lines(area, &lines);
    }

    fn format_distribution_caption(&self, document: &Document) -> Option<String> {
        let solved_count = self.distribution.latest_value()?.sample_count();
        let planned_count = choose_sample_count(document.grid.size(), document.rules);
        Some(if solved_count < planned_count {
            format!("{solved_count} of {planned_count} grids…")
        } else {
            format!("{solved_count} grids")
        })
    }
}

impl View for StatisticsView {
    fn update_tasks(&mut self, model: &Model, _: Rect) {
        let (spec, rules) = (get_sampling_spec(model.document()), model.document().rules);
        let spawner = &model.spawner;
        if model.analysis.snapshot().is_too_large_to_analyze() {
            self.distribution.clear_value();
        } else {
            self.distribution.request_value((spec, rules), || {
                spawner.spawn_task("distribution", Scheduling::Foreground, move |task| {
                    task.lower_priority();
                    sample_size(spec, rules, &task.control, |partial| {
                        task.publish_throttled(|| partial.clone());
                    })
                })
            });
        }
        // A series that has started is kept, so that switching charts does not restart it.
        if self.series.is_requested() || self.shows_size_plot {
            self.series.request_value((spec.digits, rules), || {
                spawner.spawn_task("size series", Scheduling::Background, move |task| {
                    sample_all_sizes(spec, rules, task)
                })
            });
        }
    }

    fn cancel_tasks(&mut self) {
        self.distribution.clear_value();
        self.series.clear_value();
    }

    fn is_loading(&self, model: &Model) -> bool {
        let has_no_sample =
            self.distribution.is_loading() && self.distribution.latest_value().is_none();
        has_no_sample || model.analysis.explanation().is_none()
    }

    fn handle_command(&mut self, command: ViewCommand, model: &Model) -> Option<Action> {
        let document = model.document();
        match command {
            ViewCommand::StepItem(direction) => {
                self.selected_button =
                    direction.get_wrapped_index(self.selected_button, self.buttons().len());
                Some(Action::ShowView(ViewId::Statistics))
            }
            ViewCommand::SelectRow(index) => self.press_button(index, document),
            ViewCommand::Apply => self.press_button(self.selected_button, document),
            _ => None,
        }
    }

    fn render_panel(&self, canvas: &mut Canvas<'_, Action>, panel: Rect, model: &Model) {
        let inner = canvas.draw_panel(panel);
        let (chart_area, buttons_area) = split_top(inner, inner.height.saturating_sub(1).into());
        self.draw_buttons(canvas, buttons_area);
        let sample = if self.shows_size_plot {
            self.draw_series(canvas, chart_area);
            self.series.is_loading().then(|| "sampling…".into())
        } else {
            self.draw_distribution(canvas, chart_area, model);
            self.format_distribution_caption(model.document())
        };
        let [next_key, apply_key] = format_item_keys();
        let caption = format!(
            "{}   {next_key}, {apply_key}: choose",
            sample.unwrap_or_default()
        );
        canvas.draw_caption(panel, caption.trim_start());
    }
}

fn get_sampling_spec(document: &Document) -> RandomGridSpec {
    RandomGridSpec {
        size: document.grid.size(),
        seed: SAMPLING_SEED,
        digits: document.random_digits(),
    }
}

/// Returns fewer samples for grids that take longer to solve. Both charts use this count and
/// [`SAMPLING_SEED`], so they show the same sample of a size.
fn choose_sample_count(size: Size, rules: Rules) -> usize {
    let cost_per_cell = match rules.moves {
        Moves::Orthogonal => 1,
        Moves::King => 100,
    };
    match size.cell_count() * cost_per_cell {
        ..=10_000 => 10_000,
        10_001..=250_000 => 1000,
        _ => 100,
    }
}

fn sample_size(
    spec: RandomGridSpec,
    rules: Rules,
    control: &Control,
    on_progress: impl FnMut(&AnswerDistribution) + Send,
) -> Result<AnswerDistribution, Canceled> {
    let sample_count = choose_sample_count(spec.size, rules);
    AnswerDistribution::sample_grids(spec, rules, sample_count, control, on_progress)
}

/// Samples each size in ascending order. The sizes are densest where a depth limit of 5 begins to fail.
fn sample_all_sizes(
    mut spec: RandomGridSpec,
    rules: Rules,
    task: &TaskContext<SizeSeries>,
) -> Result<SizeSeries, Canceled> {
    task.lower_priority();
    let side_lengths = match rules.moves {
        Moves::Orthogonal => [10, 20, 50, 100, 110, 120, 150, 300],
        Moves::King => [4, 6, 10, 15, 20, 30, 40, 50],
    };
    let mut samples = side_lengths.map(|length| SizeSample {
        size: Size::new(length, length).expect("these sizes are within the limit"),
        distribution: AnswerDistribution::default(),
    });
    for index in 0..samples.len() {
        spec.size = samples[index].size;
        let on_progress = |partial: &AnswerDistribution| {
            task.publish_throttled(|| {
                samples[index].distribution = partial.clone();
                SizeSeries::new(samples.to_vec())
            });
        };
        samples[index].distribution = sample_size(spec, rules, &task.control, on_progress)?;
        task.publish_partial(SizeSeries::new(samples.to_vec()));
    }
    Ok(SizeSeries::new(samples.into()))
}

/// Draws how often a depth-limited search gives a wrong answer.
fn draw_depth_table(
    canvas: &mut Canvas<'_, Action>,
    area: Rect,
    distribution: &AnswerDistribution,
) {
    const MIN_WIDTH_FOR_UNITS: u16 = 48;
    let heading = "If a program tries only short walks:";
    canvas.draw_text(area, (0, 0), heading, canvas.theme.faint);
    let (_, table_area) = split_top(area, 1);
    let has_units = area.width >= MIN_WIDTH_FOR_UNITS;
    let [mut depths, mut fractions] = if has_units {
        ["of at most", "it fails on"]
    } else {
        ["max digits", "grids wrong"]
    }
    .map(|label| vec![Line::raw(label)]);
    let mut widths = vec![Length(11)];
    for depth in DEPTHS {
        depths.push(Line::raw(depth.to_string()).right_aligned());
        let percent = format_percent(distribution.get_wrong_fraction(depth));
        fractions.push(Line::raw(percent).right_aligned());
        widths.push(Length(6));
    }
    if has_units {
        depths.push("digits,".into());
        fractions.push("of grids".into());
        widths.push(Length(8));
    }
    Table::new([Row::new(depths), Row::new(fractions)], widths).render(table_area, canvas.buffer);
}
