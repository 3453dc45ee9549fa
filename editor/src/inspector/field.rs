//! Some properties apart from the rest, and the verbs that save or discard one alone.

use std::fmt;

use dh_content::{Category, Changes, Property};
use dh_engine::{Arguments, Game, Outcome};
use dh_world::{Handle, Scene};

use super::rows::Owner;
use crate::editor::Editor;

pub(super) const NO_SOURCE: &str = "This map is built in, and has no source file here";

/// Some properties of some objects, or of the map.
#[derive(Clone, Debug)]
pub(crate) struct Fields(pub Vec<(Owner, Property)>);

impl Fields {
    /// What Save has to write for them alone.
    pub(crate) fn changes(&self, scene: &Scene) -> Result<Changes, String> {
        let changes = scene.changes_to_save_among(&self.0);
        changes.map_err(|refusal| refusal.to_string())
    }
}

impl fmt::Display for Fields {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self.0.as_slice() {
            [(_, Property::Component(_))] => out.write_str("one component"),
            [_] => out.write_str("one field"),
            many => write!(out, "{} changes", many.len()),
        }
    }
}

/// `editor.saveField OBJ PROPERTY [FIELD]`.
pub(crate) fn save(editor: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let (object, property) = named(arguments, game.scene())?;
    game.authority().may_edit().map_err(|it| it.to_string())?;
    if !crate::saving::errand::is_possible(editor, game) {
        return Err(NO_SOURCE.to_owned());
    }
    editor
        .saving
        .save_only(Fields(vec![(Some(object), property)]));
    Ok(None)
}

/// `editor.discardField OBJ PROPERTY [FIELD]`.
pub(crate) fn discard(_: &mut Editor, game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let (object, property) = named(arguments, game.scene())?;
    let edits = game.scene().discarding_whole(object, &property);
    game.edit(edits.map_err(|refusal| refusal.to_string())?);
    Ok(None)
}

fn named(arguments: &mut Arguments, scene: &Scene) -> Result<(Handle, Property), String> {
    let (object, word) = (arguments.object(scene)?, arguments.word()?);
    let property = match Property::from_key(word) {
        Some(plain) if arguments.is_empty() => plain,
        _ => {
            let description = scene.library().registry().find(Category::Component, word)?;
            if arguments.is_empty() {
                Property::Component(word.into())
            } else {
                let key = arguments.word()?;
                let known = description.field(key);
                known.ok_or_else(|| format!("{word} has no field \"{key}\""))?;
                Property::Field(word.into(), key.into())
            }
        }
    };
    Ok((object, property))
}
