//! The verbs that reshape boxes and brushes. Their numbers are in the world.

use dh_content::brush::Brush;
use dh_geometry::solid::{self, Axis, Invalid, Plane};

use super::Verb;
use super::arguments::{Parsed, exactly, length, real, usage, vector};
use crate::{Edit, Handle, Refusal, Scene};

pub(super) const fn verb(
    name: &'static str,
    usage: &'static str,
    help: &'static str,
    parse: fn(&[String], &Scene) -> Parsed,
) -> Verb {
    Verb {
        name,
        usage,
        help,
        parse,
        value_at: None,
    }
}

pub(super) const SUBTRACT: Verb = verb(
    "brush.subtract",
    "OBJ CUTTER",
    "Replaces a box or a brush by the convex pieces that lie outside the cutter, which stays.",
    |words, scene| {
        let [object, cutter] = exactly(words, "brush.subtract")?;
        let (object, cutter) = (Subject::of(object, scene)?, Subject::of(cutter, scene)?);
        if object.handle == cutter.handle {
            return Err(object.refusal("it cannot be its own cutter"));
        }
        object.becomes(object.brush.subtract(&cutter.brush))
    },
);

pub(super) const INTERSECT: Verb = verb(
    "brush.intersect",
    "OBJ OTHER…",
    "Leaves of a box or a brush what it has in common with the others, and deletes those.",
    |words, scene| {
        combine(words, scene, "brush.intersect", |brushes| {
            let common = brushes[0].intersect_all(&brushes[1..]);
            common.map_err(|why| match why {
                Invalid::Empty => "they have nothing in common".into(),
                why => why.to_string(),
            })
        })
    },
);

pub(super) const MERGE: Verb = verb(
    "brush.merge",
    "OBJ OTHER…",
    "Makes a box or a brush the least convex solid around itself and the others, and deletes those.",
    |words, scene| {
        combine(words, scene, "brush.merge", |brushes| {
            Brush::merge(brushes).map_err(|why| why.to_string())
        })
    },
);

pub(super) const HOLLOW: Verb = verb(
    "brush.hollow",
    "OBJ METRES",
    "Replaces a box or a brush by its walls, each so thick.",
    |words, scene| {
        let [object, thickness] = exactly(words, "brush.hollow")?;
        let object = Subject::of(object, scene)?;
        object.becomes(object.brush.hollow(length(thickness)?))
    },
);

pub(super) const MIRROR: Verb = verb(
    "brush.mirror",
    "OBJ x|y|z [AT]",
    "Mirrors a box or a brush along an axis, about its middle or where that coordinate is AT.",
    |words, scene| {
        let ([object, axis] | [object, axis, _]) = words else {
            return Err(usage("brush.mirror"));
        };
        let axis = match axis.to_lowercase().as_str() {
            "x" => Axis::X,
            "y" => Axis::Y,
            "z" => Axis::Z,
            _ => return Err(usage("brush.mirror")),
        };
        let object = Subject::of(object, scene)?;
        let middle = solid::middle(object.brush.bounds())[axis as usize];
        let at = words.get(2).map_or(Ok(middle), |at| real(at))?;
        (scene.mirroring(object.handle, axis, at)).map_err(|refusal| refusal.to_string())
    },
);

pub(super) const CLIP: Verb = verb(
    "brush.clip",
    "OBJ px py pz nx ny nz [both]",
    "Cuts off what lies in front of the plane through a point with that normal; both keeps it as a new brush.",
    |words, scene| {
        let keeps_both = words.len() == 8 && words[7] == "both";
        if words.len() != 7 && !keeps_both {
            return Err(usage("brush.clip"));
        }
        let object = Subject::of(&words[0], scene)?;
        let plane = Plane::through(vector(&words[1..4])?, vector(&words[4..7])?);
        let plane = plane.map_err(|_| object.refusal("a normal cannot be 0 0 0"))?;
        let sides = [plane, plane.flipped()].map(|side| object.brush.clip(side));
        let kept = sides.into_iter().take(1 + usize::from(keeps_both));
        match kept
            .filter_map(Result::transpose)
            .collect::<Result<Vec<_>, _>>()
        {
            Ok(pieces) if pieces.is_empty() => Err(object.refusal("nothing would be left of it")),
            pieces => object.becomes(pieces),
        }
    },
);

pub(super) const PUSH: Verb = verb(
    "brush.push",
    "OBJ nx ny nz METRES",
    "Pushes the face that looks most nearly that way outward, or with a negative distance inward.",
    |words, scene| {
        let [object, .., distance] = exactly::<5>(words, "brush.push")?;
        let object = Subject::of(object, scene)?;
        let way = vector(&words[1..4])?.try_normalize();
        let way = way.ok_or_else(|| object.refusal("a direction cannot be 0 0 0"))?;
        let pushed = (object.brush).push(object.brush.face_toward(way), real(distance)?);
        object.becomes(pushed.map(|it| vec![it]))
    },
);

pub(super) const SNAP: Verb = verb(
    "brush.snap",
    "OBJ METRES",
    "Moves each vertex of a box or a brush to the nearest point of a grid with that step.",
    |words, scene| {
        let [object, grid] = exactly(words, "brush.snap")?;
        let object = Subject::of(object, scene)?;
        object.becomes(object.brush.snap(length(grid)?).map(|it| vec![it]))
    },
);

pub(super) struct Subject<'a> {
    scene: &'a Scene,
    handle: Handle,
    pub(super) brush: Brush,
}

impl<'a> Subject<'a> {
    pub(super) fn of(word: &str, scene: &'a Scene) -> Result<Self, String> {
        let found = (scene.find(word)).and_then(|handle| Ok((handle, scene.brush(handle)?)));
        let (handle, brush) = found.map_err(|refusal| refusal.to_string())?;
        Ok(Self {
            scene,
            handle,
            brush,
        })
    }

    pub(super) fn becomes(&self, pieces: Result<Vec<Brush>, Invalid>) -> Parsed {
        let pieces = pieces.map_err(|why| self.refusal(format!("not changed, because {why}")))?;
        (self.scene.replacing(self.handle, &pieces)).map_err(|refusal| refusal.to_string())
    }

    pub(super) fn refusal(&self, reason: impl ToString) -> String {
        Refusal::invalid(self.scene.id(self.handle), reason).to_string()
    }
}

/// Makes one solid of several, which the first becomes.
fn combine(
    words: &[String],
    scene: &Scene,
    name: &str,
    make: fn(&[Brush]) -> Result<Brush, String>,
) -> Parsed {
    let mut subjects: Vec<Subject> = Vec::new();
    for word in words {
        let subject = Subject::of(word, scene)?;
        if subjects.iter().all(|it| it.handle != subject.handle) {
            subjects.push(subject);
        }
    }
    let [first, _, ..] = &subjects[..] else {
        return Err(usage(name));
    };
    let brushes: Vec<Brush> = subjects.iter().map(|it| it.brush.clone()).collect();
    let made = make(&brushes).map_err(|why| first.refusal(why))?;
    let mut edits = first.becomes(Ok(vec![made]))?;
    edits.extend(subjects[1..].iter().map(|other| Edit::Delete {
        object: scene.id(other.handle).clone(),
    }));
    Ok(edits)
}
