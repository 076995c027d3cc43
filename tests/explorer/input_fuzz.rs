//! Seeded random runs of keys, pastes, clicks and resizes.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEventKind};
use digitwalk::tui::{Key, Scope, scope_bindings};
use proptest::{prelude::*, sample::select};

use crate::{
    driver::Explorer,
    events::create_mouse_event,
    support::{any_grid, create_seeded_config, reference_solver},
};

/// Every key but those that could write a file or quit.
fn any_key() -> impl Strategy<Value = Event> {
    // These would save, quit, or run any action from a list.
    let excluded_keys = [
        Key::Ctrl('s'),
        Key::Char('S'),
        Key::Char('q'),
        Key::Char('?'),
        Key::Char(':'),
    ];
    let bindings = scope_bindings(&[Scope::Explorer, Scope::Lesson]);
    let event = |key| match key {
        Key::Char(character) => KeyCode::Char(character).into(),
        Key::Ctrl(letter) => KeyEvent::new(KeyCode::Char(letter), KeyModifiers::CONTROL),
        Key::Named(code) => code.into(),
        Key::Shifted(code) => KeyEvent::new(code, KeyModifiers::SHIFT),
        Key::Chord(modifiers, code) => KeyEvent::new(code, modifiers),
    };
    let safe =
        bindings.filter(|binding| !binding.keys.iter().any(|key| excluded_keys.contains(key)));
    let keys: Vec<KeyEvent> = safe
        .flat_map(|binding| binding.keys)
        .map(|&key| event(key))
        .collect();
    let closers = select(vec![KeyCode::Enter, KeyCode::Esc]).prop_map(KeyEvent::from);
    prop_oneof![6 => select(keys), 1 => closers].prop_map(Event::Key)
}

fn any_event() -> impl Strategy<Value = Event> {
    let kinds = vec![
        MouseEventKind::Down(MouseButton::Left),
        MouseEventKind::Drag(MouseButton::Left),
        MouseEventKind::ScrollDown,
        MouseEventKind::ScrollLeft,
    ];
    let position = || prop_oneof![9 => 0..90_u16, 1 => Just(u16::MAX)];
    prop_oneof![
        20 => any_key(),
        1 => any_grid(6).prop_map(|grid| Event::Paste(grid.to_string())),
        1 => (any_grid(4), any_grid(4)).prop_map(|(a, b)| Event::Paste(format!("{a}# next\n{b}"))),
        1 => "[0-9_a-z \\[\\x1b\n界]{0,2}".prop_map(Event::Paste),
        3 => (select(kinds), position(), position()).prop_map(|(kind, column, row)| create_mouse_event(kind, column, row / 3)),
        1 => (0..170_u16, 0..50_u16).prop_map(|(columns, rows)| Event::Resize(columns, rows)),
    ]
}

/// The events that run one action of the `?` list that has no key and writes no file.
fn any_command() -> impl Strategy<Value = Vec<Event>> {
    let queries: Vec<_> = scope_bindings(&[Scope::Explorer])
        .filter(|binding| binding.keys.is_empty() && !binding.description.starts_with("save"))
        .map(|binding| binding.description)
        .collect();
    select(queries).prop_map(|query| {
        let [escape, help, enter] =
            [KeyCode::Esc, KeyCode::Char('?'), KeyCode::Enter].map(|code| Event::Key(code.into()));
        // Esc closes any dialog, which would otherwise receive the query.
        vec![escape, help, Event::Paste(query.into()), enter]
    })
}

/// Generates events, each with a flag that is `true` if a frame is drawn after it.
fn any_session() -> impl Strategy<Value = Vec<(Event, bool)>> {
    let events = prop_oneof![5 => any_event().prop_map(|event| vec![event]), 1 => any_command()];
    prop::collection::vec((events, prop::bool::weighted(0.3)), 0..120).prop_map(|groups| {
        let flatten_group = |(events, ends_batch): (Vec<Event>, bool)| {
            events.into_iter().map(move |event| (event, ends_batch))
        };
        groups.into_iter().flat_map(flatten_group).collect()
    })
}

proptest! {
    #![proptest_config(create_seeded_config(60))]

    #[test]
    fn random_input_gives_the_right_answer_and_can_be_undone(events in any_session()) {
        let mut explorer = Explorer::open_sample();
        for (event, ends_batch) in events {
            if let Event::Resize(columns, rows) = event {
                explorer.resize_terminal(columns, rows);
            }
            explorer.send_event_without_drawing(event);
            // The reference solver could not keep up with a large grid.
            if explorer.app.model().workspace.size().cell_count() > 400 {
                explorer.press_keys("<Esc>u");
            }
            if ends_batch {
                explorer.wait_until_idle();
            }
        }
        explorer.resize_terminal(80, 24).press_keys("<Esc><Esc><Esc><Esc>");
        if explorer.screen_text().contains("leave the tutorial") {
            explorer.press_keys("q");
        }
        let answer = reference_solver::answer(explorer.app.model().workspace.grid(), explorer.app.model().workspace.rules());
        explorer.assert_answer(answer);
        explorer.undo_all();
        explorer.assert_grid("1234/3678/0154/9111").assert_answer(17).assert_lacks("unsaved");
    }
}
