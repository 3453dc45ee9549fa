//! Which baked light is bound: what the pallet carries, or what this session has baked since.

use std::sync::Arc;

use dh_content::bake::{BakedLightmap, BakedProbes, Sidecar};
use dh_content::{Barcode, Digest, Library, Lightmap, LoadError};

use super::Scene;

#[derive(Clone, Default)]
pub(super) struct Bakes {
    lightmap: Binding<BakedLightmap>,
    probes: Binding<BakedProbes>,
    /// The map's `lighting.lightmap.enabled`.
    is_enabled: bool,
    /// Of the map as it was built. It is worked out only if the pallet carries a bake.
    geometry: Option<Digest>,
}

#[derive(Clone)]
struct Binding<Bake> {
    /// The fingerprint of the pallet's entry.
    entry: Option<Digest>,
    /// That entry, if it is sound and of this geometry.
    shipped: Result<Arc<Bake>, Fault>,
    /// What this session has put in its place, which may be nothing.
    own: Option<Option<Arc<Bake>>>,
}

#[derive(Clone)]
enum Fault {
    Missing,
    Stale,
    Unreadable(String),
}

trait Baked: PartialEq + Sized {
    const SIDECAR: Sidecar;

    fn load(library: &Library, entry: &Barcode) -> Result<Arc<Self>, LoadError>;
    fn geometry(&self) -> Digest;
}

impl Scene {
    /// The lightmap that lights it.
    pub fn lightmap(&self) -> Option<&Arc<BakedLightmap>> {
        (self.bakes.lightmap.bound()).filter(|_| self.bakes.is_enabled)
    }

    /// The probes that light whatever has no texels.
    pub fn probes(&self) -> Option<&Arc<BakedProbes>> {
        self.bakes.probes.bound()
    }

    /// A number that grows when the lightmap or the probes are bound, replaced or dropped.
    pub fn bake_version(&self) -> u64 {
        self.versions.bake
    }

    /// Whether it shows a bake of this session's that the pallet does not carry.
    pub fn shows_own_bake(&self) -> bool {
        (self.bakes.is_enabled && matches!(self.bakes.lightmap.own, Some(Some(_))))
            || matches!(self.bakes.probes.own, Some(Some(_)))
    }

    /// Why the build has no bake to bind where it should, and what to do about that.
    pub fn bake_warning(&self) -> Option<String> {
        let warnings = self.light_warning().into_iter().chain(self.cube_warning());
        warnings.reduce(|first, second| format!("{first}; and {second}"))
    }

    fn light_warning(&self) -> Option<String> {
        let Bakes {
            lightmap, probes, ..
        } = &self.bakes;
        let is_wanted = self.saved_settings.section::<Lightmap>().enabled;
        let lightmap = lightmap.fault().filter(|_| is_wanted);
        let probes = probes.fault().filter(|it| !matches!(it, Fault::Missing));
        let faults = [(lightmap, Sidecar::Lightmap), (probes, Sidecar::Probes)];
        let words = faults.into_iter().filter_map(|(fault, sidecar)| {
            let file = sidecar.extension();
            Some(match fault? {
                Fault::Missing => format!("its lightmap is enabled, and it has no .{file}"),
                Fault::Stale => format!("its .{file} was baked against other geometry"),
                Fault::Unreadable(why) => format!("its .{file} cannot be used: {why}"),
            })
        });
        let words = words.reduce(|first, second| format!("{first}, and {second}"))?;
        Some(format!(
            "{words}; it is lit in real time until you run dh bake, or press Render Bake and build"
        ))
    }

    /// Shows this lightmap, or none, in place of the pallet's, until a build brings another.
    pub fn bind_lightmap(&mut self, lightmap: Option<Arc<BakedLightmap>>) {
        self.rebind(|bakes| bakes.lightmap.bind(lightmap));
    }

    /// As [`Self::bind_lightmap`], for the probes.
    pub fn bind_probes(&mut self, probes: Option<Arc<BakedProbes>>) {
        self.rebind(|bakes| bakes.probes.bind(probes));
    }

    /// Decodes what the pallet carries, and checks it against the map as it was built.
    pub(super) fn load_bakes(&mut self) {
        self.load_cubes();
        let mut geometry = None;
        let mut measure = || *geometry.get_or_insert_with(|| self.level().geometry());
        self.bakes = Bakes {
            lightmap: Binding::load(self, &mut measure),
            probes: Binding::load(self, &mut measure),
            is_enabled: self.settings.section::<Lightmap>().enabled,
            geometry,
        };
    }

    pub(super) fn follow_lightmap_switch(&mut self) {
        let is_enabled = self.settings.section::<Lightmap>().enabled;
        self.rebind(|bakes| bakes.is_enabled = is_enabled);
    }

    /// Takes on an older scene's own bakes, unless this build settles the matter.
    pub(super) fn keep_bakes_of(&mut self, older: &Self) {
        self.keep_cubes_of(older);
        // With unsaved edits, a bake may fit the scene although it does not fit the build.
        let geometry = self.bakes.geometry.filter(|_| self.pending_count() == 0);
        (self.bakes.lightmap).succeed(&older.bakes.lightmap, geometry);
        self.bakes.probes.succeed(&older.bakes.probes, geometry);
    }

    /// The bake version of a scene that takes the place of `older`.
    pub(super) fn bake_version_after(&self, older: &Self) -> u64 {
        older.versions.bake + u64::from(self.bound_bakes() != older.bound_bakes())
    }

    fn rebind(&mut self, change: impl FnOnce(&mut Bakes)) {
        let before = self.bound_bakes();
        change(&mut self.bakes);
        if self.bound_bakes() != before {
            self.versions.bake += 1;
            self.versions.any += 1;
            // Like a preview, it is no edit.
            self.versions.previews += 1;
        }
    }

    fn bound_bakes(&self) -> (Option<*const BakedLightmap>, Option<*const BakedProbes>) {
        (
            self.lightmap().map(Arc::as_ptr),
            self.probes().map(Arc::as_ptr),
        )
    }
}

impl<Bake> Default for Binding<Bake> {
    fn default() -> Self {
        Self {
            entry: None,
            shipped: Err(Fault::Missing),
            own: None,
        }
    }
}

impl<Bake: Baked> Binding<Bake> {
    fn load(scene: &Scene, geometry: &mut impl FnMut() -> Digest) -> Self {
        let barcode = Bake::SIDECAR.of(&scene.barcode);
        let entry = scene.library.fingerprint(&barcode);
        let shipped = match Bake::load(&scene.library, &barcode) {
            _ if entry.is_none() => Err(Fault::Missing),
            Ok(bake) if bake.geometry() == geometry() => Ok(bake),
            Ok(_) => Err(Fault::Stale),
            Err(LoadError::Damaged(_, why)) => Err(Fault::Unreadable(why)),
            Err(error) => Err(Fault::Unreadable(error.to_string())),
        };
        Self {
            entry,
            shipped,
            own: None,
        }
    }

    fn bound(&self) -> Option<&Arc<Bake>> {
        match &self.own {
            Some(own) => own.as_ref(),
            None => self.shipped.as_ref().ok(),
        }
    }

    fn fault(&self) -> Option<&Fault> {
        self.shipped.as_ref().err().filter(|_| self.own.is_none())
    }

    fn bind(&mut self, bake: Option<Arc<Bake>>) {
        let is_shipped = bake.is_some() && bake.as_ref() == self.shipped.as_ref().ok();
        self.own = (!is_shipped).then_some(bake);
    }

    fn succeed(&mut self, older: &Self, geometry: Option<Digest>) {
        let is_news = self.entry != older.entry;
        self.own = older.own.clone().filter(|own| match (own, &self.shipped) {
            (None, _) => !is_news,
            (Some(_), Ok(_)) if is_news || older.shipped.is_err() => false,
            (Some(own), _) => geometry.is_none_or(|built| built == own.geometry()),
        });
    }
}

impl Baked for BakedLightmap {
    const SIDECAR: Sidecar = Sidecar::Lightmap;

    fn load(library: &Library, entry: &Barcode) -> Result<Arc<Self>, LoadError> {
        library.lightmap(entry)
    }

    fn geometry(&self) -> Digest {
        self.geometry
    }
}

impl Baked for BakedProbes {
    const SIDECAR: Sidecar = Sidecar::Probes;

    fn load(library: &Library, entry: &Barcode) -> Result<Arc<Self>, LoadError> {
        library.probes(entry)
    }

    fn geometry(&self) -> Digest {
        self.geometry
    }
}
