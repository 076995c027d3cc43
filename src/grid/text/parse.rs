//! Finds the grids in a text. Each step has its own file:
//!
//! 1. `mask` hides comments, color codes, quote marks, and all but the cells of a JSON object.
//! 2. `lexer` splits the rest into `segments`: lines and tokens of `code`, and `row` classifies each.
//! 3. `labels`, `table` and `literals` remove labels, padding, and the other numbers of a program.
//! 4. `blocks` groups the rows into grids, by a `size_line` or by what separates them.
//! 5. `brackets`, `line_classifier` and `validate` reject text that contradicts that reading.

use std::{borrow::Cow, ops::Range};

use super::{
    ParsedGrid,
    blocks::BlockParser,
    brackets,
    error::{ParseError, ParseErrorKind},
    fields::{is_cell, split_fields},
    labels, lexer, line_classifier, literals, mask, row,
    rules_line::{self, ParsedRulesLine},
    segments::{Block, Segment, SegmentedText},
    size_line, table, validate,
};
use crate::grid::{Digit, Grid, Rules, Size, json};

/// The grids of a text, and the positions of their parts.
pub(super) struct ParsedText<'a> {
    pub masked_text: Cow<'a, str>,
    pub segments: Vec<Segment>,
    /// Never empty.
    pub blocks: Vec<Block>,
    /// The rules of each block.
    rules: Vec<Option<Rules>>,
    pub rules_lines: Vec<ParsedRulesLine>,
    /// Whether the text has a JSON object with the field `cells`.
    pub has_objects: bool,
}

impl<'a> ParsedText<'a> {
    pub fn new(original: &'a str, size: Option<Size>) -> Result<Self, ParseError> {
        let objects = json::find_objects(original).map_err(|(offset, reason)| {
            ParseErrorKind::InvalidRules { reason }.into_error(original, offset)
        })?;
        let has_objects = !objects.is_empty();
        let mut text = json::mask_objects(original, &objects, mask::mask_span);
        let comments = mask::mask_text(&mut text)?;
        let mut rules_lines = rules_line::find_rules_lines(original, &comments)?;
        let object_rules = json::list_rules(&text, objects);
        rules_lines.extend(object_rules.map(|(span, rules)| ParsedRulesLine { span, rules }));
        let (mut segments, has_words_in_code) = lexer::split_segments(&text)?;
        labels::remove_labels(&text, &mut segments, size);
        table::remove_padding(&text, &mut segments, size);
        if has_words_in_code {
            literals::remove_other_literals(&text, &mut segments, size)?;
        }
        if size.is_none_or(|size| size.rows() > 1) {
            size_line::split_single_line(&text, &mut segments);
        }
        for line in &rules_lines {
            let next = segments.partition_point(|segment| segment.span().start < line.span.start);
            if let Some(segment) = segments.get_mut(next) {
                segment.separation.ends_grid = true;
            }
        }

        let source = SegmentedText {
            text: &text,
            segments: &segments,
        };
        let parser = BlockParser { source, size };
        let (start, mut blocks) = parser.parse_text()?;
        let Some(last_block) = blocks.last() else {
            return Err(create_no_rows_error(original, source));
        };
        let rows_end = segments[last_block.rows.end - 1].span().end;
        brackets::check_brackets(&text, source.get_offset(blocks[0].rows.start)..rows_end)?;
        // A malformed row is the cause of any unexpected size, so it is reported first.
        line_classifier::check_notes(source, &mut blocks, start)?;
        line_classifier::check_comments(source, &blocks, original, &comments)?;
        validate::check_blocks(parser, &blocks, has_objects)?;

        let offsets: Vec<_> = blocks
            .iter()
            .map(|block| source.get_offset(block.rows.start))
            .collect();
        let rules = rules_line::assign_rules(&text, &rules_lines, &offsets)?;
        Ok(Self {
            masked_text: text,
            segments,
            blocks,
            rules,
            rules_lines,
            has_objects,
        })
    }

    pub fn source(&self) -> SegmentedText<'_> {
        SegmentedText {
            text: &self.masked_text,
            segments: &self.segments,
        }
    }

    /// Calls `on_cell` with each cell of `block` in reading order, and its byte range in the text.
    pub fn for_each_cell(
        &self,
        block: &Block,
        mut on_cell: impl FnMut(Option<Digit>, Range<usize>),
    ) {
        for segment in &self.segments[block.rows.clone()] {
            let shape = segment.shape().expect("a block holds only rows");
            let padding = usize::from(segment.padding);
            let columns = padding..padding + shape.width();
            let row_start = segment.span().start;
            let line = segment.get_text(&self.masked_text);
            row::for_each_cell(line, shape.spacing, columns, |cell, span| {
                on_cell(cell, row_start + span.start..row_start + span.end);
            });
        }
    }

    pub fn build_grid(&self, block_index: usize) -> ParsedGrid {
        let block = &self.blocks[block_index];
        let (height, width) = block.dimensions();
        let size = Size::new(height, width).expect("`check_blocks` accepted the size");
        let mut cells = Vec::with_capacity(size.cell_count());
        self.for_each_cell(block, |cell, _| cells.push(cell));
        ParsedGrid {
            grid: Grid::new(size, cells),
            rules: self.rules[block_index],
            size_source: block.size_source,
        }
    }
}

/// Names the first invalid field of a line that has several cells, if there is such a line.
fn create_no_rows_error(original: &str, source: SegmentedText<'_>) -> ParseError {
    for index in 0..source.segments.len() {
        let fields = || split_fields(source.get_text(index));
        if fields().filter(|field| is_cell(field)).count() >= 2 && !fields().all(is_cell) {
            return line_classifier::create_row_error(source, index, index);
        }
    }
    let kind = if original.trim().is_empty() {
        ParseErrorKind::Empty
    } else {
        ParseErrorKind::NoRows
    };
    kind.into_unlocated_error()
}
