//! A lake, a river or an ocean where it stands, and what it says of each place near it.

use std::fmt::{self, Display, Formatter};

use glam::{Affine2, Affine3A, FloatExt, Mat2, Vec2, Vec3, Vec3Swizzles};

use super::{Area, bowl, smooth};
use crate::Spline;
use crate::spline::{crosses, nearest_on};

/// Metres from the origin along any axis.
const FARTHEST: f32 = 100_000.0;
/// The distance to the shore is known this far into the water, in metres.
const OFFSHORE: f32 = 16.0;
/// Stretches of a river that are this near to being the nearest have a say, so that a bend has no step.
const BLEND: f32 = 0.3;

/// What a body's curve means.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Level water inside a closed curve.
    Lake,
    /// Water along an open curve, at the curve's height.
    River,
    /// Level water outside a closed curve, or with no curve everywhere.
    Ocean,
}

/// A point of a curve, with the profile there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Station {
    /// Where the surface is.
    pub position: Vec3,
    /// Metres from the shore to the full depth, which in a river is its middle.
    pub half_width: f32,
    /// Metres from the surface to the bed.
    pub depth: f32,
}

/// All that is stated of a body, in its own frame.
#[derive(Clone, Debug, PartialEq)]
pub struct Plan {
    /// What its curve means.
    pub kind: Kind,
    /// Its points.
    pub stations: Vec<Station>,
    /// The side of an ocean's square, about its origin.
    pub extent: f32,
    /// Metres beyond the shore in which a carve returns to the ground.
    pub bank: f32,
    /// The share of the way to its bed that a carve takes the ground.
    pub carve: f32,
    /// The unit vector of the current. A river follows its curve instead.
    pub heading: Vec2,
    /// The current's metres a second.
    pub speed: f32,
    /// Its material's multiplier on the waves.
    pub wave_scale: f32,
}

/// Why a plan makes no body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// It has fewer distinct points than this.
    TooFewPoints(usize),
    /// It has more than [`Body::MOST_POINTS`].
    TooManyPoints,
    /// It is too far away, too large, or scaled to nothing.
    OutOfReach,
}

impl Display for Fault {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        match self {
            Self::TooFewPoints(least) => write!(out, "it needs {least} points that lie apart"),
            Self::TooManyPoints => write!(out, "it has more than {} points", Body::MOST_POINTS),
            Self::OutOfReach => write!(out, "it must have a size, and lie within {FARTHEST} m"),
        }
    }
}

/// A body of water in the world.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub(super) plan: Plan,
    spline: Option<Spline>,
    /// The curve in short straight steps. A closed one ends where it starts.
    pub(super) knots: Vec<Station>,
    /// From the square of side 2 to an ocean's.
    square: Affine2,
    /// The height of a lake or an ocean.
    pub(super) level: f32,
    /// Whether a river runs toward its first point, because that end is lower.
    runs_back: bool,
    widest: f32,
    deepest: f32,
    area: Area,
}

/// What one body says of a place.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Reading {
    /// The height of its surface at rest.
    pub level: f32,
    /// Metres from the shore into the water; negative on land. It stops growing 16 m out.
    pub shore: f32,
    /// Metres from the surface to the bed of its profile.
    pub depth: f32,
    /// The profile's half-width.
    pub half_width: f32,
    /// The current, in metres a second.
    pub flow: Vec2,
}

/// The steps of a body that bear on one area. It reads there just as the whole body does.
pub(super) struct Patch<'a> {
    pub(super) body: &'a Body,
    margin: f32,
    near: Vec<&'a [Station]>,
    /// Those that a ray along X from the area can cross.
    abreast: Vec<&'a [Station]>,
}

impl Body {
    /// The most points that a body has.
    pub const MOST_POINTS: usize = 512;

    /// Stands a plan in the world. A lake or an ocean lies level, at the mean height of its points.
    pub fn new(mut plan: Plan, world: Affine3A) -> Result<Self, Fault> {
        if plan.stations.len() > Self::MOST_POINTS {
            return Err(Fault::TooManyPoints);
        }
        let axes = Mat2::from_cols(world.x_axis.xz(), world.z_axis.xz());
        let widening = axes.determinant().abs().sqrt();
        for station in &mut plan.stations {
            station.position = world.transform_point3(station.position);
            station.half_width = station.half_width.max(0.0) * widening;
            station.depth = station.depth.max(0.0) * world.y_axis.length();
        }
        let half = [1.0, plan.extent / 2.0][usize::from(plan.kind == Kind::Ocean)];
        let square = Affine2::from_mat2_translation(axes * half, world.translation.xz());
        let corners = [
            Vec2::ONE,
            -Vec2::ONE,
            Vec2::new(1.0, -1.0),
            Vec2::new(-1.0, 1.0),
        ];
        let corners = corners.map(|corner| square.transform_point2(corner));
        let numbers = (plan.stations.iter())
            .flat_map(|it| {
                it.position
                    .to_array()
                    .into_iter()
                    .chain([it.half_width, it.depth])
            })
            .chain(corners.iter().flat_map(Vec2::to_array));
        let mut numbers = numbers.chain([world.translation.y, plan.bank]);
        if !numbers.all(|it| it.abs() <= FARTHEST) || !square.inverse().is_finite() {
            return Err(Fault::OutOfReach);
        }
        let is_closed = plan.kind != Kind::River;
        let spline = Spline::new(plan.stations.iter().map(|it| it.position), is_closed);
        if spline.is_none() && !(plan.kind == Kind::Ocean && plan.stations.is_empty()) {
            return Err(Fault::TooFewPoints(2 + usize::from(is_closed)));
        }
        let sources = spline.iter().flat_map(Spline::sources);
        plan.stations = sources.map(|&index| plan.stations[index]).collect();
        let mut knots = Vec::from_iter(spline.iter().flat_map(|it| knots(it, &plan.stations)));
        let level = match (&plan.stations[..], is_closed) {
            ([], _) => world.translation.y,
            (all @ [first, ..], true) => {
                let last = knots.len() - 1;
                knots[last] = knots[0];
                let above = all.iter().map(|it| it.position.y - first.position.y);
                first.position.y + above.sum::<f32>() / all.len() as f32
            }
            (_, false) => 0.0,
        };
        let height = |knot: Option<&Station>| knot.map(|it| it.position.y);
        let runs_back = height(plan.stations.first()) < height(plan.stations.last());
        let most = |of: fn(&Station) -> f32| plan.stations.iter().map(of).fold(0.0, f32::max);
        let (widest, deepest) = (most(|it| it.half_width), most(|it| it.depth));
        let around = Area::around(knots.iter().map(|it| it.position.xz()));
        let area = match plan.kind {
            Kind::Lake => around,
            Kind::River => around.grown(widest),
            Kind::Ocean => Area::around(corners),
        };
        Ok(Self {
            plan,
            spline,
            knots,
            square,
            level,
            runs_back,
            widest,
            deepest,
            area,
        })
    }

    /// What its curve means.
    pub fn kind(&self) -> Kind {
        self.plan.kind
    }

    /// Its curve in the world. An ocean may have none.
    pub fn spline(&self) -> Option<&Spline> {
        self.spline.as_ref()
    }

    /// Each point of that curve, with its profile in the world's metres.
    pub fn stations(&self) -> &[Station] {
        &self.plan.stations
    }

    /// A rectangle around its water.
    pub fn area(&self) -> Area {
        self.area
    }

    /// The least and the greatest height of its surface at rest.
    pub fn levels(&self) -> [f32; 2] {
        if self.kind() != Kind::River {
            return [self.level; 2];
        }
        let heights = self.plan.stations.iter().map(|it| it.position.y);
        heights.fold([f32::MAX, f32::MIN], |[low, high], it| {
            [low.min(it), high.max(it)]
        })
    }

    /// The greatest depth of its profile.
    pub fn deepest(&self) -> f32 {
        self.deepest
    }

    /// What it says of a place in its water, or on land within `margin` metres of that.
    pub fn at(&self, place: Vec2, margin: f32) -> Option<Reading> {
        self.patch(Area::around([place]), margin)?.at(place)
    }

    /// Where a reading may differ between it and an older state of it, for the same margin.
    pub fn changes_from(&self, older: &Self, margin: f32) -> Vec<Area> {
        let whole = |it: &Self| {
            let plan = &it.plan;
            let numbers = [plan.bank, plan.carve, plan.speed, plan.wave_scale, it.level];
            (plan.kind, plan.heading, numbers, it.square, it.runs_back)
        };
        // The profile of level water is blended from all of its points.
        let profile = |it: &Station| (it.half_width, it.depth);
        let mut profiles = (self.stations().iter().chain(older.stations())).map(profile);
        let first = profiles.next();
        let is_local = self.kind() == Kind::River || profiles.all(|it| Some(it) == first);
        let (new, old) = (&self.knots, &older.knots);
        if self == older {
            return Vec::new();
        }
        if whole(self) != whole(older) || !is_local || new.is_empty() || old.is_empty() {
            return vec![self.area.grown(margin), older.area.grown(margin)];
        }
        let same = |(new, old): &(&Station, &Station)| new == old;
        let head = new.iter().zip(old).take_while(same).count();
        let tails = new[head..].iter().rev().zip(old[head..].iter().rev());
        let tail = tails.take_while(same).count();
        let changed = [new, old]
            .map(|all| &all[head.saturating_sub(1)..(all.len() - tail + 1).min(all.len())]);
        let places = changed.into_iter().flatten().map(|it| it.position.xz());
        vec![Area::around(places).grown(self.range(margin).max(older.range(margin)))]
    }

    /// Metres from its curve within which a step has a say.
    fn range(&self, margin: f32) -> f32 {
        match self.kind() {
            Kind::River => self.widest + margin + BLEND,
            _ => self.widest.max(margin).max(OFFSHORE),
        }
    }

    pub(super) fn patch(&self, area: Area, margin: f32) -> Option<Patch<'_>> {
        if !self.area.grown(margin).intersects(&area) {
            return None;
        }
        let meeting = |area: Area| {
            let steps = self.knots.windows(2);
            let around = |step: &[Station]| Area::around(step.iter().map(|it| it.position.xz()));
            Vec::from_iter(steps.filter(|step| around(step).intersects(&area)))
        };
        let near = meeting(area.grown(self.range(margin)));
        let abreast = match self.kind() {
            Kind::River if near.is_empty() => return None,
            Kind::River => Vec::new(),
            _ => meeting(Area::around([area.min, area.max.with_x(f32::MAX)])),
        };
        Some(Patch {
            body: self,
            margin,
            near,
            abreast,
        })
    }

    /// Metres by which a place lies beyond an ocean's square.
    pub(super) fn beyond(&self, place: Vec2) -> f32 {
        if self.kind() != Kind::Ocean {
            return 0.0;
        }
        let outside = (self.square.inverse().transform_point2(place).abs() - 1.0).max(Vec2::ZERO);
        self.square.transform_vector2(outside).length()
    }

    /// The half-width and the depth of level water, mostly those of the nearest points.
    fn profile_at(&self, place: Vec2) -> Vec2 {
        let profile = |it: &Station| Vec2::new(it.half_width, it.depth);
        let Some(first) = self.stations().first().map(profile) else {
            return Vec2::new(0.0, OFFSHORE);
        };
        let (mut sum, mut total) = (Vec2::ZERO, 0.0);
        for station in self.stations() {
            let weight = (station.position.xz().distance_squared(place) + 1.0).powi(-2);
            sum += (profile(station) - first) * weight;
            total += weight;
        }
        first + sum / total
    }
}

impl Patch<'_> {
    pub(super) fn at(&self, place: Vec2) -> Option<Reading> {
        match self.body.kind() {
            Kind::River => self.running(place),
            _ => self.standing(place),
        }
    }

    fn standing(&self, place: Vec2) -> Option<Reading> {
        let body = self.body;
        let ends = |step: &[Station]| (step[0].position.xz(), step[1].position.xz());
        let crossed =
            (self.abreast.iter().map(|it| ends(it))).filter(|&(from, to)| crosses(from, to, place));
        let is_wet = (crossed.count() % 2 == 1) == (body.kind() == Kind::Lake);
        let distance = (self.near.iter().map(|it| ends(it)))
            .map(|(from, to)| nearest_on(from, to, place).1)
            .fold(f32::INFINITY, f32::min);
        let shore = if is_wet { distance } else { -distance };
        (shore > -self.margin && body.beyond(place) < self.margin).then(|| {
            let [half_width, depth] = body.profile_at(place).to_array();
            Reading {
                level: body.level,
                shore: shore.min(OFFSHORE),
                depth: depth * bowl(shore / half_width.max(1e-3)),
                half_width,
                flow: body.plan.heading * body.plan.speed,
            }
        })
    }

    fn running(&self, place: Vec2) -> Option<Reading> {
        let measure = |step: &[Station]| {
            let (share, distance) = nearest_on(step[0].position.xz(), step[1].position.xz(), place);
            let half_width = step[0].half_width.lerp(step[1].half_width, share);
            (share, half_width, half_width - distance)
        };
        let shores = self.near.iter().map(|step| measure(step).2);
        let shore = shores.fold(f32::NEG_INFINITY, f32::max);
        if shore <= -self.margin {
            return None;
        }
        let (mut sum, mut way, mut total) = (Vec3::ZERO, Vec3::ZERO, 0.0);
        for step in &self.near {
            let (share, half_width, own) = measure(step);
            let weight = (1.0 - (shore - own) / BLEND).max(0.0).powi(2);
            let level = step[0].position.y.lerp(step[1].position.y, share);
            sum += Vec3::new(level, half_width, step[0].depth.lerp(step[1].depth, share)) * weight;
            way += (step[1].position - step[0].position).normalize_or_zero() * weight;
            total += weight;
        }
        let [level, half_width, depth] = (sum / total).to_array();
        let way = way / if self.body.runs_back { -total } else { total };
        let across = bowl(shore / half_width.max(1e-3));
        // It is slower by the banks, and faster where it falls.
        let pace = (0.4 + 0.6 * across) * (1.0 + 2.0 * (-way.y).max(0.0));
        Some(Reading {
            level,
            shore: shore.min(OFFSHORE),
            depth: depth * across,
            half_width,
            flow: way.xz().normalize_or_zero() * self.body.plan.speed * pace,
        })
    }
}

fn knots<'a>(spline: &'a Spline, stations: &'a [Station]) -> impl Iterator<Item = Station> + 'a {
    spline.steps().map(|parameter| {
        let (ends, share) = spline.span_at(parameter);
        let ([from, to], share) = (ends.map(|it| stations[it]), smooth(share));
        Station {
            position: spline.frame(parameter).position,
            half_width: from.half_width.lerp(to.half_width, share),
            depth: from.depth.lerp(to.depth, share),
        }
    })
}
