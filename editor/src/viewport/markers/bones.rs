//! The dots of the bones of the rigs in hand: which there are, which are named, and which a pixel is on.

use dh_content::SpringShape;
use dh_engine::{Game, Preference, preferences};
use dh_world::{Capsule, Handle};
use glam::{Affine3A, Vec2, Vec3};
use halcyon::Color;
use rustc_hash::FxHashSet;

use super::lines::{Lens, Lines, Stroke};
use super::mark::{Mark, Naming};
use super::{FIGURE_WIDTH, Hidden, KINDS, PickShape};
use crate::hierarchy::SELECTION_COLOR;
use crate::selection::Selection;

preferences! {
    pub(super) const PREFERENCES;
    /// Whether a selected rig shows a dot on each bone. Off, bones are selected from the Hierarchy alone.
    pub(crate) SHOWN: bool = Preference::switch("client.editor.boneGizmos", true);
    /// Whether any bone shows its name.
    pub(super) NAMES: bool = Preference::switch("client.editor.gizmos.bones.label", true);
    /// A bone's dot and name.
    COLOR: Color = Preference::color("client.editor.boneMarkerColor", [255, 190, 120, 255]);
    /// The dot and name of the bone under the pointer.
    HOVER_COLOR: Color = Preference::color("client.editor.boneHoverColor", [224, 120, 32, 255]);
    /// The dot and name of a selected bone. While it is transparent, the selection's hue is used.
    SELECT_COLOR: Color = Preference::color("client.editor.boneSelectColor", [0; 4]);
    /// Whether the selected bones, and those that they hang from, show their names.
    SELECTED_NAMES: bool = Preference::switch("client.editor.selectedLabels", true);
    /// How much larger the dot and name of the bone under the pointer are.
    HOVER_SCALE: f32 = Preference::number("client.editor.boneHoverScale", 1.5, 1.0, 4.0);
    /// How far from a bone's dot the pointer still takes it, in interface pixels.
    PICK_RADIUS: f32 = Preference::number("client.editor.bonePickRadiusPx", 8.0, 1.0, 64.0);
    /// Whether every bone shows its name.
    ALL_NAMES: bool = Preference::switch("client.editor.boneLabelsAll", false);
}

/// No further rig gets its dots once there are this many.
const MOST_BONES: usize = 2048;
const LINK_OPACITY: f32 = 0.45;

#[derive(Default)]
pub(super) struct Bones {
    made_from: Option<(Selection, u64, u64)>,
    bones: Vec<Handle>,
    /// The selected ones, and those that they hang from.
    chains: FxHashSet<Handle>,
    colliders: Vec<(Handle, SpringShape)>,
    /// The rig whose view position is being set, and where that is.
    pub eye: Option<(Handle, Vec3)>,
}

/// The row of bones in the table of kinds.
pub(super) fn row() -> usize {
    let row = KINDS.iter().position(|kind| kind.name == NAME);
    row.expect("the table has a row for bones")
}

pub(super) const NAME: &str = "Bones";

/// The bone whose dot is nearest to the pointer, if any is near enough. Depth only breaks a tie.
pub(super) fn under(marks: &[Mark], pointer: Vec2, game: &Game) -> Option<(Handle, f32)> {
    let (row, scene) = (row(), game.scene());
    let radius = game.preferences.number(&PICK_RADIUS);
    let offered = marks.iter().filter(|mark| {
        let is_there = scene.get(mark.handle).is_some_and(|it| it.is_bone());
        mark.row == row && is_there && !scene.is_locked(mark.handle)
    });
    offered
        .filter_map(|mark| Some((mark.pixel?.distance(pointer), mark)))
        .filter(|(apart, _)| *apart <= radius)
        .min_by(|a, b| (a.0.total_cmp(&b.0)).then(a.1.distance.total_cmp(&b.1.distance)))
        .map(|(_, mark)| (mark.handle, mark.distance))
}

impl Bones {
    pub(super) fn follow(&mut self, selection: &Selection, game: &Game) {
        let scene = game.scene();
        let now = (
            selection.clone(),
            scene.edit_version(),
            scene.structure_version(),
        );
        if self.made_from.replace(now) == self.made_from {
            return;
        }
        self.bones.clear();
        self.chains.clear();
        self.colliders.clear();
        let mut seen = FxHashSet::default();
        for &member in selection.members().iter().rev() {
            if scene.get(member).is_some_and(|it| it.is_bone()) {
                self.chains.insert(member);
                self.chains.extend(scene.hangs_from(member));
            }
            self.colliders.extend(scene.spring_shapes(member).found);
            let armature = scene.armature(member);
            let Some(armature) =
                armature.filter(|it| self.bones.len() < MOST_BONES && !seen.contains(it))
            else {
                continue;
            };
            seen.insert(armature);
            for joint in scene.joints(armature) {
                let Some(object) = scene.get(joint).filter(|_| seen.insert(joint)) else {
                    continue;
                };
                self.bones
                    .extend((object.is_bone() && object.active()).then_some(joint));
            }
        }
        self.bones.truncate(MOST_BONES);
    }

    pub(super) fn holds(&self, handle: Handle) -> bool {
        self.bones.contains(&handle)
    }

    /// Adds the marks, the one that lies on top first, and draws the lines under them.
    pub(super) fn draw(
        &self,
        (lines, marks): (&mut Lines, &mut Vec<Mark>),
        game: &Game,
        (selection, hovered): (&Selection, Option<Handle>),
        hidden: Hidden,
    ) {
        let (scene, preferences, lens) = (game.scene(), &game.preferences, lines.lens);
        let stated = [&SELECT_COLOR, &SELECTION_COLOR].map(|it| preferences.color(it));
        let stated = stated.into_iter().find(|it| it.alpha > 0.0);
        let (chosen, row) = (stated.unwrap_or(lines.painter.theme().accent), row());
        marks.extend(self.eye.map(|(rig, at)| Mark {
            naming: Naming::Titled("View Position"),
            ..dot(rig, row, at, chosen, &lens)
        }));
        if !preferences.on(&SHOWN) {
            return;
        }
        let (first, resting) = (marks.len(), preferences.color(&COLOR));
        let (names_all, names_chains) =
            (preferences.on(&ALL_NAMES), preferences.on(&SELECTED_NAMES));
        lines.place(Affine3A::IDENTITY);
        lines.stroke = Stroke::new(FIGURE_WIDTH, resting).faded(LINK_OPACITY);
        for &bone in self.bones.iter().filter(|it| !hidden(**it)) {
            let Some(at) = scene.get(bone).map(|it| it.pivot()) else {
                continue;
            };
            let above = scene.hangs_from(bone).next().and_then(|it| scene.get(it));
            if let Some(above) = above.filter(|it| it.is_bone()) {
                lines.line(above.pivot(), at);
            }
            let is_hovered = hovered == Some(bone);
            let color = match (selection.contains(bone), is_hovered) {
                (true, _) => chosen,
                (false, true) => preferences.color(&HOVER_COLOR),
                (false, false) => resting,
            };
            let is_named = is_hovered || names_all || (names_chains && self.chains.contains(&bone));
            marks.push(Mark {
                size: if is_hovered {
                    preferences.number(&HOVER_SCALE)
                } else {
                    1.0
                },
                naming: if is_named {
                    Naming::Always
                } else {
                    Naming::Never
                },
                ..dot(bone, row, at, color, &lens)
            });
        }
        let rank = |it: &Mark| (hovered != Some(it.handle), !selection.contains(it.handle));
        marks[first..].sort_unstable_by(|a, b| {
            rank(a)
                .cmp(&rank(b))
                .then(a.distance.total_cmp(&b.distance))
        });
        for (bone, shape) in self.colliders.iter().filter(|it| !hidden(it.0)) {
            if let Some(object) = scene.get(*bone) {
                capsule(
                    lines,
                    Capsule::on(object.world(), shape, scene.spring_scale(*bone)),
                );
            }
        }
    }
}

fn dot(handle: Handle, row: usize, at: Vec3, color: Color, lens: &Lens) -> Mark {
    let is_ahead = (at - lens.camera.eye).dot(lens.camera.forward()) > 0.0;
    Mark {
        handle,
        row,
        shape: PickShape::Ball {
            center: at,
            radius: 0.0,
        },
        distance: at.distance(lens.camera.eye),
        opacity: 1.0,
        color,
        size: 1.0,
        naming: Naming::Never,
        ring: None,
        pixel: lens
            .project(at)
            .filter(|it| is_ahead && lens.rect.contains(*it)),
        plate: None,
    }
}

fn capsule(
    lines: &mut Lines,
    Capsule {
        ends: [from, to],
        radius,
    }: Capsule,
) {
    let along = (to - from).normalize_or(Vec3::Y);
    let (across, beside) = along.any_orthonormal_pair();
    let [along, across, beside] = [along, across, beside].map(|it| it * radius);
    for (end, outward) in [(from, -along), (to, along)] {
        lines.arc(end, across, beside, 1.0);
        lines.arc(end, across, outward, 0.5);
        lines.arc(end, beside, outward, 0.5);
    }
    for side in [across, -across, beside, -beside] {
        lines.line(from + side, to + side);
    }
}
