//! A stroke of a brush over a terrain: each dab becomes the edits of the tiles that it changes.

use dh_content::terrain::{Plane, Rewritten, TileKey, Tiles};
use dh_content::{Slot, Terrain, TerrainMaterial};
use dh_geometry::heightfield::{Dab, Patch, Sculpt};
use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles};
use rustc_hash::FxHashSet;

use super::layers::free_id;
use super::{Layer, listing, stating, subject};
use crate::{Edit, Handle, Refusal, Scene};

/// A stroke in hand. It builds each dab on its own earlier ones, so it need not wait for the server.
pub struct Stroke {
    handle: Handle,
    work: Work,
    /// The component, with the ids that the stroke has given out.
    terrain: Terrain,
    /// The edits that give those out, which go with the first dab that changes anything.
    opening: Vec<Edit>,
    /// The scene's tiles when they were last looked at, and those with the stroke's own over them.
    seen: Tiles,
    tiles: Tiles,
    touched: FxHashSet<TileKey>,
}

#[derive(Clone, Copy)]
enum Work {
    Sculpt(Plane, Sculpt),
    Paint(usize),
}

impl Stroke {
    /// A stroke that sculpts a layer. The height of a [`Sculpt::Flatten`] is one in the world.
    pub fn sculpting(
        scene: &Scene,
        handle: Handle,
        layer: Layer,
        how: Sculpt,
    ) -> Result<Self, Refusal> {
        let (object, ground) = subject(scene, handle)?;
        let (mut terrain, refuse) = (ground.terrain.clone(), |why: &str| {
            Refusal::invalid(object.id(), why)
        });
        let plane = layer
            .plane(&mut terrain, ground)
            .map_err(|why| refuse(&why))?;
        if plane == Plane::Water {
            return Err(refuse(
                "the Water layer is made anew by each carve; sculpt another",
            ));
        }
        if terrain.strength_of(plane) == 0.0 {
            return Err(refuse(
                "that layer is hidden or has no strength, so nothing would show",
            ));
        }
        Self::begin(scene, handle, terrain, Work::Sculpt(plane, how))
    }

    /// A stroke that paints the material at this index of the terrain's `materials`.
    pub fn painting(scene: &Scene, handle: Handle, material: usize) -> Result<Self, Refusal> {
        let terrain = subject(scene, handle)?.1.terrain.clone();
        Self::begin(scene, handle, terrain, Work::Paint(material))
    }

    /// A stroke that paints one of the map's slots. A terrain that does not wear it yet is given it.
    pub(crate) fn painting_slot(
        scene: &Scene,
        handle: Handle,
        slot: &str,
    ) -> Result<Self, Refusal> {
        let (object, ground) = subject(scene, handle)?;
        let mut terrain = ground.terrain.clone();
        let wears = |it: &TerrainMaterial| it.material.as_deref() == Some(slot);
        if let Some(index) = terrain.materials.iter().position(wears) {
            return Self::painting(scene, handle, index);
        }
        if scene.settings().slot(slot).is_none() {
            return Err(Refusal::invalid(
                object.id(),
                format!("the map has no material slot `{slot}`"),
            ));
        }
        // The first material is on all unpainted ground, so a newcomer is never that.
        let index = terrain.materials.len().max(1);
        terrain
            .materials
            .resize(index + 1, TerrainMaterial::default());
        terrain.materials[index].material = Some(Slot(slot.into()));
        Self::begin(scene, handle, terrain, Work::Paint(index))
    }

    /// The edits of one dab about a point of the world. `radius` is in its metres too, and `strength`
    /// and `falloff` are as a [`Dab`] has them.
    pub fn dab(
        &mut self,
        scene: &Scene,
        center: Vec3,
        radius: f32,
        strength: f32,
        falloff: f32,
    ) -> Result<Vec<Edit>, Refusal> {
        let (object, ground) = subject(scene, self.handle)?;
        // Colleagues go on working on the tiles that this stroke has not reached.
        for key in self.seen.differences(&ground.tiles) {
            if !self.touched.contains(&key) {
                self.tiles.set(key, ground.tiles.get(key).cloned());
            }
        }
        self.seen = ground.tiles.clone();
        let world = object.world();
        let dab = Dab {
            center: world.inverse().transform_point3(center).xz(),
            radius: radius / Vec2::new(world.x_axis.length(), world.z_axis.length()),
            strength,
            falloff,
        };
        let rewritten = match self.work {
            _ if !world.inverse().is_finite() => {
                return Err(Refusal::invalid(object.id(), "its scale is zero"));
            }
            Work::Sculpt(plane, how) => self.sculpt(plane, how, dab, (world, center)),
            Work::Paint(material) => self.paint(material, dab),
        };
        let mut edits = Vec::new();
        for (key, tile) in &rewritten {
            edits.append(&mut self.opening);
            self.tiles.set(*key, tile.clone());
            self.touched.insert(*key);
        }
        edits.extend(stating(object, rewritten));
        Ok(edits)
    }

    fn begin(
        scene: &Scene,
        handle: Handle,
        mut terrain: Terrain,
        work: Work,
    ) -> Result<Self, Refusal> {
        let (object, ground) = subject(scene, handle)?;
        if let Work::Paint(index) = work {
            let free = free_id(Plane::Paint, &terrain, ground);
            match terrain.materials.get_mut(index) {
                _ if index == 0 => {}
                Some(material) => material.id = material.id.or(Some(free)),
                None => return Err(Refusal::invalid(object.id(), "it has no such material")),
            }
        }
        (terrain.check()).map_err(|why| Refusal::invalid(object.id(), why))?;
        Ok(Self {
            handle,
            work,
            opening: listing(object, &ground.terrain, &terrain),
            terrain,
            seen: ground.tiles.clone(),
            tiles: ground.tiles.clone(),
            touched: FxHashSet::default(),
        })
    }

    /// It works on the ground without its water, or filling a bed would leave a ridge when that goes.
    fn sculpt(
        &self,
        plane: Plane,
        how: Sculpt,
        mut dab: Dab,
        (world, center): (Affine3A, Vec3),
    ) -> Rewritten {
        let how = match how {
            Sculpt::Flatten(height) => {
                Sculpt::Flatten(world.inverse().transform_point3(center.with_y(height)).y)
            }
            Sculpt::Raise | Sculpt::Lower => {
                dab.strength /= world.y_axis.length();
                how
            }
            _ => how,
        };
        let (grid, strength) = (self.terrain.grid(), self.terrain.strength_of(plane));
        let heights = self
            .tiles
            .dry_heights(&self.terrain, dab.footprint(how, grid));
        let rise = dab.sculpt(how, grid, &heights);
        let change = Patch::from_fn(rise.region(), |at| rise[at] / strength);
        self.tiles.adding(plane, grid, &change)
    }

    fn paint(&self, material: usize, dab: Dab) -> Rewritten {
        let grid = self.terrain.grid();
        let region = dab.region(grid);
        let painted = dab.paint(
            material,
            grid,
            &self.tiles.dry_weights(&self.terrain, region),
        );
        let planes = (1..).zip(self.terrain.paints());
        let rewrite = |(index, plane): (usize, Plane)| {
            let held = self.tiles.plane(plane, grid, region);
            let change = Patch::from_fn(region, |at| painted[at][index] - held[at]);
            self.tiles.adding(plane, grid, &change)
        };
        (planes.filter_map(|(index, plane)| Some((index, plane?))))
            .flat_map(rewrite)
            .collect()
    }
}
