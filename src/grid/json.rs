//! JSON objects with the field `cells`, as `gen --json` and `optimize --json` write them.

use std::{borrow::Cow, ops::Range};

use serde::Deserialize;
use serde_json::value::RawValue;

use super::{Moves, Rules};
use crate::escape::format_excerpt;

/// The offset of an object whose rules are invalid, and the reason.
type InvalidObject = (usize, String);

#[derive(Deserialize)]
struct GridObject<'a> {
    #[serde(borrow)]
    cells: &'a RawValue,
    #[serde(default)]
    moves: Moves,
    #[serde(default)]
    stay: bool,
    #[serde(default)]
    from_zero: bool,
}

/// The byte ranges of one object in a text.
pub(super) struct ObjectSpans {
    object: Range<usize>,
    /// The value of `cells`.
    cells: Range<usize>,
    /// `None` if the object has no field that names a rule.
    rules: Option<Rules>,
}

/// Returns the objects of `text`, which may have other text between them.
pub(super) fn find_objects(text: &str) -> Result<Vec<ObjectSpans>, InvalidObject> {
    let (mut objects, mut openings) = (Vec::new(), Vec::new());
    let mut keys = memchr::memmem::find_iter(text.as_bytes(), "\"cells\"").peekable();
    let braces = keys
        .peek()
        .map(|_| memchr::memchr2_iter(b'{', b'}', text.as_bytes()));
    for offset in braces.into_iter().flatten() {
        while keys.next_if(|&key| key < offset).is_some() {
            if let Some((_, has_key)) = openings.last_mut() {
                *has_key = true;
            }
        }
        if text.as_bytes()[offset] == b'{' {
            openings.push((offset, false));
        } else if let Some((start, true)) = openings.pop() {
            objects.extend(parse_object(text, start..offset + 1)?);
            // The enclosing objects are not parsed, so each byte is parsed at most once.
            openings.clear();
        }
    }
    Ok(objects)
}

/// Returns `None` for a literal that is not JSON and names no rule, such as a dictionary in Python.
fn parse_object(text: &str, object: Range<usize>) -> Result<Option<ObjectSpans>, InvalidObject> {
    const RULE_KEYS: [&str; 3] = ["\"moves\"", "\"stay\"", "\"from_zero\""];
    let json = &text[object.clone()];
    let names_rules = RULE_KEYS.iter().any(|key| json.contains(key));
    let parsed: GridObject = match serde_json::from_str(json) {
        Ok(parsed) => parsed,
        Err(error) if names_rules => {
            let cause = format_excerpt(&error.to_string(), 120);
            let reason =
                format!("the JSON object that starts here is invalid: {cause} of the object");
            return Err((object.start, reason));
        }
        Err(_) => return Ok(None),
    };
    let rules = names_rules.then_some(Rules {
        moves: parsed.moves,
        stay: parsed.stay,
        from_zero: parsed.from_zero,
    });
    // In the output of `explain --json`, `cells` is a count.
    let cells = Some(parsed.cells.get()).filter(|cells| cells.starts_with(['[', '"']));
    let cells = cells.and_then(|cells| text.substr_range(cells));
    Ok(cells.map(|cells| ObjectSpans {
        object,
        cells: cells.into(),
        rules,
    }))
}

/// Yields the rules of each object that names any, with the span after its cells. An object whose
/// cells are blank in `masked_text` is in a comment, and is skipped.
pub(super) fn list_rules(
    masked_text: &str,
    objects: Vec<ObjectSpans>,
) -> impl Iterator<Item = (Range<usize>, Rules)> {
    objects
        .into_iter()
        .filter(|spans| !masked_text[spans.cells.clone()].starts_with(' '))
        .filter_map(|spans| Some((spans.cells.end..spans.object.end, spans.rules?)))
}

/// Replaces all of each object but its cells with spaces. Byte offsets and line numbers do not change.
pub(super) fn mask_objects<'a>(
    text: &'a str,
    objects: &[ObjectSpans],
    mask_span: fn(&mut String, Range<usize>),
) -> Cow<'a, str> {
    let mut masked = Cow::Borrowed(text);
    for ObjectSpans { object, cells, .. } in objects {
        mask_span(masked.to_mut(), object.start..cells.start);
        mask_span(masked.to_mut(), cells.end..object.end);
    }
    masked
}
