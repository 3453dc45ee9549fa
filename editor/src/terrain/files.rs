//! The lines that read a heightmap into a terrain, and that write a lost terrain file anew.

use std::path::Path;

use dh_content::source::read_text;
use dh_content::terrain::{HIGHEST, TerrainFile};
use dh_content::{Diagnostic, create_atomically};
use dh_engine::{Arguments, Game, Notice, Outcome, Verb};
use dh_geometry::heightfield::Patch;
use dh_world::Handle;
use dh_world::terrain::{Layer, replacing_layer};

use crate::dialog::file_name;
use crate::editor::Editor;
use crate::history::{Act, of_act};
use crate::verbs::Run;

/// Metres from a heightmap's black to its white, unless the line says.
pub(super) const RANGE: f32 = 32.0;

pub(super) const IMPORT: Verb<Run> = Verb {
    name: "terrain.import",
    usage: "OBJ FILE [METRES [LAYER]]",
    help: "Replaces a terrain's base, or a layer, with a 16-bit heightmap whose white is METRES high.",
    run: import,
};

pub(super) const RESTORE: Verb<Run> = Verb {
    name: "terrain.restoreFile",
    usage: "",
    help: "Writes a missing or damaged .dh-terrain anew, as it was last saved. The old one is kept.",
    run: restore,
};

fn import(editor: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let scene = game.scene();
    let (handle, file) = (arguments.object(scene)?, Path::new(arguments.word()?));
    let ground = scene.get(handle).and_then(|it| it.ground());
    let ground = ground.ok_or_else(|| format!("{}: it is not a terrain", scene.id(handle)))?;
    let metres = if arguments.is_empty() {
        RANGE
    } else {
        arguments.number()?
    };
    if metres.abs() > HIGHEST {
        return Err(format!("a heightmap is at most {HIGHEST} m high"));
    }
    let layer = match arguments.is_empty() {
        true => Layer::Base,
        false => Layer::named(arguments.word()?, &ground.terrain)?,
    };
    if layer == Layer::Water {
        return Err("the Water layer is made anew by each carve; import into another".into());
    }
    import_into(editor, game, (handle, layer), (file, metres))?;
    Ok(None)
}

/// Replaces a layer with a heightmap whose white is `metres` high, as one act.
pub(super) fn import_into(
    editor: &mut Editor,
    game: &mut Game,
    (handle, layer): (Handle, Layer),
    (file, metres): (&Path, f32),
) -> Result<(), String> {
    let scene = game.scene();
    let ground = super::ground_of(scene, handle).ok_or("it is not a terrain")?;
    let picture = dh_compiler::read_heightmap(file).map_err(|it| it.to_string())?;
    let (size, side) = (picture.region().size(), ground.field.grid().side());
    let shares = picture.resampled(side);
    let heights = Patch::from_fn(shares.region(), |at| shares[at] * metres);
    let edits = replacing_layer(scene, handle, layer, &[heights]).map_err(|it| it.to_string())?;
    let act = Act::named(of_act("Import Heights into", &[handle], scene));
    editor.history.perform(act, edits, game);
    if size.to_array() != [side; 2] {
        let (name, [across, along]) = (file_name(file), size.to_array());
        let message = format!(
            "{name} is {across} × {along}, and was resampled to the terrain's {side} × {side}"
        );
        game.notify(Notice::Info, message);
    }
    Ok(())
}

fn restore(editor: &mut Editor, game: &mut Game, _: &mut Arguments) -> Outcome {
    let (map, scene) = (editor.map.source.file.as_deref(), game.scene());
    let map = map.ok_or("this map has no source here")?;
    let found = TerrainFile::read(map).ok().flatten();
    let mut known = found.clone().unwrap_or_default();
    for handle in scene.handles() {
        if let Some(saved) = scene.baseline(handle).filter(|it| !it.tiles.is_empty()) {
            let mut inherited = scene.inherited().into_iter().flat_map(|it| &it.records);
            let base = inherited.find(|base| base.id == *scene.id(handle));
            known.add(&base.map_or(saved.tiles.clone(), |it| {
                saved.tiles.beyond(&it.properties.tiles)
            }));
        }
    }
    let text = read_text(map).map_err(|it| it.to_string())?;
    let (wanted, file) = (known.named_in(text.text()), TerrainFile::beside(map));
    if wanted == found.unwrap_or_default().named_in(text.text()) {
        return Err(format!(
            "this session has nothing that {} lacks",
            file_name(&file)
        ));
    }
    let (bytes, mut message) = (
        wanted.to_bytes()?,
        format!("wrote {} anew", file_name(&file)),
    );
    if file.symlink_metadata().is_ok() {
        let mut names = (1..).map(|number| file.with_added_extension(format!("old{number}")));
        let aside = names
            .find(|it| it.symlink_metadata().is_err())
            .expect("a folder holds only so many files");
        let moved = std::fs::rename(&file, &aside);
        moved.map_err(|cause| {
            Diagnostic::error(&file, format!("cannot be set aside: {cause}")).to_string()
        })?;
        message += &format!(" · the old one is {}", file_name(&aside));
    }
    create_atomically(&file, &bytes).map_err(|it| it.to_string())?;
    game.notify(Notice::Success, message);
    Ok(None)
}
