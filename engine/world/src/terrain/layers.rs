//! Whole layers of a terrain: naming, adding, replacing and removing them.

use dh_content::terrain::{Ground, Plane, TileKey};
use dh_content::{Terrain, TerrainLayer};
use dh_geometry::heightfield::Patch;

use super::{listing, stating, subject};
use crate::{Edit, Handle, Refusal, Scene};

/// One of a terrain's layers of heights.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layer {
    /// The heights under all the others.
    Base,
    /// The edit layer at this index of its `layers`.
    Listed(usize),
    /// The one that water carves into.
    Water,
}

impl Layer {
    /// The layer with this name, or at this place in the list, counted from 1.
    pub fn named(word: &str, terrain: &Terrain) -> Result<Self, String> {
        let by_name = terrain.layers.iter().position(|it| *it.name == *word);
        let by_place = || word.parse::<usize>().ok()?.checked_sub(1);
        match by_name
            .or_else(by_place)
            .filter(|it| *it < terrain.layers.len())
        {
            _ if word.eq_ignore_ascii_case(Terrain::BASE) => Ok(Self::Base),
            _ if word.eq_ignore_ascii_case(Terrain::WATER) => Ok(Self::Water),
            Some(index) => Ok(Self::Listed(index)),
            None => Err(format!(
                "it has no layer `{word}`; terrain.addLayer makes one"
            )),
        }
    }

    /// Its plane. A listed layer that has no id yet is given one in `terrain`.
    pub(super) fn plane(self, terrain: &mut Terrain, ground: &Ground) -> Result<Plane, String> {
        Ok(match self {
            Self::Base => Plane::Base,
            Self::Water => Plane::Water,
            Self::Listed(index) => {
                let free = free_id(Plane::Layer, terrain, ground);
                let layer = terrain
                    .layers
                    .get_mut(index)
                    .ok_or("it has no such layer")?;
                Plane::Layer(*layer.id.get_or_insert(free))
            }
        })
    }
}

/// An id that nothing lists, and under which no tile was left behind.
pub(super) fn free_id(plane: fn(u32) -> Plane, terrain: &Terrain, ground: &Ground) -> u32 {
    let written = ground.tiles.sheets().into_iter().map(|it| match it.plane {
        Plane::Bed(id) => Plane::Paint(id),
        plane => plane,
    });
    let taken: Vec<Plane> = terrain.planes().chain(written).collect();
    (1..)
        .find(|&id| !taken.contains(&plane(id)))
        .expect("only so many are taken")
}

/// The edits that make a layer hold these patches, in metres on the terrain's grid, and nothing else.
/// Only the tiles that differ are stated. With no patches, they empty it. The paint of the beds goes with Water.
pub fn replacing_layer(
    scene: &Scene,
    handle: Handle,
    layer: Layer,
    patches: &[Patch<f32>],
) -> Result<Vec<Edit>, Refusal> {
    let (object, ground) = subject(scene, handle)?;
    let mut terrain = ground.terrain.clone();
    let plane =
        (layer.plane(&mut terrain, ground)).map_err(|why| Refusal::invalid(object.id(), why))?;
    let mut edits = listing(object, &ground.terrain, &terrain);
    edits.extend(stating(
        object,
        ground.tiles.replacing(plane, terrain.grid(), patches),
    ));
    if layer == Layer::Water {
        let is_bed = |key: &TileKey| matches!(key.sheet().plane, Plane::Bed(_));
        let beds = ground.tiles.keys().into_iter().filter(is_bed);
        edits.extend(stating(object, beds.map(|key| (key, None)).collect()));
    }
    Ok(edits)
}

/// The edits that add an empty edit layer at the end of the list.
pub fn adding_layer(scene: &Scene, handle: Handle, name: &str) -> Result<Vec<Edit>, Refusal> {
    let (object, ground) = subject(scene, handle)?;
    let mut terrain = ground.terrain.clone();
    terrain.layers.push(TerrainLayer {
        name: name.into(),
        id: Some(free_id(Plane::Layer, &terrain, ground)),
        ..TerrainLayer::default()
    });
    Ok(listing(object, &ground.terrain, &terrain))
}

/// The edits that take a listed layer away, with its tiles.
pub fn removing_layer(scene: &Scene, handle: Handle, layer: Layer) -> Result<Vec<Edit>, Refusal> {
    let (object, ground) = subject(scene, handle)?;
    let mut terrain = ground.terrain.clone();
    let (Layer::Listed(index), Ok(plane)) = (layer, layer.plane(&mut terrain, ground)) else {
        return Err(Refusal::invalid(
            object.id(),
            "that layer can be cleared, but not removed",
        ));
    };
    terrain.layers.remove(index);
    let mut edits = listing(object, &ground.terrain, &terrain);
    edits.extend(stating(
        object,
        ground.tiles.replacing(plane, terrain.grid(), &[]),
    ));
    Ok(edits)
}

/// The edits that take the material at this index away, with its paint and that of its beds.
pub fn removing_material(
    scene: &Scene,
    handle: Handle,
    index: usize,
) -> Result<Vec<Edit>, Refusal> {
    let (object, ground) = subject(scene, handle)?;
    let mut terrain = ground.terrain.clone();
    if index >= terrain.materials.len() {
        return Err(Refusal::invalid(object.id(), "it has no such material"));
    }
    let id = terrain.materials.remove(index).id;
    let planes = (id.into_iter()).flat_map(|id| [Plane::Paint(id), Plane::Bed(id)]);
    let emptied = planes.flat_map(|plane| ground.tiles.replacing(plane, terrain.grid(), &[]));
    let mut edits = listing(object, &ground.terrain, &terrain);
    edits.extend(stating(object, emptied.collect()));
    Ok(edits)
}

/// The edits that give a terrain the lists of layers and materials that `terrain` has.
pub fn relisting(scene: &Scene, handle: Handle, terrain: &Terrain) -> Result<Vec<Edit>, Refusal> {
    let (object, ground) = subject(scene, handle)?;
    (terrain.check()).map_err(|why| Refusal::invalid(object.id(), why))?;
    Ok(listing(object, &ground.terrain, terrain))
}

/// The edits that drop the tiles of layers and materials that an object no longer lists.
pub(crate) fn tidying(scene: &Scene, handle: Handle) -> Result<Vec<Edit>, Refusal> {
    let object = (scene.get(handle)).ok_or_else(|| Refusal::missing(scene.id(handle)))?;
    let listed = Vec::from_iter(
        object
            .component::<Terrain>()
            .iter()
            .flat_map(Terrain::planes),
    );
    let keys = object.committed().tiles.keys().into_iter();
    let strays = keys.filter(|key| !listed.contains(&key.sheet().plane));
    Ok(stating(object, strays.map(|key| (key, None)).collect()).collect())
}
