//! What the pointer takes in the view: by a click, by clicking again, by a rectangle or from its menu.

pub(crate) mod menu;
mod name;
mod rectangle;
mod targets;

use dh_engine::{Game, Preference, preferences};
use dh_world::Handle;
use glam::{Vec2, Vec3};
use halcyon::{Response, Ui};

use super::hiding::Hiding;
use crate::features::Feature;
use crate::selection::Selection;
use menu::Menu;
pub(crate) use name::{HOVER_NAMES, NAMES_ROW};
use rectangle::Rectangle;
pub(crate) use rectangle::paint as paint_rectangle;
pub(crate) use targets::Targets;

preferences! {
    const PREFERENCES;
    /// How far the pointer may move between two clicks, in interface pixels, for the second to reach deeper.
    CYCLE_THRESHOLD: f32 = Preference::number("client.editor.cycleThreshold", 4.0, 0.0, 64.0);
}

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[
        PREFERENCES,
        menu::PREFERENCES,
        name::PREFERENCES,
        targets::PREFERENCES,
    ],
    actions: &[&NAMES_ROW],
    ..Feature::EMPTY
};

#[derive(Default)]
pub(crate) struct Picker {
    pub targets: Targets,
    menu: Menu,
    rectangle: Rectangle,
    press: Press,
    last_click: Option<Click>,
}

/// What the last left press may become.
#[derive(Clone, Copy, Default, PartialEq)]
enum Press {
    /// It only shut the menu.
    #[default]
    Nothing,
    /// Its drag is a handle's or the camera's.
    Click,
    ClickOrRectangle,
}

struct Click {
    pointer: Vec2,
    stack: Vec<Handle>,
    depth: usize,
}

impl Picker {
    /// Answers the pointer, and returns what a click would take. It is `free` unless the camera or a
    /// handle has it.
    pub(super) fn update(
        &mut self,
        ui: &mut Ui,
        (view, free): (&Response, bool),
        game: &Game,
        hiding: &Hiding,
        selection: &mut Selection,
    ) -> Option<Handle> {
        if view.pressed() {
            self.press = match free && !ui.input().is_touch() {
                _ if self.menu.is_open() => Press::Nothing,
                true => Press::ClickOrRectangle,
                false => Press::Click,
            };
        }
        self.menu.watch(ui, view, game, &mut self.targets, hiding);
        if view.drag_started() && self.press == Press::ClickOrRectangle {
            self.rectangle.begin(view.press_origin());
        }
        let within = |frustum: &_, found: &mut _| self.targets.within(game, hiding, frustum, found);
        self.rectangle.update(ui, view, game, selection, within);

        if self.menu.is_open() {
            return self.menu.subject();
        }
        let pointer = ui.input().pointer();
        let pointer = pointer.filter(|_| free && view.hovered() && !view.dragged())?;
        self.targets.under(game, hiding, pointer);
        self.targets.prefer_bone(game, pointer);
        let clicked = view.clicked() && self.press != Press::Nothing;
        let modifiers = ui.input().modifiers();
        if modifiers.ctrl() || modifiers.shift() {
            let front = self.targets.objects().next()?;
            if clicked {
                *selection = selection.toggled(front);
                self.last_click = None;
            }
            return Some(front);
        }
        if clicked {
            let depth = self.next_depth(pointer, game, selection);
            let stack: Vec<Handle> = self.targets.objects().collect();
            *selection = stack.get(depth).copied().into_iter().collect();
            self.last_click = Some(Click {
                pointer,
                stack,
                depth,
            });
        }
        let depth = self.next_depth(pointer, game, selection);
        self.targets.objects().nth(depth)
    }

    pub(super) fn draw_rectangle(&self, ui: &mut Ui, game: &Game) {
        self.rectangle.draw(ui, game);
    }

    pub(super) fn draw_name(&self, ui: &mut Ui, game: &Game, hovered: Option<Handle>) {
        name::draw(ui, game, hovered.filter(|_| !self.menu.is_open()));
    }

    /// Whether the right-click menu is up, so that a press only shuts it.
    pub(super) fn has_menu(&self) -> bool {
        self.menu.is_open()
    }

    /// Whether a rectangle is being dragged out.
    pub(crate) fn is_sweeping(&self, ui: &Ui) -> bool {
        self.rectangle.is_open(ui)
    }

    /// The selection as it is to be shown: while there is a rectangle, as letting go would leave it.
    pub(super) fn previewing(&self, ui: &Ui, selection: &Selection) -> Selection {
        self.rectangle.preview(ui).unwrap_or(selection).clone()
    }

    /// Where the ray that was last cast met an object, in that object's own frame.
    pub(super) fn point_on(&self, object: Handle, game: &Game) -> Option<Vec3> {
        let world = game.scene().get(object)?.world();
        let point = world
            .inverse()
            .transform_point3(self.targets.point_on(object)?);
        point.is_finite().then_some(point)
    }

    /// One deeper than the last click if nothing has changed since, and otherwise the front.
    fn next_depth(&self, pointer: Vec2, game: &Game, selection: &Selection) -> usize {
        let again = self.last_click.as_ref().filter(|last| {
            let taken = last.stack.get(last.depth);
            last.pointer.distance(pointer) <= game.preferences.number(&CYCLE_THRESHOLD)
                && last.stack.iter().copied().eq(self.targets.objects())
                && taken.is_some_and(|taken| selection.members() == [*taken])
        });
        again.map_or(0, |last| (last.depth + 1) % last.stack.len())
    }
}
