//! Packages the terrain file of a map that names its contents, once it is known to hold them.

use dh_content::bake::Sidecar;
use dh_content::source::SourceText;
use dh_content::terrain::{TerrainFile, Tiles};
use dh_content::{Asset, Clash, Diagnostic, Entry, Map, Terrain, clash_lines};

use super::Output;
use crate::plan::Source;

/// The map takes the blame for a bad file, so that the pallet's other maps can still be opened.
pub(super) fn package(
    source: &Source,
    path: &str,
    text: &SourceText,
    map: &Map,
    output: &mut Output,
) {
    let Some(first) = map
        .records
        .iter()
        .find(|it| it.properties.tiles.is_unread())
    else {
        return;
    };
    let place = |problem: Diagnostic, id: &str| {
        let (subject, property) = (id.to_owned(), None);
        problem.at_line(clash_lines(text.text(), &[Clash { subject, property }])[0])
    };
    let (path, mut map) = (
        format!("{path}.{}", Sidecar::Terrain.extension()),
        map.clone(),
    );
    let checked = output.read(source, &path).and_then(|bytes| {
        TerrainFile::from_bytes(&bytes)?.attach(&mut map)?;
        Ok(bytes)
    });
    match checked {
        Ok(bytes) => output
            .entries
            .push(Entry::encode(&path, &Asset::Bake(bytes))),
        Err(why) => {
            let key = Tiles::KEY;
            let message = format!(
                "{path}: {why}; put the right file back, or delete \"{key}\" to start from flat ground"
            );
            return output
                .problems
                .push(place(Diagnostic::error(text.file(), message), &first.id));
        }
    }
    for record in map
        .records
        .iter()
        .filter(|it| map.inherits.is_none() && !it.properties.tiles.is_empty())
    {
        let terrain = record.properties.component::<Terrain>();
        let is_listed = |plane| {
            terrain
                .iter()
                .flat_map(Terrain::planes)
                .any(|it| it == plane)
        };
        if let Some(sheet) = record
            .properties
            .tiles
            .sheets()
            .iter()
            .find(|it| !is_listed(it.plane))
        {
            let message = format!(
                "\"{}\" keeps the tiles of {}, which it no longer lists; list that again, or drop them with terrain.tidy",
                record.id, sheet.plane
            );
            output
                .problems
                .push(place(Diagnostic::warning(text.file(), message), &record.id));
        }
    }
}
