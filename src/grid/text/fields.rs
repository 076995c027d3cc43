//! Character classes, and the fields between separators.

use std::ops::Range;

use crate::grid::{Digit, EMPTY};

/// Replaces each byte of a color code. Unlike a space, it does not split the row `123`.
pub(super) const FILLER: char = '\0';

/// Characters that delimit the fields of a table, in order of precedence.
pub(super) const DELIMITERS: [char; 9] = ['|', '│', ';', '；', '&', '\t', ',', '，', '、'];

pub(super) const fn is_line_break(character: char) -> bool {
    matches!(character, '\n'..='\r' | '\u{85}' | '\u{2028}' | '\u{2029}')
}

pub(super) fn detect_line_break(text: &str) -> &'static str {
    let mut line_breaks = ["\r\n", "\n", "\r"].into_iter();
    line_breaks
        .find(|line_break| text.contains(line_break))
        .unwrap_or("\n")
}

pub(super) const fn is_quote(character: char) -> bool {
    matches!(character, '"' | '\'' | '`' | '‘' | '’' | '“' | '”')
}

/// Accepts ASCII and full-width digits.
pub(super) fn is_digit(character: char) -> bool {
    Digit::from_char(character).is_some()
}

pub(super) fn count_digits(text: &str) -> usize {
    text.matches(is_digit).count()
}

pub(super) fn is_separator(character: char) -> bool {
    match character {
        '0'..='9' | 'a'..='z' => false,
        ' ' | '$' | '[' | ']' | '{' | '}' | '(' | ')' => true,
        // Box drawing, zero-width marks, and the end-of-file mark of DOS.
        '\u{2500}'..='\u{257f}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\x1a' => {
            true
        }
        _ => character.is_whitespace() || DELIMITERS.contains(&character) || is_quote(character),
    }
}

/// Returns the non-blank text between separators of any kind.
pub(super) fn split_fields(line: &str) -> impl Iterator<Item = &str> + Clone {
    let fields = line
        .split(is_separator)
        .map(|field| field.trim_matches(FILLER));
    fields.filter(|field| !field.is_empty())
}

/// Parses a field that is one cell: a digit, also as `7.`, `7,0` or `7.0e+00`, or an empty cell.
pub(super) fn parse_cell(field: &str) -> Option<Option<Digit>> {
    if matches!(field, "." | "null") || field.chars().eq([EMPTY]) {
        return Some(None);
    }
    let mut characters = field.chars();
    let digit = Digit::from_char(characters.next()?)?;
    let suffix = characters.as_str();
    let exponent = match suffix.strip_prefix(['.', ',']) {
        Some(fraction) => fraction.trim_start_matches('0'),
        None => suffix,
    };
    matches!(exponent, "" | "e+00" | "E+00").then_some(Some(digit))
}

pub(super) fn is_cell(field: &str) -> bool {
    parse_cell(field).is_some()
}

/// Parses a field of digits, saturating at `usize::MAX`.
pub(super) fn parse_integer(field: &str) -> Option<usize> {
    field.chars().try_fold(0_usize, |value, character| {
        let digit = Digit::from_char(character)?;
        Some(value.saturating_mul(10).saturating_add(digit.index()))
    })
}

/// Returns `true` for a field that stands for unknown cells, such as `NA`, `???`, `#REF!` or `...`.
pub(super) fn is_placeholder(field: &str) -> bool {
    const NAMES: &str = "na n/a <na> nan null nil none undefined missing inf -inf";
    // In a bare row the placeholders are adjacent, as in `NANANA`.
    let is_repetition_of = |name: &str| {
        let mut chunks = field.as_bytes().chunks(name.len());
        chunks.all(|chunk| chunk.eq_ignore_ascii_case(name.as_bytes()))
    };
    let consists_of = |signs: &str| field.chars().all(|character| signs.contains(character));
    (field.starts_with(['n', 'N', '<', 'u', 'U', 'm', 'M', 'i', 'I', '-'])
        && NAMES.split(' ').any(is_repetition_of))
        || consists_of("?…⋮⋯")
        || (field.len() > 1 && (consists_of(".") || consists_of("xX") || field.starts_with('#')))
        || (field.starts_with('\\') && field.ends_with("dots"))
}

/// Returns `true` for natural language or a key such as `T=1`. One Latin letter is not a word, because
/// `l` and `O` are typos for 1 and 0; one CJK character is.
pub(super) fn is_word(field: &str) -> bool {
    let is_letter =
        |character: &char| character.is_alphabetic() || *character == char::REPLACEMENT_CHARACTER;
    let get_weight = |letter: char| if letter < '\u{2e80}' { 1 } else { 2 };
    let weight: usize = field.chars().filter(is_letter).map(get_weight).sum();
    let has_letters = weight >= 2 && weight > count_digits(field);
    (has_letters && !is_placeholder(field)) || field.contains(['=', ':', '：'])
}

/// Returns the start of `text`, escaped for use in a message.
pub(super) fn format_excerpt(text: &str) -> String {
    crate::escape::format_excerpt(&text.trim().replace(FILLER, ""), 24)
}

/// Returns the byte range of `slice` in `text`, from which it must be borrowed.
pub(super) fn get_span(text: &str, slice: &str) -> Range<usize> {
    let span = text.substr_range(slice);
    span.expect("`slice` is borrowed from `text`").into()
}
