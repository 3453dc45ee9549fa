//! The carve: every terrain's Water layer and the paint of its beds, made anew from the bodies.

use std::collections::BTreeSet;
use std::sync::Arc;

use dh_content::terrain::{Ground, Plane, Rewritten, TileKey};
use dh_content::{ObjectId, Property, Settings, Slot, Terrain, TerrainMaterial, WaterBody};
use dh_geometry::heightfield::{Patch, Region, TILE};
use dh_geometry::water::{Area, Bed, Body, Carver};
use glam::{Affine3A, UVec2, Vec2, Vec3, Vec3Swizzles};

use super::layers::free_id;
use super::{is_upright, listing, stating};
use crate::{Edit, Object, Refusal, Scene, Waters};

/// Fewer tiles than this are not worth a thread.
const TILES_FOR_A_THREAD: usize = 32;

/// A body as a carve takes it. It need not be in the scene yet.
#[derive(Clone, Debug)]
pub struct Channel {
    /// Its object.
    pub id: ObjectId,
    /// Its curve and its profile, in the world.
    pub body: Arc<Body>,
    /// The slot that its bed wears.
    pub bed: Option<Slot>,
}

/// The bodies of a scene that are resolved.
pub fn channels(scene: &Scene, waters: &Waters) -> Vec<Channel> {
    let channels = waters.bodies().filter_map(|(_, resolved)| {
        let object = scene.get(resolved.object)?;
        Some(Channel {
            id: object.id().clone(),
            body: resolved.body.clone(),
            bed: object.component::<WaterBody>()?.bed_layer,
        })
    });
    channels.collect()
}

/// The edits that make every terrain hold the beds of these bodies and no others. Only the tiles that
/// differ are stated, and with `within`, only those that these areas of the world touch.
pub fn carving(
    scene: &Scene,
    channels: &[Channel],
    within: Option<&[Area]>,
) -> Result<Vec<Edit>, Refusal> {
    Carve::new(scene, channels.to_vec()).edits(within)
}

/// All that a carve reads, taken out of the scene so that another thread can work it out.
pub struct Carve {
    terrains: Vec<Object>,
    settings: Settings,
    channels: Vec<Channel>,
}

impl Carve {
    /// The carve of these bodies into the scene's terrains as they are now.
    pub fn new(scene: &Scene, mut channels: Vec<Channel>) -> Self {
        // Where two beds are equal the first is painted, and that must not depend on the session.
        channels.sort_by(|one, other| one.id.as_str().cmp(other.id.as_str()));
        let objects = scene.objects().map(|(_, object)| object);
        Self {
            terrains: objects
                .filter(|it| it.ground().is_some())
                .cloned()
                .collect(),
            settings: scene.settings().clone(),
            channels,
        }
    }

    /// As [`carving`].
    pub fn edits(&self, within: Option<&[Area]>) -> Result<Vec<Edit>, Refusal> {
        let mut edits = Vec::new();
        for (object, ground) in self.grounds() {
            let world = object.world();
            let channels = if is_upright(world) {
                &self.channels[..]
            } else {
                &[]
            };
            let site = Site {
                ground,
                world,
                channels,
            };
            edits.extend(site.edits(&self.settings, object, within)?);
        }
        Ok(edits)
    }

    /// Whether a later scene still has all that the edits overwrite as it was.
    pub fn still_applies_to(&self, scene: &Scene) -> bool {
        self.grounds().all(|(object, then)| {
            let now = scene
                .handle(object.id())
                .and_then(|it| scene.get(it)?.ground());
            now.is_some_and(|now| {
                let changed = then.tiles.differences(&now.tiles);
                then.terrain.grid() == now.terrain.grid()
                    && then.terrain.materials == now.terrain.materials
                    && !changed.iter().any(|it| it.sheet().plane.is_carved())
            })
        })
    }

    fn grounds(&self) -> impl Iterator<Item = (&Object, &Ground)> {
        (self.terrains.iter()).filter_map(|it| Some((it, &**it.ground()?)))
    }
}

impl Scene {
    /// What to tell the author if the ground does not fit the water. It costs a whole carve.
    pub fn carve_warning(&self) -> Option<String> {
        match carving(self, &channels(self, &Waters::of(self)), None) {
            Ok(edits) if edits.is_empty() => None,
            Ok(_) => Some(
                "its carve is out of date; run water.carve, or Tools → Carve Terrain, and save"
                    .into(),
            ),
            Err(refusal) => Some(format!("its water cannot be carved: {refusal}")),
        }
    }
}

/// One terrain under some bodies.
struct Site<'a> {
    ground: &'a Ground,
    world: Affine3A,
    channels: &'a [Channel],
}

impl Site<'_> {
    fn edits(
        &self,
        settings: &Settings,
        object: &Object,
        within: Option<&[Area]>,
    ) -> Result<Vec<Edit>, Refusal> {
        let Ground { tiles, .. } = self.ground;
        let grid = self.ground.terrain.grid();
        // What was carved at another resolution cannot be replaced in part.
        let is_uniform =
            (tiles.sheets().iter()).all(|it| !it.plane.is_carved() || it.side == grid.side());
        let scope = (within.filter(|_| is_uniform && is_upright(self.world)))
            .map(|areas| self.tiles_under(areas.iter().copied()));
        let is_in_scope =
            |tile: UVec2| (scope.as_ref()).is_none_or(|it| it.contains(&tile.to_array()));
        let reached = self.tiles_under(self.channels.iter().flat_map(|it| it.body.carved_areas()));
        let reached = reached.into_iter().map(UVec2::from);
        let beds = self.beds(&Vec::from_iter(reached.filter(|it| is_in_scope(*it))));

        let mut terrain = self.ground.terrain.clone();
        let mut planes = vec![None; self.channels.len()];
        let owners = beds
            .iter()
            .flat_map(Patch::values)
            .filter_map(|it| it.owner);
        for index in BTreeSet::from_iter(owners.map(|it| it.0)) {
            let Channel { id, bed, .. } = &self.channels[index];
            let plane = bed.as_ref().map(|it| self.wear(it, &mut terrain, settings));
            planes[index] = plane.transpose().map_err(|why| {
                Refusal::invalid(
                    id,
                    format!("its bed cannot be painted on {}: {why}", object.name()),
                )
            })?;
        }

        let written = tiles.sheets().into_iter().map(|it| it.plane);
        let mut rewritten = Rewritten::new();
        let wanted = planes.iter().flatten().copied().chain([Plane::Water]);
        for plane in BTreeSet::from_iter(written.filter(|it| it.is_carved()).chain(wanted)) {
            let number = |bed: Bed| match (plane, bed.owner) {
                (Plane::Water, _) => bed.delta / self.world.y_axis.length(),
                (_, Some((owner, share))) if planes[owner] == Some(plane) => share,
                _ => 0.0,
            };
            let patch = |beds: &Patch<Bed>| Patch::from_fn(beds.region(), |at| number(beds[at]));
            rewritten.extend(tiles.replacing(plane, grid, &Vec::from_iter(beds.iter().map(patch))));
        }
        rewritten.retain(|(key, _)| is_in_scope(key.place()));

        // A tile that hides a parent map's is as empty as it can be.
        let is_news = |edit: &Edit| !is_stated_so(edit, self.ground);
        let mut edits = listing(object, &self.ground.terrain, &terrain);
        edits.extend(stating(object, rewritten).filter(is_news));
        Ok(edits)
    }

    /// The plane of the beds that wear a slot. The terrain is given the material if it lacks it.
    fn wear(
        &self,
        slot: &Slot,
        terrain: &mut Terrain,
        settings: &Settings,
    ) -> Result<Plane, String> {
        let worn = (terrain.materials.iter()).position(|it| it.material.as_ref() == Some(slot));
        // The first material is on all unpainted ground, so a newcomer is never that.
        let index = worn.unwrap_or(terrain.materials.len().max(1));
        if worn.is_none() {
            if settings.slot(slot).is_none() {
                return Err(format!("the map has no material slot `{}`", &**slot));
            } else if index >= Terrain::MOST_MATERIALS {
                return Err(format!("it has four materials, and none is `{}`", &**slot));
            }
            (terrain.materials).resize(index + 1, TerrainMaterial::default());
            terrain.materials[index].material = Some(slot.clone());
        }
        let free = free_id(Plane::Paint, terrain, self.ground);
        Ok(Plane::Bed(*terrain.materials[index].id.get_or_insert(free)))
    }

    fn tiles_under(&self, areas: impl Iterator<Item = Area>) -> BTreeSet<[u32; 2]> {
        let (grid, inverse) = (self.ground.terrain.grid(), self.world.inverse());
        let under = |area: Area| {
            let own = moved(area, inverse, self.world.translation.y);
            grid.region(own.min, own.max).squares(TILE).samples()
        };
        areas.flat_map(under).map(Into::into).collect()
    }

    /// The beds in those of the tiles that have any.
    fn beds(&self, tiles: &[UVec2]) -> Vec<Patch<Bed>> {
        let carve = |tiles: &[UVec2]| Vec::from_iter(tiles.iter().filter_map(|it| self.bed(*it)));
        let threads = std::thread::available_parallelism().map_or(1, usize::from);
        let mut shares = tiles.chunks(tiles.len().div_ceil(threads).max(TILES_FOR_A_THREAD));
        std::thread::scope(|scope| {
            let own = shares.next().unwrap_or_default();
            let others = Vec::from_iter(shares.map(|share| scope.spawn(move || carve(share))));
            let mut beds = carve(own);
            for thread in others {
                beds.extend(thread.join().expect("carving a tile does not panic"));
            }
            beds
        })
    }

    fn bed(&self, tile: UVec2) -> Option<Patch<Bed>> {
        let Ground { terrain, tiles, .. } = self.ground;
        let grid = terrain.grid();
        let region = Region::new(tile * TILE, (tile + 1) * TILE).within(grid.whole());
        let own = Area::around([region.start, region.end - 1].map(|it| grid.place(it)));
        let area = moved(own, self.world, 0.0).grown(grid.spacing());
        let carver = Carver::new(self.channels.iter().map(|it| &*it.body), area);
        if carver.is_empty() {
            return None;
        }
        let heights = tiles.dry_heights(terrain, region);
        Some(Patch::from_fn(region, |at| {
            let place = grid.place(at);
            let point = (self.world).transform_point3(Vec3::new(place.x, heights[at], place.y));
            carver.at(point.xz(), point.y)
        }))
    }
}

fn is_stated_so(edit: &Edit, ground: &Ground) -> bool {
    let text = |key: &TileKey| ground.tiles.get(*key).map(|it| it.text().clone().into());
    matches!(edit, Edit::Set { property: Property::Tile(key), value, .. } if *value == text(key))
}

/// The rectangle around an area at some height, in another frame.
fn moved(area: Area, to: Affine3A, height: f32) -> Area {
    let Area { min, max } = area;
    let corners = [min, max, min.with_x(max.x), max.with_x(min.x)];
    let point = |it: Vec2| to.transform_point3(Vec3::new(it.x, height, it.y)).xz();
    Area::around(corners.map(point))
}
