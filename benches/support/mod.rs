//! Timing helpers shared by the benchmarks.
#![allow(dead_code)]

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use digitwalk::grid::{Grid, RandomGridSpec, generate_seed};

pub fn generate_random_grid(size: &str) -> Grid {
    RandomGridSpec::new(
        size.parse().expect("`size` is N or ROWSxCOLUMNS"),
        generate_seed(),
    )
    .generate_grid()
}

/// Returns `true` if a word of `name` is an argument after `cargo bench --`, or there are none.
pub fn is_selected(name: &str) -> bool {
    let filters: Vec<_> = std::env::args()
        .skip(1)
        .filter(|filter| !filter.starts_with('-'))
        .collect();
    filters.is_empty()
        || filters
            .iter()
            .any(|filter| name.split([' ', ',']).any(|part| part == filter))
}

/// Repeats `run_workload` for 0.1 s. Returns the mean duration in seconds, and the last result.
pub fn measure_seconds<T>(mut run_workload: impl FnMut() -> T) -> (f64, T) {
    let (start, mut run_count) = (Instant::now(), 0.0);
    loop {
        let result = black_box(run_workload());
        run_count += 1.0;
        if start.elapsed() > Duration::from_millis(100) {
            return (start.elapsed().as_secs_f64() / run_count, result);
        }
    }
}

/// Returns the nearest-rank quantile of `values` for a `fraction` from 0 to 1.
pub fn compute_quantile(values: impl IntoIterator<Item = f64>, fraction: f64) -> f64 {
    let mut values: Vec<_> = values.into_iter().collect();
    values.sort_by(f64::total_cmp);
    values[((values.len() - 1) as f64 * fraction).round() as usize]
}

pub fn format_seconds(seconds: f64) -> String {
    format!("{:.2?}", Duration::from_secs_f64(seconds))
}
