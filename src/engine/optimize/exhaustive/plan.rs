//! The order in which the search assigns cells to digits, and what it can check after each digit.

use std::{cmp::Reverse, collections::HashMap};

use crate::{engine::optimize::requirements::Requirements, grid::Digit};

/// Longer strings are left to the solver, which checks each complete grid.
const MAX_STRING_LENGTH: usize = 4;

/// The index of a required string. A string follows its prefixes, and the empty string is 0.
pub(super) type StringIndex = usize;

/// One level of the search tree, which selects the *class* of `digit`: all the cells that hold it.
pub(super) struct Level {
    pub digit: Digit,
    /// The index of the first level whose digit is interchangeable with `digit`.
    pub group_start: usize,
    /// The count of this level and the later ones in its group.
    pub remaining_group_digit_count: usize,
    /// How many cells must hold `digit`.
    pub min_class_size: usize,
    /// The cells that the later groups need.
    pub reserved_cell_count: usize,
    /// The edges that the later digits need between each other.
    pub reserved_edge_count: usize,
    /// The strings of earlier digits that this digit must be able to follow.
    pub extensions: Vec<Extension>,
    /// The strings that contain this digit and no later one.
    pub checks: Vec<StringCheck>,
}

pub(super) struct Extension {
    pub prefix: StringIndex,
    /// How many neighbors of the frontier of `prefix` must hold this level's digit.
    pub min_neighbor_count: usize,
    /// How many neighbors of the frontier of `prefix` the later digits need.
    pub reserved_count: usize,
}

pub(super) struct StringCheck {
    pub string: StringIndex,
    pub prefix: StringIndex,
    pub last_digit: Digit,
    pub min_frontier_size: usize,
    /// How many neighbors of the frontier the later digits need.
    pub reserved_count: usize,
    /// Whether a required string extends this one.
    pub has_extensions: bool,
}

pub(super) struct Plan {
    pub levels: Vec<Level>,
    pub string_count: usize,
}

impl Plan {
    pub fn new(requirements: &Requirements) -> Self {
        let strings = list_required_strings(requirements);
        Self::from_groups(
            requirements,
            &group_interchangeable_digits(&strings, requirements),
        )
    }

    /// `groups` lists the required digits in search order. Those of one group must be interchangeable.
    pub fn from_groups(requirements: &Requirements, groups: &[Vec<Digit>]) -> Self {
        let strings = list_required_strings(requirements);
        let indices: HashMap<_, _> = strings.iter().map(Vec::as_slice).zip(0..).collect();
        let order = groups.concat();
        let sum_sizes = |prefix: &[Digit], digits: &[Digit]| -> usize {
            let get_size =
                |&digit| requirements.compute_min_frontier_size(&[prefix, &[digit]].concat());
            digits.iter().map(get_size).sum()
        };

        let mut levels = Vec::new();
        for group in groups {
            let group_start = levels.len();
            let group_end = group_start + group.len();
            for (depth, &digit) in (group_start..).zip(group) {
                let later_digits = &order[depth + 1..];
                let (mut extensions, mut checks) = (Vec::new(), Vec::new());
                for (index, string) in strings.iter().enumerate().skip(1) {
                    if string.iter().any(|digit| later_digits.contains(digit)) {
                        continue;
                    }
                    let reserved_count = sum_sizes(string, later_digits);
                    if string.contains(&digit) {
                        checks.push(StringCheck {
                            string: index,
                            prefix: indices[&string[..string.len() - 1]],
                            last_digit: string[string.len() - 1],
                            min_frontier_size: requirements.compute_min_frontier_size(string),
                            reserved_count,
                            has_extensions: sum_sizes(string, &order) > 0,
                        });
                    } else if sum_sizes(string, &order[depth..]) > 0 {
                        extensions.push(Extension {
                            prefix: index,
                            min_neighbor_count: sum_sizes(string, &[digit]),
                            reserved_count,
                        });
                    }
                }
                levels.push(Level {
                    digit,
                    group_start,
                    remaining_group_digit_count: group_end - depth,
                    min_class_size: sum_sizes(&[], &[digit]),
                    reserved_cell_count: sum_sizes(&[], &order[group_end..]),
                    reserved_edge_count: requirements.sum_min_edge_counts(later_digits),
                    extensions,
                    checks,
                });
            }
        }
        Self {
            levels,
            string_count: strings.len(),
        }
    }
}

/// Returns the empty string and the required ones, shortest first.
fn list_required_strings(requirements: &Requirements) -> Vec<Vec<Digit>> {
    let mut strings = vec![Vec::new()];
    let mut index = 0;
    while index < strings.len() && strings[index].len() < MAX_STRING_LENGTH {
        for digit in Digit::iter() {
            let string = [&strings[index][..], &[digit]].concat();
            if requirements.is_required(&string) {
                strings.push(string);
            }
        }
        index += 1;
    }
    strings
}

/// Groups the required digits that can be swapped in every required string without changing the set. The
/// digits that occur in the most strings come first, since they prune the most.
fn group_interchangeable_digits(
    strings: &[Vec<Digit>],
    requirements: &Requirements,
) -> Vec<Vec<Digit>> {
    // A string of `MAX_STRING_LENGTH` digits may have required extensions that `strings` omits. A swap
    // cannot be checked against those, so no digits count as interchangeable then.
    let is_list_complete = strings
        .iter()
        .all(|string| string.len() < MAX_STRING_LENGTH);
    let are_interchangeable = |a: Digit, b: Digit| {
        let swap_digit = |&digit: &Digit| match digit {
            _ if digit == a => b,
            _ if digit == b => a,
            _ => digit,
        };
        let is_image_required = |string: &Vec<Digit>| {
            requirements.is_required(&string.iter().map(swap_digit).collect::<Vec<_>>())
        };
        is_list_complete && strings[1..].iter().all(is_image_required)
    };
    let is_required = |&digit: &Digit| requirements.is_required(&[digit]);
    let mut digits: Vec<_> = Digit::iter().filter(is_required).collect();
    digits.sort_by_cached_key(|digit| {
        Reverse(
            strings
                .iter()
                .flatten()
                .filter(|&other| other == digit)
                .count(),
        )
    });
    let mut groups: Vec<Vec<Digit>> = Vec::new();
    for digit in digits {
        match groups
            .iter_mut()
            .find(|group| are_interchangeable(group[0], digit))
        {
            Some(group) => group.push(digit),
            None => groups.push(vec![digit]),
        }
    }
    groups
}
