//! The dots that show where a volume's probes stand, each in the light that it was baked with.

use std::f32::consts::PI;

use dh_content::Exposure;
use dh_content::bake::{Probe, ProbeGrid, unpack_light};
use dh_engine::Game;
use dh_geometry::{Camera, Projection};
use dh_world::{Handle, Object, Scene};
use glam::{UVec3, Vec2, Vec3};
use halcyon::{Color, Painter, Rect};

use super::settings::{DOT_BUDGET, DOT_DISTANCE, DOT_SOURCE};

/// A dot's radius in the world, in metres, and its limits in the interface's pixels.
const RADIUS: f32 = 0.09;
const PIXELS: (f32, f32) = (2.0, 9.0);
/// How many probes are looked at for each that the budget allows, since most are out of the picture.
const SEARCHED: f32 = 16.0;
/// The opacity of a dot that something stands in front of.
const BEHIND: f32 = 0.22;

/// The dots of one view. They are worked out again only when something has changed.
#[derive(Default)]
pub(crate) struct Dots {
    /// The volumes whose Show Probes is pressed in.
    pub pinned: Vec<Handle>,
    /// The volumes to show in this frame, each with whether it was asked about by itself.
    pub volumes: Vec<(Handle, bool)>,
    made_of: Vec<(Handle, bool)>,
    made_for: Option<(Camera, Rect, [u64; 3])>,
    /// From far to near.
    dots: Vec<Dot>,
    pub drawn: usize,
}

struct Dot {
    is_asked_about: bool,
    distance: f32,
    position: Vec3,
    pixel: Vec2,
    radius: f32,
    /// Its light from below, and from above.
    colors: [Color; 2],
    is_behind: bool,
}

impl Dots {
    /// `plain` is the colour of a probe that has no baked light.
    pub(crate) fn draw(&mut self, painter: &mut Painter, game: &Game, plain: Color) {
        let scene = game.scene();
        let versions = [
            scene.version(),
            scene.bake_version(),
            game.preferences.revision(),
        ];
        let now = Some((game.view.camera, game.view.rect(), versions));
        if std::mem::replace(&mut self.made_for, now) != now || self.made_of != self.volumes {
            self.made_of.clone_from(&self.volumes);
            self.lay_out(game, plain);
        }
        self.drawn = self.dots.len();
        for dot in &self.dots {
            let [below, above] = dot.colors;
            if dot.is_behind {
                painter.circle(dot.pixel, PIXELS.0, above.with_alpha(BEHIND));
                continue;
            }
            painter.circle(dot.pixel, dot.radius + 1.0, Color::BLACK.with_alpha(0.7));
            painter.circle(dot.pixel, dot.radius, below);
            painter.circle(
                dot.pixel - Vec2::Y * dot.radius * 0.3,
                dot.radius * 0.7,
                above,
            );
        }
    }

    fn lay_out(&mut self, game: &Game, plain: Color) {
        let budget = game.preferences.number(&DOT_BUDGET) as usize;
        self.dots.clear();
        for &(handle, is_asked_about) in &self.volumes {
            if let Some(object) = game.scene().get(handle) {
                gather(&mut self.dots, (object, is_asked_about), game, plain);
            }
            if self.dots.len() > budget {
                self.dots.select_nth_unstable_by(budget, |one, other| {
                    let asked = other.is_asked_about.cmp(&one.is_asked_about);
                    asked.then(one.distance.total_cmp(&other.distance))
                });
                self.dots.truncate(budget);
            }
        }
        (self.dots).sort_unstable_by(|one, other| other.distance.total_cmp(&one.distance));
        for dot in &mut self.dots {
            let ray = game.view.ray(dot.pixel);
            let reach = (dot.position - ray.origin).dot(ray.direction) - RADIUS;
            let blocks = |_, object: &Object| object.visible() && !object.is_transient();
            dot.is_behind = game.scene().cast(&ray, reach, blocks).is_some();
        }
    }
}

/// Adds the probes of one volume that are in the picture and within the distance.
fn gather(
    dots: &mut Vec<Dot>,
    (object, is_asked_about): (&Object, bool),
    game: &Game,
    plain: Color,
) {
    let (scene, preferences, camera) = (game.scene(), &game.preferences, game.view.camera);
    let Some(derived) = scene.probe_grid(object) else {
        return;
    };
    let is_preferred = preferences.text(&DOT_SOURCE) == "baked";
    let baked = baked(object, scene).filter(|(grid, _)| is_preferred || *grid == derived);
    let grid = baked.map_or(derived, |(grid, _)| grid);
    let from = match camera.projection {
        Projection::Perspective { .. } => camera.eye,
        Projection::Orthographic { .. } => {
            camera.eye + (grid.bounds.center() - camera.eye).project_onto(camera.forward())
        }
    };
    let farthest = preferences.number(&DOT_DISTANCE);
    let most = preferences.number(&DOT_BUDGET) * SEARCHED;
    let (reach, [first, end]) = search(&grid, from, farthest, most);
    let gain = gain(object, scene);
    let [across, up, _] = grid.counts.to_array().map(u64::from);
    let span = |axis: usize| u64::from(first[axis])..u64::from(end[axis]);
    let rows = span(2).flat_map(|z| span(1).map(move |y| z * up + y));
    for index in rows.flat_map(|row| span(0).map(move |x| row * across + x)) {
        let position = grid.position(index);
        let distance = position.distance(from);
        let pixel = game.view.project(position);
        let Some(pixel) = pixel.filter(|it| distance <= reach && game.view.rect().contains(*it))
        else {
            continue;
        };
        let probe = baked.and_then(|(_, probes)| probes.get(index as usize));
        let lit = |side: f32| {
            let normal = (camera.up() * side - camera.forward()).normalize();
            probe.map_or(plain, |probe| toned(irradiance(probe, normal) * gain))
        };
        let radius = RADIUS / camera.metres_per_pixel(position, game.view.size());
        dots.push(Dot {
            is_asked_about,
            distance,
            position,
            pixel,
            radius: radius.max(PIXELS.0).min(PIXELS.1),
            colors: [lit(-1.0), lit(1.0)],
            is_behind: false,
        });
    }
}

/// The widest reach about a point whose box holds at most `most` probes, and that box's indices.
fn search(grid: &ProbeGrid, from: Vec3, farthest: f32, most: f32) -> (f32, [UVec3; 2]) {
    let within = |reach: f32| {
        let cell =
            |offset: f32| (from + offset - grid.position(0)) / grid.step().max(Vec3::splat(1e-9));
        let ends = [cell(-reach).ceil(), cell(reach).floor() + 1.0];
        ends.map(|end| end.as_uvec3().min(grid.counts))
    };
    let fits = |reach| {
        let [first, end] = within(reach);
        end.saturating_sub(first).as_vec3().element_product() <= most
    };
    let (mut fitting, mut too_far) = (0.0, farthest * 2.0);
    for _ in 0..16 {
        let middle = (fitting + too_far) / 2.0;
        *(if fits(middle) {
            &mut fitting
        } else {
            &mut too_far
        }) = middle;
    }
    let reach = farthest.min(fitting);
    (reach, within(reach))
}

/// Where a volume's probes were baked, and their light in the set that its zone is in.
fn baked<'a>(object: &Object, scene: &'a Scene) -> Option<(ProbeGrid, &'a [Probe])> {
    let volume = (scene.probes()?.volumes.iter()).find(|it| it.id == *object.id())?;
    let set = scene.set_of(volume.zone.as_ref());
    let probes = volume.sets.get(set as usize).or(volume.sets.first())?;
    Some((volume.grid, probes))
}

/// From a probe's irradiance to what a white ball there would show.
fn gain(volume: &Object, scene: &Scene) -> Vec3 {
    let played = volume.played();
    let strength = played.intensity.unwrap_or(1.0) * f32::from(played.on != Some(false));
    let exposure = scene.settings().section::<Exposure>().stops.exp2();
    // Reinhard's curve is darker in the middle than the picture's own, by about a stop.
    played.color.map_or(Vec3::ONE, |it| it.linear()) * strength * exposure * 2.0 / PI
}

/// Light of any strength as a colour to be looked at, by Reinhard's curve. It is no measurement.
pub(super) fn toned(light: Vec3) -> Color {
    let toned = light / (light + 1.0);
    Color::linear(toned.x, toned.y, toned.z, 1.0)
}

fn irradiance(probe: &Probe, normal: Vec3) -> Vec3 {
    let face = |axis: usize| unpack_light(probe[axis * 2 + usize::from(normal[axis] < 0.0)]);
    (0..3).map(|axis| face(axis) * normal[axis].powi(2)).sum()
}
