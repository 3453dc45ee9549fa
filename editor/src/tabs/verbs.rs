//! The rows and verbs that open, list, switch, save and close tabs.

use dh_engine::{Arguments, Game, Outcome, Verb, reply};
use halcyon::{Chord, Key};

use super::{Tab, Tabs, opening};
use crate::actions::file::SAVE;
use crate::actions::{Action, Obstacle, WhileTyping};
use crate::editor::Editor;
use crate::exits::{self, Exit};
use crate::features::Feature;
use crate::open_map::is_prefab;

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[super::PREFERENCES],
    actions: &[&SAVE_ALL, &CLOSE, &NEXT, &PREVIOUS],
    verbs: &[
        Verb {
            name: "tab.open",
            usage: "FILE",
            help: "Opens a map or a prefab in a tab of its own, by path or barcode, or goes to the tab that has it.",
            run: |editor, _, arguments| super::open_named(editor, arguments.word()?).map(|()| None),
        },
        Verb {
            name: "tab.list",
            usage: "",
            help: "Prints each tab's id, barcode and unsaved edits, and whether it is in front and on the graphics device.",
            run: list,
        },
        Verb {
            name: "tab.switch",
            usage: "TAB",
            help: "Brings a tab to the front, by its id, its barcode or its name.",
            run: |editor, _, arguments| {
                let index = find(editor, arguments, |_| true)?;
                editor.tabs.wanted = Some(editor.tabs.list[index].id);
                Ok(None)
            },
        },
        Verb {
            name: "tab.close",
            usage: "[TAB]",
            help: "Closes a tab, or the front one. It asks first about unsaved edits.",
            run: |editor, game, arguments| {
                let index = find(editor, arguments, |_| true)?;
                close(editor, game, index)
            },
        },
        Verb {
            name: "prefab.open",
            usage: "PREFAB",
            help: "Stands an object or an avatar on a stage in a tab of its own, or goes to the tab that has it.",
            run: |editor, _, arguments| {
                let name = arguments.word()?;
                let source = opening::locate(editor, name, [".dh-obj", ".dh-avatar"])?;
                if !is_prefab(&source.barcode) {
                    return Err(format!("{name} is a map; tab.open opens one in a tab"));
                }
                super::open(editor, source).map(|()| None)
            },
        },
        Verb {
            name: "prefab.close",
            usage: "[PREFAB]",
            help: "Closes a prefab's tab, or the front one. It asks first about unsaved edits, and never closes a map.",
            run: |editor, game, arguments| {
                let is_staged = |tab: &Tab| is_prefab(&tab.source.barcode);
                let index = find(editor, arguments, is_staged)?;
                match &editor.tabs.list[index] {
                    tab if is_staged(tab) => close(editor, game, index),
                    tab => Err(format!("{} is a map, and no prefab", tab.name())),
                }
            },
        },
    ],
    is_busy: |editor| editor.tabs.is_busy(dh_engine::Module::is_asking(editor)),
    ..Feature::EMPTY
};

const STAYS: &str = "The Game View cannot be closed";

pub(crate) const SAVE_ALL: Action = Action {
    verb: "editor.saveAll",
    label: "Save All",
    help: "Saves every tab that has unsaved edits.",
    shortcuts: &[Chord::ctrl(Key::S).shift()],
    while_typing: WhileTyping::PassesBy,
    obstacle: |editor, game| {
        let is_clean = editor.tabs.list.iter().all(|tab| tab.unsaved == 0);
        let is_idle = is_clean && game.scene().unsaved_count() == 0 && game.is_settled();
        is_idle.then_some(Obstacle::Idle("No tab has unsaved edits"))
    },
    run: |editor, game| {
        let save = |editor: &mut Editor, game: &mut Game| {
            if super::may_save(editor, game) {
                (SAVE.run)(editor, game);
            }
        };
        super::visit(editor, game, |_| true, save);
    },
    ..Action::PLAIN
};

pub(crate) const CLOSE: Action = Action {
    verb: "editor.closeTab",
    label: "Close Tab",
    help: "Closes the front tab, asking first if it has unsaved edits.",
    shortcuts: &[Chord::ctrl(Key::W)],
    obstacle: |editor, _| (editor.tabs.front == 0).then_some(Obstacle::Refused(STAYS)),
    run: |editor, _| exits::request(editor, Exit::Close(editor.tabs.front_id())),
    ..Action::PLAIN
};

pub(crate) const NEXT: Action = Action {
    verb: "editor.nextTab",
    label: "Next Tab",
    help: "Goes to the tab that was opened after this one, or round to the Game View.",
    shortcuts: &[Chord::ctrl(Key::PageDown)],
    obstacle: needs_another,
    run: |editor, _| editor.tabs.step(1),
    ..Action::PLAIN
};

pub(crate) const PREVIOUS: Action = Action {
    verb: "editor.previousTab",
    label: "Previous Tab",
    help: "Goes to the tab that was opened before this one, or round to the last.",
    shortcuts: &[Chord::ctrl(Key::PageUp)],
    obstacle: needs_another,
    run: |editor, _| editor.tabs.step(editor.tabs.list.len() - 1),
    ..Action::PLAIN
};

fn needs_another(editor: &Editor, _: &Game) -> Option<Obstacle> {
    (editor.tabs.list.len() < 2).then_some(Obstacle::Idle("No other tab is open"))
}

impl Tabs {
    fn step(&mut self, count: usize) {
        self.wanted = Some(self.list[(self.front + count) % self.list.len()].id);
    }
}

fn list(editor: &mut Editor, game: &mut Game, _: &mut Arguments) -> Outcome {
    super::begin(editor);
    let rows = editor.tabs.list.iter().map(|tab| {
        let session = tab.hidden.as_ref().map(|it| &it.session);
        serde_json::json!({
            "id": tab.window,
            "barcode": tab.source.barcode.as_str(),
            "front": session.is_none(),
            "unsaved": session.map_or(game.scene(), |it| it.scene()).unsaved_count(),
            "resident": session.map_or(game.view.is_resident(), |it| it.is_resident()),
        })
    });
    reply(&rows.collect::<Vec<_>>())
}

/// The tab that the next word names, or with none the front one. Of several, it is the one preferred.
fn find(
    editor: &mut Editor,
    arguments: &mut Arguments,
    is_preferred: impl Fn(&Tab) -> bool,
) -> Result<usize, String> {
    super::begin(editor);
    let tabs = &editor.tabs;
    if arguments.is_empty() {
        return Ok(tabs.front);
    }
    let word = arguments.word()?;
    let is_named = |tab: &Tab| {
        let barcode = &tab.source.barcode;
        let mut files = [barcode.as_str(), barcode.path()].into_iter();
        let is_stem = |file: &str| file.rsplit_once('.').is_some_and(|(stem, _)| stem == word);
        tab.window == word || tab.name() == word || files.any(|it| it == word || is_stem(it))
    };
    let all = 0..tabs.list.len();
    let mut named: Vec<usize> = all.filter(|&it| is_named(&tabs.list[it])).collect();
    if named.len() > 1 {
        named.retain(|&it| is_preferred(&tabs.list[it]));
    }
    match named[..] {
        [only] => Ok(only),
        [] => Err(format!("no tab is called `{word}`; tab.list lists them")),
        _ => Err(format!("several tabs are called `{word}`; give its id")),
    }
}

fn close(editor: &mut Editor, game: &Game, index: usize) -> Outcome {
    let tab = &editor.tabs.list[index];
    if index == 0 {
        return Err(STAYS.to_owned());
    } else if tab.is_at_risk && game.is_scripted() {
        let name = tab.name();
        return Err(format!(
            "{name} has unsaved edits; editor.save or scene.discard first"
        ));
    }
    exits::request(editor, Exit::Close(tab.id));
    Ok(None)
}
