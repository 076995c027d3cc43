//! Times the library operations that `solver.rs` does not, on small, large and nonuniform grids.

mod support;

use std::{ops::ControlFlow, sync::Arc, time::Instant};

use digitwalk::{
    engine::{AnswerDistribution, Board, Control, Solver, WhatIf, optimize, split_by_digit_count},
    grid::{
        Cell, Digit, Grid, RandomGridSpec, Rules, Size, generate_seed,
        text::{self, Format},
    },
};
use support::{
    compute_quantile, format_seconds, generate_random_grid, is_selected, measure_seconds,
};

/// Prints the median duration of `run_workload` over three inputs from `prepare_input`.
fn run_benchmark<I, T>(name: &str, prepare_input: impl Fn() -> I, run_workload: impl Fn(&I) -> T) {
    if is_selected(name) {
        let durations = (0..3)
            .map(|_| prepare_input())
            .map(|input| measure_seconds(|| run_workload(&input)).0);
        println!(
            "{name:48} {:>10}",
            format_seconds(compute_quantile(durations, 0.5))
        );
    }
}

fn build_board(grid: &Grid) -> Board {
    Board::new(grid, Rules::default())
}

/// Returns a 1000×1000 grid whose `cell` copies `get_source_cell(cell)` of a random grid, or is 0 for `None`.
fn generate_patterned_grid(get_source_cell: impl Fn(Cell) -> Option<Cell>) -> Grid {
    let random = generate_random_grid("1000");
    Grid::new(
        random.size(),
        random
            .size()
            .cells()
            .map(|cell| get_source_cell(cell).map_or(Some(Digit::ZERO), |source| random[source]))
            .collect(),
    )
}

fn generate_large_grid() -> Grid {
    generate_random_grid("2048")
}

fn parse_size(size: &str) -> Size {
    size.parse().expect("`size` is N or ROWSxCOLUMNS")
}

fn main() {
    let control = &Control::default();
    benchmark_text();
    benchmark_searches(control);
    benchmark_analyses(control);
    benchmark_proofs(control);
    benchmark_edits();
    benchmark_goals(control);
    benchmark_cancellation();
}

fn benchmark_text() {
    run_benchmark("generate 2048", || (), |()| generate_large_grid());
    for (name, format) in [
        ("contest", Format::Contest),
        ("bare", Format::Bare),
        ("tsv", Format::Tsv),
        ("json", Format::Json),
    ] {
        for size in ["50", "2048"] {
            run_benchmark(
                &format!("write {size}, {name}"),
                || generate_random_grid(size),
                |grid| text::write(grid, format),
            );
            run_benchmark(
                &format!("read {size}, {name}"),
                || text::write(&generate_random_grid(size), format),
                |input| text::read(input, None).expect("a written grid reads back"),
            );
        }
    }
}

fn benchmark_searches(control: &Control) {
    run_benchmark("board 2048", generate_large_grid, build_board);
    run_benchmark(
        "explain 2048, nine digits",
        || build_board(&generate_large_grid()),
        |board| board.explain(123_456_789),
    );
    for size in ["4", "50", "500"] {
        run_benchmark(
            &format!("missing {size}, the first million"),
            || generate_random_grid(size),
            |grid| {
                let mut remaining_count = 1_000_000;
                build_board(grid).for_each_missing(0..u64::MAX, control, |_| {
                    remaining_count -= 1;
                    if remaining_count == 0 {
                        ControlFlow::Break(())
                    } else {
                        ControlFlow::Continue(())
                    }
                })
            },
        );
    }
    run_benchmark(
        "seek 2048, next missing from 5×10⁹",
        generate_large_grid,
        |grid| build_board(grid).find_next_missing(5_000_000_000, control),
    );
    run_benchmark(
        "seek 2048, previous missing from 10¹⁵",
        generate_large_grid,
        |grid| build_board(grid).find_previous_missing(10_u64.pow(15), control),
    );

    let solve_grid = |grid: &Grid| build_board(grid).answer(control);
    run_benchmark(
        "solve 1000, tiled by 100×100",
        || generate_patterned_grid(|cell| Some(Cell::new(cell.row % 100, cell.column % 100))),
        solve_grid,
    );
    run_benchmark(
        "solve 1000, striped",
        || generate_patterned_grid(|cell| Some(Cell::new(0, cell.column))),
        solve_grid,
    );
    run_benchmark(
        "solve 1000, top half constant",
        || generate_patterned_grid(|cell| (cell.row >= 500).then_some(cell)),
        solve_grid,
    );
    run_benchmark(
        "solve 1x4194304",
        || generate_random_grid("1x4194304"),
        solve_grid,
    );
    for example in digitwalk::catalog::all_examples().filter(|example| example.answer > 100_000) {
        run_benchmark(
            &format!("solve {}", example.name),
            || example.grid(),
            |grid| Board::new(grid, example.rules()).answer(control),
        );
    }
}

fn benchmark_analyses(control: &Control) {
    run_benchmark(
        "what-if deep-50, best edits",
        || Arc::new(digitwalk::catalog::DEEP.grid()),
        |grid| {
            WhatIf::new(&Solver::from_board(build_board(grid), control)?, control)?
                .best_edits(10, control)
        },
    );
    for (size, sample_count) in [("50", 10_000), ("300", 200)] {
        let analyze_grid = |grid: &Arc<Grid>| {
            WhatIf::new(
                &Solver::from_board(build_board(grid), control).unwrap(),
                control,
            )
            .expect("the control is not canceled")
        };
        let generate_grid = || Arc::new(generate_random_grid(size));
        run_benchmark(
            &format!("what-if {size}, best edits"),
            generate_grid,
            |grid| analyze_grid(grid).best_edits(10, control),
        );
        run_benchmark(
            &format!("what-if {size}, critical cells and ten digits"),
            generate_grid,
            |grid| {
                let what_if = analyze_grid(grid);
                Digit::iter()
                    .map(|digit| what_if.compute_answer_after(Cell::new(9, 9), digit, control))
                    .collect::<Vec<_>>()
            },
        );
        let create_spec = || RandomGridSpec::new(parse_size(size), generate_seed());
        run_benchmark(
            &format!("stats {size}, {sample_count} grids"),
            create_spec,
            |&spec| {
                AnswerDistribution::sample_grids(
                    spec,
                    Rules::default(),
                    sample_count,
                    control,
                    |_| (),
                )
            },
        );
    }
}

fn solve_random_grid(size: &str) -> Solver {
    Solver::new(generate_random_grid(size), Rules::default()).expect("`size` is within the limit")
}

fn benchmark_proofs(control: &Control) {
    for size in ["50", "300", "2048"] {
        run_benchmark(
            &format!("walks {size}, of the answer"),
            || {
                let solver = solve_random_grid(size);
                (solver.explain(solver.answer()), solver)
            },
            |(explanation, solver)| solver.board().count_walks(explanation, control),
        );
        run_benchmark(
            &format!("chart {size}"),
            || solve_random_grid(size),
            |solver| {
                let ranges = split_by_digit_count(1..solver.answer());
                solver.board().find_min_frontiers(&ranges, control)
            },
        );
    }
}

fn benchmark_edits() {
    for size in ["4", "50", "300", "2048"] {
        run_benchmark(
            &format!("set_cell {size}"),
            || solve_random_grid(size),
            |solver| {
                let seed = generate_seed();
                let size = solver.grid().size();
                let cell = size.cell_at(seed as usize % size.cell_count());
                let digit = Digit::new((seed / 7 % 10) as u8);
                solver.clone().set_cell(cell, digit);
            },
        );
    }
}

fn benchmark_goals(control: &Control) {
    let rules = Rules::default();
    for size in ["8x14", "2048"] {
        run_benchmark(
            &format!("bound {size}"),
            || parse_size(size),
            |&size| optimize::compute_upper_bound(size, rules),
        );
    }
    run_benchmark(
        "prove 5, no answer exceeds 58",
        || parse_size("5"),
        |&size| optimize::search_exhaustively(size, rules, 59, control),
    );
    run_benchmark(
        "generate 500, with the answer 1234567",
        || RandomGridSpec::new(parse_size("500"), generate_seed()),
        |&spec| {
            optimize::generate_with_answer(spec, rules, 1_234_567, control)
                .expect("the answer is feasible")
        },
    );
}

fn benchmark_cancellation() {
    if is_selected("cancel") {
        let grid = generate_large_grid();
        let latencies = (0..20).map(|trial| {
            let control = Control::default();
            std::thread::scope(|scope| {
                let search = scope.spawn(|| build_board(&grid).answer(&control));
                std::thread::sleep(std::time::Duration::from_millis(trial * trial));
                control.request_cancel();
                let start = Instant::now();
                let _ = search.join();
                start.elapsed().as_secs_f64()
            })
        });
        println!(
            "{:48} {:>10}",
            "cancel 2048, the worst of 20",
            format_seconds(compute_quantile(latencies, 1.0))
        );
    }
}
