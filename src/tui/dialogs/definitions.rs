//! Every dialog in one table: its title, its fields or items, and the action that it produces.

use std::path::PathBuf;

use anyhow::{Context, Result, bail, ensure};
use strum::VariantArray;

use super::{
    Dialog,
    field::TextField,
    form::{Form, FormFields, Submission},
    menu::{Menu, MenuItem},
    paths::parse_path,
};
use crate::{
    catalog::{self, Record},
    engine::parse_number,
    grid::{
        Cell, Digit, DigitSet, RandomGridSpec, Rule, Rules, Size, Transform,
        examples::{Example, SAMPLE},
    },
    storage::format_path,
    tui::{
        action::{
            Action, DialogKind, EditCommand, FileCommand, Motion, RecoverySource, ViewCommand,
            ViewId,
        },
        keymap::{self, Scope},
        model::{Document, Model, Origin},
        widgets::truncate_start,
    },
};

const HELP_INTRODUCTION: &str = "A robot walks over the grid, and the digits that it stands on spell a number. \
    Which is the smallest number that no walk spells? The pictures show every cell where the robot can be after each digit.";

/// The shortcut key, side length and typical answer of each preset size, under the default rules.
const PRESET_SIZES: [(char, usize, &str); 5] = [
    ('t', 4, "tiny: often just lacks a digit"),
    ('s', 10, "small: an answer of 2 digits"),
    ('m', 20, "medium: about 3 digits"),
    ('l', 50, "large: 4 digits; watch the cells thin out"),
    ('h', 300, "huge: 6 or 7 digits"),
];
const MAX_RECENT_PATH_WIDTH: usize = 36;
const EMPTY_SHORTCUT_INDEX: usize = PRESET_SIZES.len();
const EXAMPLES_SHORTCUT_INDEX: usize = PRESET_SIZES.len() + 1;

pub fn create_dialog(kind: DialogKind, model: &mut Model, recent_files: &[PathBuf]) -> Dialog {
    let (document, size) = (model.document(), model.workspace.size());
    match kind {
        DialogKind::GoToGrid => create_prompt(
            "Go to a grid",
            TextField::new("Number", "counted from 1"),
            parse_grid_number,
        ),
        DialogKind::GoToCell => create_prompt(
            "Go to a cell",
            TextField::new("Row and column", "such as 3 2"),
            move |text| Ok(Action::Move(Motion::To(parse_cell(text, size)?))),
        ),
        DialogKind::Resize => create_prompt(
            "Resize; new cells are empty",
            create_size_field(size),
            parse_resize,
        ),
        DialogKind::EmptyGrid => create_prompt("New empty grid", create_size_field(size), |text| {
            Ok(Action::Edit(EditCommand::OpenEmpty(text.parse()?)))
        }),
        DialogKind::SwapDigits => create_prompt(
            "Swap two digits everywhere",
            TextField::new("Digits", "such as 1 7"),
            parse_swap,
        ),
        DialogKind::NewGrid => {
            let seed = model.draw_seed();
            create_new_grid_form(model.document(), seed)
        }
        DialogKind::NewFile => create_prompt(
            "That file does not exist yet; start a new grid",
            TextField::new("Size", "50 or 8x14"),
            parse_resize,
        ),
        DialogKind::OpenWithSize(path, reason) => {
            let mut form = create_open_form("such as 8x14");
            form.state.fields[0].insert_text(&path.to_string_lossy());
            form.state.focused_index = 1;
            form.error = Some(reason);
            Dialog::Form(form)
        }
        DialogKind::Open => Dialog::Form(create_open_form("optional, such as 8x14; ↓ comes here")),
        DialogKind::SaveAs => create_path_prompt("Save as", "grid.txt", |path| {
            Action::File(FileCommand::SaveAs(path))
        }),
        DialogKind::SaveScreenshot => create_path_prompt(
            "Save the screen as a picture",
            "screen.svg",
            Action::SaveScreenshot,
        ),
        DialogKind::SaveCollection(id) => {
            create_path_prompt("Save all the grids as", "grids.txt", move |path| {
                Action::File(FileCommand::SaveCollection(id, path))
            })
        }
        DialogKind::ConfirmOverwrite(text) => {
            Dialog::Confirmation("Save", text, Scope::ConfirmOverwrite)
        }
        DialogKind::ConfirmQuit(text) => Dialog::Confirmation("Quit", text, Scope::ConfirmQuit),
        DialogKind::Recovery(items) => create_recovery_menu(items),
        DialogKind::Rules => create_rules_menu(),
        DialogKind::Examples => create_examples_menu(document),
        DialogKind::Help => create_help_menu(recent_files),
    }
}

fn create_recovery_menu(items: Vec<(String, String, RecoverySource)>) -> Dialog {
    let items = items.into_iter().map(|(name, description, source)| {
        MenuItem::new(
            name,
            description,
            Action::File(FileCommand::Recover(source)),
        )
    });
    Dialog::Menu(Menu {
        introduction: "These grids are unsaved. Recover them?",
        scopes: &[Scope::RecoveryList, Scope::Menu, Scope::Dialog],
        ..Menu::new("Unsaved grids", items)
    })
}

/// Creates a form with one field.
fn create_prompt(
    title: &'static str,
    field: TextField,
    parse: impl Fn(&str) -> Result<Action> + 'static,
) -> Dialog {
    Dialog::Form(Form::new(title, vec![field], move |fields| {
        fields.parse_field(0, &parse).map(Submission::Action)
    }))
}

fn create_path_prompt(
    title: &'static str,
    example: &str,
    create_action: impl Fn(PathBuf) -> Action + 'static,
) -> Dialog {
    let field = TextField::new_path(&format!("a name, such as {example}"));
    create_prompt(title, field, move |text| {
        Ok(create_action(parse_path(text)?))
    })
}

fn create_size_field(size: Size) -> TextField {
    TextField::new("Size", "50 or 8x14").with_default_text(format!(
        "{}x{}",
        size.rows(),
        size.columns()
    ))
}

fn create_open_form(size_placeholder: &str) -> Form {
    let fields = vec![
        TextField::new_path(""),
        TextField::new("Size", size_placeholder),
    ];
    Form::new("Open", fields, |fields| {
        let path = fields.parse_field(0, parse_path)?;
        let size = parse_optional_field(fields, 1, |text| Ok(text.parse()?))?;
        Ok(Submission::Action(Action::File(FileCommand::Open(
            path, size,
        ))))
    })
}

/// `default_seed` is used if the seed field is left empty.
fn create_new_grid_form(document: &Document, default_seed: u64) -> Dialog {
    let seed_placeholder = match document.origin {
        Origin::Random(spec) if !document.is_modified() => {
            format!("a fresh one; this grid's is {}", spec.seed)
        }
        _ => "a fresh one".into(),
    };
    let fields = vec![
        create_size_field(document.grid.size()),
        TextField::new("Seed", seed_placeholder),
        TextField::new("Digits", "0-9").with_default_text(document.random_digits().to_string()),
        TextField::new("Answer", "any"),
    ];
    let rules = document.rules;
    let mut form = Form::new("New grid", fields, move |fields| {
        if fields.shortcut_index == Some(EXAMPLES_SHORTCUT_INDEX) {
            return Ok(Submission::Action(Action::OpenDialog(DialogKind::Examples)));
        }
        let size = match fields
            .shortcut_index
            .and_then(|index| PRESET_SIZES.get(index))
        {
            Some(&(_, length, _)) => Size::new(length, length)?,
            None => fields.parse_field(0, |text| Ok(text.parse()?))?,
        };
        if fields.shortcut_index == Some(EMPTY_SHORTCUT_INDEX) {
            return Ok(Submission::Action(Action::Edit(EditCommand::OpenEmpty(
                size,
            ))));
        }
        let parse_seed = |text: &str| {
            text.parse()
                .ok()
                .context("give a whole number as the seed, or none")
        };
        let spec = RandomGridSpec {
            size,
            seed: parse_optional_field(fields, 1, parse_seed)?.unwrap_or(default_seed),
            digits: parse_optional_field(fields, 2, |text| Ok(text.parse()?))?
                .unwrap_or(DigitSet::ALL),
        };
        let answer = parse_optional_field(fields, 3, |text| Ok(parse_number(text)?))?;
        Ok(match answer {
            Some(answer) => Submission::ExactAnswerSearch(spec, rules, answer),
            None => Submission::Action(Action::Edit(EditCommand::OpenRandom(spec))),
        })
    });
    for (key, length, description) in PRESET_SIZES {
        let description = if rules == Rules::default() {
            description
        } else {
            ""
        };
        form.shortcuts.push((
            key,
            format!("{:9}{description}", format!("{length}×{length}")),
        ));
    }
    form.shortcuts
        .push(('e', "an empty grid of the size below".into()));
    form.shortcuts
        .push(('b', "built-in examples and records…".into()));
    Dialog::Form(form)
}

fn create_rules_menu() -> Dialog {
    let items = Rule::VARIANTS.iter().map(|&rule| {
        MenuItem::new(
            rule.name(),
            rule.description(),
            Action::Edit(EditCommand::ToggleRule(rule)),
        )
    });
    Dialog::Menu(Menu::new("Rules", items))
}

/// Lists the examples and then the records by size. Selects the record nearest to `document`.
fn create_examples_menu(document: &Document) -> Dialog {
    let create_item = |example: &'static Example, description: &str| {
        let action = Action::Edit(EditCommand::OpenExample(example));
        MenuItem::new(example.name, description, action)
    };
    let mut items = [&SAMPLE, &catalog::DEEP]
        .map(|example| create_item(example, example.description))
        .to_vec();

    let mut records = Vec::from_iter(catalog::RECORDS);
    records.sort_by_key(|record| record.size().cell_count());
    let selected_index = items.len() + find_nearest_record_index(&records, document);
    for record in records {
        items.push(create_item(&record.example, &record.format_menu_row()));
    }
    Dialog::Menu(Menu {
        introduction: "Two examples, then the record for each size and rules.",
        search_field: Some(TextField::new(
            "Search",
            "type a word, such as deep, king, possible or 6x6",
        )),
        scopes: &[Scope::Dialog],
        selected_index,
        ..Menu::new("Examples and records", items)
    })
}

/// Returns the index of the record for `document`, or else the nearest in cell count under its rules.
fn find_nearest_record_index(records: &[&Record], document: &Document) -> usize {
    let exact_record = document.find_record();
    let cell_count = document.grid.size().cell_count();
    let nearest = records.iter().enumerate().min_by_key(|&(_, &record)| {
        (
            Some(record) != exact_record,
            !record.matches_rules(document.rules),
            record.size().cell_count().abs_diff(cell_count),
        )
    });
    nearest.map_or(0, |(index, _)| index)
}

/// Lists the essential actions, the recent files, and then every other action under its section.
fn create_help_menu(recent_files: &[PathBuf]) -> Dialog {
    let (mut items, mut other_items) = (Vec::new(), Vec::new());
    for (title, binding) in keymap::titled_bindings(&[Scope::Explorer, Scope::Always]) {
        let (list, group) = if binding.is_essential {
            (&mut items, "Start here")
        } else {
            (&mut other_items, title)
        };
        let item = MenuItem::new(
            binding.format_keys(),
            binding.description,
            binding.actions[0].clone(),
        );
        list.push(MenuItem {
            group,
            synonyms: binding.synonyms,
            ..item
        });
    }
    for path in recent_files {
        let name = truncate_start(&format_path(path), MAX_RECENT_PATH_WIDTH);
        let action = Action::File(FileCommand::Open(path.clone(), None));
        let item = MenuItem::new("", format!("open {name}"), action);
        items.push(MenuItem {
            group: "Recent files",
            synonyms: "recent files",
            ..item
        });
    }
    Dialog::Menu(Menu {
        introduction: HELP_INTRODUCTION,
        search_field: Some(TextField::new(
            "Search",
            "type a word, such as check, blank or save",
        )),
        scopes: &[Scope::Dialog],
        ..Menu::new("Help", items.into_iter().chain(other_items))
    })
}

fn parse_optional_field<T>(
    fields: &mut FormFields,
    index: usize,
    parse: impl Fn(&str) -> Result<T>,
) -> Result<Option<T>> {
    fields.parse_field(index, |text| {
        (!text.is_empty()).then(|| parse(text)).transpose()
    })
}

fn parse_grid_number(text: &str) -> Result<Action> {
    let Ok(number @ 1..) = text.parse::<usize>() else {
        bail!("give a grid's number, counted from 1");
    };
    let command = ViewCommand::SelectGrid(number - 1);
    Ok(Action::ViewSpecific(ViewId::Grids, command))
}

fn parse_resize(text: &str) -> Result<Action> {
    Ok(Action::Edit(EditCommand::Resize(text.parse()?)))
}

fn parse_swap(text: &str) -> Result<Action> {
    let digits: Vec<_> = text.chars().filter_map(Digit::from_char).collect();
    match digits[..] {
        [first, second] if first != second => Ok(Action::Edit(EditCommand::Transform(
            Transform::Swap(first, second),
        ))),
        _ => bail!("give two different digits, such as 1 7"),
    }
}

/// Parses a one-based row and an optional column within `size`.
fn parse_cell(text: &str, size: Size) -> Result<Cell> {
    let parts = text
        .split([' ', ',', ':', 'x'])
        .filter(|part| !part.is_empty());
    let numbers: Result<Vec<usize>, _> = parts.map(str::parse).collect();
    let (row, column) = match numbers.as_deref() {
        Ok(&[row, column]) => (row, column),
        Ok(&[row]) => (row, 1),
        _ => bail!("give a row and a column, such as 3 2"),
    };
    let (row_count, column_count) = (size.rows(), size.columns());
    ensure!(
        (1..=row_count).contains(&row) && (1..=column_count).contains(&column),
        "rows run from 1 to {row_count}, and columns from 1 to {column_count}"
    );
    Ok(Cell::new(row - 1, column - 1))
}
