//! Contest solutions for the tests of `check` and `suite`. The arguments select an algorithm and
//! its mistakes; with none, it is correct. It is compiled by `rustc` and shares no code with digitwalk.

use std::{
    collections::HashSet,
    env,
    fs::File,
    io,
    process::{self, Command},
    thread,
};

/// The variant that the command line selects.
struct Variant(Vec<String>);

impl Variant {
    fn has_flag(&self, name: &str) -> bool {
        self.0.iter().any(|argument| argument == name)
    }

    /// Returns the value of an argument such as `depth=3`.
    fn get_value(&self, name: &str) -> Option<usize> {
        self.0.iter().find_map(|argument| {
            let value = argument.strip_prefix(name)?.strip_prefix('=')?;
            Some(value.parse().unwrap())
        })
    }
}

/// The cells are numbered in row-major order.
struct Graph {
    digits: Vec<usize>,
    successors: Vec<Vec<usize>>,
    starts: Vec<usize>,
}

/// Panics unless the input is exactly in the contest's format.
fn read_rows() -> Vec<Vec<usize>> {
    let input = io::read_to_string(io::stdin()).unwrap();
    let mut lines = input.strip_suffix('\n').unwrap().split('\n');
    let side: usize = lines.next().unwrap().parse().unwrap();
    let parse_row = |line: &str| line.split(' ').map(|cell| cell.parse().unwrap()).collect();
    let rows: Vec<Vec<usize>> = lines.map(parse_row).collect();
    assert!(rows.len() == side && rows.iter().all(|row| row.len() == side));
    rows
}

fn list_moves(variant: &Variant) -> Vec<(i32, i32)> {
    let mut moves = vec![(0, 1), (1, 0), (0, -1), (-1, 0)];
    if variant.has_flag("diagonal") {
        moves.extend([(1, 1), (1, -1), (-1, 1), (-1, -1)]);
    }
    if variant.has_flag("one-diagonal") {
        moves.push((1, 1));
    }
    if variant.has_flag("stay") {
        moves.push((0, 0));
    }
    if let Some(index) = variant.get_value("omit-move") {
        moves.remove(index);
    }
    moves
}

fn build_graph(mut rows: Vec<Vec<usize>>, variant: &Variant) -> Graph {
    if variant.has_flag("zero-border") || variant.has_flag("inclusive-bound") {
        rows.iter_mut().for_each(|row| row.push(0));
        rows.push(vec![0; rows.len() + 1]);
    }
    if variant.has_flag("zero-border") {
        rows.iter_mut().for_each(|row| row.insert(0, 0));
        rows.insert(0, vec![0; rows.len() + 1]);
    }
    if let Some(side) = variant.get_value("array-side") {
        rows.truncate(side);
        rows.iter_mut().for_each(|row| row.truncate(side));
    }
    let side = rows.len() as i32;
    let row_count = side - i32::from(variant.has_flag("skip-last-row"));
    let digits = rows.concat();
    let column_limit = side - i32::from(variant.has_flag("exclusive-bound"));
    let moves = list_moves(variant);
    let apply_move = |cell: i32, (down, right): (i32, i32)| {
        let (mut row, mut column) = (cell / side + down, cell % side + right);
        if variant.has_flag("flat-index") {
            return Some(row * side + column).filter(|cell| (0..side * side).contains(cell));
        }
        if variant.has_flag("torus") {
            (row, column) = ((row + side) % side, (column + side) % side);
        }
        let is_inside = (0..row_count).contains(&row) && (0..column_limit).contains(&column);
        is_inside.then_some(row * side + column)
    };
    let list_successors = |cell| {
        let targets = moves.iter().filter_map(|&offset| apply_move(cell, offset));
        let is_allowed = |&target: &usize| digits[target] > 0 || !variant.has_flag("zero-is-outside");
        targets.map(|target| target as usize).filter(is_allowed).collect()
    };
    let mut start_count = row_count * side;
    if variant.has_flag("start-skips-last-row") {
        start_count -= side;
    }
    if variant.has_flag("start-skips-last-cell") {
        start_count -= 1;
    }
    Graph {
        digits: rows.concat(),
        successors: (0..side * side).map(list_successors).collect(),
        starts: (0..start_count as usize).collect(),
    }
}

/// Searches for a walk for one number at a time.
struct WalkSearch<'a> {
    graph: &'a Graph,
    /// How many of the most recent cells a move may not enter.
    excluded_count: usize,
    /// With `Some`, a cell is expanded once for each number, whatever the index of the digit.
    memo: Option<HashSet<usize>>,
    walk: Vec<usize>,
}

impl WalkSearch<'_> {
    fn find_walk(&mut self, cell: usize, digits: &[u8]) -> bool {
        let mut recent_cells = self.walk.iter().rev().take(self.excluded_count);
        if self.graph.digits[cell] != usize::from(digits[0] - b'0')
            || recent_cells.any(|&recent| recent == cell)
            || self.memo.as_mut().is_some_and(|memo| !memo.insert(cell))
        {
            return false;
        }
        self.walk.push(cell);
        let mut successors = self.graph.successors[cell].iter();
        let is_found =
            digits.len() == 1 || successors.any(|&next| self.find_walk(next, &digits[1..]));
        self.walk.pop();
        is_found
    }
}

fn solve_by_search(graph: &Graph, variant: &Variant) -> usize {
    let can_spell = |number: &usize| {
        let mut search = WalkSearch {
            graph,
            excluded_count: variant.get_value("exclude-recent").unwrap_or(0),
            memo: variant.has_flag("memo-by-cell").then(HashSet::new),
            walk: Vec::new(),
        };
        let digits = number.to_string().into_bytes();
        let mut starts = graph.starts.iter();
        if variant.has_flag("first-start-only") {
            let first_digit = usize::from(digits[0] - b'0');
            let start = starts.find(|&&cell| graph.digits[cell] == first_digit);
            return start.is_some_and(|&cell| search.find_walk(cell, &digits));
        }
        starts.any(|&cell| search.find_walk(cell, &digits))
    };
    (1..).find(|number| !can_spell(number)).unwrap()
}

/// Extends all walks by one cell at a time, and marks their numbers in a table.
fn solve_by_table(graph: &Graph, variant: &Variant) -> usize {
    let first_number = usize::from(!variant.has_flag("from-zero"));
    let table_length = variant.get_value("table-length");
    let mut is_spelled = vec![false; table_length.unwrap_or(0)];
    for length in 1..=variant.get_value("depth").unwrap_or(9) {
        let limit = 10_usize.pow(length as u32);
        if table_length.is_none() {
            is_spelled.resize(limit + 1, false);
        }
        let mut stack: Vec<_> = graph.starts.iter().map(|&cell| (cell, 0, 1)).collect();
        while let Some((cell, prefix, depth)) = stack.pop() {
            let number = 10 * prefix + graph.digits[cell];
            if number < is_spelled.len() || !variant.has_flag("guard-table") {
                is_spelled[number] = true;
            }
            if depth < length {
                let successors = graph.successors[cell].iter();
                stack.extend(successors.map(|&next| (next, number, depth + 1)));
            }
        }
        let is_missing = |&number: &usize| is_spelled.get(number) != Some(&true);
        if let Some(number) = (first_number..limit).find(is_missing) {
            return number;
        }
    }
    is_spelled.len() - 1
}

fn block_forever() -> ! {
    loop {
        thread::park();
    }
}

/// Starts a process that never exits. It inherits the output pipes, and holds a lock on `child.lock`.
fn spawn_blocked_child() {
    let lock_file = File::create("child.lock").unwrap();
    lock_file.lock_shared().unwrap();
    let mut command = Command::new(env::current_exe().unwrap());
    command.arg("hang").stdin(lock_file).spawn().unwrap();
    File::create("child.started").unwrap();
}

fn main() {
    let variant = Variant(env::args().skip(1).collect());
    if variant.has_flag("leave-child") {
        spawn_blocked_child();
    }
    if variant.has_flag("hang") {
        block_forever();
    }
    while variant.has_flag("flood-stdout") {
        println!("\x1b[2J flood");
    }
    while variant.has_flag("flood-stderr") {
        eprintln!("flood");
    }
    if let Some(constant) = variant.get_value("constant") {
        return println!("{constant}");
    }

    if variant.has_flag("silent") {
        return;
    }
    if variant.has_flag("case-count") {
        io::stdin().read_line(&mut String::new()).unwrap();
    }
    let rows = read_rows();
    let is_reached = |name| {
        variant
            .get_value(name)
            .is_some_and(|side| rows.len() >= side)
    };
    if is_reached("abort-from") {
        eprintln!("{}\x1b[31mlast line", "earlier line\n".repeat(10_000));
        process::abort();
    }
    if variant.has_flag("shared-file") {
        std::fs::write("tmp.in", process::id().to_string()).unwrap();
        thread::sleep(std::time::Duration::from_millis(2));
        assert_eq!(std::fs::read_to_string("tmp.in").unwrap(), process::id().to_string());
    }
    let graph = build_graph(rows, &variant);
    let answer = if variant.has_flag("search") {
        solve_by_search(&graph, &variant)
    } else {
        solve_by_table(&graph, &variant)
    };
    if variant.get_value("silent-from").is_some_and(|limit| answer >= limit) {
        return;
    }
    if variant.has_flag("byte-order-mark") {
        println!("\u{feff}{answer}");
    } else if variant.has_flag("label") {
        println!("\x1b[1mAnswer: {answer}");
    } else if variant.has_flag("padded") {
        eprint!("{}", "debug line\n".repeat(10_000));
        print!(" {answer} \r\n\r\n");
    } else if variant.has_flag("zero-for-ten") && answer == 10 {
        println!("0");
    } else {
        println!("{}", answer - usize::from(variant.has_flag("minus-one")));
    }
}
