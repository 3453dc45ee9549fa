//! Turns a Quake `.map` into a map of our own, with a material for each of its textures.

mod entities;
mod faces;
mod lights;
mod materials;
mod roles;
mod syntax;

use std::path::Path;

use dh_content::source::SourceText;
use dh_content::{
    Changes, Diagnostic, Diagnostics, RecordChange, Registry, Value, limits, splice_map,
};
use glam::DVec3;

use self::materials::Materials;
use super::Delivery;
use crate::folder::read_file;

/// Quake's units to the metre.
const UNITS: f64 = 32.0;
/// The most brushes and entities of one map, together.
const MOST_RECORDS: usize = 250_000;
/// The most textures of one map. Each becomes a file.
const MOST_TEXTURES: usize = 4096;

const HEAD: &str = r#"{
  "$type": "dh.map",
  "version": 1,
  "materials": {
"#;

/// Whether a file is named as a Quake map is.
pub(super) fn is_map(file: &Path) -> bool {
    (file.extension()).is_some_and(|it| it.eq_ignore_ascii_case("map"))
}

/// Writes `map` and its materials into the pallet `into`, and gives warnings of what is left out.
pub(super) fn convert(
    file: &Path,
    into: &Path,
    map: &Path,
    delivery: &mut Delivery,
) -> Result<Diagnostics, Diagnostic> {
    let text = read(file)?;
    let mut warnings = Warnings::default();
    let parsed = syntax::parse(&text, &mut warnings);
    let parsed = parsed.map_err(|(line, why)| Diagnostic::error(file, why).at_line(line))?;
    let mut materials = Materials::beside(file).map_err(|why| Diagnostic::error(file, why))?;
    let records = entities::records(&parsed, &mut materials, &mut warnings);

    let name = map.file_stem().unwrap_or_default().to_string_lossy();
    let mut head = String::from(HEAD);
    for (slot, path) in materials.write(into, &name, delivery)? {
        head += &format!("    {}: {},\n", Value::from(slot), Value::from(path));
    }
    head += "  },\n  \"objects\": [],\n}\n";
    let added = records.into_iter().map(|record| RecordChange {
        before: None,
        after: Some(record),
        follows: None,
    });
    let changes = Changes {
        records: added.collect(),
        ..Changes::default()
    };
    // Save's own writer, so that the first Save of an edit changes only that edit.
    let written = splice_map(&head, "import", &Registry::standard(), &changes);
    let written = written.map_err(|why| Diagnostic::error(file, why))?;
    if written.len() as u64 > limits::SOURCE_BYTES {
        return Err(too_large(file));
    }
    delivery.add(map, written.as_bytes())?;
    let mut warnings = warnings.of(file);
    warnings.extend(
        materials
            .warning()
            .map(|why| Diagnostic::warning(file, why)),
    );
    Ok(warnings)
}

/// Old editors wrote in the system's code page, so what is not Unicode is read as Latin-1.
fn read(file: &Path) -> Result<String, Diagnostic> {
    if file
        .metadata()
        .is_ok_and(|it| it.len() > limits::SOURCE_BYTES)
    {
        return Err(too_large(file));
    }
    let bytes = read_file(file).map_err(|why| Diagnostic::error(file, why))?;
    Ok(match SourceText::from_bytes(file, &bytes[..]) {
        Ok(source) => source.into_text(),
        Err(_) => bytes.iter().map(|&byte| char::from(byte)).collect(),
    })
}

fn too_large(file: &Path) -> Diagnostic {
    let limit = limits::SOURCE_BYTES >> 20;
    Diagnostic::error(
        file,
        format!("it is too large: a map's source has at most {limit} MiB"),
    )
}

/// Quake has Z up.
fn direction(theirs: DVec3) -> DVec3 {
    DVec3::new(theirs.x, theirs.z, -theirs.y) + 0.0
}

fn place(theirs: DVec3) -> DVec3 {
    direction(theirs) / UNITS
}

/// What is wrong with a map or left out of it, each with its line.
#[derive(Default)]
struct Warnings(Vec<(u32, String)>);

impl Warnings {
    fn add(&mut self, line: u32, message: String) {
        self.0.push((line, message));
    }

    fn skip_brush(&mut self, line: u32, why: impl std::fmt::Display) {
        self.add(line, format!("this brush is skipped, because {why}"));
    }

    fn of(mut self, file: &Path) -> Diagnostics {
        self.0.sort_by_key(|(line, _)| *line);
        let more = self.0.len().saturating_sub(limits::DIAGNOSTICS);
        let rest = (more > 0).then(|| Diagnostic::warning(file, format!("and {more} more")));
        let listed = self.0.into_iter().take(limits::DIAGNOSTICS);
        let listed = listed.map(|(line, why)| Diagnostic::warning(file, why).at_line(line));
        listed.chain(rest).collect()
    }
}
