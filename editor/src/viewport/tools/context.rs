//! What a tool is lent: the editor, the game, and its own gesture.

use dh_content::ObjectId;
use dh_engine::{Game, Preference};
use dh_world::{Edit, Handle, Hit, Object, Scene};
use halcyon::Ui;

use super::input::Hold;
use super::pointer::Spot;
use super::{Gesture, Pointer, plate};
use crate::actions::Action;
use crate::editor::Editor;
use crate::inspector::rows::Sheet;
use crate::options::row::Row;

/// The tool is out of the editor while it has this, so [`super::with`] does not find it.
pub(crate) struct Context<'a> {
    pub editor: &'a mut Editor,
    pub game: &'a mut Game,
}

impl Context<'_> {
    pub(crate) fn scene(&self) -> &Scene {
        self.game.scene()
    }

    /// The chosen sub-tool, as an index into the mode's.
    pub(crate) fn subtool(&self) -> usize {
        self.editor.tools.subtool
    }

    /// The chosen sub-tool's own hint.
    pub(crate) fn hint(&self) -> &'static str {
        let tools = &self.editor.tools;
        (tools.mode).map_or("", |mode| mode.subtools[tools.subtool].hint)
    }

    /// Whether the tool has a press in hand.
    pub(crate) fn is_pressed(&self) -> bool {
        self.editor.tools.hold == Hold::Held
    }

    pub(crate) fn has_gesture(&self) -> bool {
        self.editor.tools.gesture.is_some()
    }

    /// Begins a gesture that the history will call `label`, or renames the one that is open.
    pub(crate) fn begin(&mut self, label: impl Into<String>) {
        match &mut self.editor.tools.gesture {
            Some(gesture) => gesture.label = label.into(),
            none => *none = Some(Gesture::new(label.into())),
        }
    }

    /// Applies edits as part of the open gesture. The scene shows them once the server has answered.
    pub(crate) fn preview(&mut self, edits: Vec<Edit>) {
        if let Some(gesture) = &mut self.editor.tools.gesture {
            gesture.preview(edits, &mut self.editor.history, self.game);
        }
    }

    /// Ends the open gesture as one entry: its previews, then `edits`. With any, it `selects` those.
    pub(crate) fn commit(&mut self, edits: Vec<Edit>, selects: Vec<ObjectId>) {
        let editor = &mut *self.editor;
        if let Some(gesture) = editor.tools.gesture.take() {
            let log = (&mut editor.history, &mut editor.selection);
            gesture.commit((edits, selects), log, self.game);
        }
    }

    /// Takes back the open gesture, and lets go of the press. The tool then hears `cancelled`.
    pub(crate) fn cancel(&mut self) {
        let Editor { tools, history, .. } = self.editor;
        if tools.is_pressed() {
            (tools.hold, tools.has_cancelled) = (Hold::Spent, true);
        }
        if let Some(gesture) = tools.gesture.take() {
            gesture.cancel(history, self.game);
            tools.has_cancelled = true;
        }
    }

    /// Leaves the mode once this call has returned.
    pub(crate) fn leave(&mut self) {
        self.editor.tools.is_leaving = true;
    }

    /// Runs an action once this call has returned, when it can reach the tool.
    pub(crate) fn invoke(&mut self, action: &'static Action) {
        self.editor.tools.then = Some(action);
    }

    /// The nearest surface under the pointer, of the objects in the picture that `accept` lets through.
    pub(crate) fn surface(
        &self,
        pointer: &Pointer,
        mut accept: impl FnMut(Handle, &Object) -> bool,
    ) -> Option<Hit> {
        let hiding = &self.editor.viewport.hiding;
        (self.scene()).cast(&pointer.ray, f32::INFINITY, |handle, object| {
            object.visible() && !hiding.is_hidden(handle) && accept(handle, object)
        })
    }

    /// The point of that surface, or with none of the grid. It is snapped if the pointer is.
    pub(crate) fn spot(
        &self,
        pointer: &Pointer,
        accept: impl FnMut(Handle, &Object) -> bool,
    ) -> Option<Spot> {
        let hit = self.surface(pointer, accept);
        (hit.map(|hit| pointer.on_surface(hit))).or_else(|| pointer.on_grid())
    }

    /// A preference's row on the options plate, as Options shows it.
    pub(crate) fn preference<T: ?Sized>(&mut self, ui: &mut Ui, name: &str, of: &Preference<T>) {
        let declaration = of.declaration();
        let row = Row {
            declaration,
            name,
            tooltip: declaration.doc(),
            span: None,
        };
        row.show_split(ui, &mut self.game.preferences, plate::NAME_WIDTH);
    }

    /// The Inspector's rows about the selection, on the options plate. Call it once in a frame.
    pub(crate) fn rows(&mut self, ui: &mut Ui, content: impl FnOnce(&mut Ui, &mut Sheet)) {
        let mut rows = self.editor.tools.rows.take().unwrap_or_default();
        let selection = self.editor.selection.clone();
        // Their edits would become part of a scrub that is open.
        ui.enabled(!self.editor.tools.is_scrubbing(), |ui| {
            let lent = (&mut *self.editor, &mut *self.game);
            rows.show(ui, lent, &selection, plate::WIDTH, content);
        });
        self.editor.tools.rows = Some(rows);
    }
}
