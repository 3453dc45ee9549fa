//! Tells a humanoid's bones by the names that the common tools give them.

use dh_content::{HumanBone, Skeleton};

use crate::{Handle, Scene};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Side {
    Middle,
    Left,
    Right,
}

/// What a humanoid can do without.
const OPTIONAL: [HumanBone; 6] = {
    use HumanBone::*;
    [
        Chest,
        Neck,
        LeftShoulder,
        RightShoulder,
        LeftToes,
        RightToes,
    ]
};

/// The bone in the middle, or the left and the right one, with its names. Each takes the first that
/// is still free, so a second spine is the chest.
const NAMES: [(&[HumanBone], &[&str]); 13] = {
    use HumanBone::*;
    [
        (&[Hips], &["hips", "hip", "pelvis"]),
        (&[Spine], &["spine", "abdomen"]),
        (&[Chest], &["chest", "spine"]),
        (&[Neck], &["neck"]),
        (&[Head], &["head"]),
        (
            &[LeftShoulder, RightShoulder],
            &["shoulder", "clavicle", "collar"],
        ),
        (
            &[LeftUpperArm, RightUpperArm],
            &["upperarm", "uparm", "arm"],
        ),
        (
            &[LeftLowerArm, RightLowerArm],
            &["lowerarm", "forearm", "elbow"],
        ),
        (&[LeftHand, RightHand], &["hand", "wrist"]),
        (
            &[LeftUpperLeg, RightUpperLeg],
            &["upperleg", "upleg", "thigh"],
        ),
        (
            &[LeftLowerLeg, RightLowerLeg],
            &["lowerleg", "calf", "shin", "knee", "leg"],
        ),
        (&[LeftFoot, RightFoot], &["foot", "ankle"]),
        (&[LeftToes, RightToes], &["toes", "toe", "ball"]),
    ]
};

/// Words that tools put in every bone's name.
const NOISE: [&str; 8] = ["mixamorig", "bip", "def", "bone", "base", "b", "c", "j"];

/// Which of an instance's bones is which.
#[derive(Clone, Debug, Default)]
pub struct Humanoid {
    /// Every role, with its bone if it has one.
    pub bones: Vec<(HumanBone, Option<Handle>)>,
    /// The names in its `dh.skeleton` that no bone has.
    pub unknown: Vec<String>,
}

impl Humanoid {
    /// The roles that have a bone.
    pub fn mapped(&self) -> impl Iterator<Item = (HumanBone, Handle)> {
        (self.bones.iter()).filter_map(|&(role, bone)| Some((role, bone?)))
    }

    /// The roles that every humanoid has, and this one lacks.
    pub fn missing(&self) -> impl Iterator<Item = HumanBone> {
        let empty = self.bones.iter().filter(|it| it.1.is_none());
        empty.map(|it| it.0).filter(|it| !OPTIONAL.contains(it))
    }
}

impl Scene {
    /// The humanoid in an object's [armature](Self::armature), under the nearest `dh.skeleton` on the
    /// object or its owners.
    pub fn humanoid(&self, handle: Handle) -> Humanoid {
        let mut holders = self
            .get(handle)
            .into_iter()
            .flat_map(|it| self.with_owners(it));
        let stated = holders.find_map(|it| it.component::<Skeleton>());
        let stated = stated.unwrap_or_default();
        let armature = self.armature(handle);
        let mut free = armature.map_or(Vec::new(), |it| self.joints(it));
        let mut unknown = Vec::new();
        let mut find = |among: &[Handle], name: &str| {
            let name = Some(name).filter(|it| !it.trim().is_empty())?;
            let found = self.joint_named(among, name);
            unknown.extend(found.is_none().then(|| name.to_owned()));
            found
        };
        if let Some(root) = find(&free, &stated.root) {
            free.retain(|&it| it == root || self.hangs_from(it).any(|above| above == root));
        }
        let given = stated.bones.iter();
        let given = Vec::from_iter(given.map(|it| (it.role, find(&free, &it.bone))));
        free.retain(|&joint| given.iter().all(|it| it.1 != Some(joint)));

        let spelled = |joint| (joint, Spelling::of(self.modelled_name(joint)));
        let mut free = Vec::from_iter(free.into_iter().map(spelled));
        let mut bones = Vec::new();
        for (roles, names) in NAMES {
            let sides = match roles {
                [_] => &[Side::Middle][..],
                _ => &[Side::Left, Side::Right],
            };
            for (&role, &side) in roles.iter().zip(sides) {
                if let Some(stated) = given.iter().rfind(|it| it.0 == role) {
                    bones.push(*stated);
                    continue;
                }
                let found = names.iter().find_map(|name| {
                    (free.iter()).position(|(_, it)| it.side == side && it.stem == *name)
                });
                bones.push((role, found.map(|it| free.remove(it).0)));
            }
        }
        Humanoid { bones, unknown }
    }
}

/// A bone's name without its namespace, case and punctuation.
#[derive(PartialEq, Eq, Hash)]
pub(super) struct Spelling {
    side: Side,
    stem: String,
    digits: String,
}

impl Spelling {
    pub(super) fn of(name: &str) -> Self {
        let name = name.rsplit([':', '|']).next().unwrap_or(name);
        let (mut spaced, mut digits, mut last) = (String::new(), String::new(), ' ');
        for letter in name.chars() {
            if !letter.is_alphabetic() || (letter.is_uppercase() && last.is_lowercase()) {
                spaced.push(' ');
            }
            if letter.is_alphabetic() {
                spaced.extend(letter.to_lowercase());
            } else if letter.is_numeric() {
                digits.push(letter);
            }
            last = letter;
        }
        let (mut side, mut stem) = (Side::Middle, String::new());
        for word in spaced.split_whitespace() {
            match word {
                "l" | "left" => side = Side::Left,
                "r" | "right" => side = Side::Right,
                _ if NOISE.contains(&word) => {}
                _ => stem.push_str(word),
            }
        }
        Self { side, stem, digits }
    }
}
