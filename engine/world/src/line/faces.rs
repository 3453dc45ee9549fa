//! The verbs that dress the faces of boxes and brushes.

use dh_content::brush::Brush;
use glam::{DVec2, DVec3};

use super::Verb;
use super::arguments::{Parsed, exactly, length, real, usage, vector};
use super::brushes::{Subject, verb};
use crate::{Adjustment, Scene};

pub(super) const MATERIAL: Verb = verb(
    "face.material",
    "OBJ FACES SLOT",
    "Dresses faces in a slot, or with \"\" in none. FACES is all, or numbers and directions such as 0,3,+x,-y.",
    |words, scene| {
        let [object, faces, slot] = exactly(words, "face.material")?;
        if !slot.is_empty() && scene.settings().slot(slot).is_none() {
            return Err(format!(
                "the map has no slot `{slot}`; material.bind makes one"
            ));
        }
        let slot = (!slot.is_empty()).then(|| slot.as_str().into());
        adjust(scene, object, faces, &Adjustment::Wear(slot))
    },
);

pub(super) const ALIGN: Verb = verb(
    "face.align",
    "OBJ FACES SHIFT_U SHIFT_V [SCALE_U SCALE_V [DEGREES]]",
    "States how textures lie on faces; omitted groups stay.",
    |words, scene| {
        if ![4, 6, 7].contains(&words.len()) {
            return Err(usage("face.align"));
        }
        let mut numbers = [None; 5];
        for (number, word) in numbers.iter_mut().zip(&words[2..]) {
            *number = Some(real(word)?);
        }
        if numbers[2..4].contains(&Some(0.0)) {
            return Err("a texture's scale cannot be 0".to_owned());
        }
        adjust(scene, &words[0], &words[1], &Adjustment::State(numbers))
    },
);

pub(super) const FIT: Verb = verb(
    "face.fit",
    "OBJ FACES [ACROSS DOWN]",
    "Makes each face's material repeat once over it, or so many times.",
    |words, scene| {
        let repeats = match words {
            [_, _] => [1.0, 1.0],
            [_, _, across, down] => [length(across)?, length(down)?],
            _ => return Err(usage("face.fit")),
        };
        let fit = Adjustment::Fit(repeats.map(Some));
        adjust(scene, &words[0], &words[1], &fit)
    },
);

pub(super) const FLIP: Verb = verb(
    "face.flip",
    "OBJ FACES u|v",
    "Mirrors each face's texture about the face's middle.",
    |words, scene| {
        let [object, faces, axis] = exactly(words, "face.flip")?;
        let factors = match axis.to_lowercase().as_str() {
            "u" => DVec2::new(-1.0, 1.0),
            "v" => DVec2::new(1.0, -1.0),
            _ => return Err(usage("face.flip")),
        };
        let about = None;
        adjust(
            scene,
            object,
            faces,
            &Adjustment::Stretch { factors, about },
        )
    },
);

pub(super) const TURN: Verb = verb(
    "face.turn",
    "OBJ FACES DEGREES",
    "Turns each face's texture anticlockwise about the face's middle.",
    |words, scene| {
        let [object, faces, degrees] = exactly(words, "face.turn")?;
        let (degrees, about) = (real(degrees)?, None);
        adjust(scene, object, faces, &Adjustment::Turn { degrees, about })
    },
);

pub(super) const RESET: Verb = verb(
    "face.reset",
    "OBJ FACES",
    "Lays textures upright, unscaled and in step with the world.",
    |words, scene| {
        let [object, faces] = exactly(words, "face.reset")?;
        adjust(scene, object, faces, &Adjustment::Reset)
    },
);

pub(super) const EDGE: Verb = verb(
    "face.edge",
    "OBJ FACES x y z",
    "Squares each face's texture with its edge that is nearest to a point.",
    |words, scene| {
        let [object, faces, ..] = exactly::<5>(words, "face.edge")?;
        let point = vector(&words[2..])?;
        each(scene, object, faces, |brush, face| {
            Adjustment::Edge(Adjustment::nearest_edge(brush, face, point))
        })
    },
);

pub(super) const COPY: Verb = verb(
    "face.copy",
    "OBJ FACES FROM FACE [material]",
    "Continues another face's texture round the corner onto faces; material copies its slot alone.",
    |words, scene| {
        let is_material_only = words.len() == 5 && words[4] == "material";
        if words.len() != 4 && !is_material_only {
            return Err(usage("face.copy"));
        }
        let from = Subject::of(&words[2], scene)?;
        let [face] = faces_named(&from.brush, &words[3]).map_err(|why| from.refusal(why))?[..]
        else {
            return Err(from.refusal("name one face to copy from"));
        };
        let face = &from.brush.faces()[face];
        let copy = match is_material_only {
            true => Adjustment::Wear(face.data.material.clone()),
            false => Adjustment::Wrap(face.plane, face.data.clone()),
        };
        adjust(scene, &words[0], &words[1], &copy)
    },
);

/// The faces that a word names: `all`, or a list of numbers from 0 and of directions, as `0,3,+x`.
/// A direction names the face that looks most nearly that way.
pub fn faces_named(brush: &Brush, word: &str) -> Result<Vec<usize>, String> {
    let count = brush.faces().len();
    if word == "all" {
        return Ok((0..count).collect());
    }
    let directions = ["+x", "-x", "+y", "-y", "+z", "-z"];
    let mut faces = Vec::new();
    for name in word.split(',') {
        let direction = (directions.iter()).position(|it| it.eq_ignore_ascii_case(name));
        let way = direction.map(|it| DVec3::AXES[it / 2] * [1.0, -1.0][it % 2]);
        let face = (way.map(|way| brush.face_toward(way)))
            .or_else(|| name.parse().ok().filter(|face| *face < count))
            .ok_or_else(|| {
                let last = count - 1;
                format!("`{name}` is no face; say all, 0 to {last}, or a direction such as +x")
            })?;
        if !faces.contains(&face) {
            faces.push(face);
        }
    }
    Ok(faces)
}

fn adjust(scene: &Scene, object: &str, faces: &str, adjustment: &Adjustment) -> Parsed {
    each(scene, object, faces, |_, _| adjustment.clone())
}

fn each(
    scene: &Scene,
    object: &str,
    faces: &str,
    adjustment: impl Fn(&Brush, usize) -> Adjustment,
) -> Parsed {
    let object = Subject::of(object, scene)?;
    let mut brush = object.brush.clone();
    for face in faces_named(&brush, faces).map_err(|why| object.refusal(why))? {
        adjustment(&object.brush, face).apply(scene, &mut brush, face);
    }
    object.becomes(Ok(vec![brush]))
}
