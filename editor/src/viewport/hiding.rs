//! Hide and Isolate: what this editor leaves out of its view. The map never hears of it.

use std::fmt;

use dh_engine::{Game, Verb, reply};
use dh_world::{Handle, Object, Scene};
use glam::Vec2;
use halcyon::{Button, Chord, Key, Rect, Style, Ui, icons};
use rustc_hash::FxHashSet;

use crate::actions::edit::needs_a_selection;
use crate::actions::{Action, Obstacle};
use crate::features::{Feature, Phase};
use crate::kinds::has_place;
use crate::selection::Selection;

pub(crate) const FEATURE: Feature = Feature {
    actions: ROWS,
    verbs: &[Verb {
        name: "editor.hidden",
        usage: "",
        help: "Prints the ids of the objects that this editor hides.",
        run: |editor, game, _| {
            let hiding = &editor.viewport.hiding;
            let objects = game.scene().objects();
            let hidden = objects.filter(|(handle, _)| hiding.is_hidden(*handle));
            reply(&Vec::from_iter(
                hidden.map(|(_, object)| object.id().as_str()),
            ))
        },
    }],
    frame: &[(Phase::End, |ui, editor, game| {
        editor.viewport.hiding.follow(ui, game)
    })],
    ..Feature::EMPTY
};

/// The View menu's rows.
pub(crate) const ROWS: &[&Action] = &[&HIDE, &ISOLATE, &SHOW_ALL];

const HIDE: Action = Action {
    verb: "editor.hide",
    label: "Hide Selection",
    help: "Hides the selection and all under it, in this editor alone; if it is hidden, shows it.",
    shortcuts: &[Chord::new(Key::H)],
    checked: Some(|editor, _| editor.viewport.hiding.hides_all_of(&editor.selection)),
    obstacle: needs_a_selection,
    run: |editor, game| (editor.viewport.hiding).toggle(&editor.selection, game.scene()),
    ..Action::PLAIN
};

const ISOLATE: Action = Action {
    verb: "editor.isolate",
    label: "Isolate Selection",
    help: "Hides all but the selection, in this editor alone; a second time, goes back.",
    shortcuts: &[Chord::new(Key::H).shift()],
    checked: Some(|editor, _| editor.viewport.hiding.is_isolating()),
    obstacle: |editor, game| {
        needs_a_selection(editor, game).filter(|_| !editor.viewport.hiding.is_isolating())
    },
    run: |editor, game| (editor.viewport.hiding).isolate(&editor.selection, game.scene()),
    ..Action::PLAIN
};

const SHOW_ALL: Action = Action {
    verb: "editor.showAll",
    label: "Show All",
    help: "Shows all that Hide and Isolate have hidden.",
    shortcuts: &[Chord::new(Key::H).alt()],
    obstacle: |editor, _| {
        let hiding = &editor.viewport.hiding;
        (hiding.hidden.is_empty() && !hiding.is_isolating())
            .then_some(Obstacle::Idle("Nothing is hidden"))
    },
    run: |editor, _| editor.viewport.hiding.show_all(),
    ..Action::PLAIN
};

/// The strip along the foot of the view that the chip stands in.
const CHIP_STRIP: f32 = 40.0;

/// The hidden objects. A handle stays with its id, so they stay hidden through a Build or an undo.
#[derive(Default)]
pub(crate) struct Hiding {
    hidden: FxHashSet<Handle>,
    /// While isolating, what was hidden before.
    before: Option<FxHashSet<Handle>>,
    /// The branch that was isolated, if it was one alone.
    root: Option<Handle>,
    /// What isolating hid that has no triangles. Its light stays on, to see the isolated things by.
    shining: FxHashSet<Handle>,
    /// The scene's capacity when it was last followed. A handle from there on is a newcomer.
    known: usize,
    /// How many of them are things that the view would show.
    count: usize,
    /// The scene's structure, and whether the editor was open, when the view was last told.
    told: Option<(u64, bool)>,
}

impl Hiding {
    /// A hidden object is not drawn, picked, marked or snapped to.
    pub(crate) fn is_hidden(&self, handle: Handle) -> bool {
        self.hidden.contains(&handle)
    }

    /// Ends a frame: tells the picture what to leave out, which in play is nothing.
    pub(crate) fn follow(&mut self, ui: &mut Ui, game: &mut Game) {
        let scene = game.scene();
        let now = (scene.structure_version(), !game.is_in_body());
        let last = self.told.replace(now);
        if last == Some(now) {
            return;
        }
        let known = std::mem::replace(&mut self.known, scene.capacity());
        if self.hidden.is_empty() && self.before.is_none() && last.is_some() {
            return;
        }
        for set in std::iter::once(&mut self.hidden).chain(&mut self.before) {
            hide_new_parts(set, known, scene);
        }
        let objects = self.hidden.iter().filter_map(|handle| scene.get(*handle));
        let is_a_thing = |object: &&Object| has_place(object) && object.parts().is_empty();
        self.count = objects.filter(is_a_thing).count();
        let editing = !game.is_in_body();
        let left_out = self.hidden.difference(&self.shining).copied();
        game.view.hide(left_out.filter(|_| editing));
        ui.request_frame();
    }

    /// Says how many things are hidden, so that none is forgotten, and shows them on a click.
    pub(super) fn chip(&mut self, ui: &mut Ui, game: &Game) {
        let view = game.view.rect();
        if (self.count == 0 && !self.is_isolating()) || view.height() < CHIP_STRIP {
            return;
        }
        let strip = Rect::from_min_max(Vec2::new(view.min.x, view.max.y - CHIP_STRIP), view.max);
        let style = Style::row().at(strip).justify(halcyon::Justify::Center);
        let words = fmt::from_fn(|out| match self.is_isolating() {
            true => write!(out, "Isolated, {} hidden", self.count),
            false => write!(out, "{} hidden", self.count),
        });
        let mut clicked = false;
        ui.keyed("hidden").container(style, |ui| {
            let chip = ui.add(Button::new(format_args!("{words}")).icon(icons::EYE_SLASH));
            let hint = SHOW_ALL.hint(&game.preferences);
            clicked = chip.tooltip(ui, format_args!("Show all{hint}")).clicked();
        });
        if clicked {
            self.show_all();
        }
    }

    /// The object that takes the map's place at the top of the Hierarchy.
    pub(crate) fn isolation_root(&self) -> Option<Handle> {
        self.root.filter(|_| self.is_isolating())
    }

    fn is_isolating(&self) -> bool {
        self.before.is_some()
    }

    fn hides_all_of(&self, selection: &Selection) -> bool {
        let mut members = selection.members().iter();
        !selection.is_empty() && members.all(|member| self.is_hidden(*member))
    }

    fn toggle(&mut self, selection: &Selection, scene: &Scene) {
        let shows = self.hides_all_of(selection);
        for handle in selection.with_subtrees(scene) {
            self.shining.remove(&handle);
            match shows {
                true => self.hidden.remove(&handle),
                false => self.hidden.insert(handle),
            };
        }
        self.told = None;
    }

    fn isolate(&mut self, selection: &Selection, scene: &Scene) {
        if let Some(before) = self.before.take() {
            self.hidden = before;
            self.shining.clear();
        } else {
            self.root = match *selection.members() {
                [only] => scene.children(only).next().map(|_| only),
                _ => None,
            };
            let mut others: FxHashSet<_> = scene.objects().map(|(handle, _)| handle).collect();
            for handle in selection.with_subtrees(scene) {
                others.remove(&handle);
            }
            let is_shapeless = |it: &Handle| scene.get(*it).is_some_and(|it| it.shape().is_none());
            let newly = others.difference(&self.hidden).copied();
            self.shining = newly.filter(is_shapeless).collect();
            self.before = Some(std::mem::replace(&mut self.hidden, others));
        }
        self.told = None;
    }

    fn show_all(&mut self) {
        self.hidden.clear();
        self.shining.clear();
        (self.before, self.told) = (None, None);
    }
}

/// A Build can give a hidden model parts that it did not have. Any other newcomer is shown.
fn hide_new_parts(hidden: &mut FxHashSet<Handle>, known: usize, scene: &Scene) {
    if hidden.is_empty() || known >= scene.capacity() {
        return;
    }
    for (handle, object) in scene.objects() {
        let is_new_part = handle.index() >= known && object.instance().is_some();
        let mut older = scene.ancestors(handle).filter(|each| each.index() < known);
        if is_new_part && older.next().is_some_and(|above| hidden.contains(&above)) {
            hidden.insert(handle);
        }
    }
}
