//! Renames or moves a file or a folder within its pallet, and rewrites all that names it.

use dh_content::bake::Sidecar;
use dh_content::{AssetKind, Barcode, Diagnostic, Diagnostics, Renaming};
use walkdir::WalkDir;

use super::journal::{Journal, Rewrite};
use super::references::{Naming, companions, models};
use super::{AssetFiles, Delivery, check_place, portable, unportable};
use crate::folder::{Folder, MANIFEST, kind_of};
use crate::model::companion_path;

/// What is to be moved in one pallet.
struct Plan<'a> {
    pallet: &'a str,
    folder: Folder,
    moves: Vec<(String, String)>,
    renaming: Renaming,
    /// The models that move, by their new paths, with the files that each must still find.
    models: Vec<(String, Vec<String>)>,
}

impl AssetFiles {
    /// Moves a file or a folder, rewrites every reference to it in the workspace, and then calls
    /// `confirm`. If any of that fails, every file is put back. Gives how many files were rewritten.
    ///
    /// One that a crash cuts short is finished when a map of the workspace is next opened or built.
    pub fn rename<T>(
        &self,
        from: &Barcode,
        to: &Barcode,
        confirm: impl FnOnce(&Renaming) -> Result<T, Diagnostics>,
    ) -> Result<(usize, T), Diagnostics> {
        let mut plan = Plan::new(self.writable(from.pallet())?, from, to)?;
        plan.take_companions(from.path())?;
        let (journal, originals) = self.draw_up(&plan)?;
        let _kept = journal.keep(&self.journals);
        let mut delivery = Delivery::default();
        let outcome = plan
            .carry_out(&journal, &originals, &mut delivery)
            .and_then(|()| Ok((originals.len(), confirm(&plan.renaming)?)));
        match outcome {
            Ok(done) => {
                delivery.keep();
                Ok(done)
            }
            Err(mut problems) => {
                problems.extend(delivery.take_back());
                Err(problems)
            }
        }
    }

    /// Works out every step, with the bytes that each file to be rewritten has now.
    fn draw_up(&self, plan: &Plan) -> Result<(Journal, Vec<Vec<u8>>), Diagnostics> {
        let barcodes = plan.moves.iter().map(|it| Barcode::new(plan.pallet, &it.0));
        let barcodes: Vec<Barcode> = barcodes.collect();
        let clues: Vec<&str> = barcodes.iter().map(Barcode::name).collect();
        let mut problems = Diagnostics::new();
        let texts = self.texts(&clues, &mut problems);
        if problems.has_errors() {
            return Err(problems);
        }
        let mut rewritten = std::collections::BTreeSet::new();
        let (mut rewrites, mut originals) = (Vec::new(), Vec::new());
        for text in texts {
            keep_numbered_slots(&text, &plan.renaming)?;
            let (source, pallet) = (&text.source, text.barcode.pallet());
            let new = plan.renaming.splice(source, pallet, &text.references)?;
            // Through a link, one file may be listed twice.
            if new != source.text() && rewritten.insert(source.file().canonicalize().ok()) {
                rewrites.push(Rewrite {
                    file: source.file().into(),
                    old: blake3::hash(&text.bytes).into(),
                    new,
                });
                originals.push(text.bytes);
            }
        }
        let moves = plan
            .moves
            .iter()
            .map(|(from, to)| (plan.folder.file(from), plan.folder.file(to)));
        let journal = Journal {
            workspace: self.real_workspace(),
            rewrites,
            moves: moves.collect(),
        };
        for (from, to) in &journal.moves {
            Delivery::check_free(from, to)?;
        }
        Ok((journal, originals))
    }
}

/// The slot of a model's unnamed material is called after the model, as in `shed.2`. A map that
/// binds one would lose that binding without a word.
fn keep_numbered_slots(text: &Naming, renaming: &Renaming) -> Result<(), Diagnostic> {
    let source = text.source.text();
    for model in text.references.iter().map(|it| &it.barcode) {
        let is_renamed = renaming
            .of(model)
            .is_some_and(|it| it.name() != model.name());
        if !is_renamed || kind_of(model.path()) != Some(AssetKind::Model) {
            continue;
        }
        let opening = format!("\"{}.", model.name());
        for (start, _) in source.match_indices(&opening) {
            let (number, rest) =
                (source[start + opening.len()..].split_once('"')).unwrap_or_default();
            if number.parse::<u32>().is_ok() && rest.trim_start().starts_with(':') {
                let slot = format!("{}.{number}", model.name());
                let message = format!("its slot {slot} goes by the model's name; unbind it first");
                let line = source[..start].matches('\n').count() as u32 + 1;
                return Err(Diagnostic::error(text.source.file(), message).at_line(line));
            }
        }
    }
    Ok(())
}

impl<'a> Plan<'a> {
    fn new(folder: Folder, from: &'a Barcode, to: &Barcode) -> Result<Self, Diagnostic> {
        let file = folder.file(from.path());
        let (place, name) = to.path().rsplit_once('/').unwrap_or(("", to.path()));
        let extension = |it: &Barcode| it.extension().map(str::to_lowercase);
        let is_same_kind =
            extension(from) == extension(to) && kind_of(from.path()) == kind_of(to.path());
        let objection = match () {
            _ if from.pallet() != to.pallet() => "it can move only within its pallet".into(),
            _ if matches!(from.path(), "" | MANIFEST) => "a pallet is not renamed here".into(),
            _ if !file.exists() => "there is no such file or folder".into(),
            _ if from == to => "it has that name already".into(),
            _ if to.is_within(from) => "it cannot move into itself".into(),
            _ if portable(name) != name || name == MANIFEST => unportable(name),
            _ if file.is_file() && !is_same_kind => "it must keep its extension".into(),
            _ => String::new(),
        };
        if !objection.is_empty() {
            return Err(Diagnostic::error(file, objection));
        }
        check_place(&folder, from.path().rsplit_once('/').map_or("", |it| it.0))?;
        check_place(&folder, place)?;
        let mut plan = Self {
            pallet: from.pallet(),
            folder,
            moves: Vec::new(),
            renaming: Renaming::default(),
            models: Vec::new(),
        };
        plan.add(from.path(), to.path());
        if file.is_file() && kind_of(from.path()) == Some(AssetKind::Map) {
            for sidecar in Sidecar::ALL {
                let (old, new) = (sidecar.of(from), sidecar.of(to));
                if plan.folder.contains(old.path()) {
                    plan.moves.push((old.path().into(), new.path().into()));
                }
            }
        }
        Ok(plan)
    }

    fn carry_out(
        &self,
        journal: &Journal,
        originals: &[Vec<u8>],
        delivery: &mut Delivery,
    ) -> Result<(), Diagnostics> {
        for (rewrite, old) in journal.rewrites.iter().zip(originals) {
            delivery.rewrite(&rewrite.file, old, &rewrite.new)?;
        }
        for (from, to) in &journal.moves {
            delivery.shift(from, to)?;
            if !to.exists() {
                let message = "it is a link that would lead nowhere from there";
                return Err(Diagnostic::error(from, message).into());
            }
        }
        for (model, files) in &self.models {
            if companions(&self.folder, model)? != *files {
                let message = "under that name it would not find the same files";
                return Err(Diagnostic::error(self.folder.file(model), message).into());
            }
        }
        Ok(())
    }

    fn add(&mut self, from: &str, to: &str) {
        let root = self.folder.file(from);
        let entries = WalkDir::new(&root).follow_links(true).into_iter().flatten();
        for entry in entries.filter(|entry| entry.file_type().is_file()) {
            let steps = entry.path().iter().skip(root.iter().count());
            let inner: String = steps.map(|step| format!("/{}", step.display())).collect();
            let [old, new] =
                [from, to].map(|it| Barcode::new(self.pallet, &format!("{it}{inner}")));
            self.renaming.add(old, new);
        }
        self.moves.push((from.into(), to.into()));
    }

    fn after(&self, path: &str) -> String {
        let moved = self.renaming.of(&Barcode::new(self.pallet, path));
        moved.map_or(path.into(), |it| it.path().into())
    }

    /// A model's own file is never rewritten, so what it names must stay where it is from there.
    /// One that is moved by itself takes along the files in and below its folder.
    fn take_companions(&mut self, subject: &str) -> Result<(), Diagnostic> {
        let is_text = |it: &Barcode| {
            matches!(
                kind_of(it.path()),
                Some(AssetKind::Map | AssetKind::Material | AssetKind::Sea)
            )
        };
        if self.renaming.files().all(is_text) {
            return Ok(());
        }
        let mut models = models(&self.folder)?;
        models.sort_by_key(|model| model != subject);
        for model in models {
            let moved = self.after(&model);
            // A model that cannot be read uses nothing.
            let Ok(names) = companions(&self.folder, &model) else {
                continue;
            };
            for name in &names {
                let Some(path) = companion_path(&model, name) else {
                    continue;
                };
                match companion_path(&moved, name) {
                    Some(sought) if sought == self.after(&path) => {}
                    Some(sought) if model == subject && companion_path("", name).is_some() => {
                        self.add(&path, &sought);
                    }
                    _ => {
                        let message = format!(
                            "it needs {name} to stay where it is; move a folder that holds both"
                        );
                        return Err(Diagnostic::error(self.folder.file(&model), message));
                    }
                }
            }
            if moved != model {
                self.models.push((moved, names));
            }
        }
        Ok(())
    }
}
