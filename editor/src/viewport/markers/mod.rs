//! What the editor draws over the world to show what has no triangles: dots, names and wireframes.

mod bones;
pub(crate) mod colleagues;
mod colliders;
mod feet;
mod figures;
mod index;
mod kinds;
mod labels;
mod mark;
mod probes;
mod reach;
mod rings;
mod selected;
pub(crate) mod settings;
pub(crate) mod spot;

use dh_engine::{Game, Verb, lines, reply};
use dh_geometry::{Aabb, Camera};
use dh_world::Handle;
use glam::{Vec2, Vec3};
use halcyon::{Rect, Style, Ui};
use serde_json::{Value, json};

use crate::features::Feature;
use crate::lighting::Dots;
use crate::selection::Selection;
use bones::Bones;
pub(crate) use bones::SHOWN as SHOWS_BONES;
use colliders::Colliders;
use figures::Subject;
use index::{Entry, Index};
use kinds::Drawing;
pub(crate) use kinds::{GizmoKind, KINDS, PickShape};
pub(crate) use lines::{Lens, Lines, Offcuts, Stroke};
use mark::{Mark, Naming, mark, subject};
pub(crate) use reach::Reach;
use rings::Ring;
use selected::Selected;
pub(crate) use settings::SELECTION_OUTLINE;

pub(crate) const FEATURE: Feature = Feature {
    preferences: &[
        settings::PREFERENCES,
        kinds::PREFERENCES,
        bones::PREFERENCES,
        colliders::PREFERENCES,
    ],
    verbs: &[Verb {
        name: "editor.markers",
        usage: "",
        help: "Prints the markers that were last drawn, and how many lines and probes were drawn with them.",
        run: |editor, game, _| reply(&editor.viewport.picker.targets.markers.report(game)),
    }],
    ..Feature::EMPTY
};

/// The most markers that are shown: the selection's, and then the nearest.
const MOST_MARKS: usize = 1024;
/// No further marker gets its figure once this many lines have been drawn for figures.
const MOST_FIGURE_LINES: usize = 16_384;
/// A figure can reach this many metres into the picture from a dot outside it.
const FIGURE_MARGIN: f32 = 2.0;
const FIGURE_WIDTH: f32 = 1.25;
/// The opacity of a figure whose object is not selected.
const RESTING: f32 = 0.7;

/// Whether an object is hidden in this editor.
type Hidden<'a> = &'a dyn Fn(Handle) -> bool;

/// What a kind that is drawn once a frame is given.
struct Overlay<'a> {
    game: &'a Game,
    selection: &'a Selection,
    hidden: Hidden<'a>,
    selected_shapes: &'a [Handle],
    colliders: &'a mut Colliders,
    dots: &'a mut Dots,
    edges_spent: usize,
    has_drawn_selected_colliders: bool,
}

#[derive(Default)]
pub(crate) struct Markers {
    /// Whether the clean view has taken them all away.
    withheld: bool,
    /// Whether a rectangle is being dragged out, which the selection's colliders would hide.
    pub(super) sweeping: bool,
    index: Index,
    selected: Selected,
    bones: Bones,
    colliders: Colliders,
    pub(super) dots: Dots,
    /// What the pointer is over in the Hierarchy.
    row: Option<Handle>,
    /// Scratch: what is in reach, with its distance. That of the selection is below zero.
    near: Vec<(f32, Handle)>,
    plates: Vec<Rect>,
    drawn: Vec<Mark>,
    lines_drawn: usize,
}

/// The box around an object's marker, if that has a size in the world.
pub(super) fn body_bounds(handle: Handle, game: &Game) -> Option<Aabb> {
    let entry = index::entry(handle, game)?;
    match (entry.kind.body)(&subject(&entry, game)?) {
        PickShape::Ball { .. } => None,
        PickShape::Box { world } | PickShape::Volume { world } => {
            Some(Aabb::from_center_size(Vec3::ZERO, Vec3::ONE).transformed(&world))
        }
    }
}

impl Markers {
    /// While they are `withheld`, none is drawn and none can be picked.
    pub(crate) fn withhold(&mut self, withheld: bool) {
        self.withheld = withheld;
        if withheld {
            self.drawn.clear();
            (self.lines_drawn, self.dots.drawn) = (0, 0);
        }
    }

    /// The markers that a camera is shown, each with what a click on it lands on.
    pub(super) fn seen_from<'a>(
        &'a mut self,
        game: &'a Game,
        camera: &Camera,
        hidden: Hidden,
    ) -> impl Iterator<Item = (Handle, PickShape)> + use<'a> {
        let reach = Reach::new(*camera, game);
        self.gather(game, &reach, hidden);
        let markers = &*self;
        markers.near.iter().filter_map(move |near| {
            let entry = markers.index.get(near.1)?;
            let shape = mark(entry, game, &reach)?.shape;
            Some((
                entry.handle,
                markers.dot_alone(entry, game, &reach).unwrap_or(shape),
            ))
        })
    }

    /// The objects whose markers were last drawn.
    pub(super) fn drawn(&self) -> impl Iterator<Item = Handle> {
        let marks = self
            .drawn
            .iter()
            .filter(|mark| mark.naming == Naming::IfRoom);
        marks.map(|mark| mark.handle)
    }

    /// The bone whose dot was last drawn under a point of the view, and how far away it is.
    pub(super) fn bone_under(&self, pointer: Vec2, game: &Game) -> Option<(Handle, f32)> {
        bones::under(&self.drawn, pointer, game)
    }

    /// Marks the view position of a rig, or with `None` of none.
    pub(super) fn mark_eye(&mut self, eye: Option<(Handle, Vec3)>) {
        self.bones.eye = eye;
    }

    /// Rings the marker of the Hierarchy row that the pointer is over.
    pub(super) fn hover_row(&mut self, ui: &mut Ui, row: Option<Handle>) {
        let row = row.filter(|row| self.index.get(*row).is_some() || self.bones.holds(*row));
        if std::mem::replace(&mut self.row, row) != row {
            ui.request_frame();
        }
    }

    pub(crate) fn draw(
        &mut self,
        ui: &mut Ui,
        game: &Game,
        selection: &Selection,
        hovered: Option<Handle>,
        hidden: Hidden,
    ) {
        self.follow(game);
        self.selected.follow(selection, &self.index, game);
        self.bones.follow(selection, game);
        let (camera, rect) = (game.view.camera, game.view.rect());
        let reach = Reach::new(camera, game);
        self.gather(game, &reach, hidden);
        self.make_marks(game, &reach, selection, self.row.or(hovered));
        self.list_volumes(game, hidden);
        self.lines_drawn = 0;
        if !game.preferences.on(&settings::ENABLED) {
            return;
        }
        ui.canvas(Style::new().at(rect), |painter| {
            let mut lines = Lines::new(painter, Lens { camera, rect });
            let mut overlay = Overlay {
                game,
                selection,
                hidden,
                selected_shapes: match self.sweeping {
                    true => &[],
                    false => &self.selected.shapes,
                },
                colliders: &mut self.colliders,
                dots: &mut self.dots,
                edges_spent: 0,
                has_drawn_selected_colliders: false,
            };
            for kind in KINDS.iter().filter(|kind| game.preferences.on(kind.shape)) {
                if let Drawing::Overlay(draw) = kind.drawing {
                    draw(&mut lines, &mut overlay);
                }
            }
            self.draw_figures(&mut lines, game);
            // The selection comes first in the list, and lies over the hovered ring.
            for mark in self.drawn.iter().rev() {
                rings::draw(&mut lines, mark, game);
            }
            feet::draw(&mut lines, game, selection, hovered);
            let (others, in_hand) = (self.drawn.len(), (selection, self.row.or(hovered)));
            (self.bones).draw((&mut lines, &mut self.drawn), game, in_hand, hidden);
            // Bones lie over the other dots, and their names are placed first.
            self.drawn.rotate_left(others);
            self.lines_drawn = lines.drawn;
            labels::dots(painter, &self.drawn, game);
            labels::names(painter, &mut self.drawn, &mut self.plates, game);
        });
    }

    fn follow(&mut self, game: &Game) {
        if self.index.follow(game) {
            self.colliders = Colliders::default();
        }
    }

    /// Fills `near`, nearest first.
    fn gather(&mut self, game: &Game, reach: &Reach, hidden: Hidden) {
        self.follow(game);
        self.near.clear();
        let preferences = &game.preferences;
        if self.withheld || !preferences.on(&settings::ENABLED) {
            return;
        }
        let shown: [bool; KINDS.len()] =
            std::array::from_fn(|row| preferences.on(KINDS[row].shape));
        let is_shown = |entry: &Entry| shown[entry.row] && !hidden(entry.handle);
        let Selected { pinned, marked, .. } = &self.selected;
        let margin = FIGURE_MARGIN.max(2.0 * preferences.number(&settings::CAMERA_CONE));
        self.index.overlapping(&reach.region(), |entry| {
            let (distance, bounds) = (reach.distance(&entry.bounds), &entry.bounds);
            if distance < reach.metres
                && reach.may_show(bounds.center(), bounds.size().length() / 2.0 + margin)
                && is_shown(entry)
                && !(marked.contains(&entry.handle) && pinned.contains(&entry.handle))
            {
                self.near.push((distance, entry.handle));
            }
        });
        let pinned = pinned.iter().filter_map(|handle| self.index.get(*handle));
        let pinned = pinned.filter(|entry| is_shown(entry)).zip(0_u16..);
        (self.near)
            .extend(pinned.map(|(entry, place)| (-1.0 / f32::from(place + 1), entry.handle)));
        reach::keep_first(&mut self.near, MOST_MARKS, |near| (near.0, near.1.index()));
    }

    fn make_marks(
        &mut self,
        game: &Game,
        reach: &Reach,
        selection: &Selection,
        hovered: Option<Handle>,
    ) {
        let active = selection.active().filter(|_| selection.members().len() > 1);
        self.drawn.clear();
        self.drawn
            .extend(self.near.iter().filter_map(|&(distance, handle)| {
                let mut mark = mark(self.index.get(handle)?, game, reach)?;
                mark.ring = match self.selected.marked.contains(&handle) {
                    true if active == Some(handle) => Some(Ring::Active),
                    true => Some(Ring::Selected),
                    false => (hovered == Some(handle)).then_some(Ring::Hovered),
                };
                if mark.ring.is_none() {
                    mark.opacity = reach::opacity(distance, reach.metres, &game.preferences);
                }
                Some(mark)
            }));
    }

    fn draw_figures(&self, lines: &mut Lines, game: &Game) {
        let limit = lines.drawn + MOST_FIGURE_LINES;
        for mark in &self.drawn {
            let selected = mark.ring.is_some_and(|ring| ring != Ring::Hovered);
            if lines.drawn < limit
                && let Some(entry) = self.index.get(mark.handle)
                && let Some(figure) = entry.kind.figure
                && let Some(subject) = subject(entry, game)
            {
                let opacity = if selected {
                    1.0
                } else {
                    RESTING * mark.opacity
                };
                lines.stroke = Stroke::new(FIGURE_WIDTH, mark.color).faded(opacity);
                figure(
                    lines,
                    &Subject {
                        selected,
                        ..subject
                    },
                );
            }
        }
    }

    fn report(&self, game: &Game) -> Value {
        let marks = self
            .drawn
            .iter()
            .filter(|mark| game.scene().get(mark.handle).is_some());
        let marks = marks.map(|mark| {
            json!({
                "id": game.scene().id(mark.handle).as_str(),
                "kind": KINDS[mark.row].name,
                "dot": mark.pixel,
                "opacity": mark.opacity,
                "color": [mark.color.red, mark.color.green, mark.color.blue],
                "size": mark.size,
                "ring": mark.ring,
                "label": mark.plate.map(|plate| [plate.min, plate.max]),
            })
        });
        json!({ "markers": marks.collect::<Vec<Value>>(), "lines": self.lines_drawn, "probes": self.dots.drawn })
    }
}
