//! How much of the voxel volumes is streamed in, and `voxel.stats`.

use dh_render::Streaming;

use crate::{Arguments, Game, Outcome, Preference, Preferences, preferences, reply};

preferences! {
    pub(crate) const PREFERENCES;
    /// How much memory the meshes of voxel volumes may take, in MiB. The farthest chunks give way.
    BUDGET: f32 = Preference::number("client.voxelBudget", 192.0, 1.0, 2048.0);
    /// How far into a voxel volume chunks are drawn, in metres from the camera or from its nearest side.
    DISTANCE: f32 = Preference::number("client.voxelDistance", 384.0, 16.0, 4096.0);
}

pub(crate) fn streaming(preferences: &Preferences, waits: bool) -> Streaming {
    Streaming {
        budget: (preferences.number(&BUDGET) as u64) << 20,
        reach: preferences.number(&DISTANCE),
        waits,
        around: None,
    }
}

pub(crate) fn stats(game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let scene = game.scene();
    let handle = arguments.object(scene)?;
    let volume = scene.get(handle).and_then(|it| it.voxels());
    let volume = volume.ok_or_else(|| format!("{}: it has no voxels", scene.id(handle)))?;
    let (header, census) = (&volume.container.header, volume.container.census());
    reply(&serde_json::json!({
        "voxels": census.voxels,
        "grids": header.grids.len(),
        "shownGrids": volume.shown.iter().filter(|&&it| it).count(),
        "regions": header.region_count(),
        "chunks": census.chunks,
        "damagedRegions": header.source.skipped_regions.saturating_add(census.damaged_regions),
        "damagedChunks": header.source.skipped_chunks.saturating_add(census.damaged_chunks),
    }))
}
