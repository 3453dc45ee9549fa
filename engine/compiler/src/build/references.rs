//! Checks that what a pallet's maps and materials refer to is there, and is what they take it for.

use std::sync::Arc;

use dh_content::{
    AssetKind, Assets, Barcode, Diagnostic, Diagnostics, DocumentKind, FieldType, Library,
    LoadError, Nesting, Pallet, PictureUse, limits,
};
use rustc_hash::FxHashSet;

use super::Build;
use super::documents::Document;
use crate::folder::{Folder, MANIFEST, kind_of};

/// The source file that an entry comes from: a model's, for something inside it.
pub(crate) fn file_of<'a>(folder: &Folder, path: &'a str) -> &'a str {
    match path.rsplit_once('#') {
        Some((file, _)) if !folder.contains(path) => file,
        _ => path,
    }
}

pub(super) fn check(
    build: &Build,
    pallet: &Pallet,
    documents: &[Document],
    problems: &mut Diagnostics,
) {
    let pallets = [pallet].into_iter().chain(build.dependencies);
    let library = Arc::new(Library::new(pallets.cloned().collect()));
    let checker = Checker {
        build,
        assets: Assets::new(library.clone()),
        library,
        documents,
    };
    for document in documents {
        let file = build.source.folder.file(&document.path);
        let at_reference = |problem, barcode| document.at(barcode, problem);
        for reference in &document.references {
            if let Err(message) = checker.exists(&reference.barcode) {
                let problem = match kind_of(reference.barcode.path()) {
                    // A zone has waves of its own to fall back to.
                    Some(AssetKind::Sea) => Diagnostic::warning(&file, message),
                    _ if checker.may_stand_in(document, &reference.barcode) => {
                        Diagnostic::warning(&file, message + "; a placeholder stands for it")
                    }
                    _ => Diagnostic::error(&file, message),
                };
                problems.push(problem.at(reference.line, reference.column));
            }
        }
        for (barcode, wanted) in &document.expected {
            if checker.kind(barcode).is_some_and(|kind| kind != *wanted) {
                let wanted = match wanted {
                    AssetKind::Voxels => "voxel container".into(),
                    _ => format!("{wanted:?}").to_lowercase(),
                };
                let message = format!("{} is not a {wanted}", checker.spell(barcode));
                problems.push(at_reference(Diagnostic::error(&file, message), barcode));
            }
        }
        if let Some(parent) = &document.inherits
            && let Err(message) = checker.lineage(document)
        {
            problems.push(at_reference(Diagnostic::error(&file, message), parent));
        }
        if let Some(base) = &document.base
            && let Some(message) = inheritance_fault(&checker.library, &document.barcode())
            && answers_for_its_line(&checker.library, &document.barcode())
        {
            let problem = match build.is_lenient {
                true => Diagnostic::warning(&file, message + "; a placeholder is drawn"),
                false => Diagnostic::error(&file, message),
            };
            problems.push(at_reference(problem, base));
        }
        if let Some(parent) = &document.inherits {
            for message in checker.idle_entries(document, parent) {
                problems.push(at_reference(Diagnostic::warning(&file, message), parent));
            }
        }
        if let Err((source, message)) = checker.placing(document) {
            problems.push(at_reference(Diagnostic::error(&file, message), source));
            continue;
        }
        for (model, message) in checker.lost_overrides(document) {
            problems.push(at_reference(Diagnostic::warning(&file, message), model));
        }
        super::clips::check(&checker.assets, document, problems);
    }
}

/// Why a material's line of bases has no end, if it has none.
pub(crate) fn inheritance_fault(library: &Library, material: &Barcode) -> Option<String> {
    let (line, is_circle) = endless_line(library, material)?;
    if !is_circle {
        let most = limits::INHERITANCE_DEPTH;
        return Some(format!("it inherits through more than {most} materials"));
    }
    let names = Vec::from_iter(line.iter().map(|it| it.relative_to(material.pallet())));
    Some(format!(
        "materials inherit in a circle: {}",
        names.join(" → ")
    ))
}

/// A circle is reported once, at the first of its files by name.
fn answers_for_its_line(library: &Library, material: &Barcode) -> bool {
    endless_line(library, material).is_some_and(|(line, is_circle)| {
        !is_circle || (line.last() == Some(material) && line.iter().min() == Some(material))
    })
}

/// A material and its bases, until one comes again or there are too many, and whether one came again.
fn endless_line(library: &Library, material: &Barcode) -> Option<(Vec<Barcode>, bool)> {
    let mut line = vec![material.clone()];
    while line.len() <= limits::INHERITANCE_DEPTH + 1 {
        let stated = library.stated(&line[line.len() - 1]).ok()?;
        let base = Barcode::from_value(stated.get("inherits")?)?;
        let is_circle = line.contains(&base);
        line.push(base);
        if is_circle {
            return Some((line, true));
        }
    }
    Some((line, false))
}

struct Checker<'a> {
    build: &'a Build<'a>,
    library: Arc<Library>,
    assets: Assets,
    documents: &'a [Document],
}

impl Checker<'_> {
    fn spell<'a>(&self, barcode: &'a Barcode) -> &'a str {
        barcode.relative_to(self.build.source.id())
    }

    /// A map's barcode may leave off its extension.
    fn kind(&self, barcode: &Barcode) -> Option<AssetKind> {
        (self.library.kind(barcode)).or_else(|| self.library.kind(&barcode.as_document()))
    }

    fn exists(&self, barcode: &Barcode) -> Result<(), String> {
        let (source, id, name) = (self.build.source, barcode.pallet(), self.spell(barcode));
        let own = id == source.id();
        if !own && source.needs().all(|needed| needed != id) {
            return Err(format!(
                "{name} is in another pallet; add \"{id}\" to the dependencies in {MANIFEST}"
            ));
        }
        if self.kind(barcode).is_some() {
            return Ok(());
        }
        let path = file_of(&source.folder, barcode.path());
        let pallet = self
            .library
            .pallet(id)
            .expect("every needed pallet is built first");
        let was_read = pallet.sources().iter().any(|file| file.path == path);
        match (own, was_read) {
            // That file failed, and has said why.
            (true, true) if pallet.kind(path).is_none() => Ok(()),
            // What names it could not be read, and has said why.
            (true, false) if source.folder.contains(path) && self.is_picture_of_broken(barcode) => {
                Ok(())
            }
            (true, false) if source.folder.contains(path) => Err(format!(
                "{name} is not a map, a material, a model or a material's picture"
            )),
            _ => Err(format!(
                "{name} is missing{}",
                suggestion(pallet, barcode.path())
            )),
        }
    }

    /// Whether a map can be opened without this asset, because only its instances or its volumes need it.
    /// A prefab that has lost its base is missing too, to whatever places it.
    fn may_stand_in(&self, document: &Document, barcode: &Barcode) -> bool {
        let (source, id) = (self.build.source, barcode.pallet());
        let is_prefab =
            (document.barcode().document_kind()).is_some_and(|it| it != DocumentKind::Map);
        let base = document.inherits.as_ref().filter(|_| is_prefab);
        self.build.is_lenient
            && (document.placed.contains_key(barcode)
                || base.is_some_and(|it| it.as_document() == barcode.as_document())
                || kind_of(barcode.path()) == Some(AssetKind::Voxels))
            && (id == source.id() || source.needs().any(|needed| needed == id))
            && !(id == source.id() && source.folder.contains(barcode.path()))
    }

    /// Refuses the first source that cannot be placed, leads back to the file, or brings too many parts.
    fn placing<'a>(&self, document: &'a Document) -> Result<(), (&'a Barcode, String)> {
        let (host, mut nesting, mut parts) = (document.barcode(), Nesting::new(&self.assets), 0);
        for (source, count) in &document.placed {
            let Some(whole) = self.assets.document(source) else {
                if self
                    .kind(source)
                    .is_some_and(|kind| kind != AssetKind::Model)
                {
                    let name = self.spell(source);
                    return Err((source, format!("{name} is not a model, an object or a map")));
                }
                continue;
            };
            match nesting.parts_in(&host, &whole) {
                Ok(each) => parts += each.saturating_mul(*count).min(limits::PLACED_PARTS + 1),
                Err(error @ (LoadError::ContainsItself(_) | LoadError::TooLarge(..))) => {
                    return Err((source, error.to_string()));
                }
                // Any other fault is that file's own to report.
                Err(_) => {}
            }
            if parts > limits::PLACED_PARTS {
                let most = limits::PLACED_PARTS;
                return Err((
                    source,
                    format!("what it places comes to more than {most} parts"),
                ));
            }
        }
        Ok(())
    }

    fn is_picture_of_broken(&self, picture: &Barcode) -> bool {
        self.documents.iter().any(|document| {
            kind_of(&document.path) == Some(AssetKind::Material)
                && document.references.iter().any(|it| it.barcode == *picture)
                && self.library.material(&document.barcode()).is_err()
        })
    }

    /// Refuses a map that is its own ancestor, or has too many.
    fn lineage(&self, document: &Document) -> Result<(), String> {
        let own = self.build.source.id();
        let mut chain = vec![Barcode::new(own, &document.path)];
        let mut next = document.inherits.clone();
        while let Some(parent) = next.map(|parent| parent.as_document()) {
            let circle = chain.contains(&parent);
            next = match self
                .documents
                .iter()
                .find(|it| parent.pallet() == own && it.path == parent.path())
            {
                Some(document) => document.inherits.clone(),
                None => self
                    .library
                    .map(&parent)
                    .ok()
                    .and_then(|map| map.inherits.clone()),
            };
            chain.push(parent);
            if circle {
                let names: Vec<&str> = chain.iter().map(|map| self.spell(map)).collect();
                return Err(format!("maps inherit in a circle: {}", names.join(" → ")));
            }
            if chain.len() > limits::INHERITANCE_DEPTH + 1 {
                return Err(format!(
                    "it inherits through more than {} maps",
                    limits::INHERITANCE_DEPTH
                ));
            }
        }
        Ok(())
    }

    /// The entries that override a record which `parent` does not have, or take a brush's box.
    fn idle_entries(&self, document: &Document, parent: &Barcode) -> Vec<String> {
        let Ok(map) = self.library.map(parent) else {
            return Vec::new();
        };
        let ids: FxHashSet<_> = map.records.iter().map(|record| &record.id).collect();
        let lost = document.overriding.iter().filter(|id| !ids.contains(id));
        let name = self.spell(parent);
        let lost = lost.map(|id| {
            format!("{name} has no record \"{id}\"; its override is kept, and does nothing")
        });
        let unboxed: FxHashSet<_> = document.unboxed.iter().collect();
        let brushes = map.records.iter().filter(|it| it.kind.shape().is_some());
        let kept = brushes.filter(|it| unboxed.contains(&it.id)).map(|brush| {
            format!(
                "\"{}\" is a {} in {name}, and keeps its {}; to remove it whole, state \"removed\": true beside its id",
                brush.id, brush.kind.as_str(), brush.kind.shape().unwrap_or_default()
            )
        });
        lost.chain(kept).collect()
    }

    /// The overrides that find no part, or find one by its name alone, and the wires and the filing
    /// that find none in a prefab. Each comes with its model.
    fn lost_overrides<'a>(&self, document: &'a Document) -> Vec<(&'a Barcode, String)> {
        let mut lost = Vec::new();
        for (barcode, overrides) in &document.overrides {
            let Ok(model) = self.assets.model(barcode) else {
                continue;
            };
            let name = self.spell(barcode);
            for (entry, found) in overrides.iter().zip(model.find(overrides)) {
                let outcome = match found.map(|index| &model.parts[index]) {
                    Some(part) if part.id == entry.id || part.path == entry.path => continue,
                    Some(part) => format!("its override goes to \"{}\", by name", part.path),
                    None => "its override is kept, and does nothing".into(),
                };
                let part = entry.name();
                lost.push((barcode, format!("{name} has no part \"{part}\"; {outcome}")));
            }
        }
        for (barcode, instance, path) in &document.named_parts {
            let model = self
                .assets
                .model(barcode)
                .ok()
                .filter(|it| it.prefab.is_some());
            if model.is_some_and(|model| model.parts.iter().all(|it| *it.path != **path)) {
                let name = self.spell(barcode);
                let outcome =
                    format!("what is wired to or filed under \"{instance}/{path}\" finds nothing");
                lost.push((barcode, format!("{name} has no part \"{path}\"; {outcome}")));
            }
        }
        lost
    }
}

/// Names the entry that a mistyped path most likely meant.
fn suggestion(pallet: &Pallet, path: &str) -> String {
    let path = path.to_lowercase();
    let scored = pallet
        .entries()
        .map(|(entry, _)| PictureUse::split(entry).map_or(entry, |(picture, _)| picture))
        .map(|entry| (strsim::levenshtein(&entry.to_lowercase(), &path), entry));
    match scored.min() {
        Some((0..=2, entry)) => format!("; did you mean {entry}?"),
        _ => String::new(),
    }
}
