//! Generation for an exact answer and its feasibility checks, verified with the reference solver.

use std::{
    assert_matches,
    time::{Duration, Instant},
};

use crate::support::{program::run_program, reference_solver};
use digitwalk::{
    engine::{
        Board, Control, DominatedNumber, MAX_NUMBER, decimal_digits,
        optimize::{GenerateError, check_answer, compute_upper_bound, generate_with_answer},
    },
    grid::{Digit, DigitSet, Grid, Moves, RandomGridSpec, Rule, Rules, Size},
};

const GENERATION_TIMEOUT: Duration = Duration::from_mins(1);

fn list_rule_combinations() -> Vec<Rules> {
    let mut combinations = vec![Rules::default()];
    for rule in [Rule::King, Rule::Stay, Rule::FromZero] {
        let toggled: Vec<_> = combinations
            .iter()
            .map(|rules| rules.with_toggled(rule))
            .collect();
        combinations.extend(toggled);
    }
    combinations
}

fn parse_size(text: &str) -> Size {
    text.parse().unwrap()
}

fn generate_grid(spec: RandomGridSpec, rules: Rules, answer: u64) -> Result<Grid, GenerateError> {
    let deadline = Instant::now() + GENERATION_TIMEOUT;
    generate_with_answer(
        spec,
        rules,
        answer,
        &Control::default().with_deadline(Some(deadline)),
    )
}

fn compute_answer(grid: &Grid, rules: Rules) -> u64 {
    Board::new(grid, rules).answer(&Control::default()).unwrap()
}

/// Whether a single row with the digits of `row_number` spells `number`. If so, any walk for `row_number` does.
fn can_row_spell(row_number: u64, number: u64, rules: Rules) -> bool {
    let digits: Vec<_> = decimal_digits(row_number).collect();
    let row = Grid::new(Size::new(1, digits.len()).unwrap(), digits);
    reference_solver::can_spell(&row, rules, number)
}

fn assert_generated_or_dominated(size: Size, rules: Rules, answer: u64) {
    match generate_grid(RandomGridSpec::new(size, answer), rules, answer) {
        Ok(grid) => {
            assert_eq!((grid.size(), compute_answer(&grid, rules)), (size, answer));
            assert!(
                !reference_solver::can_spell(&grid, rules, answer),
                "{answer}, {rules}"
            );
        }
        Err(GenerateError::DominatedNumber { reason, .. }) => {
            let by = reason.by;
            assert!((1..answer).contains(&by), "{answer}, {rules}");
            assert!(can_row_spell(by, answer, rules), "{answer}, {rules}");
        }
        Err(GenerateError::ZeroNotCounted) => assert_eq!((answer, rules.from_zero), (0, false)),
        Err(other) => panic!("{answer}, {rules}: {other}"),
    }
}

#[test]
fn every_answer_up_to_2000_is_generated_or_dominated() {
    // The time is proportional to the cell count, so each range uses a small size that reaches it easily.
    for (size, answers) in [("11", 0..=299), ("15", 300..=999), ("19", 1000..=2000)] {
        for answer in answers {
            assert_generated_or_dominated(parse_size(size), Rules::default(), answer);
        }
    }
    for answer in (0..=2000).step_by(97) {
        assert_generated_or_dominated(parse_size("50"), Rules::default(), answer);
    }
}

#[test]
fn small_answers_are_generated_or_dominated_under_all_rules() {
    for rules in list_rule_combinations() {
        for (size, answers) in [("8x10", 0..=220), ("16x18", 1000..=1030)] {
            for answer in answers {
                assert_generated_or_dominated(parse_size(size), rules, answer);
            }
        }
    }
}

#[test]
fn five_digit_answers_are_generated() {
    for answer in [10_002, 10_011, 10_120, 10_210, 19_987] {
        assert_generated_or_dominated(parse_size("50"), Rules::default(), answer);
    }
}

#[test]
fn sizes_above_the_optimizer_cell_limit_are_supported() {
    for text in ["128", "129", "127x129", "300x200", "1x20000", "20000x2"] {
        for answer in [1, 17, 123] {
            assert_generated_or_dominated(parse_size(text), Rules::default(), answer);
        }
    }
    assert_generated_or_dominated(
        parse_size("50"),
        Rules::default().with_toggled(Rule::King),
        12_345,
    );
}

#[test]
fn grid_that_has_the_answer_is_unchanged() {
    for rules in list_rule_combinations() {
        let spec = RandomGridSpec::new(parse_size("30"), 3);
        let grid = spec.generate_grid();
        let answer = reference_solver::answer(&grid, rules);
        assert_eq!(generate_grid(spec, rules, answer), Ok(grid), "{rules}");
    }
}

#[test]
fn large_grid_stays_random_throughout() {
    let default_rules = Rules::default();
    let cases = [
        ("300", default_rules, 7),
        ("300", default_rules, 17),
        ("300", default_rules, 100),
        ("300", default_rules, 1_188_007),
        ("300", default_rules.with_toggled(Rule::Stay), 1_234_567),
        ("100", default_rules.with_toggled(Rule::King), 17),
        ("100", default_rules.with_toggled(Rule::King), 23_456_789),
        ("1x100000", default_rules, 12_345),
        ("40000x2", default_rules, 123_456),
    ];
    for (size, rules, answer) in cases {
        let spec = RandomGridSpec::new(parse_size(size), 1);
        let grid = generate_grid(spec, rules, answer).unwrap();
        let case = format!("{size}, {rules}, {answer}");
        assert_eq!(compute_answer(&grid, rules), answer, "{case}");
        assert!(!reference_solver::can_spell(&grid, rules, answer), "{case}");

        let cell_count = grid.digits().len();
        let random_grid = spec.generate_grid();
        let cell_pairs = grid.digits().iter().zip(random_grid.digits());
        let changed_count = cell_pairs
            .filter(|(cell, original)| cell != original)
            .count();
        assert!(changed_count < cell_count / 7, "{case}: {changed_count}");
        for quarter in grid.digits().chunks(cell_count / 4) {
            for digit in Digit::iter().filter(|digit| u64::from(digit.value()) != answer) {
                let count = quarter.iter().filter(|&&cell| cell == Some(digit)).count();
                let percent = 100 * count / quarter.len();
                assert!((7..13).contains(&percent), "{case}: {digit} in {percent}%");
            }
        }
    }
}

#[test]
fn answer_near_the_record_of_a_small_grid_is_generated() {
    let king = Rules::default().with_toggled(Rule::King);
    for (size, rules, answer) in [
        ("4", Rules::default(), 29),
        ("8x14", king, 2019),
        ("8x14", king, 5005),
    ] {
        let grid = generate_grid(RandomGridSpec::new(parse_size(size), 1), rules, answer).unwrap();
        assert_eq!(reference_solver::answer(&grid, rules), answer);
    }
}

#[test]
fn answer_above_the_upper_bound_is_refused() {
    let king = Rules::default().with_toggled(Rule::King);
    for (rules, suffix) in [(Rules::default(), ""), (king, " with king moves")] {
        let size = parse_size("5");
        let bound = compute_upper_bound(size, rules).to_number().unwrap();
        let limit = format!("a 5×5 grid reaches at most {bound}{suffix}");
        let mut max_accepted = 0;
        for answer in 1..bound + 200 {
            match check_answer(size, rules, answer) {
                Ok(()) => max_accepted = answer,
                Err(error) if answer > bound => {
                    assert!(error.to_string().contains(&limit), "{error}");
                    if let GenerateError::DominatedNumber { nearest, .. } = error {
                        assert_eq!((nearest.below, nearest.above), (max_accepted, None));
                    }
                }
                Err(error) => assert_matches!(error, GenerateError::DominatedNumber { .. }),
            }
        }
        assert!(max_accepted <= bound);
    }
}

#[test]
fn rejection_on_a_small_grid_respects_the_optimum() {
    let above_3x4_optimum =
        "a 3×4 grid reaches at most 18, so the nearest number that can be an answer is 18";
    for (size, answer, expected_suffix) in [
        ("3x4", 21, above_3x4_optimum),
        ("3x4", 1000, above_3x4_optimum),
        ("4x5", 21, "an answer are 20 and 22"),
        ("4x5", 48, "a 4×5 grid reaches at most 46"),
    ] {
        let spec = RandomGridSpec::new(parse_size(size), 1);
        let error = generate_grid(spec, Rules::default(), answer).unwrap_err();
        assert!(error.to_string().ends_with(expected_suffix), "{error}");
        let output = run_program(&format!("gen {size} --answer {answer}"), "");
        assert_eq!(output.stderr, format!("digitwalk: {error}\n"));
    }
}

#[test]
fn number_is_dominated_exactly_when_a_smaller_number_spells_it() {
    // Numbers with few distinct digits have many reductions.
    let has_few_digits = |&number: &u64| decimal_digits(number).all(|digit| digit.value() < 3);
    let numbers: Vec<u64> = (1..1_000_000).filter(has_few_digits).collect();
    for rules in [Rules::default(), Rules::default().with_toggled(Rule::Stay)] {
        for (index, &number) in numbers.iter().enumerate() {
            let mut smaller = numbers[..index].iter().copied();
            let expected = smaller.find(|&by| can_row_spell(by, number, rules));
            let actual = DominatedNumber::from_number(number, rules).map(|dominated| dominated.by);
            assert_eq!(actual, expected, "{number}, {rules}");
        }
    }
}

#[test]
fn error_message_states_the_cause() {
    let default_rules = Rules::default();
    let stay = default_rules.with_toggled(Rule::Stay);
    let cases = [
        (
            "50",
            default_rules,
            0,
            "counting starts at 1; the nearest number that can be an answer is 1",
        ),
        (
            "50",
            default_rules,
            21,
            "12 can be read backward to spell 21",
        ),
        ("50", default_rules, 121, "12 can step back to spell 121"),
        ("50", default_rules, 1000, "100 can step back to spell 1000"),
        ("50", stay, 100, "10 can stand still to spell 100"),
        ("50", stay, 211, "step back and stand still to spell 211"),
        (
            "161",
            default_rules.with_toggled(Rule::King),
            17,
            "with king moves",
        ),
    ];
    for (text, rules, answer, reason) in cases {
        let error = check_answer(parse_size(text), rules, answer).unwrap_err();
        assert!(error.to_string().contains(reason), "{error}");
    }
    for rules in list_rule_combinations() {
        for answer in [1_234_567_890_123_456_789, MAX_NUMBER, u64::MAX] {
            assert!(check_answer(parse_size("12"), rules, answer).is_err());
        }
    }
}

#[test]
fn tiny_grids_reach_every_answer_up_to_their_cell_count() {
    for rules in list_rule_combinations() {
        for text in ["1", "1x2", "2", "5x1", "2x4"] {
            let max_answer = rules.first_number() + parse_size(text).cell_count() as u64;
            for answer in rules.first_number()..=max_answer {
                let grid =
                    generate_grid(RandomGridSpec::new(parse_size(text), 1), rules, answer).unwrap();
                assert_eq!(reference_solver::answer(&grid, rules), answer);
            }
            let result = check_answer(parse_size(text), rules, max_answer + 1);
            assert!(result.is_err(), "{text}, {rules}");
        }
    }
}

#[test]
fn only_allowed_digits_are_used() {
    let generate_with_digits = |digits: &str, answer| {
        let digits = digits.parse().unwrap();
        let spec = RandomGridSpec {
            digits,
            ..RandomGridSpec::new(parse_size("9"), 1)
        };
        generate_grid(spec, Rules::default(), answer)
    };
    let cases = [
        ("0-3", 4, "0123"),
        ("0-3", 2, "013"),
        ("1-9", 10, "123456789"),
        ("7", 1, "7"),
        ("1", 2, "1"),
    ];
    for (digits, answer, expected) in cases {
        let grid = generate_with_digits(digits, answer).unwrap();
        let used: DigitSet = grid.digits().iter().flatten().copied().collect();
        assert_eq!(used.to_string(), expected);
        assert_eq!(reference_solver::answer(&grid, Rules::default()), answer);
    }
    let create_missing_digit_error = |max_answer| GenerateError::MissingDigit {
        digit: Digit::from_last_digit(max_answer),
        max_answer,
    };
    assert_eq!(
        generate_with_digits("0-3", 5),
        Err(create_missing_digit_error(4))
    );
    assert_eq!(
        generate_with_digits("1-9", 11),
        Err(create_missing_digit_error(10))
    );
    assert_eq!(
        generate_with_digits("1", 1),
        Err(GenerateError::OnlyDigit(1))
    );
}

#[test]
fn search_stops_at_the_deadline_or_on_cancellation() {
    let (spec, control) = (RandomGridSpec::new(parse_size("50"), 1), Control::default());
    let generate_with_deadline = |deadline| {
        generate_with_answer(
            spec,
            Rules::default(),
            123,
            &control.with_deadline(deadline),
        )
    };
    assert_eq!(
        generate_with_deadline(Some(Instant::now())),
        Err(GenerateError::Canceled)
    );
    control.request_cancel();
    assert!(matches!(
        generate_with_deadline(None),
        Err(GenerateError::Canceled)
    ));
}

#[test]
fn gen_writes_the_grid_under_the_rules_of_its_flags() {
    let rules = Rules {
        moves: Moves::King,
        ..Rules::default()
    };
    let bare = run_program("gen 8x9 --answer 234 --moves king --seed 5 --bare", "");
    let digits: Vec<_> = bare.stdout.chars().filter_map(Digit::from_char).collect();
    let grid = Grid::new(parse_size("8x9"), digits);
    assert_eq!(
        (bare.status, reference_solver::answer(&grid, rules)),
        (0, 234)
    );

    let king_output = run_program("--moves king gen 8x9 --answer 234 --seed 5", "").stdout;
    assert!(king_output.ends_with("\n# rules: king\n"), "{king_output}");
    let default_output = run_program("gen 5 --seed 1", "").stdout;
    assert_eq!(
        run_program("gen 5 --seed 1 --stay", "").stdout,
        default_output + "# rules: stay\n"
    );
}

#[test]
fn seed_determines_the_grid() {
    let run_gen = |flags: &str| run_program(&format!("gen 200 --answer 456789 {flags}"), "").stdout;
    // Without `--seed`, standard error is "seed S".
    let unseeded = run_program("gen 200 --answer 456789", "");
    assert_eq!(run_gen(&format!("--{}", unseeded.stderr)), unseeded.stdout);
    assert_eq!(
        run_gen("--seed 1 --threads 1"),
        run_gen("--seed 1 --threads 4")
    );
    assert_ne!(run_gen("--seed 1"), run_gen("--seed 2"));
}

#[test]
fn gen_prints_no_grid_on_failure() {
    let reason = "1000 is never the answer: any walk for 100 can step back to spell 1000; the nearest numbers that can be an answer are 990 and 1001";
    let dominated = run_program("gen 50 --answer 1000", "");
    assert_eq!((dominated.status, &*dominated.stdout), (1, ""));
    assert_eq!(dominated.stderr, format!("digitwalk: {reason}\n"));

    // 19987 is below the upper bound for 20×20, but far above what a search reaches.
    let timed_out = run_program("gen 20 --answer 19987 --time 0.1", "");
    assert_eq!((timed_out.status, &*timed_out.stdout), (1, ""));
    assert!(
        timed_out.stderr.contains("answer 19987 was found in time"),
        "{}",
        timed_out.stderr
    );
    assert_eq!(run_program("gen 5 --time 1", "").status, 2);
}

#[test]
fn the_answer_of_every_built_in_grid_is_generated() {
    for example in digitwalk::catalog::all_examples() {
        let (size, rules) = (example.grid().size(), example.rules());
        let transposed_size = Size::new(size.columns(), size.rows()).unwrap();
        let spec = RandomGridSpec::new(transposed_size, example.answer);
        let grid = generate_grid(spec, rules, example.answer).expect(example.name);
        assert_eq!(
            (grid.size(), compute_answer(&grid, rules)),
            (transposed_size, example.answer)
        );
    }
}
