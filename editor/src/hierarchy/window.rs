//! The Hierarchy's window: the search box, the tree, and a row's menu.

use dh_engine::Game;
use dh_world::Scene;
use halcyon::{
    Align, Chord, Edges, IconButton, Key, Label, Modifiers, Response, Style, TextField, Tree,
    TreeIntent, Ui, icons,
};

use super::entry::Entry;
use super::row::Dresser;
use super::settings::{GROUPS, Look};
use super::source::Arrangement;
use super::{GROUP_BY_COMPONENT, Hierarchy, RENAME, Wish, intents};
use crate::actions::Action;
use crate::actions::edit::DELETE;
use crate::actions::view::flip;
use crate::editing;
use crate::editor::Editor;
use crate::selection::Selection;

/// A row's menu, in groups.
const MENU: &[&[&Action]] = &[
    &[&RENAME],
    editing::SWITCH_ROWS,
    editing::MAKING_ROWS,
    editing::FILING_ROWS,
    crate::prefabs::ROWS,
    &[&crate::spawns::PERSIST, &DELETE],
];

pub(super) fn show(ui: &mut Ui, width: f32, editor: &mut Editor, game: &mut Game) {
    // A drag in the world changes many poses in every frame, and none of them moves a row.
    let is_carrying = editor.is_carrying();
    let hierarchy = &mut editor.hierarchy;
    hierarchy.is_shown = true;
    let enters_list = search_bar(ui, hierarchy, game);
    if !(is_carrying && hierarchy.listing.has_structure_of(game.scene())) {
        hierarchy.follow(game, editor.viewport.hiding.isolation_root());
        hierarchy.search.advance(game.scene());
    }
    if hierarchy.search.is_scanning(game.scene()) {
        ui.request_frame();
    }
    hierarchy.grant_wish(game.scene(), &editor.selection);

    let (response, has_menu) = rows(ui, width, editor, game, enters_list);
    status(ui, &editor.hierarchy, game.scene());
    editor.hierarchy.seen = editor.selection.clone();
    if has_menu {
        response.context_menu(ui, |ui| {
            for (index, group) in MENU.iter().enumerate() {
                if index > 0 {
                    ui.separator();
                }
                group.iter().for_each(|action| action.row(ui, editor, game));
            }
        });
    }
    if editor.hierarchy.wish.is_some() {
        ui.request_frame();
    }
}

/// Returns whether a key asked to go on into the list.
fn search_bar(ui: &mut Ui, hierarchy: &mut Hierarchy, game: &mut Game) -> bool {
    let was_searching = hierarchy.search.is_active();
    let takes_caret = hierarchy
        .wish
        .take_if(|wish| *wish == Wish::Search)
        .is_some();
    let style = Style::row()
        .align(Align::Center)
        .gap(4.0)
        .padding(Edges::new(8.0, 6.0, 4.0, 6.0));
    let enters_list = ui.container(style, |ui| {
        let text = &mut hierarchy.search.text;
        let field = TextField::bound(text)
            .label("Search objects")
            .placeholder("Search")
            .icon(icons::MAGNIFYING_GLASS)
            .style(Style::new().grow(1.0))
            .select_all_on_focus()
            .focus(takes_caret);
        let field = ui.add(field);
        field.tooltip(ui, "Finds by name, or by component with t:light");
        let enters_list =
            field.submitted().is_some() || (field.has_focus() && ui.take_key(Key::Down));
        if field.cancelled() {
            text.clear();
        }
        if text.is_empty() {
            let lens = IconButton::new(icons::STACK, GROUP_BY_COMPONENT.label);
            if ui
                .add(lens.selected(game.preferences.on(&GROUPS)))
                .clicked()
            {
                flip(game, &GROUPS);
                ui.request_frame();
            }
        } else if ui.icon_button(icons::X, "Clear search").clicked() {
            text.clear();
            ui.request_frame();
        }
        if field.changed().is_some() || field.cancelled() || text.is_empty() {
            hierarchy.search.read_text(game.scene());
        }
        enters_list
    });
    if was_searching && !hierarchy.search.is_active() {
        hierarchy.wish.get_or_insert(Wish::Reveal);
    }
    enters_list
}

/// Shows the tree and does what it asks. Returns it, and whether a row's menu may show on it.
fn rows(
    ui: &mut Ui,
    width: f32,
    editor: &mut Editor,
    game: &mut Game,
    enters_list: bool,
) -> (Response, bool) {
    let Editor {
        hierarchy,
        selection,
        viewport,
        inspector,
        colleagues,
        ..
    } = editor;
    let (scene, in_world) = (game.scene(), hierarchy.hovered_in_world);
    let look = Look::read(&game.preferences, ui.theme()).within(width);
    let is_searching = hierarchy.search.is_active();
    let (mut source, tree) = hierarchy.shown(scene, selection);
    source.may_edit = game.authority().may_edit().is_ok();
    let mut intents = Vec::new();
    if enters_list {
        intents.extend(tree.go_to(&source, tree.cursor().unwrap_or(0), Modifiers::NONE));
    }
    let dresser = Dresser {
        scene,
        hiding: &viewport.hiding,
        look: &look,
        colleagues,
        selection,
        lit: in_world.map(|handle| tree.nearest_shown(&source, &Entry::Object(handle))),
    };
    let mut asked = None;
    let shown = Tree::new("Map objects", tree)
        .row_height(look.height)
        .row_padding(look.padding)
        .chevron_width(look.chevron_width)
        .type_ahead(false)
        .enter_renames(true)
        .show(ui, &source, |ui, entry, row| {
            let (row, chip) = dresser.add(ui, *entry, row);
            if row.context_clicked() {
                asked = entry.handle();
            }
            if let Some(kind) = chip {
                intents.push(TreeIntent::Select(vec![*entry]));
                inspector.focus_card(kind);
            }
            row
        });
    let response = shown.response;
    for intent in &shown.intents {
        if let TreeIntent::Activate(heading @ Entry::Heading(_)) = intent {
            tree.set_open(&source, heading, !tree.is_open(heading));
            ui.request_frame();
        }
    }
    if enters_list {
        ui.focus(response.id);
    }
    let arrangement = source.arrangement;
    let forest = match arrangement {
        Arrangement::Matches => &hierarchy.search.listing.forest,
        Arrangement::Grouped => &hierarchy.listing.forest,
        Arrangement::Authored => &hierarchy.authored().forest,
    };
    for intent in intents.into_iter().chain(shown.intents) {
        intents::apply(intent, forest, arrangement, selection, game);
    }
    hierarchy.hovered = shown.hovered.and_then(Entry::handle);
    hierarchy.has_pointer = response.contains_pointer();
    if is_searching && response.has_focus() {
        search_keys(ui, hierarchy, selection, game.scene());
    }
    (response, asked.is_some() || !response.context_clicked())
}

/// Among the matches, Select All takes them alone, and Escape goes back to the tree.
fn search_keys(ui: &mut Ui, hierarchy: &mut Hierarchy, selection: &mut Selection, scene: &Scene) {
    let search = &mut hierarchy.search;
    if ui.shortcut(Chord::ctrl(Key::A)) {
        search.finish(scene);
        *selection = search.matches().collect();
    } else if ui.shortcut(Key::Escape) {
        search.text.clear();
        ui.request_frame();
    }
}

/// The line under the rows, which counts a search's matches or says why there are few.
fn status(ui: &mut Ui, hierarchy: &Hierarchy, scene: &Scene) {
    let count = hierarchy.search.count();
    let is_isolated = hierarchy.isolated.is_some() && !hierarchy.search.is_active();
    let words = std::fmt::from_fn(|out| match count {
        _ if is_isolated => out.write_str("Isolated"),
        _ if !hierarchy.search.is_active() => out.write_str("Nothing to show"),
        _ if hierarchy.search.is_scanning(scene) => write!(out, "{count} so far…"),
        0 => out.write_str("No matches"),
        1 => out.write_str("1 match"),
        _ => write!(out, "{count} matches"),
    });
    let is_empty = hierarchy.listing.forest.child_count(Entry::Root) == 0;
    if hierarchy.search.is_active() || is_isolated || is_empty {
        let style = Style::new().margin(Edges::new(10.0, 4.0, 8.0, 6.0));
        ui.add(Label::new(format_args!("{words}")).dim().style(style));
    }
}

impl Hierarchy {
    /// Reveals a selection that was made elsewhere, and starts a rename that was asked for.
    fn grant_wish(&mut self, scene: &Scene, selection: &Selection) {
        let wish = self.wish.take_if(|wish| *wish != Wish::Search);
        let active = selection.active();
        if wish == Some(Wish::Rename) && active.is_some_and(|active| !self.search.holds(active)) {
            self.search.text.clear();
            self.search.read_text(scene);
        }
        let is_wanted = wish.is_some() || self.seen != *selection;
        let (source, tree) = self.shown(scene, selection);
        let entry = active
            .map(Entry::Object)
            .or(selection.is_root().then_some(Entry::Root));
        match entry.filter(|_| is_wanted) {
            Some(entry) if wish == Some(Wish::Rename) => tree.begin_rename(&source, &entry),
            Some(entry) => tree.reveal(&source, &entry),
            None => {}
        }
    }
}
