//! The shape that each kind of marker is picked by, and the lines that are drawn around it.

use dh_content::{CameraLens, Description, Light, LightKind, Volume, WaterZone};
use dh_engine::Preferences;
use dh_geometry::Projection;
use dh_world::{Object, PawnState};
use glam::{Affine3A, Quat, Vec2, Vec3};
use halcyon::Color;

use super::kinds::PickShape;
use super::lines::Lines;
use super::{Overlay, settings};
use crate::kinds::has_place;

/// How long a sun's rays are, in the interface's pixels.
const SUN_RAYS: f32 = 110.0;
/// A flat volume is given this many metres of thickness, so that a ray can be taken into it.
const THINNEST: f32 = 0.001;
/// The opacity of the lines that only help to read the others.
const FAINT: f32 = 0.4;

/// One marked object.
pub(super) struct Subject<'a> {
    pub object: &'a Object,
    /// The component that it is marked for.
    pub component: &'a Description,
    pub preferences: &'a Preferences,
    /// How many metres its dot spans, where it stands.
    pub dot: f32,
    pub selected: bool,
}

impl Subject<'_> {
    /// Its frame without its scale.
    fn frame(&self) -> Affine3A {
        let (_, rotation, _) = self.object.world().to_scale_rotation_translation();
        let rotation = glam::Vec4::from(rotation).try_normalize();
        let rotation = rotation.map_or(Quat::IDENTITY, Quat::from_vec4);
        Affine3A::from_rotation_translation(rotation, self.object.pivot())
    }

    /// Its frame with only its heading, since a body stands upright.
    fn upright(&self) -> Affine3A {
        let ahead = self.object.world().transform_vector3(Vec3::NEG_Z);
        let heading = Quat::from_rotation_y((-ahead.x).atan2(-ahead.z));
        Affine3A::from_rotation_translation(heading, self.object.pivot())
    }
}

pub(super) fn ball(subject: &Subject) -> PickShape {
    let radius = subject.preferences.number(&settings::PICK_RADIUS);
    PickShape::Ball {
        center: subject.object.pivot(),
        radius: radius.max(subject.dot / 2.0),
    }
}

pub(super) fn turned_box(subject: &Subject) -> PickShape {
    let side = subject.preferences.number(&settings::MARKER_SIZE);
    let world = subject.frame() * Affine3A::from_scale(Vec3::splat(side.max(subject.dot)));
    PickShape::Box { world }
}

/// The box around a standing body, and around the dot at its feet.
pub(super) fn hull(subject: &Subject) -> PickShape {
    let width = subject.dot.max(2.0 * PawnState::RADIUS);
    let size = Vec3::new(width, PawnState::HEIGHT + subject.dot, width);
    let middle = Affine3A::from_translation(Vec3::Y * PawnState::HEIGHT / 2.0);
    let world = subject.upright() * middle * Affine3A::from_scale(size);
    PickShape::Box { world }
}

pub(super) fn region(subject: &Subject) -> PickShape {
    let world = region_frame(subject);
    PickShape::Volume { world }
}

fn region_frame(subject: &Subject) -> Affine3A {
    let Subject {
        object, component, ..
    } = subject;
    let volume = component.marker.as_ref().and_then(|it| it.volume.as_ref());
    let size = match volume {
        Some(Volume::Field(key)) => {
            let carried = object
                .components()
                .iter()
                .find(|it| it.kind == component.kind);
            let stated = carried.and_then(|carried| carried.fields.get(key));
            let default = component.field(key).map(|field| &field.default);
            stated.or(default).and_then(|size| size.as_vec3())
        }
        _ => None,
    };
    let world = object.world() * Affine3A::from_scale(size.unwrap_or(Vec3::ONE));
    if world.inverse().is_finite() {
        return world;
    }
    let sides = Vec3::AXES.map(|axis| world.transform_vector3(axis).length().max(THINNEST));
    let turn = object.properties().pose.quat();
    Affine3A::from_scale_rotation_translation(sides.into(), turn, object.pivot())
}

pub(super) fn cage(lines: &mut Lines, subject: &Subject) {
    lines.place(region_frame(subject));
    lines.cube();
}

/// A selected zone's box, which no turn or scale changes, and its outline at the height of its middle.
/// It is around the whole map, so it would be in every picture if it were always drawn.
pub(super) fn water_zone(lines: &mut Lines, subject: &Subject) {
    let zone = (subject.selected).then(|| subject.object.component::<WaterZone>());
    let Some(zone) = zone.flatten() else { return };
    if zone.validate().is_err() {
        lines.stroke.color = lines.painter.theme().danger;
    }
    let center = Affine3A::from_translation(subject.object.pivot());
    lines.place(center * Affine3A::from_scale(zone.extent));
    lines.cube();
    lines.stroke = lines.stroke.faded(FAINT);
    for (side, along) in [(Vec3::X, Vec3::Z), (Vec3::Z, Vec3::X)] {
        for side in [side, -side] {
            lines.line((side - along) / 2.0, (side + along) / 2.0);
        }
    }
}

/// What a selected light reaches.
pub(super) fn light(lines: &mut Lines, subject: &Subject) {
    let light = subject
        .selected
        .then(|| subject.object.component::<Light>());
    let Some(light) = light.flatten() else { return };
    lines.place(subject.frame());
    match light.light {
        LightKind::Point => sphere(lines, subject.object.pivot(), light.range),
        LightKind::Spot => {
            cone(lines, light.range, light.outer_angle);
            lines.stroke = lines.stroke.faded(FAINT);
            cone(lines, light.range, light.inner_angle.min(light.outer_angle));
            lines.line(Vec3::ZERO, Vec3::NEG_Z * light.range);
        }
        LightKind::Directional => {
            let (camera, size) = (lines.lens.camera, lines.lens.rect.size().max(Vec2::ONE));
            let length = SUN_RAYS * camera.metres_per_pixel(subject.object.pivot(), size);
            let (across, up) = (Vec3::X * length / 5.0, Vec3::Y * length / 5.0);
            lines.arc(Vec3::ZERO, across, up, 1.0);
            for start in [across, up, -across, -up] {
                lines.line(start, start + Vec3::NEG_Z * length * 0.7);
            }
            let tip = Vec3::NEG_Z * length;
            lines.line(Vec3::ZERO, tip);
            for side in [across, up, -across, -up] {
                lines.line(tip, tip * 0.88 + side / 4.0);
            }
        }
    }
}

/// Three great circles, and from outside, the circle that bounds the sphere as it is seen.
fn sphere(lines: &mut Lines, center: Vec3, radius: f32) {
    let camera = lines.lens.camera;
    let (toward, sine) = match camera.projection {
        Projection::Perspective { .. } => {
            let (toward, distance) = (camera.eye - center).normalize_and_length();
            (toward, radius / distance)
        }
        Projection::Orthographic { .. } => (-camera.forward(), 0.0),
    };
    lines.place(Affine3A::from_translation(center));
    if sine < 1.0 {
        let (one, other) = toward.any_orthonormal_pair();
        let rim = radius * (1.0 - sine * sine).sqrt();
        lines.arc(toward * radius * sine, one * rim, other * rim, 1.0);
        lines.stroke = lines.stroke.faded(FAINT);
    }
    for (one, other) in [(Vec3::X, Vec3::Y), (Vec3::Y, Vec3::Z), (Vec3::Z, Vec3::X)] {
        lines.arc(Vec3::ZERO, one * radius, other * radius, 1.0);
    }
}

/// The range is measured along the cone's side, as the light's own falloff is.
fn cone(lines: &mut Lines, range: f32, degrees: f32) {
    let (sine, cosine) = degrees.to_radians().sin_cos();
    let base = Vec3::NEG_Z * range * cosine;
    let (across, up) = (Vec3::X * range * sine, Vec3::Y * range * sine);
    lines.arc(base, across, up, 1.0);
    for side in [across, up, -across, -up] {
        lines.line(Vec3::ZERO, base + side);
    }
}

/// Four rays and the frame that they pierce, in the shape of its picture, with a peak on its top edge.
pub(super) fn frustum(lines: &mut Lines, subject: &Subject) {
    let Some(lens) = subject.object.component::<CameraLens>() else {
        return;
    };
    let depth = subject.preferences.number(&settings::CAMERA_CONE);
    let size = lines.lens.rect.size().max(Vec2::ONE);
    let half = Vec2::new(lens.ratio(size), 1.0) * depth * (lens.fov.to_radians() / 2.0).tan();
    let point = |x: f32, y: f32| (half * Vec2::new(x, y)).extend(-depth);
    let corners = [
        point(-1.0, 1.0),
        point(1.0, 1.0),
        point(1.0, -1.0),
        point(-1.0, -1.0),
    ];
    lines.place(subject.frame());
    for (index, corner) in corners.into_iter().enumerate() {
        lines.line(Vec3::ZERO, corner);
        lines.line(corner, corners[(index + 1) % 4]);
    }
    for side in [-0.2, 0.2] {
        lines.line(point(side, 1.0), point(0.0, 1.3));
    }
}

/// The capsule of the body that will stand there, and an arrow on the floor the way that it faces.
pub(super) fn pawn(lines: &mut Lines, subject: &Subject) {
    let [right, up, back] = Vec3::AXES.map(|axis| axis * PawnState::RADIUS);
    let (hips, head) = (up, Vec3::Y * PawnState::HEIGHT - up);
    lines.place(subject.upright());
    let tip = back * -3.0;
    lines.line(Vec3::ZERO, tip);
    for side in [right, -right] {
        lines.line(tip, tip + back * 0.8 + side * 0.6);
    }
    for (center, outward) in [(hips, -up), (head, up)] {
        lines.arc(center, right, back, 1.0);
        lines.arc(center, right, outward, 0.5);
        lines.arc(center, back, outward, 0.5);
    }
    for side in [right, back, -right, -back] {
        lines.line(hips + side, head + side);
    }
}

/// A small cross where the active object turns and scales about.
pub(super) fn pivot(lines: &mut Lines, overlay: &mut Overlay) {
    let game = overlay.game;
    let active = (overlay.selection.active()).filter(|active| !(overlay.hidden)(*active));
    let object = active.and_then(|active| game.scene().get(active));
    let object = object.filter(|object| has_place(object));
    let Some(at) = object.and_then(|object| game.view.project(object.pivot())) else {
        return;
    };
    let arm = 4.0 * game.preferences.number(&settings::SIZE);
    for (width, color) in [(3.0, Color::BLACK), (1.0, Color::WHITE)] {
        for reach in [Vec2::X * arm, Vec2::Y * arm] {
            lines.painter.line(at - reach, at + reach, width, color);
        }
    }
    lines.drawn += 2;
}
