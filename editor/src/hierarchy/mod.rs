//! The Hierarchy: every record and part as a tree, in authored order or grouped, with a search box.

mod entry;
mod forest;
mod intents;
mod listing;
mod row;
mod search;
mod settings;
mod source;
mod window;

use dh_engine::Game;
use dh_world::{Handle, Scene};
use glam::Vec2;
use halcyon::{Chord, Key, TreeController, Ui};

use crate::actions::view::flip;
use crate::actions::{Action, Obstacle};
use crate::features::Feature;
use crate::panels::Window;
use crate::selection::Selection;
use entry::{Entry, Heading};
use listing::Listing;
use search::Search;
pub(crate) use settings::{OPEN, SELECTION_COLOR};
use source::{Arrangement, Source};

const WINDOW: &str = "hierarchy";

/// A heading with more rows than this starts folded, like any branch.
const SHORT_HEADING: usize = 24;

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[settings::PREFERENCES],
    actions: &[&RENAME, &FIND, &GROUP_BY_COMPONENT],
    windows: &[Window {
        name: WINDOW,
        title: "Hierarchy",
        floor: Vec2::new(140.0, 80.0),
        open: Some(&OPEN),
        show: |ui, area, editor, game| window::show(ui, area.width(), editor, game),
    }],
    ..Feature::EMPTY
};

const RENAME: Action = Action {
    verb: "editor.rename",
    label: "Rename",
    help: "Edits the active object's name in its Hierarchy row.",
    obstacle: |editor, game| {
        let has_none = editor.selection.active().is_none();
        crate::editing::needs_authority(editor, game)
            .or(has_none.then_some(Obstacle::Idle("No object is selected")))
    },
    run: |editor, _| {
        editor.hierarchy.wish = Some(Wish::Rename);
        editor.to_raise = Some(WINDOW);
    },
    ..Action::PLAIN
};

const FIND: Action = Action {
    verb: "editor.find",
    label: "Find in Hierarchy",
    help: "Puts the caret in the Hierarchy's search box.",
    shortcuts: &[Chord::ctrl(Key::F)],
    run: |editor, _| {
        editor.hierarchy.wish = Some(Wish::Search);
        editor.to_raise = Some(WINDOW);
    },
    ..Action::PLAIN
};

const GROUP_BY_COMPONENT: Action = Action {
    verb: "editor.hierarchyGroups",
    label: "Group by Component",
    help: "Switches the Hierarchy between headings for components and the tree as it is filed.",
    checked: Some(|_, game| game.preferences.on(&settings::GROUPS)),
    run: |_, game| flip(game, &settings::GROUPS),
    ..Action::PLAIN
};

/// What the window is to do when it is next shown.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Wish {
    Reveal,
    Rename,
    Search,
}

/// Folds are kept by handle, which stays with an id through a rename, a re-file and a Build.
#[derive(Default)]
pub(crate) struct Hierarchy {
    listing: Listing,
    /// The arrangement that is not shown. It is kept up too, so that a switch lists nothing.
    spare: Listing,
    /// Whether `listing` is grouped. With none, the window has not been shown yet.
    grouped: Option<bool>,
    tree: TreeController<Entry>,
    /// The isolated branch that is listed in the map's place, with folds of its own.
    isolated: Option<(Entry, TreeController<Entry>)>,
    search: Search,
    /// The selection as the list last saw it. A different one came from elsewhere, and is revealed.
    seen: Selection,
    wish: Option<Wish>,
    hovered: Option<Handle>,
    hovered_in_world: Option<Handle>,
    has_pointer: bool,
    is_shown: bool,
}

impl Hierarchy {
    /// Ends a frame: takes what the pointer is over in the world, and gives the row that it is over.
    pub(crate) fn trade_hover(&mut self, ui: &mut Ui, in_world: Option<Handle>) -> Option<Handle> {
        let has_changed = std::mem::replace(&mut self.hovered_in_world, in_world) != in_world;
        if std::mem::take(&mut self.is_shown) && has_changed {
            ui.request_frame();
        }
        self.has_pointer = false;
        self.hovered.take()
    }

    pub(crate) fn has_pointer(&self) -> bool {
        self.has_pointer
    }

    /// Scrolls to the active row on the next frame.
    pub(crate) fn reveal_again(&mut self) {
        self.wish = Some(Wish::Reveal);
    }

    /// Brings the rows up to date with the scene and the lens.
    fn follow(&mut self, game: &Game, isolation_root: Option<Handle>) {
        let (scene, grouped) = (game.scene(), game.preferences.on(&settings::GROUPS));
        let before = self.grouped.replace(grouped);
        if before == Some(!grouped) {
            self.listing.trade(&mut self.spare);
        }
        self.listing.arrange(scene, grouped);
        self.spare.arrange(scene, !grouped);
        if before != self.grouped {
            self.unfold_at_first(scene, before.is_none());
            self.wish.get_or_insert(Wish::Reveal);
            self.isolated = None;
        }
        let top = isolation_root.map(Entry::Object);
        let top = top.filter(|top| self.authored().forest.parent(*top).is_some());
        if top != self.isolated.as_ref().map(|it| it.0) {
            self.isolated = top.map(|top| {
                let source = Source {
                    scene,
                    selection: &self.seen,
                    listing: self.authored(),
                    arrangement: Arrangement::Authored,
                    top,
                    may_edit: false,
                };
                let mut tree = TreeController::default();
                tree.set_open(&source, &top, true);
                (top, tree)
            });
            self.wish.get_or_insert(Wish::Reveal);
        }
    }

    /// The tree as it is filed, whichever arrangement is chosen.
    fn authored(&self) -> &Listing {
        match self.grouped {
            Some(true) => &self.spare,
            _ => &self.listing,
        }
    }

    /// Opens the root, the map's own model, and the headings that are short.
    fn unfold_at_first(&mut self, scene: &Scene, is_new_map: bool) {
        let source = Source {
            scene,
            selection: &self.seen,
            listing: &self.listing,
            arrangement: Arrangement::Authored,
            top: Entry::Root,
            may_edit: false,
        };
        let world = scene.handle("world").map(Entry::Object);
        for entry in [Entry::Root]
            .into_iter()
            .chain(world)
            .filter(|_| is_new_map)
        {
            self.tree.set_open(&source, &entry, true);
        }
        for heading in Heading::ALL
            .map(Entry::Heading)
            .iter()
            .filter(|_| self.grouped == Some(true))
        {
            let is_short = self.listing.forest.child_count(*heading) <= SHORT_HEADING;
            self.tree.set_open(&source, heading, is_short);
        }
    }

    /// The rows that the window shows, and their controller.
    fn shown<'a>(
        &'a mut self,
        scene: &'a Scene,
        selection: &'a Selection,
    ) -> (Source<'a>, &'a mut TreeController<Entry>) {
        let (is_grouped, mut top) = (self.grouped == Some(true), Entry::Root);
        let (listing, tree, arrangement) = match (self.search.is_active(), &mut self.isolated) {
            (true, _) => (
                &self.search.listing,
                &mut self.search.tree,
                Arrangement::Matches,
            ),
            (_, Some((root, tree))) => {
                top = *root;
                let authored = if is_grouped {
                    &self.spare
                } else {
                    &self.listing
                };
                (authored, tree, Arrangement::Authored)
            }
            _ if is_grouped => (&self.listing, &mut self.tree, Arrangement::Grouped),
            _ => (&self.listing, &mut self.tree, Arrangement::Authored),
        };
        let source = Source {
            scene,
            selection,
            listing,
            arrangement,
            top,
            may_edit: true,
        };
        tree.sync(&source);
        (source, tree)
    }
}
