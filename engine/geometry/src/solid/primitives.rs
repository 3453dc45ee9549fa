//! The shapes that can be drawn in a box.

use std::f64::consts::{PI, TAU};

use glam::{DVec2, DVec3};

use super::{Axis, Convex, Invalid, tidy};

/// A shape that fills a box.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Primitive {
    /// The box itself.
    Box,
    /// A ramp that rises along the axis.
    Wedge,
    /// A prism along the axis. With a multiple of four sides, flat ones lie on the box.
    Cylinder {
        /// From 3 to [`Self::MOST_PARTS`].
        sides: u32,
    },
    /// A pyramid that points along the axis.
    Cone {
        /// From 3 to [`Self::MOST_PARTS`].
        sides: u32,
    },
    /// A solid for each step, rising along the axis.
    Stairs {
        /// From 1 to [`Self::MOST_PARTS`].
        steps: u32,
    },
    /// Half a ring of solids, whose passage runs along the axis.
    Arch {
        /// From 2 to [`Self::MOST_PARTS`].
        segments: u32,
        /// Metres from its inside to its outside.
        thickness: f64,
    },
}

impl Primitive {
    /// The most sides, steps or segments.
    pub const MOST_PARTS: u32 = 128;

    /// The solids that fill the box between two corners. `reversed` makes the shape rise or point
    /// against its axis. Up is Y, unless that is the axis; then it is Z.
    pub fn fill<T: Clone>(
        self,
        [one, other]: [DVec3; 2],
        axis: Axis,
        reversed: bool,
        data: T,
    ) -> Result<Vec<Convex<T>>, Invalid> {
        let (min, max) = (one.min(other), one.max(other));
        let whole = Convex::cuboid(min, max, data.clone())?;
        let [across, up] = match axis {
            Axis::X => [DVec3::Z, DVec3::Y],
            Axis::Y => [DVec3::X, DVec3::Z],
            Axis::Z => [DVec3::X, DVec3::Y],
        };
        // A share is a place across, up and along the box, each from 0 to 1.
        let place = |share: &DVec3| {
            let along = if reversed { 1.0 - share.z } else { share.z };
            (min + (max - min) * (across * share.x + up * share.y + axis.unit() * along)).map(tidy)
        };
        let hull = |shares: Vec<DVec3>| {
            let points: Vec<DVec3> = shares.iter().map(place).collect();
            Convex::hull(&points, data.clone())
        };
        let profile = |corners: &[[f64; 2]]| {
            let ends = |&[along, up]: &[f64; 2]| [0.0, 1.0].map(|x| DVec3::new(x, up, along));
            hull(corners.iter().flat_map(ends).collect())
        };
        let prism = |corners: &[DVec2]| {
            let ends = |corner: &DVec2| [0.0, 1.0].map(|z| corner.extend(z));
            hull(corners.iter().flat_map(ends).collect())
        };
        match self {
            Self::Box => Ok(vec![whole]),
            Self::Wedge => Ok(vec![profile(&[[0.0, 0.0], [1.0, 0.0], [1.0, 1.0]])?]),
            Self::Cylinder { sides } => Ok(vec![prism(&ring(counted(sides, 3)?))?]),
            Self::Cone { sides } => {
                let base = ring(counted(sides, 3)?)
                    .into_iter()
                    .map(|it| it.extend(0.0));
                Ok(vec![hull(
                    base.chain([DVec3::new(0.5, 0.5, 1.0)]).collect(),
                )?])
            }
            Self::Stairs { steps } => {
                let step = |step: u32| {
                    let [from, to] = [step, step + 1].map(|it| f64::from(it) / f64::from(steps));
                    profile(&[[from, 0.0], [to, 0.0], [to, to], [from, to]])
                };
                (0..counted(steps, 1)?).map(step).collect()
            }
            Self::Arch {
                segments,
                thickness,
            } => {
                let outer = DVec2::new(0.5, 1.0);
                let size = DVec2::new((max - min).dot(across), (max - min).dot(up));
                let inner = outer - thickness / size;
                if thickness.is_nan() || thickness <= 0.0 {
                    return Err(Invalid::OutOfRange);
                } else if inner.min_element() <= 0.0 {
                    return Err(Invalid::NoRoom);
                }
                let on = |way: DVec2, radii: DVec2| DVec2::new(0.5, 0.0) + way * radii;
                let segment = |ways: &[DVec2]| {
                    let (a, b) = (ways[0], ways[1]);
                    prism(&[on(a, inner), on(a, outer), on(b, outer), on(b, inner)])
                };
                arc(counted(segments, 2)?).windows(2).map(segment).collect()
            }
        }
    }
}

fn counted(count: u32, least: u32) -> Result<u32, Invalid> {
    let fits = (least..=Primitive::MOST_PARTS).contains(&count);
    fits.then_some(count).ok_or(Invalid::OutOfRange)
}

/// As few decimals as keep a curve of so many parts convex, since they end up in the file.
fn rounded(point: DVec2, parts: u32) -> DVec2 {
    let steps = if parts <= 32 { 1e3 } else { 1e5 };
    (point * steps).round() / steps
}

/// A regular polygon with a side at the bottom, stretched to fill the unit square.
fn ring(sides: u32) -> Vec<DVec2> {
    let angle = |side: u32| (f64::from(side) + 0.5) * TAU / f64::from(sides) - PI / 2.0;
    let points: Vec<DVec2> = (0..sides).map(|it| DVec2::from_angle(angle(it))).collect();
    let min = points.iter().fold(DVec2::MAX, |min, it| min.min(*it));
    let max = points.iter().fold(DVec2::MIN, |max, it| max.max(*it));
    let stretch = |point: &DVec2| rounded((*point - min) / (max - min), sides);
    points.iter().map(stretch).collect()
}

/// The upper half of a circle, stretched to reach a height of 1.
fn arc(segments: u32) -> Vec<DVec2> {
    let way = |joint: u32| DVec2::from_angle(f64::from(joint) * PI / f64::from(segments));
    let stretch = DVec2::new(1.0, way(segments / 2).y);
    let joints = 0..=segments;
    (joints.map(|joint| rounded(way(joint) / stretch, 2 * segments))).collect()
}
