//! The comment that names a grid's rules, such as `# rules: king stay from-zero`.

use std::ops::Range;

use strum::VariantArray;

use super::{
    error::{ParseError, ParseErrorKind},
    fields::{detect_line_break, format_excerpt, is_line_break},
    mask::{self, HEADING, strip_heading},
};
use crate::grid::{Rule, Rules};

/// Words that are accepted in the line and enable no rule.
const IGNORED_WORDS: &[&str] = &["orthogonal", "moves", "default"];

pub(super) struct ParsedRulesLine {
    /// The whole comment.
    pub span: Range<usize>,
    pub rules: Rules,
}

/// Returns the rules that `line` names, or `None` if it is not a rules line.
pub(super) fn parse_rules(line: &str) -> Result<Option<Rules>, ParseErrorKind> {
    let Some(words) = strip_heading(line) else {
        return Ok(None);
    };
    let is_separator =
        |character: char| character.is_whitespace() || matches!(character, ',' | ';' | '"');
    let words = words.split(is_separator).filter(|word| !word.is_empty());
    let mut rules = Rules::default();
    let mut has_known_word = false;
    let mut unknown_word = None;
    for word in words.clone() {
        let is_match = |name: &str| name.eq_ignore_ascii_case(word);
        let rule = Rule::VARIANTS.iter().find(|rule| is_match(rule.keyword()));
        if rule.is_none() && !IGNORED_WORDS.iter().copied().any(is_match) {
            unknown_word.get_or_insert(word);
            continue;
        }
        has_known_word = true;
        if let Some(&rule) = rule.filter(|&&rule| !rules.has_rule(rule)) {
            rules = rules.with_toggled(rule);
        }
    }
    match unknown_word.map(format_excerpt) {
        None => Ok(Some(rules)),
        // A sentence, such as "rules: see the statement".
        Some(_) if !has_known_word && words.count() > 1 => Ok(None),
        Some(word) => Err(ParseErrorKind::InvalidRules {
            reason: format!("\"{word}\" is not a rule; the rules are king, stay and from-zero"),
        }),
    }
}

pub(super) fn find_rules_lines(
    text: &str,
    comments: &[Range<usize>],
) -> Result<Vec<ParsedRulesLine>, ParseError> {
    let mut lines = Vec::new();
    for span in comments.iter().cloned() {
        let rules =
            parse_rules(&text[span.clone()]).map_err(|kind| kind.into_error(text, span.start))?;
        lines.extend(rules.map(|rules| ParsedRulesLine { span, rules }));
    }
    Ok(lines)
}

/// Returns the rules of the grids that start at `grid_offsets`. A rules line belongs to the grid above it,
/// and a rules line above all grids applies to each grid without its own rules line.
pub(super) fn assign_rules(
    text: &str,
    lines: &[ParsedRulesLine],
    grid_offsets: &[usize],
) -> Result<Vec<Option<Rules>>, ParseError> {
    let create_error = |line: &ParsedRulesLine, reason: &str| {
        let reason = reason.into();
        ParseErrorKind::InvalidRules { reason }.into_error(text, line.span.start)
    };
    // Index 0 holds the rules above all grids.
    let mut rules = vec![None; 1 + grid_offsets.len()];
    for line in lines {
        let grid_count = grid_offsets.partition_point(|&offset| offset <= line.span.start);
        if *rules[grid_count].get_or_insert(line.rules) != line.rules {
            return Err(create_error(
                line,
                "this line names other rules than the one before it",
            ));
        }
    }
    // With a line above the first grid and none below the last, each line may precede its grid.
    if let [Some(first), .., None] = rules[..]
        && let Some(line) = lines.iter().find(|line| line.rules != first)
    {
        let reason =
            "these rules may belong to the grid above or below; put each rules line below its grid";
        return Err(create_error(line, reason));
    }
    Ok(rules[1..].iter().map(|own| own.or(rules[0])).collect())
}

/// Returns the line without its comment sign, or `None` for the default rules, which need no line.
pub(super) fn format_rules(rules: Rules) -> Option<String> {
    let enabled = Rule::VARIANTS.iter().filter(|&&rule| rules.has_rule(rule));
    let words: Vec<_> = enabled.map(|rule| rule.keyword()).collect();
    (!words.is_empty()).then(|| format!("{HEADING} {}", words.join(" ")))
}

/// Updates or removes the rules lines of `text`, or appends one if it has none.
pub(super) fn set_rules_line(text: &mut String, rules: Rules) -> Result<(), ParseError> {
    let line_break = detect_line_break(text);
    let old_lines = find_rules_lines(text, &mask::find_comments(text)?)?;
    let new_line = format_rules(rules);
    if let (true, Some(new_line)) = (old_lines.is_empty(), &new_line) {
        if !text.ends_with(is_line_break) {
            text.push_str(line_break);
        }
        text.push_str(&format!("# {new_line}{line_break}"));
    }
    for Range { start, end } in old_lines.into_iter().rev().map(|line| line.span) {
        if let Some(new_line) = &new_line {
            let sign_length = text[start..end].find(char::is_alphabetic).unwrap_or(0);
            text.replace_range(start + sign_length..end, new_line);
        } else {
            let is_whole_line = (start == 0 || text[..start].ends_with(is_line_break))
                && text[end..].starts_with(line_break);
            let end = if is_whole_line {
                end + line_break.len()
            } else {
                end
            };
            text.replace_range(start..end, "");
        }
    }
    Ok(())
}
