//! Runs the explorer on a screen in memory.

use std::{
    path::Path,
    sync::mpsc::{self, Receiver},
    time::{Duration, Instant},
};

use crossterm::event::{Event, MouseButton, MouseEventKind};
use digitwalk::{
    grid::{Cell, Grid, RandomGridSpec, Rules, examples::SAMPLE},
    storage::RecoveryStore,
    tui::{App, AppConfig, LoadResult, Origin, TaskSpawner, TerminalCommand, Theme},
};
use ratatui::{
    buffer::Buffer,
    layout::Rect,
    style::{Color, Modifier, Style},
};
use tempfile::TempDir;

use crate::events::{create_mouse_event, parse_keys};

const TIMEOUT: Duration = Duration::from_mins(1);

pub struct Explorer {
    pub app: App,
    pub theme: Theme,
    pub size: (u16, u16),
    pub buffer: Buffer,
    /// The simulated time, which only [`Self::advance_time`] changes.
    pub now: Instant,
    wake_receiver: Receiver<()>,
    /// Holds the recovery files, unless the test has a directory for them.
    state: Option<TempDir>,
}

impl Explorer {
    pub fn new(
        load_result: LoadResult,
        rule_flags: Option<Rules>,
        recovery: RecoveryStore,
    ) -> Self {
        let (wake, wake_receiver) = mpsc::channel();
        let config = AppConfig {
            rule_flags,
            spawner: TaskSpawner::new(None, move || _ = wake.send(())),
            recovery_store: recovery,
            session_seed: 1,
        };
        let app = App::new(load_result, config);
        let mut explorer = Self {
            app,
            theme: Theme::new(true),
            size: (80, 24),
            buffer: Buffer::default(),
            now: Instant::now(),
            wake_receiver,
            state: None,
        };
        explorer.resize_terminal(80, 24);
        explorer
    }

    pub fn open_document(load_result: LoadResult) -> Self {
        Self::open_with_flags(load_result, None)
    }

    pub fn open_with_flags(load_result: LoadResult, rule_flags: Option<Rules>) -> Self {
        let state = tempfile::tempdir().unwrap();
        let mut explorer = Self::new(
            load_result,
            rule_flags,
            RecoveryStore::new(state.path().into()),
        );
        explorer.state = Some(state);
        explorer
    }

    pub fn open_sample() -> Self {
        Self::open_document(load_sample())
    }

    pub fn open_sample_with_store(recovery: RecoveryStore) -> Self {
        Self::new(load_sample(), None, recovery)
    }

    pub fn open_grid(grid: Grid, rules: Rules) -> Self {
        Self::open_document(LoadResult::new(grid, rules, Origin::Piped))
    }

    pub fn open_random(size: &str, seed: u64) -> Self {
        let spec = RandomGridSpec::new(size.parse().unwrap(), seed);
        Self::open_document(LoadResult::new(
            spec.generate_grid(),
            Rules::default(),
            Origin::Random(spec),
        ))
    }

    /// Lets time pass, and waits for the tasks that then start.
    pub fn advance_time(&mut self, time: Duration) -> &mut Self {
        self.now += time;
        self.wait_until_idle()
    }

    /// Polls tasks until `condition` holds, and then draws. Panics after [`TIMEOUT`].
    #[track_caller]
    pub fn wait_until(&mut self, condition: impl Fn(&Self) -> bool) -> &mut Self {
        self.poll_until(|explorer| condition(explorer.draw_frame()))
    }

    #[track_caller]
    fn poll_until(&mut self, condition: impl Fn(&mut Self) -> bool) -> &mut Self {
        let deadline = Instant::now() + TIMEOUT;
        loop {
            self.app.poll_tasks(self.now);
            if condition(self) {
                return self;
            }
            assert!(
                Instant::now() < deadline,
                "timed out on\n{}",
                self.screen_text()
            );
            let _ = self.wake_receiver.recv_timeout(Duration::from_millis(100));
        }
    }

    /// Waits for a result that no frame waits for.
    #[track_caller]
    pub fn wait_for_text(&mut self, text: &str) -> &mut Self {
        self.wait_until(|explorer| explorer.app.is_idle() && explorer.screen_text().contains(text))
    }

    /// Presses `u` until nothing is left to undo, and returns the number of undone steps.
    pub fn undo_all(&mut self) -> usize {
        let step_count = (0..1000).position(|_| {
            self.press_keys("u")
                .screen_text()
                .contains("Nothing to undo")
        });
        step_count.expect("the history has fewer than 1000 steps")
    }

    pub fn resize_terminal(&mut self, columns: u16, rows: u16) -> &mut Self {
        self.size = (columns, rows);
        self.app.set_screen_area(Rect::new(0, 0, columns, rows));
        self.wait_until_idle()
    }

    /// Presses keys, and waits for the tasks after each. Named keys are in angle brackets: `/16<Enter>`.
    pub fn press_keys(&mut self, keys: &str) -> &mut Self {
        for key in parse_keys(keys) {
            self.send_event_without_drawing(Event::Key(key))
                .wait_until_idle();
        }
        self
    }

    /// Runs the best match for `query` in the `?` list. Panics if no action matches.
    #[track_caller]
    pub fn run_command(&mut self, query: &str) -> &mut Self {
        self.press_keys(&format!("?{query}<Enter>"))
            .assert_lacks("╭ Help")
    }

    /// Shows the view whose tab is `name`, through the `?` list.
    #[track_caller]
    pub fn show_view(&mut self, name: &str) -> &mut Self {
        self.run_command(&format!("{name}:"))
    }

    pub fn paste_text(&mut self, text: &str) -> &mut Self {
        self.send_event(Event::Paste(text.into())).wait_until_idle()
    }

    /// Answers a prompt for a path.
    pub fn enter_path(&mut self, path: &Path) -> &mut Self {
        self.paste_text(path.to_str().unwrap())
            .press_keys("<Enter>")
    }

    /// Clicks the first occurrence of `text`.
    pub fn click_text(&mut self, text: &str) -> &mut Self {
        self.click_position(self.find_text(text))
    }

    pub fn click_position(&mut self, (column, row): (u16, u16)) -> &mut Self {
        self.send_event(create_mouse_event(
            MouseEventKind::Down(MouseButton::Left),
            column,
            row,
        ))
        .wait_until_idle()
    }

    /// Sends an event and draws, without waiting for any task.
    pub fn send_event(&mut self, event: Event) -> &mut Self {
        self.send_event_without_drawing(event).draw_frame()
    }

    /// Sends an event as part of a batch, between whose events the terminal draws no frame.
    pub fn send_event_without_drawing(&mut self, event: Event) -> &mut Self {
        self.app.handle_event(event, self.now);
        self
    }

    pub fn wait_until_idle(&mut self) -> &mut Self {
        self.poll_until(|explorer| explorer.app.is_idle())
            .draw_frame()
    }

    fn draw_frame(&mut self) -> &mut Self {
        self.buffer = Buffer::empty(Rect::new(0, 0, self.size.0, self.size.1));
        self.app.render_frame(&mut self.buffer, &self.theme);
        self
    }

    pub fn screen_text(&self) -> String {
        let rows = self.buffer.content.chunks(usize::from(self.size.0.max(1)));
        rows.map(|row| {
            row.iter()
                .map(|cell| cell.symbol())
                .collect::<String>()
                .trim_end()
                .to_owned()
                + "\n"
        })
        .collect()
    }

    /// Returns the characters in `area`, with a line for each row.
    pub fn get_text(&self, area: Rect) -> String {
        let get_row = |row: Rect| {
            row.positions()
                .map(|position| self.buffer[position].symbol())
                .collect()
        };
        area.rows().map(get_row).collect::<Vec<String>>().join("\n")
    }

    /// The screen, with a line under each that has a letter for the style of each character.
    pub fn styled_screen_text(&self) -> String {
        let letter = |cell: &ratatui::buffer::Cell| {
            let has = |modifier| cell.modifier.contains(modifier);
            match (cell.symbol(), cell.bg, cell.fg) {
                _ if has(Modifier::REVERSED) => 'r',
                (_, Color::Indexed(_), _) => 'F',
                (" ", ..) => ' ',
                _ if has(Modifier::UNDERLINED) => 'u',
                _ if has(Modifier::DIM) => '.',
                (.., Color::Indexed(_)) => 'c',
                _ if has(Modifier::BOLD) => 'b',
                _ => '-',
            }
        };
        let styles = self
            .buffer
            .content
            .chunks(self.size.0.into())
            .map(|row| row.iter().map(letter).collect::<String>());
        let screen = self.screen_text();
        screen
            .lines()
            .zip(styles)
            .map(|(text, styles)| format!("{text}\n{}\n", styles.trim_end()))
            .collect()
    }

    pub fn find_text(&self, text: &str) -> (u16, u16) {
        let screen = self.screen_text();
        let position = |(row, line): (usize, &str)| {
            Some((line[..line.find(text)?].chars().count() as u16, row as u16))
        };
        screen
            .lines()
            .enumerate()
            .find_map(position)
            .unwrap_or_else(|| panic!("no {text:?} in\n{screen}"))
    }

    #[track_caller]
    pub fn assert_contains(&mut self, text: &str) -> &mut Self {
        assert!(
            self.screen_text().contains(text),
            "no {text:?} in\n{}",
            self.screen_text()
        );
        self
    }

    /// Checks the whole number, where `assert_contains` would take 17 for the start of 170.
    #[track_caller]
    pub fn assert_answer(&mut self, answer: u64) -> &mut Self {
        let screen = self.screen_text();
        let (_, rest) = screen
            .split_once("Smallest missing number: ")
            .expect(&screen);
        assert_eq!(rest.split_whitespace().next(), Some(&*answer.to_string()));
        self
    }

    #[track_caller]
    pub fn assert_lacks(&mut self, text: &str) -> &mut Self {
        assert!(
            !self.screen_text().contains(text),
            "{text:?} in\n{}",
            self.screen_text()
        );
        self
    }

    /// Checks the grid, given as bare rows with slashes between them.
    #[track_caller]
    pub fn assert_grid(&mut self, rows: &str) -> &mut Self {
        let actual: Vec<String> = self
            .app
            .model()
            .workspace
            .grid()
            .rows()
            .map(|row| {
                row.iter()
                    .map(|&digit| digitwalk::grid::get_cell_char(digit))
                    .collect()
            })
            .collect();
        assert_eq!(actual.join("/"), rows);
        self
    }

    /// Returns the number that the view explains.
    pub fn candidate(&self) -> Option<u64> {
        self.app
            .model()
            .candidate
            .get_number(&self.app.model().analysis)
    }

    /// Returns the cells of the frontier that the grid highlights.
    pub fn list_frontier_cells(&self) -> Vec<Cell> {
        let highlights = self.app.build_highlights();
        highlights
            .sets
            .first()
            .map_or_default(|(cells, _)| cells.iter().collect())
    }

    /// Returns `true` if the grid shows a cell with the background of `style`.
    pub fn has_grid_cell_with_style(&self, style: Style) -> bool {
        let has_style = |position| Some(self.buffer[position].bg) == style.bg;
        self.app
            .model()
            .viewport
            .visible_cells()
            .any(|(_, area)| area.positions().any(has_style))
    }

    pub fn has_quit(&mut self) -> bool {
        self.app
            .terminal
            .commands
            .split_off(0)
            .contains(&TerminalCommand::Quit)
    }
}

fn load_sample() -> LoadResult {
    LoadResult::new(
        SAMPLE.grid(),
        Rules::default(),
        Origin::Example(SAMPLE.name),
    )
}
