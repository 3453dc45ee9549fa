//! The one row and the one card, over any property of the selected objects, the map or a material.
//!
//! [`Rows::show`] lends a [`Sheet`], which draws cards and rows, and then sends what they asked
//! for as one message. A field of a component is a [`Property::Field`]. With no object selected it
//! is one of the map's settings, and a [`Property::Component`] is a whole section of them.
//! While the selection has a material, it is a field of that.

mod card;
mod choices;
mod clipboard;
mod color;
mod controls;
mod derived;
mod described;
mod field;
mod fold;
mod list;
mod look;
pub(crate) mod notes;
mod picker;
mod row;
mod summary;
mod tuning;

use std::any::{Any, TypeId};
use std::fmt::{self, Write};
use std::rc::Rc;
use std::sync::Arc;

use dh_content::{Property, Value};
use dh_engine::{Game, Notice};
use dh_world::{Edit, Scene};
use halcyon::{EditResponse, Ui};
use rustc_hash::{FxHashMap, FxHashSet};

use super::components::{Kept, Offer};
use super::field::Fields;
use crate::actions::Action;
use crate::assets::files;
use crate::editor::Editor;
use crate::history::Act;
use crate::selection::Selection;
pub(crate) use card::{Card, foot_line};
pub(crate) use choices::Title;
pub(crate) use controls::GUTTER;
pub(crate) use field::Field;
pub(crate) use fold::Fold;
pub(crate) use look::PREFERENCES;
pub(crate) use row::Row;
pub(crate) use summary::{Owner, Summary};

/// What one Inspector keeps between frames.
#[derive(Default)]
pub(crate) struct Rows {
    /// Whom the rows were last described for.
    shown: Selection,
    /// The living members of that, or the map alone.
    owners: Rc<[Owner]>,
    /// The scene's edit version when the owners and all that is known of them were last read.
    version: Option<u64>,
    /// The scene's version when their poses were, which a preview changes too.
    pose_version: u64,
    assets_version: u64,
    /// A material's field as a click where the pointer rests would leave it.
    pub(super) hover: Option<(Arc<str>, Value)>,
    /// The switch that was thrown, until the pointer leaves it.
    thrown: Option<halcyon::Id>,
    summaries: FxHashMap<Property, Rc<Summary>>,
    derived: FxHashMap<TypeId, Rc<dyn Any>>,
    pub(super) offer: Option<Rc<Offer>>,
    pub(super) kept: Kept,
    /// The vectors whose numbers have outgrown the room beside their labels.
    under_label: FxHashSet<Property>,
    width: f32,
    words: FxHashSet<Arc<str>>,
    scratch: String,
    /// The field that had the caret when it was last shown.
    typed_in: Option<halcyon::Id>,
    scrubbing: bool,
    /// The card to unfold and scroll to.
    revealing: Option<Arc<str>>,
    /// The card whose menu asked for the clipboard's text.
    pasting: Option<Arc<str>>,
}

/// One frame of an Inspector: what its rows read, and what they ask for.
pub(crate) struct Sheet<'a> {
    pub editor: &'a Editor,
    pub game: &'a Game,
    pub scene: &'a Scene,
    pub(super) rows: &'a mut Rows,
    material: Option<&'a dh_content::Barcode>,
    asked: Asked,
    split: look::Split,
}

#[derive(Default)]
struct Asked {
    edits: Vec<Edit>,
    /// What the history is to call them.
    label: Option<String>,
    began: bool,
    ended: bool,
    cancelled: bool,
    save: Vec<(Owner, Property)>,
    save_material: bool,
    fold: Option<(Fold, Arc<str>, bool)>,
    action: Option<&'static Action>,
    select: Option<Selection>,
    warning: Option<String>,
}

impl Rows {
    /// Describes `content` for `selection`, or for the map if it has no members, on cards that are
    /// `width` wide. Then it sends what they asked for. Take the rows out of the editor meanwhile.
    pub(crate) fn show(
        &mut self,
        ui: &mut Ui,
        (editor, game): (&mut Editor, &mut Game),
        selection: &Selection,
        width: f32,
        content: impl FnOnce(&mut Ui, &mut Sheet),
    ) {
        self.follow(ui, selection, game.scene());
        if std::mem::replace(&mut self.width, width) != width {
            self.under_label.clear();
        }
        self.hover = None;
        let material = self.material().cloned();
        let mut sheet = Sheet {
            material: material.as_ref(),
            editor,
            game,
            scene: game.scene(),
            rows: self,
            asked: Asked::default(),
            split: look::Split::new(width, &game.preferences),
        };
        let height = game.preferences.number(&look::CONTROL_HEIGHT);
        ui.with_control_height(height, |ui| content(ui, &mut sheet));
        let asked = sheet.asked;
        let is_typing = ui.is_typing() && !game.console.has_keyboard(ui);
        self.typed_in = ui
            .focused()
            .filter(|_| is_typing && self.shown == *selection);
        self.send(ui, asked, editor, game);
    }

    /// The material that the rows were last described for.
    pub(super) fn material(&self) -> Option<&dh_content::Barcode> {
        self.shown.material()
    }

    /// Ends a scrub and puts everything back.
    pub(crate) fn cancel(&mut self, editor: &mut Editor, game: &mut Game) {
        if std::mem::take(&mut self.scrubbing) {
            editor.history.cancel_gesture(game);
        }
    }

    pub(crate) fn is_scrubbing(&self) -> bool {
        self.scrubbing
    }

    /// Unfolds the card with this key, and scrolls to it, when it is next shown.
    pub(crate) fn reveal(&mut self, key: &str) {
        self.revealing = Some(key.into());
    }

    fn follow(&mut self, ui: &mut Ui, selection: &Selection, scene: &Scene) {
        let moved = self.shown != *selection;
        if moved && self.typed_in.is_some() {
            // A field that is being left gets one more frame with its own objects, so that what
            // was typed goes to those that it was typed for.
            if ui.focused() == self.typed_in {
                ui.clear_focus();
            }
            ui.request_frame();
        } else if !(moved && self.scrubbing) {
            self.shown = selection.clone();
            self.version = self.version.filter(|_| !moved);
            if moved {
                self.pasting = None;
                self.under_label.clear();
            }
        }
        if std::mem::replace(&mut self.pose_version, scene.version()) != scene.version() {
            for pose in [Property::Position, Property::Rotation, Property::Scale] {
                self.summaries.remove(&pose);
            }
        }
        let assets = scene.assets().version();
        if std::mem::replace(&mut self.assets_version, assets) != assets {
            self.version = None;
        }
        if self.version.replace(scene.edit_version()) != self.version {
            self.summaries.clear();
            self.derived.clear();
            self.offer = None;
            let members = if self.material().is_some() {
                &[]
            } else {
                self.shown.members()
            };
            let living = members
                .iter()
                .copied()
                .filter(|&member| scene.get(member).is_some());
            let map = members.is_empty().then_some(None);
            self.owners = living.map(Some).chain(map).collect();
        }
    }

    fn send(&mut self, ui: &mut Ui, asked: Asked, editor: &mut Editor, game: &mut Game) {
        if asked.cancelled {
            return self.cancel(editor, game);
        }
        if asked.began && !std::mem::replace(&mut self.scrubbing, true) {
            editor.history.begin_gesture(game);
        }
        match asked.label.filter(|_| !self.scrubbing) {
            Some(label) => {
                editor.history.perform(Act::named(label), asked.edits, game);
            }
            None => game.edit(asked.edits),
        }
        if self.scrubbing && (asked.ended || !ui.input().any_button_down()) {
            self.scrubbing = false;
            editor.history.end_gesture(game);
        }
        if let Some(material) = self.material() {
            let only: Vec<_> = asked
                .save
                .iter()
                .filter_map(|(_, it)| path_of(it).cloned())
                .collect();
            if asked.save_material || !only.is_empty() {
                let only = (!asked.save_material).then_some(&*only);
                files::save_material(editor, game, material, only);
            }
        } else if !asked.save.is_empty() {
            editor.saving.save_only(Fields(asked.save));
        }
        if let Some((fold, key, open)) = asked.fold {
            fold.set_open(&mut game.preferences, &key, open);
        }
        if let Some(warning) = asked.warning {
            game.notify(Notice::Warning, warning);
        }
        if let Some(selection) = asked.select {
            editor.selection = selection;
        }
        if let Some(action) = asked.action {
            action.invoke(editor, game);
        }
    }
}

fn path_of(property: &Property) -> Option<&Arc<str>> {
    match property {
        Property::Field(_, path) => Some(path),
        _ => None,
    }
}

impl<'a> Sheet<'a> {
    /// The material that the rows are about, if they are about one.
    pub(crate) fn material(&self) -> Option<&'a dh_content::Barcode> {
        self.material
    }

    fn source(&self) -> summary::Source<'a> {
        let (scene, material) = (self.scene, self.material);
        summary::Source { scene, material }
    }

    /// The room for a row, at the present depth of parts.
    pub(crate) fn row_width(&self) -> f32 {
        (self.split.label + self.split.controls).max(0.0)
    }

    /// Whom the rows are about: living objects with the active one last, or the map alone.
    pub(crate) fn owners(&self) -> &[Owner] {
        &self.rows.owners
    }

    /// What the owners hold in a property. It is worked out again only after a change.
    pub(crate) fn summary(&mut self, property: &Property) -> Rc<Summary> {
        if let Some(known) = self.rows.summaries.get(property) {
            return known.clone();
        }
        let summary = Rc::new(Summary::of(self.source(), &self.rows.owners, property));
        (self.rows.summaries).insert(property.clone(), summary.clone());
        summary
    }

    /// Shared text, which is allocated only the first time that it is asked for.
    pub(crate) fn word(&mut self, text: impl fmt::Display) -> Arc<str> {
        let Rows { words, scratch, .. } = self.rows;
        scratch.clear();
        write!(scratch, "{text}").expect("a string takes any text");
        words.get(scratch.as_str()).cloned().unwrap_or_else(|| {
            let word: Arc<str> = scratch.as_str().into();
            words.insert(word.clone());
            word
        })
    }

    /// Why nothing may be changed, if that is so. A control outside [`Self::row`] asks it.
    pub(crate) fn read_only(&self) -> Option<&'static str> {
        let owners = self.owners().iter().flatten().copied();
        crate::spawns::lacks_authority_over(self.game, owners)
    }

    /// Describes controls that change the map, and so are dead with no authority.
    pub(crate) fn writing<R>(
        &mut self,
        ui: &mut Ui,
        controls: impl FnOnce(&mut Ui, &mut Self) -> R,
    ) -> R {
        ui.enabled(self.read_only().is_none(), |ui| controls(ui, self))
    }

    /// Adds edits to this frame's one message.
    pub(crate) fn edit(&mut self, edits: impl IntoIterator<Item = Edit>) {
        self.asked.edits.extend(edits);
    }

    /// The same, and names the act for the history.
    pub(crate) fn perform(&mut self, label: String, edits: Vec<Edit>) {
        self.asked.label = Some(label);
        self.edit(edits);
    }

    /// Gives every owner a value, or with `None` resets it. The object's switch reaches its subtree.
    pub(crate) fn state(&mut self, property: &Property, value: Option<Value>) {
        if let (Property::Enabled, Some(Value::Bool(on))) = (property, &value) {
            let members: Vec<_> = self.owners().iter().flatten().copied().collect();
            return self.edit(self.editor.editing.switching(self.scene, &members, *on));
        }
        for &owner in &*self.rows.owners {
            let is_needed = match &value {
                Some(value) => summary::value_of(self.source(), owner, property) != *value,
                None => true,
            };
            if is_needed {
                let edit = summary::stating(self.source(), owner, property, value.clone());
                self.asked.edits.extend(edit);
            }
        }
    }

    /// The value that a control wants set. All the steps of one drag become one history entry.
    pub(crate) fn follow<T: Copy>(&mut self, control: &EditResponse<T>) -> Option<T> {
        let is_over = control.committed().is_some();
        self.asked.began |= control.began() && !is_over;
        self.asked.ended |= is_over;
        self.asked.cancelled |= control.cancelled();
        control.changed()
    }

    /// Runs an action once the rows are described.
    pub(crate) fn invoke(&mut self, action: &'static Action) {
        self.asked.action = Some(action);
    }

    /// Makes an object the whole selection.
    pub(crate) fn select(&mut self, object: dh_world::Handle) {
        self.asked.select = Some([object].into_iter().collect());
    }

    /// Tells the user why something that they entered was not taken.
    pub(crate) fn warn(&mut self, warning: impl Into<String>) {
        self.asked.warning = Some(warning.into());
    }
}
