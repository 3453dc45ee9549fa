//! Where a scene's reflection probes capture from, and which baked cubes still belong to them.

use std::sync::Arc;

use dh_content::bake::{BakedCube, BakedReflections, CubePlace, Sidecar};
use dh_content::{Digest, ReflectionProbe, Reflections};
use glam::Vec3;

use super::{Handle, Object, Scene};

/// What the pallet carries is judged cube by cube, so that moving one probe costs only its own.
#[derive(Clone, Default)]
pub(super) struct Cubes {
    /// The fingerprint of the pallet's entry.
    entry: Option<Digest>,
    /// Those of its cubes whose probes stood as they were baked.
    matching: Option<Arc<BakedReflections>>,
    unmatched: Vec<Arc<BakedCube>>,
    damage: Option<String>,
    /// What this session has put in their place, which may be nothing.
    own: Option<Option<Arc<BakedReflections>>>,
}

impl Object {
    /// Where its reflection probe captures from, in the world, if it has one.
    pub fn capture_point(&self) -> Option<Vec3> {
        Some(self.pivot() + self.component::<ReflectionProbe>()?.capture_point)
    }
}

impl Scene {
    /// Where a bake would now take an object's cube, if it is a reflection probe.
    pub fn cube_place(&self, handle: Handle) -> Option<CubePlace> {
        let object = self.get(handle)?;
        let stated = object.component::<ReflectionProbe>()?.resolution;
        Some(CubePlace {
            id: object.id().clone(),
            region: object.region()?,
            eye: object.capture_point()?,
            size: stated.unwrap_or_else(|| self.settings().section::<Reflections>().resolution),
        })
    }

    /// The same for every probe, switched on or not. It walks the map.
    pub fn cube_places(&self) -> impl Iterator<Item = CubePlace> {
        (self.map_objects()).filter_map(|(handle, _)| self.cube_place(handle))
    }

    /// Whether the cubes of all its probes would fit one file.
    pub fn check_cubes_fit(&self) -> Result<(), &'static str> {
        let texels: usize = self.cube_places().map(|place| place.texel_count()).sum();
        (texels <= BakedReflections::MOST_TEXELS)
            .then_some(())
            .ok_or(
                "this map's reflection probes would take more than 1 GiB: lower their resolutions",
            )
    }

    /// The cubes that its probes show, if any has one.
    pub fn reflections(&self) -> Option<&Arc<BakedReflections>> {
        let cubes = &self.cubes;
        cubes.own.as_ref().unwrap_or(&cubes.matching).as_ref()
    }

    /// Shows these cubes, or none, in place of the pallet's, until a build brings others.
    pub fn bind_reflections(&mut self, reflections: Option<Arc<BakedReflections>>) {
        self.cubes.own = Some(reflections);
        self.versions.any += 1;
        // Like a preview, it is no edit.
        self.versions.previews += 1;
    }

    pub(super) fn load_cubes(&mut self) {
        let entry = Sidecar::Reflections.of(&self.barcode);
        self.cubes = Cubes::default();
        self.cubes.entry = self.library.fingerprint(&entry);
        if self.cubes.entry.is_none() {
            return;
        }
        let bytes = self.library.sidecar(&entry).map_err(|it| it.to_string());
        match bytes.and_then(|bytes| BakedReflections::from_bytes(&bytes)) {
            Ok(baked) => self.cubes.unmatched = baked.cubes,
            Err(why) => self.cubes.damage = Some(why),
        }
        self.match_cubes();
    }

    /// Follows an older scene, whose unsaved edits this one has taken on: a cube may fit those.
    pub(super) fn keep_cubes_of(&mut self, older: &Self) {
        if self.cubes.entry == older.cubes.entry {
            self.cubes.own.clone_from(&older.cubes.own);
        }
        self.match_cubes();
    }

    /// Why cubes that the pallet carries are not shown.
    pub(super) fn cube_warning(&self) -> Option<String> {
        let cubes = Some(&self.cubes).filter(|it| it.own.is_none())?;
        let advice = "run dh bake --reflections, or Bake all reflections";
        if let Some(why) = &cubes.damage {
            return Some(format!("its .dh-reflcook cannot be used: {why}; {advice}"));
        }
        // The cube of a probe that has been deleted is missed by nobody.
        let mut moved = (cubes.unmatched.iter()).filter_map(|cube| self.place_now(cube));
        let first = moved.next()?.id;
        Some(match moved.count() {
            0 => format!("reflection probe \"{first}\" has moved since its bake; {advice}"),
            more => format!(
                "reflection probe \"{first}\" and {more} more have moved since their bake; {advice}"
            ),
        })
    }

    fn place_now(&self, cube: &BakedCube) -> Option<CubePlace> {
        self.cube_place(self.handle(&cube.place.id)?)
    }

    fn match_cubes(&mut self) {
        let fits = |cube: &Arc<BakedCube>| {
            (self.place_now(cube)).is_some_and(|now| now.matches(&cube.place))
        };
        let (fitting, rest): (Vec<_>, _) = self.cubes.unmatched.iter().cloned().partition(fits);
        self.cubes.unmatched = rest;
        if !fitting.is_empty() {
            let matching = self.cubes.matching.get_or_insert_default();
            Arc::make_mut(matching).cubes.extend(fitting);
        }
    }
}
