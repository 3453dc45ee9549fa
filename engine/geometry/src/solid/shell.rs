//! Finds the corners and faces that planes enclose, by cutting a vast cube down.
//!
//! Each vertex is judged once against each plane, and the faces share that judgement. So rounding
//! can move a corner, but cannot open a crack.

use glam::DVec3;

use super::numbers::round_within;
use super::{Invalid, LEAST_THICKNESS, MOST_FACES, Plane, REACH, TOLERANCE, around};

/// Stands for a plane's index on the faces of the first cube.
const CUBE: usize = usize::MAX;
/// Two whole solids are intersected, or an importer's planes repeat.
const MOST_PLANES: usize = 4 * MOST_FACES;

/// Metres by which rounding may lift a corner off its planes.
const FLAT: f64 = 4e-9;

pub(super) struct Shell {
    pub(super) vertices: Vec<DVec3>,
    /// For each face, in order, its plane's index and its corners.
    pub(super) loops: Vec<(usize, Vec<usize>)>,
}

pub(super) fn enclose(planes: &[Plane]) -> Result<Shell, Invalid> {
    if planes.len() > MOST_PLANES {
        return Err(Invalid::TooManyFaces);
    }
    let mut used: Vec<usize> = (0..planes.len()).collect();
    // Cut again without the planes that bound nothing, since a file will not hold those.
    loop {
        let shell = Shell::truest(planes, &used)?;
        if shell.loops.len() == used.len() {
            return shell.checked(planes);
        }
        used = shell.loops.iter().map(|(index, _)| *index).collect();
    }
}

impl Shell {
    /// A loose tolerance lets many planes share one corner. But between faces that are nearly one
    /// plane it can slide a corner far along an edge, so a tight one is tried if any face is bent.
    fn truest(planes: &[Plane], used: &[usize]) -> Result<Self, Invalid> {
        let mut best = Err(Invalid::Degenerate);
        for tolerance in [TOLERANCE, FLAT, 4.0 * TOLERANCE] {
            match Self::of(planes, used, tolerance) {
                Ok(shell) if shell.is_flat(planes) => return Ok(shell),
                outcome if matches!(best, Err(Invalid::Degenerate)) => best = outcome,
                _ => {}
            }
            if best.as_ref().is_err_and(|why| *why != Invalid::Degenerate) {
                break;
            }
        }
        best
    }

    fn is_flat(&self, planes: &[Plane]) -> bool {
        self.loops.iter().all(|(index, corners)| {
            let mut heights = corners
                .iter()
                .map(|it| planes[*index].height(self.vertices[*it]));
            heights.all(|height| height.abs() <= 10.0 * FLAT)
        })
    }

    fn of(planes: &[Plane], used: &[usize], tolerance: f64) -> Result<Self, Invalid> {
        let mut shell = Self::cube();
        for &index in used {
            shell.cut(index, &planes[index], tolerance)?;
        }
        if shell.loops.iter().any(|(index, _)| *index == CUBE) {
            return Err(Invalid::Open);
        }
        shell.settle(planes);
        let sides: usize = shell.loops.iter().map(|(_, corners)| corners.len()).sum();
        match 2 * (shell.vertices.len() + shell.loops.len()) == sides + 4 {
            true => Ok(shell),
            false => Err(Invalid::Degenerate),
        }
    }

    fn cube() -> Self {
        let side = |corner: usize, bit: usize| if corner & bit == 0 { -4.0 } else { 4.0 };
        let corner = |it| DVec3::new(side(it, 1), side(it, 2), side(it, 4)) * REACH;
        let loops = [
            [1, 3, 7, 5],
            [0, 4, 6, 2],
            [2, 6, 7, 3],
            [0, 1, 5, 4],
            [4, 5, 7, 6],
            [0, 2, 3, 1],
        ];
        Self {
            vertices: (0..8).map(corner).collect(),
            loops: loops.map(|corners| (CUBE, corners.into())).into(),
        }
    }

    /// Takes away what lies in front of a plane.
    fn cut(&mut self, index: usize, plane: &Plane, tolerance: f64) -> Result<(), Invalid> {
        let judge = |height: f64| {
            if height.abs() > tolerance {
                height
            } else {
                0.0
            }
        };
        let heights = self.vertices.iter().map(|it| judge(plane.height(*it)));
        let mut heights: Vec<f64> = heights.collect();
        if heights.iter().all(|height| *height <= 0.0) {
            return Ok(());
        }
        if heights.iter().all(|height| *height >= 0.0) {
            return Err(Invalid::Empty);
        }
        let (first_new, mut crossed, mut rim) = (heights.len(), Vec::new(), Vec::new());
        let vertices = &mut self.vertices;
        self.loops.retain_mut(|(_, corners)| {
            if corners.iter().all(|&corner| heights[corner] >= 0.0) {
                return false;
            }
            if corners.iter().all(|&corner| heights[corner] < 0.0) {
                return true;
            }
            let mut kept = Vec::with_capacity(corners.len() + 1);
            for [from, to] in around(corners) {
                if heights[from] <= 0.0 {
                    kept.push(from);
                }
                if heights[from] * heights[to] < 0.0 {
                    let edge = [from.min(to), from.max(to)];
                    let known = crossed.iter().position(|other| *other == edge);
                    let number = known.unwrap_or_else(|| {
                        let share = heights[from] / (heights[from] - heights[to]);
                        vertices.push(vertices[from] + (vertices[to] - vertices[from]) * share);
                        heights.push(0.0);
                        crossed.push(edge);
                        crossed.len() - 1
                    });
                    kept.push(first_new + number);
                }
            }
            rim.extend(around(&kept).filter(|edge| edge.iter().all(|&end| heights[end] == 0.0)));
            *corners = kept;
            true
        });
        self.loops.push((index, cap(&rim)?));
        self.drop_unused_vertices();
        Ok(())
    }

    fn drop_unused_vertices(&mut self) {
        let mut moved = vec![usize::MAX; self.vertices.len()];
        let mut vertices = Vec::with_capacity(self.vertices.len() + 4);
        for corner in self.loops.iter_mut().flat_map(|(_, corners)| corners) {
            if moved[*corner] == usize::MAX {
                moved[*corner] = vertices.len();
                vertices.push(self.vertices[*corner]);
            }
            *corner = moved[*corner];
        }
        self.vertices = vertices;
    }

    /// Puts each vertex where its planes meet, free of the rounding of so many long cuts, and drops
    /// any that only divides an edge.
    fn settle(&mut self, planes: &[Plane]) {
        let mut meeting: Vec<Vec<&Plane>> = vec![Vec::new(); self.vertices.len()];
        for (index, corners) in &self.loops {
            (corners.iter()).for_each(|&corner| meeting[corner].push(&planes[*index]));
        }
        for (vertex, planes) in self.vertices.iter_mut().zip(&meeting) {
            let exact = Plane::meeting(most_square(planes));
            let is_sound = exact.distance(*vertex) < 100.0 * TOLERANCE
                && (planes.iter()).all(|plane| plane.height(exact).abs() < TOLERANCE);
            let place = if is_sound { exact } else { *vertex };
            *vertex = place.map(|axis| round_within(axis, 2e-8).unwrap_or(axis));
        }
        if meeting.iter().any(|planes| planes.len() < 3) {
            self.loops.retain_mut(|(_, corners)| {
                corners.retain(|&corner| meeting[corner].len() >= 3);
                corners.len() >= 3
            });
            self.drop_unused_vertices();
        }
    }

    fn checked(self, planes: &[Plane]) -> Result<Self, Invalid> {
        let is_thick = |(index, _): &(usize, _)| {
            (self.vertices.iter()).any(|it| planes[*index].height(*it) <= -LEAST_THICKNESS)
        };
        if self.loops.len() > MOST_FACES {
            Err(Invalid::TooManyFaces)
        } else if (self.vertices.iter()).any(|it| it.abs().max_element() > REACH) {
            Err(Invalid::TooFar)
        } else if self.loops.len() < 4 || !self.loops.iter().all(is_thick) {
            Err(Invalid::Empty)
        } else {
            Ok(self)
        }
    }
}

/// The loop that closes the hole whose edges, as the other faces run along them, are among `rim`.
fn cap(rim: &[[usize; 2]]) -> Result<Vec<usize>, Invalid> {
    let is_open = |[from, to]: &[usize; 2]| !rim.contains(&[*to, *from]);
    let mut open: Vec<[usize; 2]> = rim.iter().copied().filter(is_open).collect();
    let [mut next, first] = open.pop().ok_or(Invalid::Degenerate)?;
    let mut corners = vec![first];
    while next != first {
        let onward = open.iter().position(|[_, to]| *to == next);
        let onward = onward.filter(|_| !corners.contains(&next));
        corners.push(next);
        next = open.swap_remove(onward.ok_or(Invalid::Degenerate)?)[0];
    }
    (open.is_empty() && corners.len() >= 3)
        .then_some(corners)
        .ok_or(Invalid::Degenerate)
}

/// Three of some planes that are far from sharing a line.
fn most_square<'a>(planes: &[&'a Plane]) -> [&'a Plane; 3] {
    if let [a, b, c] = *planes {
        return [a, b, c];
    }
    let best = |score: &dyn Fn(DVec3) -> f64| {
        let order = |a: &&Plane, b: &&Plane| score(a.normal()).total_cmp(&score(b.normal()));
        planes.iter().copied().max_by(order).unwrap_or(planes[0])
    };
    let first = planes[0].normal();
    let second = best(&|normal| normal.cross(first).length_squared());
    let line = first.cross(second.normal());
    [planes[0], second, best(&|normal| normal.dot(line).abs())]
}
