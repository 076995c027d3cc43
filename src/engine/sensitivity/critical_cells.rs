//! Finds the cells that every walk for a number visits.
//!
//! The walks form a layered graph, with one layer for each digit. The cells sought are among those of
//! any one *reference walk*. So each node carries a bitset of the positions of that walk whose cells
//! all walks to the node have visited, and merging nodes intersects their bitsets.

use std::iter;

use crate::{
    engine::{Board, CellSet, Number, decimal_digits, padded_layout::PaddedIndex},
    grid::Cell,
};

/// The initial capacity of a layer. It avoids most reallocations, for which the allocator takes a lock.
const USUAL_MAX_LAYER_SIZE: usize = 32;

/// Returns no cells if `number` is missing.
pub(super) fn find_critical_cells(board: &Board, number: Number) -> Vec<Cell> {
    // Element `i` is the cells from which a walk spells the digits from position `i` on.
    let mut layers = board.compute_digit_frontiers(decimal_digits(number).rev());
    layers.reverse();
    let Some(start) = layers[0].indices().next() else {
        return Vec::new();
    };
    let mut later_layers = layers[1..].iter();
    let mut reference_walk = Vec::with_capacity(layers.len());
    reference_walk.extend(iter::successors(Some(start), |&index| {
        successor_cells(board, index, later_layers.next()?).next()
    }));
    let get_positions = |index: PaddedIndex| -> u32 {
        let cells = reference_walk.iter().enumerate();
        cells
            .map(|(position, &cell)| u32::from(cell == index) << position)
            .sum()
    };

    let mut nodes = Vec::with_capacity(USUAL_MAX_LAYER_SIZE);
    let mut next_nodes = Vec::with_capacity(USUAL_MAX_LAYER_SIZE);
    let start_cells = layers[0].indices();
    nodes.extend(start_cells.map(|index| (index, get_positions(index))));
    for layer in &layers[1..] {
        for (index, visited) in nodes.drain(..) {
            let successors = successor_cells(board, index, layer);
            next_nodes.extend(successors.map(|next| (next, visited | get_positions(next))));
        }
        next_nodes.sort_unstable();
        for duplicates in next_nodes.chunk_by(|a, b| a.0 == b.0) {
            nodes.push((duplicates[0].0, intersect_positions(duplicates)));
        }
        next_nodes.clear();
    }
    let critical_positions = intersect_positions(&nodes);
    let mut cells = Vec::with_capacity(reference_walk.len());
    for (position, &index) in reference_walk.iter().enumerate() {
        let cell = board.layout.cell_at(index);
        if critical_positions >> position & 1 == 1 && !cells.contains(&cell) {
            cells.push(cell);
        }
    }
    cells
}

/// Iterates over the cells of `layer` that are one move from `index`.
fn successor_cells(
    board: &Board,
    index: PaddedIndex,
    layer: &CellSet,
) -> impl Iterator<Item = PaddedIndex> {
    let neighbors = board
        .move_offsets
        .iter()
        .map(move |&offset| index.wrapping_add_signed(offset));
    neighbors.filter(|&neighbor| layer.contains_index(neighbor as usize))
}

fn intersect_positions(nodes: &[(PaddedIndex, u32)]) -> u32 {
    nodes
        .iter()
        .fold(u32::MAX, |common, &(_, visited)| common & visited)
}
