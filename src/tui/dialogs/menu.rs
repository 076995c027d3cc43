//! A dialog that lists actions, optionally filtered by a search.

use super::field::TextField;
use crate::tui::{
    action::{Action, CycleDirection, DialogCommand, EditCommand, Effect, FileCommand},
    keymap::Scope,
};

const PAGE_LENGTH: usize = 12;

#[derive(Clone, Debug)]
pub struct MenuItem {
    /// A short name, or a key.
    pub name: String,
    pub description: String,
    pub action: Action,
    /// The heading of its group in the help list.
    pub group: &'static str,
    /// More words under which a search finds it.
    pub synonyms: &'static str,
}

impl MenuItem {
    pub fn new(name: impl Into<String>, description: impl Into<String>, action: Action) -> Self {
        Self {
            name: name.into(),
            description: description.into(),
            action,
            group: "",
            synonyms: "",
        }
    }
}

#[derive(Debug)]
pub struct Menu {
    pub(super) title: &'static str,
    /// Shown above the items.
    pub(super) introduction: &'static str,
    pub(super) items: Vec<MenuItem>,
    pub(super) search_field: Option<TextField>,
    /// An index into the matching items.
    pub(super) selected_index: usize,
    pub(super) scopes: &'static [Scope],
}

impl Menu {
    pub(super) fn new(title: &'static str, items: impl IntoIterator<Item = MenuItem>) -> Self {
        Self {
            title,
            introduction: "",
            items: items.into_iter().collect(),
            search_field: None,
            selected_index: 0,
            scopes: &[Scope::Menu, Scope::Dialog],
        }
    }

    /// Returns the items that contain every search word, best match first: the whole description,
    /// then by the offset of the first word in it, then synonyms.
    pub(super) fn find_matching_items(&self) -> Vec<&MenuItem> {
        let query = self
            .search_field
            .as_ref()
            .map_or_default(TextField::text)
            .to_lowercase();
        let words: Vec<_> = query.split_whitespace().collect();
        let mut matches = Vec::new();
        for item in &self.items {
            let text =
                format!("{} {} {}", item.description, item.name, item.synonyms).to_lowercase();
            // A size is shown as 6×6 and typed as 6x6.
            let find_word = |word: &&str| {
                text.find(word)
                    .or_else(|| text.find(&word.replace('x', "×")))
            };
            if words.iter().all(|word| find_word(word).is_some()) {
                let offset = words.first().and_then(find_word);
                let is_inexact = !query.is_empty() && item.description.to_lowercase() != query;
                let is_synonym_match = offset >= Some(item.description.len());
                let offset = offset.filter(|_| !is_synonym_match);
                matches.push(((is_inexact, is_synonym_match, offset), item));
            }
        }
        matches.sort_by_key(|&(rank, _)| rank);
        matches.into_iter().map(|(_, item)| item).collect()
    }

    pub(super) const fn edit_search_field(&mut self) -> Option<&mut TextField> {
        if self.search_field.is_some() {
            self.selected_index = 0;
        }
        self.search_field.as_mut()
    }

    pub(super) fn handle_command(&mut self, command: DialogCommand) -> Option<Effect> {
        let (index, count) = (self.selected_index, self.find_matching_items().len());
        let last_index = count.checked_sub(1)?;
        self.selected_index = match command {
            DialogCommand::MoveFocus(direction) => direction.get_wrapped_index(index, count),
            DialogCommand::Page(CycleDirection::Next) => last_index.min(index + PAGE_LENGTH),
            DialogCommand::Page(CycleDirection::Previous) => index.saturating_sub(PAGE_LENGTH),
            DialogCommand::JumpToEnd(CycleDirection::Next) => last_index,
            DialogCommand::JumpToEnd(CycleDirection::Previous) => 0,
            DialogCommand::ConfirmRow(row_index) => row_index,
            _ => index,
        };
        let action = self.find_matching_items()[self.selected_index]
            .action
            .clone();
        match (command, action) {
            (DialogCommand::Discard, Action::File(FileCommand::Recover(source))) => Some(
                Effect::SubmitDialog(Action::File(FileCommand::Discard(source))),
            ),
            (DialogCommand::Confirm | DialogCommand::ConfirmRow(_), action) => Some(match action {
                // A list of checkboxes stays open.
                Action::Edit(EditCommand::ToggleRule(_)) => Effect::Dispatch(action),
                // This item only documents the digit keys.
                Action::Edit(EditCommand::TypeDigit(_)) => Effect::CancelDialog,
                _ => Effect::SubmitDialog(action),
            }),
            _ => None,
        }
    }
}
