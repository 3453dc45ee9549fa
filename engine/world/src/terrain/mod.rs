//! Sculpting, painting and the layers of a terrain, as [`Edit`]s. Nothing here changes a scene.

mod carve;
mod layers;
mod stroke;

use dh_content::terrain::{Ground, Rewritten, Tile};
use dh_content::{Described, FieldType, Property, Terrain};
use dh_geometry::Ray;
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};

pub use self::carve::{Carve, Channel, carving, channels};
pub(crate) use self::layers::tidying;
pub use self::layers::{
    Layer, adding_layer, relisting, removing_layer, removing_material, replacing_layer,
};
pub use self::stroke::Stroke;
use crate::{Edit, Handle, Object, Refusal, Scene};

impl Object {
    /// The point of its terrain that is straight under or over an X and a Z of the world.
    pub fn ground_at(&self, place: Vec2) -> Option<Vec3> {
        let (field, world) = (&self.ground()?.field, self.world());
        let top = Vec3::new(place.x, self.bounds()?.max.y + 1.0, place.y);
        let down = Ray::new(top, Vec3::NEG_Y).transformed(&world.inverse());
        // Upright ground needs no ray, and so gives a sample's own number back.
        let local = match down.direction.xz() == Vec2::ZERO {
            true => down.origin.with_y(field.height_at(down.origin.xz())?),
            false => down.at(field.hit(&down, f32::INFINITY)?.0),
        };
        Some(top.with_y(world.transform_point3(local).y))
    }
}

/// A terrain that is tilted has no one height over a place, so water takes no notice of it.
pub(crate) fn is_upright(world: Affine3A) -> bool {
    world.y_axis.normalize_or_zero().y > 0.9999 && world.inverse().is_finite()
}

fn subject(scene: &Scene, handle: Handle) -> Result<(&Object, &Ground), Refusal> {
    let object = (scene.get(handle)).ok_or_else(|| Refusal::missing(scene.id(handle)))?;
    let refusal = || Refusal::invalid(object.id(), "it is not a terrain");
    Ok((object, object.ground().ok_or_else(refusal)?))
}

/// The edits that state tiles. An emptied one has to hide what a parent map has there.
fn stating(object: &Object, tiles: Rewritten) -> impl Iterator<Item = Edit> {
    tiles.into_iter().map(move |(key, tile)| {
        let hides = || object.inherited()?.tiles.get(key).map(|_| Tile::blank());
        Edit::Set {
            object: object.id().clone(),
            property: Property::Tile(key),
            value: tile.or_else(hides).map(|it| it.text().clone().into()),
        }
    })
}

/// The edits that give a terrain these lists of layers and materials.
fn listing(object: &Object, old: &Terrain, new: &Terrain) -> Vec<Edit> {
    let lists = [
        (old.layers != new.layers).then(|| ("layers", new.layers.to_value())),
        (old.materials != new.materials).then(|| ("materials", new.materials.to_value())),
    ];
    let set = |(key, list): (&str, _)| {
        let property = Property::Field(Terrain::KIND.into(), key.into());
        Edit::set(object.id().clone(), property, list)
    };
    lists.into_iter().flatten().map(set).collect()
}
