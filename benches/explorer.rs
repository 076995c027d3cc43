//! The latency from a key to its frame, with the real binary on a 160×48 pseudo-terminal.
//!
//! An argument selects the scenarios whose name has that word: `cargo bench --bench explorer -- 300`.
//! The cost of the Why view is `redraw in why` minus `redraw in edits`, at 2048.

#[cfg(unix)]
#[path = "../tests/support/pty.rs"]
mod pty;
mod support;

#[cfg(unix)]
fn main() {
    println!("{:40} {:>10} {:>10}", "key to frame", "median", "95%");
    let seed = digitwalk::grid::generate_seed();
    for scenario in latency::build_scenarios() {
        let name = scenario.format_name();
        if support::is_selected(&name) {
            let latencies = scenario.measure_latencies(seed);
            let [median, percentile_95] = [0.5, 0.95].map(|fraction| {
                support::format_seconds(support::compute_quantile(latencies.clone(), fraction))
            });
            println!("{name:40} {median:>10} {percentile_95:>10}");
        }
    }
}

#[cfg(not(unix))]
fn main() {
    println!("This benchmark needs a Unix pseudo-terminal.");
}

#[cfg(unix)]
mod latency {
    use std::{
        thread,
        time::{Duration, Instant},
    };

    use super::pty::{Pty, WAIT_TIMEOUT};

    const DIGITS: &str = "0123456789";
    const ANSWER_LABEL: &str = "Smallest missing number: ";
    /// The Why view's placeholder while the explanation is being computed.
    const PENDING_EXPLANATION: &str = "Following the walks";
    /// A pause of this length in the output ends a frame.
    const FRAME_GAP: Duration = Duration::from_micros(500);
    /// The pause in the output that precedes each timed key.
    const KEY_INTERVAL: Duration = Duration::from_millis(15);
    const TYPING_INTERVAL: Duration = Duration::from_millis(150);
    const MAX_RAISE_ATTEMPTS: usize = 50;

    /// The untimed input of a scenario.
    #[derive(Clone, Copy)]
    enum Setup {
        /// Sends these keys once.
        SendKeys(&'static str),
        /// Zooms out until the grid panel shows the whole grid as pixels.
        ZoomToOverview,
        /// Makes one edit that raises the answer, so that undo lowers it and redo raises it.
        RaiseAnswer,
        /// Waits for `TYPING_INTERVAL` between keys, as a person does.
        PauseBeforeEachKey,
        /// Moves to the bottom or top edge, in turn, before each timed key.
        JumpBeforeEachKey,
        /// Generates another random grid before each timed key.
        RandomizeBeforeEachKey,
    }

    pub struct Scenario {
        /// The arguments after `--random`.
        grid_arguments: &'static str,
        description: &'static str,
        setup: Setup,
        /// Repeated until `sample_count` keys are sent.
        timed_keys: &'static str,
        sample_count: usize,
    }

    #[rustfmt::skip]
    pub fn build_scenarios() -> Vec<Scenario> {
        use Setup::*;

        let mut scenarios = Vec::new();
        for grid_arguments in ["50", "300"] {
            let create_scenario = |description, setup, timed_keys| Scenario {
                grid_arguments,
                description,
                setup,
                timed_keys,
                sample_count: 40,
            };
            scenarios.extend([
                create_scenario("type in why", SendKeys(""), DIGITS),
                create_scenario("type in edits", SendKeys("v"), DIGITS),
                create_scenario("type in statistics", SendKeys("vv"), DIGITS),
                create_scenario("type in overview", ZoomToOverview, DIGITS),
                create_scenario("step", SendKeys(""), "nnp"),
                // 0x7f is Backspace.
                create_scenario("enter a number", SendKeys("/"), "31415\x7f\x7f\x7f\x7f\x7f"),
            ]);
        }
        for grid_arguments in ["1000", "2048", "160 --moves king"] {
            let create_scenario = |description, setup, timed_keys, sample_count| Scenario {
                grid_arguments,
                description,
                setup,
                timed_keys,
                sample_count,
            };
            scenarios.extend([
                create_scenario("type 150 ms apart", PauseBeforeEachKey, DIGITS, 40),
                create_scenario("type and undo", SendKeys(""), "0123456789uuuUUU", 16),
                create_scenario("raise and lower", RaiseAnswer, "uU", 10),
                create_scenario("type after a jump", JumpBeforeEachKey, DIGITS, 10),
                // Undo restores the grid that the other scenarios use.
                create_scenario("full solve", RandomizeBeforeEachKey, "u", 3),
                // A cursor move only redraws. At 2048×2048 the Edits view is one sentence.
                create_scenario("redraw in why", SendKeys(""), "lh", 30),
                create_scenario("redraw in edits", SendKeys("v"), "lh", 30),
                create_scenario("redraw in overview", ZoomToOverview, "lh", 30),
            ]);
        }
        scenarios
    }

    impl Scenario {
        pub fn format_name(&self) -> String {
            format!("{} {}", self.grid_arguments, self.description)
        }

        /// Returns the latency of each timed key in seconds, on the random grid of `seed`.
        pub fn measure_latencies(&self, seed: u64) -> Vec<f64> {
            let mut pty = Pty::spawn_shell(&format!(
                "read line; exec digitwalk --random {} --seed {seed}",
                self.grid_arguments
            ));
            pty.resize_terminal(160, 48).send_keys("\n");
            pty.wait_until("the first answer", |pty| is_frame_complete(pty));
            match self.setup {
                Setup::SendKeys(keys) => _ = pty.send_keys(keys),
                Setup::ZoomToOverview => zoom_to_overview(&mut pty),
                Setup::RaiseAnswer => raise_answer(&mut pty),
                _ => {}
            }

            let mut latencies = Vec::new();
            let mut key_time = Instant::now();
            let keys = self.timed_keys.chars().cycle().take(self.sample_count);
            for (index, key) in keys.enumerate() {
                match self.setup {
                    Setup::JumpBeforeEachKey => {
                        pty.run_listed_action(["bottom edge", "top edge"][index % 2]);
                    }
                    Setup::RandomizeBeforeEachKey => solve_another_grid(&mut pty),
                    Setup::PauseBeforeEachKey => {
                        let interval = TYPING_INTERVAL - KEY_INTERVAL;
                        thread::sleep(interval.saturating_sub(key_time.elapsed()));
                    }
                    _ => {}
                }
                pty.drain_output(KEY_INTERVAL);
                key_time = Instant::now();
                latencies.push(measure_key_latency(&mut pty, key).as_secs_f64());
            }
            latencies
        }
    }

    fn zoom_to_overview(pty: &mut Pty) {
        const ZOOM_LEVEL_COUNT: usize = 5;
        for _ in 0..ZOOM_LEVEL_COUNT {
            pty.send_keys("z").drain_output(Duration::from_millis(200));
            if pty.screen_text().contains("All of ") {
                return;
            }
        }
        panic!("{ZOOM_LEVEL_COUNT} presses of z did not reach the overview");
    }

    /// Generates a grid and waits for its answer, so that undo cannot return to the last solved grid.
    fn solve_another_grid(pty: &mut Pty) {
        let get_answer = |pty: &Pty| Some(parse_answer_line(&pty.screen_text())?.0);
        let old_answer = get_answer(pty);
        pty.send_keys("r");
        pty.wait_until("the answer of another grid", |pty| {
            is_frame_complete(pty) && get_answer(pty) != old_answer
        });
    }

    /// Types the answer's last digit to the right of a cell of the last non-empty frontier.
    fn raise_answer(pty: &mut Pty) {
        let get_answer = |pty: &Pty| {
            let (answer, _) =
                parse_answer_line(&pty.screen_text()).expect("a complete frame has an answer line");
            answer
        };
        let old_answer = get_answer(pty);
        let last_digit = char::from(b'0' + (old_answer % 10) as u8);
        // The edit may overwrite a cell that a walk needs. Then the next frontier cell is tried.
        for _ in 0..MAX_RAISE_ATTEMPTS {
            for key in ["\t", "l"] {
                pty.send_keys(key).drain_output(Duration::from_millis(200));
            }
            measure_key_latency(pty, last_digit);
            if get_answer(pty) > old_answer {
                return;
            }
            measure_key_latency(pty, 'u');
        }
        panic!("none of {MAX_RAISE_ATTEMPTS} edits raised the answer above {old_answer}");
    }

    /// Returns the answer, and whether a reason or a candidate follows it. `None` during a solve.
    fn parse_answer_line(screen_text: &str) -> Option<(u64, bool)> {
        let line = screen_text.split_once(ANSWER_LABEL)?.1.lines().next()?;
        let mut words = line.split_whitespace();
        Some((words.next()?.parse().ok()?, words.next().is_some()))
    }

    /// Returns `true` if the screen has the answer and the explanation of the candidate.
    fn is_frame_complete(pty: &Pty) -> bool {
        let screen_text = pty.screen_text();
        parse_answer_line(&screen_text).is_some_and(|(_, has_detail)| has_detail)
            && !screen_text.contains(PENDING_EXPLANATION)
    }

    /// Sends `key`, and returns the time until the last byte of the first complete frame.
    fn measure_key_latency(pty: &mut Pty, key: char) -> Duration {
        let start_time = Instant::now();
        pty.send_keys(&key.to_string());
        loop {
            let has_output = pty.read_output(WAIT_TIMEOUT.saturating_sub(start_time.elapsed()));
            let mut latency = start_time.elapsed();
            while latency < WAIT_TIMEOUT && pty.read_output(FRAME_GAP) {
                latency = start_time.elapsed();
            }
            assert!(
                latency < WAIT_TIMEOUT,
                "no complete frame within {WAIT_TIMEOUT:?} of the key {key:?}; the screen is\n{}",
                pty.screen_text()
            );
            if has_output && is_frame_complete(pty) {
                return latency;
            }
        }
    }
}
