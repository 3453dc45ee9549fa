//! The handles on the selected body: its profile's, and its points'.

use std::fmt;
use std::sync::Arc;

use dh_content::{Described, FieldType, Property, Water, WaterBody, WaterPoint};
use dh_engine::Game;
use dh_geometry::water::{Body, Kind};
use dh_world::{Edit, Handle, Resolved};
use glam::{Affine3A, Vec3, Vec3Swizzles};
use halcyon::Color;

use super::carving;
use super::draft::{on_surface, trace};
use crate::adding::rounded;
use crate::editor::Editor;
use crate::viewport::tools::{Context, Pen, Pointer, Rail, Slide, Stroke, readout};

/// How many pixels from a handle the pointer still takes it.
const REACH: f32 = 14.0;
/// The most metres that the schema admits for a half-width or a depth.
const MOST: f32 = 1000.0;
/// The share of the last span by which the handle that lengthens a river stands beyond its end.
const ONWARD: f32 = 0.35;

/// A handle. A number is an index of the body's stations.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Grip {
    /// On the right of the curve at 1, and on the left at -1.
    Bank(usize, f32),
    Bed(usize),
    Point(usize),
    /// It makes a point, which will have this index.
    Gap(usize),
}

/// The selection's active member, if it is a body that may be changed.
pub(super) fn selected<'a>(editor: &Editor, game: &'a Game) -> Option<&'a Resolved> {
    let handle = editor.selection.active()?;
    let is_free = !game.scene().is_locked(handle) && !editor.viewport.hiding.is_hidden(handle);
    game.waters().body_of(handle).filter(|_| is_free)
}

/// The side of a closed curve that the water is on, as a [`Grip::Bank`] has it.
pub(super) fn wet_side(body: &Body) -> Option<f32> {
    let points = body
        .spline()
        .filter(|_| body.kind() != Kind::River)?
        .points();
    let next = points.iter().cycle().skip(1);
    let turn = |(a, b): (&Vec3, &Vec3)| (*a - points[0]).xz().perp_dot((*b - points[0]).xz());
    let is_inside_right = points.iter().zip(next).map(turn).sum::<f32>() > 0.0;
    Some([-1.0, 1.0][usize::from(is_inside_right == (body.kind() == Kind::Lake))])
}

/// The handles of the Profile sub-tool, or of Points, each with its place.
fn all(body: &Body, is_profile: bool) -> impl Iterator<Item = (Grip, Vec3)> {
    let (count, wet) = (body.stations().len(), wet_side(body));
    let of_station = move |index: usize| match (is_profile, wet) {
        (true, None) => [
            Grip::Bank(index, 1.0),
            Grip::Bank(index, -1.0),
            Grip::Bed(index),
        ]
        .map(Some),
        (true, Some(way)) => [Some(Grip::Bank(index, way)), Some(Grip::Bed(index)), None],
        (false, _) => {
            let start = (index == 0 && wet.is_none()).then_some(Grip::Gap(0));
            [Some(Grip::Point(index)), Some(Grip::Gap(index + 1)), start]
        }
    };
    let grips = (0..count).flat_map(of_station).flatten();
    let has_room = move |grip: &Grip| !matches!(grip, Grip::Gap(_)) || count < Body::MOST_POINTS;
    (grips.filter(has_room)).map(move |grip| (grip, grip.place(body, wet)))
}

pub(super) fn under(pointer: &Pointer, body: &Body, is_profile: bool) -> Option<Grip> {
    let reach = pointer.reach.max(REACH);
    Pointer { reach, ..*pointer }.nearest(all(body, is_profile))
}

pub(super) fn draw(
    pen: &mut Pen,
    body: &Body,
    is_profile: bool,
    lit: [Option<Grip>; 2],
    ink: Color,
) {
    let (stroke, wet) = (Stroke::new(1.5, ink), wet_side(body));
    trace(pen, body, stroke);
    for index in (0..body.stations().len()).filter(|_| is_profile) {
        let [shore, bed] = [Grip::Point(index), Grip::Bed(index)].map(|it| it.place(body, wet));
        for way in [-1.0, 1.0]
            .into_iter()
            .filter(|it| wet.is_none_or(|wet| wet == *it))
        {
            let bank = Grip::Bank(index, way).place(body, wet);
            pen.outline([shore, bank, bed], Stroke::new(1.0, ink).faded(0.7));
        }
    }
    for (grip, place) in all(body, is_profile) {
        let is_lit = lit.contains(&Some(grip));
        match grip {
            Grip::Gap(_) => pen.dot(place, ink.with_alpha(0.35), is_lit),
            Grip::Bed(_) => pen.dot(place, pen.theme().axes[1], is_lit),
            _ => pen.dot(place, ink, is_lit),
        }
    }
}

impl Grip {
    fn place(self, body: &Body, wet: Option<f32>) -> Vec3 {
        let (spline, stations) = (body.spline().expect("it has stations"), body.stations());
        let onward = |end: usize, inner: usize| {
            let [end, inner] = [end, inner].map(|it| stations[it].position);
            end + (end - inner) * ONWARD
        };
        let point = match self {
            Self::Bank(index, way) => {
                let station = &stations[index];
                station.position + spline.frame(index as f32).side * way * station.half_width
            }
            Self::Bed(index) => {
                let top = Self::Bank(index, wet.unwrap_or(0.0)).place(body, wet);
                return top - Vec3::Y * stations[index].depth;
            }
            Self::Point(index) => stations[index].position,
            Self::Gap(0) => onward(0, 1),
            Self::Gap(index) if index > spline.spans() => onward(index - 1, index - 2),
            Self::Gap(index) => spline.frame(index as f32 - 0.5).position,
        };
        on_surface(body, point)
    }
}

/// A handle in the hand. All is worked out from the body as it was at the press.
pub(super) struct Held {
    pub grip: Grip,
    object: Handle,
    world: Affine3A,
    water: Water,
    began: Vec<WaterPoint>,
    /// Of the point in hand, among those.
    index: usize,
    slide: Slide,
    is_for_all: bool,
    stated: WaterBody,
    body: Arc<Body>,
    /// Whether those have changed since they were sent.
    is_unsent: bool,
}

impl Held {
    pub(super) fn take(cx: &mut Context, mut grip: Grip, pointer: &Pointer) -> Option<Self> {
        let Resolved {
            object,
            body,
            water,
            ..
        } = selected(cx.editor, cx.game)?.clone();
        let (world, mut stated) = (cx.scene().get(object))
            .and_then(|it| Some((it.world(), it.component::<WaterBody>()?)))?;
        let (spline, anchor) = (body.spline()?, grip.place(&body, wet_side(&body)));
        let (Grip::Bank(station, _)
        | Grip::Bed(station)
        | Grip::Point(station)
        | Grip::Gap(station)) = grip;
        let index = (spline.sources().get(station).copied()).unwrap_or(stated.points.len());
        let has_shift = pointer.modifiers.shift();
        let (label, rail) = match grip {
            Grip::Bank(_, way) => {
                let side = spline.frame(station as f32).side * way;
                ("Edit Water Profile", Rail::Axis(side))
            }
            Grip::Bed(_) => ("Edit Water Profile", Rail::Axis(Vec3::NEG_Y)),
            Grip::Point(_) if has_shift => ("Move Water Point", Rail::Axis(Vec3::Y)),
            Grip::Point(_) => ("Move Water Point", Rail::Plane(Vec3::Y)),
            Grip::Gap(_) => ("Add Water Point", Rail::Plane(Vec3::Y)),
        };
        let is_new = matches!(grip, Grip::Gap(_));
        if is_new {
            let position = rounded(world.inverse().transform_point3(anchor), 0.0);
            let point = between(&stated.points, index, body.kind() != Kind::River);
            stated
                .points
                .insert(index, WaterPoint { position, ..point });
            grip = Grip::Point(station);
        }
        cx.begin(label);
        // Level water has one height, so its points rise together.
        let is_for_all = match grip {
            Grip::Point(_) => rail == Rail::Axis(Vec3::Y) && body.kind() != Kind::River,
            _ => has_shift,
        };
        let mut held = Self {
            grip,
            object,
            world,
            water,
            began: stated.points.clone(),
            index,
            slide: Slide::begin(anchor, rail, pointer),
            is_for_all,
            stated,
            body,
            is_unsent: false,
        };
        if is_new {
            held.state(held.began.clone());
        }
        Some(held)
    }

    pub(super) fn follow(&mut self, cx: &mut Context, pointer: &Pointer) {
        if pointer.has_travelled {
            let offset = self.slide.follow(pointer);
            let changed = |(index, point): (usize, &WaterPoint)| match self.is_for_all
                || index == self.index
            {
                true => self.moved(point, offset),
                false => point.clone(),
            };
            if !self
                .began
                .iter()
                .enumerate()
                .map(changed)
                .eq(self.stated.points.iter().cloned())
            {
                self.state(self.began.iter().enumerate().map(changed).collect());
            }
        }
        // A carve states what differs from the scene, so the scene must have heard of the last one.
        if self.is_unsent && cx.game.is_settled() {
            let Some(shown) = cx.game.waters().body_of(self.object) else {
                return cx.cancel();
            };
            let areas = self.body.changes_from(&shown.body, self.body.bank());
            let held = (&self.stated, &self.body);
            let mut edits = carving::during_drag(cx.game, self.object, held, &areas);
            edits.push(stating(cx.game, self.object, &self.stated));
            self.is_unsent = false;
            cx.preview(edits);
        }
    }

    pub(super) fn let_go(self, cx: &mut Context) {
        let last = (self.is_unsent).then(|| stating(cx.game, self.object, &self.stated));
        cx.commit(Vec::from_iter(last), Vec::new());
    }

    pub(super) fn readout(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let point = &self.stated.points[self.index];
        let height = self.world.transform_point3(point.position).y;
        let (name, metres) = match self.grip {
            Grip::Bank(..) => ("Half width", point.half_width),
            Grip::Bed(_) => ("Depth", point.depth),
            _ => ("Height", on_surface(&self.body, Vec3::Y * height).y),
        };
        write!(out, "{name} {} m", readout::rounded(metres))
    }

    /// Takes these points, unless they make no body, or two of them would become one.
    fn state(&mut self, points: Vec<WaterPoint>) {
        let stated = WaterBody {
            points,
            ..self.stated.clone()
        };
        let body = stated.resolve(self.world, &self.water);
        let least = self.body.stations().len();
        if let Some(body) = body.ok().filter(|it| it.stations().len() >= least) {
            (self.stated, self.body) = (stated, Arc::new(body));
            self.is_unsent = true;
        }
    }

    fn moved(&self, point: &WaterPoint, offset: Vec3) -> WaterPoint {
        let (mut point, world) = (point.clone(), self.world);
        let grown = |number: f32, axis: Vec3, scale: f32| {
            (readout::rounded(number + offset.dot(axis) / scale) as f32).clamp(0.0, MOST)
        };
        match (self.grip, self.slide.rail) {
            _ if offset == Vec3::ZERO => {}
            (Grip::Bank(..), Rail::Axis(side)) => {
                let widening = world.x_axis.xz().perp_dot(world.z_axis.xz()).abs().sqrt();
                point.half_width = grown(point.half_width, side, widening);
            }
            (Grip::Bed(_), _) => {
                point.depth = grown(point.depth, Vec3::NEG_Y, world.y_axis.length())
            }
            _ => {
                point.position = rounded(
                    point.position + world.inverse().transform_vector3(offset),
                    0.0,
                )
            }
        }
        point
    }
}

/// The profile halfway between the neighbours that a new point at an index would have.
fn between(points: &[WaterPoint], index: usize, is_closed: bool) -> WaterPoint {
    let before = &points[index.saturating_sub(1)];
    let after = (points.get(index)).unwrap_or(if is_closed { &points[0] } else { before });
    let mean = |one: f32, other: f32| readout::rounded((one + other) / 2.0) as f32;
    WaterPoint {
        half_width: mean(before.half_width, after.half_width),
        depth: mean(before.depth, after.depth),
        ..WaterPoint::default()
    }
}

/// The edit that takes a station out of a body, or why it needs it.
pub(super) fn removing(
    game: &Game,
    object: Handle,
    station: usize,
) -> Option<Result<Edit, String>> {
    let resolved = game.waters().body_of(object)?;
    let index = *resolved.body.spline()?.sources().get(station)?;
    let (world, mut stated) = (game.scene().get(object))
        .and_then(|it| Some((it.world(), it.component::<WaterBody>()?)))?;
    stated.points.remove(index);
    let body = stated.resolve(world, &resolved.water);
    let body = body.map_err(|fault| format!("the point stays: {fault}"));
    Some(body.map(|_| stating(game, object, &stated)))
}

fn stating(game: &Game, object: Handle, stated: &WaterBody) -> Edit {
    let property = Property::Field(WaterBody::KIND.into(), "points".into());
    Edit::set(
        game.scene().id(object).clone(),
        property,
        stated.points.to_value(),
    )
}
