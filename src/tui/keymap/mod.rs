//! What each key does. One table drives input, the help list, the hints of dialogs and `docs/keys.md`.

mod key;
mod table;

pub use self::key::{Key, normalize_fullwidth, strip_escape_prefix};
use self::table::{DIGITS, KEYMAP};
use super::action::{
    Action,
    CandidateCommand::{AppendDigit, Robot},
    EditCommand,
    RobotCommand::StepToDigit,
};
use crate::grid::Digit;

/// The condition under which a group of bindings applies. Several hold at once, and the first that
/// binds a key wins. No scope depends on the view, so a key means the same in all of them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// Applies even in a dialog.
    Always,
    /// No dialog is open.
    Explorer,
    /// The previous key typed a digit into the grid.
    AfterDigit,
    /// `/` has started the entry of a number.
    NumberEntry,
    /// `w` has turned walks on.
    Robot,
    /// A lesson is being played.
    Lesson,
    /// A lesson asks for cells to be marked.
    Marking,
    /// A form or a menu. Unbound keys edit its text.
    Dialog,
    /// A menu without a search field.
    Menu,
    /// A focused path field.
    Path,
    RecoveryList,
    ConfirmQuit,
    ConfirmOverwrite,
}

#[derive(Debug)]
pub struct Binding {
    pub keys: &'static [Key],
    /// The action of each key in turn, repeated if there are more keys.
    pub actions: &'static [Action],
    pub description: &'static str,
    /// More words under which the help list finds it.
    pub synonyms: &'static str,
    /// The help list starts with these.
    pub is_essential: bool,
    /// The label of its first key on a dialog's border.
    pub hint: Option<&'static str>,
}

impl Binding {
    pub fn format_keys(&self) -> String {
        if self.keys == DIGITS {
            return "0-9".into();
        }
        let keys: Vec<_> = self.keys.iter().map(Key::to_string).collect();
        keys.join(" ")
            .replace(" Shift-↓ Shift-↑ Shift-←", "↓↑←")
            .replace("← ↑ ↓ → h k j l", "←↑↓→ hjkl")
    }
}

#[derive(Debug)]
struct KeymapSection {
    title: &'static str,
    scope: Scope,
    bindings: &'static [Binding],
}

/// Returns the bindings of `scopes` with the titles of their sections, in the order of `scopes`.
pub fn titled_bindings(scopes: &[Scope]) -> impl Iterator<Item = (&'static str, &'static Binding)> {
    let get_sections = |&scope: &Scope| KEYMAP.iter().filter(move |section| section.scope == scope);
    let sections = scopes.iter().flat_map(get_sections);
    sections.flat_map(|section| {
        section
            .bindings
            .iter()
            .map(|binding| (section.title, binding))
    })
}

pub fn scope_bindings(scopes: &[Scope]) -> impl Iterator<Item = &'static Binding> {
    titled_bindings(scopes).map(|(_, binding)| binding)
}

fn find_binding(key: Key, scopes: &[Scope]) -> Option<&'static Binding> {
    scope_bindings(scopes).find(|binding| binding.keys.contains(&key))
}

pub fn find_action(key: Key, scopes: &[Scope]) -> Option<Action> {
    let binding = find_binding(key, scopes)?;
    let index = binding.keys.iter().position(|&other| other == key)?;
    let digit = Digit::from_last_digit(index as u64);
    Some(match &binding.actions[index % binding.actions.len()] {
        Action::Edit(EditCommand::TypeDigit(_)) => Action::Edit(EditCommand::TypeDigit(digit)),
        Action::Candidate(AppendDigit(_)) => AppendDigit(digit).into(),
        Action::Candidate(Robot(StepToDigit(_))) => Robot(StepToDigit(digit)).into(),
        action => action.clone(),
    })
}

/// Returns the name of the key that is bound to `action`, or an empty string.
pub fn format_key_for(action: &Action) -> String {
    let key = scope_bindings(&[Scope::Explorer]).find_map(|binding| {
        binding
            .keys
            .get(binding.actions.iter().position(|other| other == action)?)
    });
    key.map_or_default(Key::to_string)
}

pub fn format_unbound_message(key: Key, scopes: &[Scope]) -> String {
    let advice = match key {
        Key::Char(character) if !character.is_ascii() => " Switch to Latin letters.",
        _ if scopes.contains(&Scope::Explorer) => " Press ? to search every action.",
        _ => "",
    };
    format!("The key {key} does nothing here.{advice}")
}

/// Returns the key and the label of each hint of `scopes`. A binding that an earlier scope shadows is omitted.
pub fn collect_hints(scopes: &[Scope]) -> Vec<(String, &'static str)> {
    let get_hint = |binding: &'static Binding| {
        let key = *binding.keys.first()?;
        std::ptr::eq(find_binding(key, scopes)?, binding)
            .then_some((key.to_string(), binding.hint?))
    };
    scope_bindings(scopes).filter_map(get_hint).collect()
}

#[cfg(test)]
mod tests {
    use std::{collections::HashSet, fmt::Write};

    use super::*;

    #[test]
    fn no_key_is_bound_twice_in_one_scope() {
        let mut bound_keys = HashSet::new();
        for section in KEYMAP {
            for key in section.bindings.iter().flat_map(|binding| binding.keys) {
                assert!(
                    bound_keys.insert((section.scope, key)),
                    "{key} is bound twice"
                );
            }
        }
    }

    #[test]
    fn twenty_actions_are_essential() {
        assert_eq!(
            scope_bindings(&[Scope::Explorer])
                .filter(|binding| binding.is_essential)
                .count(),
            20
        );
    }

    #[test]
    fn the_manual_lists_every_key_in_at_most_70_rows() {
        const MARKER: &str = "<!-- The rest is made from the key table. -->\n";
        let mut expected = String::from("\n| Where | Keys | Action |\n|---|---|---|\n");
        for section in KEYMAP {
            let bindings = section
                .bindings
                .iter()
                .filter(|binding| !binding.keys.is_empty());
            for (index, binding) in bindings.enumerate() {
                let title = if index == 0 { section.title } else { "" };
                let keys = binding.format_keys().replace(' ', "` `");
                writeln!(expected, "| {title} | `{keys}` | {} |", binding.description).unwrap();
            }
        }
        assert!(expected.trim().lines().count() <= 70);
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/docs/keys.md");
        let page = std::fs::read_to_string(path).unwrap().replace('\r', "");
        let (introduction, actual) = page.split_once(MARKER).unwrap();
        if std::env::var_os("INSTA_UPDATE").is_some_and(|mode| mode == "always") {
            return std::fs::write(path, [introduction, MARKER, &expected].concat()).unwrap();
        }
        assert_eq!(
            actual, expected,
            "INSTA_UPDATE=always rewrites docs/keys.md"
        );
    }
}
