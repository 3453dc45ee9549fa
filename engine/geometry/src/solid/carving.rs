//! Clips, subtracts, intersects, merges and hollows.

use glam::DVec3;

use super::hull::wrap;
use super::{Convex, Face, Invalid, LEAST_THICKNESS, Plane, TOLERANCE};

impl<T: Clone> Convex<T> {
    /// The part behind a plane, if there is any. The new face takes after the one most nearly parallel.
    pub fn clip(&self, plane: Plane) -> Result<Option<Self>, Invalid> {
        let like = &self.faces[self.face_toward(plane.normal())];
        self.behind([(plane, like.data.clone())])
    }

    /// What the two have in common, if anything. Where their faces coincide, its own stay.
    pub fn intersect(&self, other: &Self) -> Result<Option<Self>, Invalid> {
        let ([low, high], [other_low, other_high]) = (self.bounds(), other.bounds());
        match low.max(other_low).cmplt(high.min(other_high)).all() {
            true => self.behind(other.sides()),
            false => Ok(None),
        }
    }

    /// What it has in common with all of the others. Where that is nothing, it is [`Invalid::Empty`].
    pub fn intersect_all<'a>(
        &self,
        others: impl IntoIterator<Item = &'a Self>,
    ) -> Result<Self, Invalid>
    where
        T: 'a,
    {
        let common = |so_far: Self, other| so_far.intersect(other)?.ok_or(Invalid::Empty);
        others.into_iter().try_fold(self.clone(), common)
    }

    /// The pieces that lie outside a cutter: at most one for each of its faces that reaches inside.
    /// A new face carries what the cutter's does.
    pub fn subtract(&self, cutter: &Self) -> Result<Vec<Self>, Invalid> {
        let Some(common) = self.intersect(cutter)? else {
            return Ok(vec![self.clone()]);
        };
        let is_cutters = |face: &&Face<T>| self.faces.iter().all(|it| it.plane != face.plane);
        let mut knives: Vec<&Face<T>> = common.faces.iter().filter(is_cutters).collect();
        // Square cuts come first and upright ones next, which leaves posts and a lintel, not wedges.
        knives.sort_by_key(|face| {
            let normal = face.plane.normal().abs();
            (normal.max_element() < 1.0 && normal.y > 0.0, normal.y > 0.0)
        });
        let (mut rest, mut pieces) = (self.clone(), Vec::new());
        for knife in knives {
            pieces.extend(rest.behind([(knife.plane.flipped(), knife.data.clone())])?);
            match rest.behind([(knife.plane, knife.data.clone())])? {
                Some(smaller) => rest = smaller,
                None => break,
            }
        }
        Ok(pieces)
    }

    /// The least solid around them all. A face takes after the first that lies in its plane, or else
    /// the one most nearly parallel.
    pub fn merge(solids: &[Self]) -> Result<Self, Invalid> {
        let points = solids.iter().flat_map(|solid| &solid.vertices);
        let points: Vec<DVec3> = points.copied().collect();
        let old: Vec<&Face<T>> = solids.iter().flat_map(|solid| &solid.faces).collect();
        let known: Vec<Plane> = old.iter().map(|face| face.plane).collect();
        wrap(&points, &known)?.taking_after(&old, |old, new| match old.plane == new.plane {
            true => 2.0,
            false => old.plane.normal().dot(new.plane.normal()),
        })
    }

    /// Its walls, when all that lies deeper than `thickness` is taken out.
    pub fn hollow(&self, thickness: f64) -> Result<Vec<Self>, Invalid> {
        if !(thickness >= LEAST_THICKNESS + TOLERANCE && thickness.is_finite()) {
            return Err(Invalid::OutOfRange);
        }
        let inward = |(plane, data): (Plane, T)| Ok((plane.advanced(-thickness)?, data));
        let sides: Vec<_> = self.sides().map(inward).collect::<Result<_, Invalid>>()?;
        self.subtract(&self.behind(sides)?.ok_or(Invalid::NoRoom)?)
    }

    fn behind(&self, more: impl IntoIterator<Item = (Plane, T)>) -> Result<Option<Self>, Invalid> {
        match Self::from_planes(self.sides().chain(more)) {
            Err(Invalid::Empty) => Ok(None),
            outcome => outcome.map(Some),
        }
    }
}
