//! The verbs that sculpt and paint a terrain, and keep its layers.

use dh_content::terrain::HIGHEST;
use dh_content::{Property, Value};
use dh_geometry::heightfield::Sculpt;
use glam::{Vec2, Vec3};

use super::Verb;
use super::arguments::{Parsed, exactly, usage};
use crate::terrain::{Layer, Stroke, adding_layer, removing_layer, replacing_layer, tidying};
use crate::{Edit, Handle, Refusal, Scene};

const FALLOFF: f32 = 0.5;

pub(super) const RAISE: Verb = Verb {
    name: "terrain.raise",
    usage: "OBJ x z RADIUS METRES [FALLOFF [LAYER]]",
    help: "Lifts a terrain around a place in the world.",
    parse: |words, scene| Dabbing::read(RAISE.name, words, 7, scene)?.shift(Sculpt::Raise),
    value_at: None,
};

pub(super) const LOWER: Verb = Verb {
    name: "terrain.lower",
    help: "Sinks a terrain around a place in the world.",
    parse: |words, scene| Dabbing::read(LOWER.name, words, 7, scene)?.shift(Sculpt::Lower),
    ..RAISE
};

pub(super) const SMOOTH: Verb = Verb {
    name: "terrain.smooth",
    usage: "OBJ x z RADIUS STRENGTH [FALLOFF [LAYER]]",
    help: "Evens out a terrain's bumps around a place in the world.",
    parse: |words, scene| {
        let dabbing = Dabbing::read(SMOOTH.name, words, 7, scene)?;
        dabbing.sculpt(Sculpt::Smooth, dabbing.share(4, 1.0)?, 5)
    },
    value_at: None,
};

pub(super) const FLATTEN: Verb = Verb {
    name: "terrain.flatten",
    usage: "OBJ x z RADIUS HEIGHT [STRENGTH [FALLOFF [LAYER]]]",
    help: "Draws a terrain toward a height in the world, around a place.",
    parse: |words, scene| {
        let dabbing = Dabbing::read(FLATTEN.name, words, 8, scene)?;
        let height = number(&words[4], -HIGHEST, HIGHEST)?;
        dabbing.sculpt(Sculpt::Flatten(height), dabbing.share(5, 1.0)?, 6)
    },
    value_at: None,
};

pub(super) const PAINT: Verb = Verb {
    name: "terrain.paint",
    usage: "OBJ x z RADIUS MATERIAL [STRENGTH [FALLOFF]]",
    help: "Paints a terrain with one of the map's slots, or with its own material 1 to 4.",
    parse: |words, scene| {
        let dabbing = Dabbing::read(PAINT.name, words, 7, scene)?;
        let stroke = match (words[4].parse::<usize>(), scene.settings().slot(&words[4])) {
            (Ok(place @ 1..), None) => Stroke::painting(scene, dabbing.handle, place - 1),
            _ => Stroke::painting_slot(scene, dabbing.handle, &words[4]),
        };
        dabbing.dab(said(stroke)?, dabbing.share(5, 1.0)?, 6)
    },
    value_at: None,
};

pub(super) const ADD_LAYER: Verb = Verb {
    name: "terrain.addLayer",
    usage: "OBJ NAME",
    help: "Gives a terrain an empty edit layer.",
    parse: |words, scene| {
        let [object, name] = exactly(words, ADD_LAYER.name)?;
        said(adding_layer(scene, said(scene.find(object))?, name))
    },
    value_at: None,
};

pub(super) const CLEAR_LAYER: Verb = Verb {
    name: "terrain.clearLayer",
    usage: "OBJ LAYER",
    help: "Empties one of a terrain's edit layers, its Base or its Water.",
    parse: |words, scene| {
        let [object, name] = exactly(words, CLEAR_LAYER.name)?;
        let handle = said(scene.find(object))?;
        said(replacing_layer(
            scene,
            handle,
            layer(name, handle, scene)?,
            &[],
        ))
    },
    value_at: None,
};

pub(super) const REMOVE_LAYER: Verb = Verb {
    name: "terrain.removeLayer",
    usage: "OBJ LAYER",
    help: "Takes an edit layer off a terrain, with all that it holds.",
    parse: |words, scene| {
        let [object, name] = exactly(words, REMOVE_LAYER.name)?;
        let handle = said(scene.find(object))?;
        said(removing_layer(scene, handle, layer(name, handle, scene)?))
    },
    value_at: None,
};

pub(super) const TIDY: Verb = Verb {
    name: "terrain.tidy",
    usage: "OBJ",
    help: "Drops what a terrain keeps of layers and materials that it no longer lists.",
    parse: |words, scene| {
        let [object] = exactly(words, TIDY.name)?;
        said(tidying(scene, said(scene.find(object))?))
    },
    value_at: None,
};

pub(super) const TILE: Verb = Verb {
    name: "terrain.tile",
    usage: "OBJ KEY [JSON]",
    help: "States one tile of a terrain, or takes it back. A stroke is sent and recovered as these.",
    parse: |words, scene| {
        let ([object, key], [] | [_]) =
            words.split_first_chunk().ok_or_else(|| usage(TILE.name))?
        else {
            return Err(usage(TILE.name));
        };
        Ok(vec![Edit::Set {
            object: scene.id(said(scene.find(object))?).clone(),
            property: Property::Tile(key.parse()?),
            value: words.get(2).map(|it| Value::parse(it)).transpose()?,
        }])
    },
    value_at: Some(3),
};

/// The words that every dab's line starts with, and the rest.
struct Dabbing<'a> {
    scene: &'a Scene,
    handle: Handle,
    center: Vec3,
    radius: f32,
    words: &'a [String],
}

impl<'a> Dabbing<'a> {
    fn read(
        verb: &str,
        words: &'a [String],
        most: usize,
        scene: &'a Scene,
    ) -> Result<Self, String> {
        if !(5..=most).contains(&words.len()) {
            return Err(usage(verb));
        }
        let handle = said(scene.find(&words[0]))?;
        let place = Vec2::new(number(&words[1], -1e6, 1e6)?, number(&words[2], -1e6, 1e6)?);
        let center = scene.get(handle).map(|object| {
            let beside = Vec3::new(place.x, object.pivot().y, place.y);
            object.ground_at(place).unwrap_or(beside)
        });
        Ok(Self {
            scene,
            handle,
            center: center.unwrap_or_default(),
            radius: number(&words[3], 0.001, 1e6)?,
            words,
        })
    }

    fn share(&self, index: usize, default: f32) -> Result<f32, String> {
        (self.words.get(index)).map_or(Ok(default), |word| number(word, 0.0, 1.0))
    }

    fn shift(&self, how: Sculpt) -> Parsed {
        self.sculpt(how, number(&self.words[4], 0.0, HIGHEST)?, 5)
    }

    /// The layer's name follows the falloff.
    fn sculpt(&self, how: Sculpt, strength: f32, falloff_at: usize) -> Parsed {
        let name = self.words.get(falloff_at + 1);
        let layer = name.map_or(Ok(Layer::Base), |it| layer(it, self.handle, self.scene))?;
        let stroke = Stroke::sculpting(self.scene, self.handle, layer, how);
        self.dab(said(stroke)?, strength, falloff_at)
    }

    fn dab(&self, mut stroke: Stroke, strength: f32, falloff_at: usize) -> Parsed {
        let falloff = self.share(falloff_at, FALLOFF)?;
        said(stroke.dab(self.scene, self.center, self.radius, strength, falloff))
    }
}

fn layer(word: &str, handle: Handle, scene: &Scene) -> Result<Layer, String> {
    let terrain = scene.get(handle).and_then(|it| it.component());
    Layer::named(word, &terrain.unwrap_or_default())
        .map_err(|why| format!("{}: {why}", scene.id(handle)))
}

fn number(word: &str, least: f32, most: f32) -> Result<f32, String> {
    let number = word.parse().ok().filter(|it| (least..=most).contains(it));
    number.ok_or_else(|| format!("`{word}` is not a number from {least} to {most}"))
}

fn said<Value>(outcome: Result<Value, Refusal>) -> Result<Value, String> {
    outcome.map_err(|refusal| refusal.to_string())
}
