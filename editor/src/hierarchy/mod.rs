//! The Hierarchy: every record and part as a tree, in authored order.

mod rows;

use dh_engine::{Game, Preference, preferences};
use dh_world::{Handle, ObjectKind, Scene};
use glam::Vec2;
use halcyon::{Color, List, Row, Ui, icons};

use crate::features::Feature;
use crate::kinds::{Kind, kind_of};
use crate::panels::Window;
use crate::selection::Selection;
use rows::Rows;

preferences! {
    const PREFERENCES;
    /// The height of a Hierarchy row, in interface pixels.
    ROW_HEIGHT: f32 = Preference::number("client.editor.hierarchyRowHeight", 16.0, 10.0, 48.0);
    /// Whether the Hierarchy is open.
    pub(crate) OPEN: bool = Preference::switch("client.editor.hierarchyOpen", true);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[PREFERENCES],
    windows: &[Window {
        name: "hierarchy",
        title: "Hierarchy",
        floor: Vec2::new(140.0, 80.0),
        open: Some(&OPEN),
        show: |ui, _, editor, game| editor.hierarchy.show(ui, game, &mut editor.selection),
    }],
    ..Feature::EMPTY
};

/// The mark of something that stands on a model: the instance, and the parts that it overrides.
const LINKED: Color = Color::hex(0x6e_a8_fe);

pub(crate) struct Hierarchy {
    rows: Rows,
    /// The selection as the list last saw it. A different one came from elsewhere, and is revealed.
    seen: Selection,
    /// The row of the last plain click, which a range is measured from.
    anchor: Option<Handle>,
    hovered: Option<Handle>,
    has_pointer: bool,
}

impl Hierarchy {
    pub(crate) fn new(scene: &Scene) -> Self {
        Self {
            rows: Rows::new(scene),
            seen: Selection::default(),
            anchor: None,
            hovered: None,
            has_pointer: false,
        }
    }

    /// The row under the pointer this frame.
    pub(crate) fn take_hovered(&mut self) -> Option<Handle> {
        self.has_pointer = false;
        self.hovered.take()
    }

    pub(crate) fn has_pointer(&self) -> bool {
        self.has_pointer
    }

    /// Scrolls to the active row on the next frame.
    pub(crate) fn reveal_again(&mut self) {
        self.seen = Selection::default();
    }

    pub(crate) fn show(&mut self, ui: &mut Ui, game: &Game, selection: &mut Selection) {
        let scene = game.scene();
        let revealed = selection.active().filter(|_| self.seen != *selection);
        if let Some(active) = revealed {
            self.rows.unfold_to(scene, active);
            self.anchor = Some(active);
        }
        self.rows.follow(scene);

        let (mut clicked, mut folded) = (None, None);
        let list = List::new("hierarchy", self.rows.len() + 1)
            .row_height(game.preferences.number(&ROW_HEIGHT))
            .scroll_to(
                revealed
                    .and_then(|active| self.rows.position(active))
                    .map(|index| index + 1),
            );
        let blank = list.show(ui, |ui, index| {
            let Some(index) = index.checked_sub(1) else {
                let root = Row::new(scene.barcode().name()).icon(icons::MAP_TRIFOLD);
                if ui.add(root.selected(selection.is_root())).clicked() {
                    *selection = Selection::root();
                }
                return;
            };
            let (handle, depth) = self.rows.get(index);
            let object = scene.get(handle).expect("the rows follow the scene");
            let overridden =
                object.kind() == ObjectKind::Part && *object.properties() != Default::default();
            let Kind { icon, color, .. } = kind_of(object, scene);
            let mut row = Row::new(object.name())
                .indent(depth + 1)
                .fold(
                    scene
                        .has_children(handle)
                        .then(|| self.rows.is_unfolded(handle)),
                )
                .icon(icon)
                .selected(selection.contains(handle))
                .faint(!object.active());
            if overridden || object.kind() == ObjectKind::Instance {
                row = row.icon(icon.filled()).icon_color(LINKED);
            }
            if let Some(color) = color {
                row = row.icon_color(color);
            }
            let row = ui.add(row);
            if row.hovered() {
                self.hovered = Some(handle);
            }
            if row.toggled {
                folded = Some(handle);
            } else if row.clicked() {
                clicked = Some(handle);
            }
        });
        self.has_pointer = blank.contains_pointer();

        if let Some(handle) = clicked {
            *selection = self.after_click(ui, handle, selection);
        } else if blank.clicked() {
            *selection = Selection::default();
        }
        if let Some(handle) = folded {
            self.rows.toggle(handle);
            ui.request_frame();
        }
        self.seen = selection.clone();
    }

    fn after_click(&mut self, ui: &Ui, handle: Handle, selection: &Selection) -> Selection {
        let modifiers = ui.input().modifiers();
        let anchor = self.anchor.filter(|_| modifiers.shift());
        if let Some(range) = anchor.and_then(|anchor| self.rows.between(anchor, handle)) {
            return range.into_iter().collect();
        }
        self.anchor = Some(handle);
        if modifiers.ctrl() {
            selection.toggled(handle)
        } else {
            Selection::from_iter([handle])
        }
    }
}
