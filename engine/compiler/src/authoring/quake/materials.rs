//! A slot and a material for each texture: its own picture if that is near, or else a likeness.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use dh_content::{Diagnostic, Value};
use glam::DVec2;
use rustc_hash::FxHashSet;

use super::super::import::portable;
use super::super::numbered;
use super::super::origin::Origin;
use super::roles::Role;
use super::{Delivery, UNITS};
use crate::folder::read_file;

/// Texels along each side of a texture whose picture is not found.
const USUAL_SIDE: f64 = 64.0;
const PLACES: [&str; 4] = ["", "textures/", "../textures/", "../../textures/"];
const ENDINGS: [&str; 5] = ["png", "tga", "jpg", "jpeg", "bmp"];

/// Words in a texture's name, and the starter material that it then takes after. The first counts.
const LIKENESSES: [(&[&str], &str); 9] = [
    (&["grass", "moss"], "grass"),
    (&["sand"], "sand"),
    (&["dirt", "mud", "ground"], "dirt"),
    (&["wood", "plank", "door", "crate"], "planks"),
    (&["rock", "cliff"], "rock"),
    (&["flr", "floor", "cobble", "tile"], "cobbles"),
    (&["brick", "brk", "wall", "city"], "brick"),
    (&["met", "tech", "plat", "comp"], "metal-plate"),
    (&["trim", "arch", "stone", "col"], "plaster"),
];

pub(super) struct Texture {
    pub(super) slot: Arc<str>,
    /// In texels.
    pub(super) size: DVec2,
    role: Role,
    /// Its file's ending and bytes.
    picture: Option<(&'static str, Vec<u8>)>,
}

pub(super) struct Materials {
    origin: Origin,
    /// By name in lower case, since Quake tells no case apart.
    textures: BTreeMap<String, Texture>,
}

impl Materials {
    pub(super) fn beside(map: &Path) -> Result<Self, String> {
        let (origin, textures) = (Origin::of(map)?, BTreeMap::new());
        Ok(Self { origin, textures })
    }

    pub(super) fn texture(&mut self, name: &str, role: Role) -> &Texture {
        let mut slot = if name.is_empty() {
            "unnamed".into()
        } else {
            name.to_lowercase()
        };
        if role != Role::of(&slot, [0; 2]) {
            slot = format!("{slot}-{}", role.word());
        }
        self.textures.entry(slot).or_insert_with_key(|slot| {
            let found = role
                .shows_picture()
                .then(|| find_picture(&self.origin, name))
                .flatten();
            Texture {
                slot: slot.as_str().into(),
                size: found.as_ref().map_or(DVec2::splat(USUAL_SIDE), |it| it.0),
                role,
                picture: found.map(|(_, ending, bytes)| (ending, bytes)),
            }
        })
    }

    /// Counts the textures that have only a likeness.
    pub(super) fn warning(&self) -> Option<String> {
        let lacks = |it: &&Texture| it.role.shows_picture() && it.picture.is_none();
        let mut lacking = self.textures.values().filter(lacks);
        let (first, more) = (&lacking.next()?.slot, lacking.count());
        let others = if more == 0 {
            String::new()
        } else {
            format!(" and {more} more")
        };
        Some(format!(
            "no picture was found for the texture \"{first}\"{others}, so starter materials stand in"
        ))
    }

    /// Writes them into a new folder under `materials/`, and gives each slot with its material's path.
    pub(super) fn write(
        &self,
        pallet: &Path,
        map: &str,
        delivery: &mut Delivery,
    ) -> Result<Vec<(Arc<str>, String)>, Diagnostic> {
        let folder = first_free(&format!("materials/{map}"), |it| {
            pallet.join(it).symlink_metadata().is_err()
        });
        let (mut taken, mut slots) = (FxHashSet::default(), Vec::new());
        for (name, texture) in &self.textures {
            let stem: String = name
                .trim_start_matches(['*', '{', '!'])
                .chars()
                .take(60)
                .collect();
            let stem = first_free(&portable(&stem), |it| taken.insert(it.to_owned()));
            let mut picture = None;
            if let Some((ending, bytes)) = &texture.picture {
                let path = picture.insert(format!("{folder}/{stem}.{ending}"));
                delivery.add(&pallet.join(path), bytes)?;
            }
            let mut text = String::from("{\n  \"$type\": \"dh.material\",\n");
            for line in members(name, texture.role, picture.map(|path| (path, texture.size))) {
                text += &format!("  {line},\n");
            }
            let path = format!("{folder}/{stem}.dh-mat");
            delivery.add(&pallet.join(&path), (text + "}\n").as_bytes())?;
            slots.push((texture.slot.clone(), path));
        }
        Ok(slots)
    }
}

fn first_free(stem: &str, mut is_free: impl FnMut(&str) -> bool) -> String {
    (numbered(stem).find(|name| is_free(name))).expect("some number is free")
}

/// A file's name cannot hold a `*`, so tools write `#` or `star_` for it.
fn find_picture(origin: &Origin, name: &str) -> Option<(DVec2, &'static str, Vec<u8>)> {
    let lower = name.to_lowercase();
    let mut stems = vec![
        name.replace('*', "#"),
        lower.replace('*', "#"),
        lower.replace('*', "star_"),
    ];
    stems.dedup();
    let stems = PLACES
        .iter()
        .flat_map(|place| stems.iter().map(move |it| format!("{place}{it}")));
    stems
        .flat_map(|stem| ENDINGS.map(|it| (format!("{stem}.{it}"), it)))
        .find_map(|(path, ending)| {
            let bytes = read_file(&origin.locate(&path, true).ok()?).ok()?;
            let (width, height) = crate::texture::decode(&bytes).ok()?.dimensions();
            Some((DVec2::new(width.into(), height.into()), ending, bytes))
        })
}

/// The members of a texture's material, given its picture's path and size.
fn members(name: &str, role: Role, picture: Option<(String, DVec2)>) -> Vec<String> {
    let has = |words: &[&str]| words.iter().any(|word| name.contains(word));
    let lines = |lines: &[&str]| lines.iter().map(|it| it.to_string()).collect::<Vec<_>>();
    let glows = role == Role::Glow || has(&["lava"]);
    if !role.is_drawn() {
        return lines(&[r#""alphaMode": "cutout""#, r#""opacity": 0"#]);
    }
    if role == Role::Water {
        let preset = if has(&["slime", "blood"]) {
            "swamp"
        } else {
            "lake"
        };
        let water = format!(r#""water": {{ "preset": "{preset}" }}"#);
        return lines(&[r#""kind": "water""#, r#""roughness": 0.05"#, &water]);
    }
    if let Some((path, size)) = picture {
        let repeats = UNITS / size;
        let mut members = vec![
            format!(r#""uvScale": [{}, {}]"#, repeats.x, repeats.y),
            format!(r#""textures": {{ "baseColor": {} }}"#, Value::from(path)),
        ];
        members.extend(
            name.starts_with('{')
                .then(|| r#""alphaMode": "cutout""#.into()),
        );
        members.extend(glows.then(|| r#""shader": "unlit""#.into()));
        return members;
    }
    let starter = |it: &str| format!(r#""inherits": "core:materials/starter/{it}.dh-mat""#);
    if glows {
        let color = if has(&["tele"]) {
            "[0.45, 0.3, 0.9]"
        } else {
            "[1, 0.35, 0.05]"
        };
        return vec![starter("rock"), format!(r#""emissive": {color}"#)];
    } else if name.starts_with('{') {
        return vec![starter("grate")];
    } else if has(&["water"]) {
        return lines(&[r#""tint": [0.2, 0.4, 0.5]"#, r#""roughness": 0.15"#]);
    }
    let like = LIKENESSES.iter().find(|(words, _)| has(words));
    // A shade of its own, so that two textures with one likeness can be told apart.
    let hash = blake3::hash(name.as_bytes());
    let [shade, warmth] = [0, 1].map(|it| u32::from(hash.as_bytes()[it]));
    let [red, green, blue] =
        [0, 1, 2].map(|it| f64::from(100 - shade % 24 - it * (warmth % 7)) / 100.0);
    let mut members = vec![
        starter(like.map_or("concrete", |it| it.1)),
        format!(r#""tint": [{red}, {green}, {blue}]"#),
    ];
    // Bare metal is black in a room with nothing to mirror.
    members.extend(
        like.filter(|it| it.1 == "metal-plate")
            .map(|_| r#""metallic": 0.3"#.into()),
    );
    members
}
