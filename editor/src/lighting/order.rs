//! From a scene to the files beside its source. Render Bake and `dh bake` both go this way.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use dh_baker::{BakeError, Baked, Control, Device, Request};
use dh_content::bake::{BakedLightmap, BakedProbes, Level, Sidecar};
use dh_content::{Assets, Described, Diagnostic, Lightmap, LightmapOrigin};
use dh_world::{FieldAddress, Scene};

use crate::dialog::{counted, file_name};

const IMPORTED: &str = "this lightmap was imported (origin: imported); remove origin to bake it \
                        here, which replaces the import";

/// Which of a bake's two files are meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Parts {
    /// The `.dh-lightmap`.
    pub lightmap: bool,
    /// The `.dh-lightprobes`.
    pub probes: bool,
}

impl Parts {
    /// Refuses to bake over an imported lightmap, which cannot be made again here.
    pub(crate) fn spare_import(self, settings: &Lightmap) -> Result<(), BakeError> {
        match self.reach_import(settings) {
            true => Err(BakeError::Refused(IMPORTED.to_owned())),
            false => Ok(()),
        }
    }

    pub(super) fn reach_import(self, settings: &Lightmap) -> bool {
        self.lightmap && settings.origin == LightmapOrigin::Imported
    }

    /// The setting that a bake of these parts has to switch on in the map's source, if it is off.
    pub(crate) fn request_to_author(self, scene: &Scene) -> Option<FieldAddress> {
        let both = [scene.settings(), scene.baseline_settings()];
        let is_off = both.iter().any(|it| !it.section::<Lightmap>().enabled);
        (self.lightmap && is_off).then(|| FieldAddress::new(None, Lightmap::KIND, "enabled"))
    }

    /// Deletes their files from beside a map's source, and lists those that were there.
    pub(super) fn delete(self, source: &Path) -> Result<Vec<PathBuf>, Diagnostic> {
        let mut deleted = Vec::new();
        for file in self.sidecars().map(|sidecar| sidecar.beside(source)) {
            match std::fs::remove_file(&file) {
                Ok(()) => deleted.push(file),
                Err(cause) if cause.kind() == ErrorKind::NotFound => {}
                Err(cause) => return Err(Diagnostic::error(&file, cause)),
            }
        }
        Ok(deleted)
    }

    fn sidecars(self) -> impl Iterator<Item = Sidecar> {
        let lightmap = self.lightmap.then_some(Sidecar::Lightmap);
        (lightmap.into_iter()).chain(self.probes.then_some(Sidecar::Probes))
    }
}

/// A bake of a scene as it stood, which any thread can carry out.
pub(crate) struct Order {
    level: Level,
    assets: Assets,
    request: Request,
    source: PathBuf,
    started: Instant,
}

/// A bake that is on the disk.
pub(crate) struct Written {
    /// The lightmap, if one was asked for.
    pub lightmap: Option<Arc<BakedLightmap>>,
    /// The probes, if they were asked for and the map has a volume.
    pub probes: Option<Arc<BakedProbes>>,
    /// The files that now hold them.
    pub files: Vec<PathBuf>,
    /// What was baked, and in how long.
    pub headline: String,
    /// The seconds of each phase.
    pub phases: String,
    /// What was wrong with the level, and was passed over.
    pub warnings: Vec<String>,
}

impl Order {
    /// Makes every refusal that needs no tracing. `source` is the map's file.
    pub(crate) fn new(
        scene: &Scene,
        source: &Path,
        parts: Parts,
        device: Device,
    ) -> Result<Self, BakeError> {
        parts.spare_import(&scene.settings().section())?;
        (parts.sidecars().try_for_each(|it| it.spare_newer(source)))
            .map_err(|problem| BakeError::Refused(problem.to_string()))?;
        let mut level = scene.level();
        level.settings.enabled |= parts.lightmap;
        let mut request = Request::default();
        (request.lightmap, request.probes) = (parts.lightmap, parts.probes);
        (request.device, request.previews) = (device, false);
        dh_baker::check(&level, &request)?;
        Ok(Self {
            level,
            assets: scene.assets().clone(),
            request,
            source: source.to_owned(),
            started: Instant::now(),
        })
    }

    pub(super) fn with_previews(mut self, previews: bool) -> Self {
        self.request.previews = previews;
        self
    }

    pub(super) fn with_memory(mut self, bytes: u64) -> Self {
        self.request.memory = bytes;
        self
    }

    /// Bakes, and writes nothing.
    pub(crate) fn bake(&self, control: &Control) -> Result<Baked, BakeError> {
        dh_baker::bake(&self.level, &self.assets, &self.request, control)
    }

    /// Traces one of `count` shares, counted from 1.
    pub(crate) fn bake_shard(
        &self,
        index: u32,
        count: u32,
        control: &Control,
    ) -> Result<Vec<u8>, BakeError> {
        dh_baker::bake_shard(
            &self.level,
            &self.assets,
            &self.request,
            control,
            index - 1,
            count,
        )
    }

    /// Finishes a bake from all of its shards, to the same bytes as [`Self::bake`].
    pub(crate) fn gather(&self, shards: &[Vec<u8>], control: &Control) -> Result<Baked, BakeError> {
        dh_baker::gather_shards(&self.level, &self.assets, &self.request, control, shards)
    }

    /// Replaces each file whole. Probes that no volume is left for are deleted.
    pub(crate) fn write(&self, baked: Baked) -> Result<Written, Diagnostic> {
        let lightmap = (baked.lightmap.as_ref()).map(|it| (Sidecar::Lightmap, it.to_bytes()));
        let probes = (baked.probes.as_ref()).map(|it| (Sidecar::Probes, it.to_bytes()));
        let mut files = Vec::new();
        for (sidecar, bytes) in lightmap.into_iter().chain(probes) {
            sidecar.write(&self.source, &bytes)?;
            files.push(sidecar.beside(&self.source));
        }
        let orphaned = Parts {
            lightmap: false,
            probes: self.request.probes && baked.probes.is_none(),
        };
        orphaned.delete(&self.source)?;
        Ok(Written {
            headline: self.headline(&baked),
            phases: phases(&baked),
            files,
            lightmap: baked.lightmap.map(Arc::new),
            probes: baked.probes.map(Arc::new),
            warnings: baked.warnings,
        })
    }

    fn headline(&self, baked: &Baked) -> String {
        let pages = baked.lightmap.as_ref().map(|it| {
            let (side, pages) = (it.layout.side, it.layout.pages.len());
            format!("{} of {side} × {side} texels", counted(pages, "page"))
        });
        let probes = baked.probes.as_ref().map(|it| {
            let counts = it.volumes.iter().map(|volume| volume.grid.count());
            counted(counts.sum::<u64>() as usize, "probe")
        });
        let what: Vec<String> = pages.into_iter().chain(probes).collect();
        let (name, seconds) = (
            file_name(&self.source),
            self.started.elapsed().as_secs_f32(),
        );
        format!("baked {name} in {seconds:.1}s: {}", what.join(" and "))
    }
}

fn phases(baked: &Baked) -> String {
    let each = (baked.seconds.iter()).map(|(phase, seconds)| format!("{phase} {seconds:.2}s"));
    each.collect::<Vec<String>>().join(", ")
}
