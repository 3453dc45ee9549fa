//! Keeps a session's materials and textures in step with their files and their uses, with no Build.

use std::collections::BTreeSet;
use std::sync::Arc;

use dh_compiler::{MapSource, Workspace};
use dh_content::{Asset, AssetKind, Assets, Barcode, Pallet, PalletWriter, PictureUse, Texture};
use dh_engine::{Game, Notice};
use dh_world::{Need, Request, Supplier};
use halcyon::Ui;

use crate::building::Task;
use crate::open_map::OpenMap;

type Use = (Barcode, PictureUse);

/// It has a thread of its own, since a fetch would hold the user's edits up behind it.
#[derive(Default)]
pub(crate) struct Refresh {
    /// The files and folders that have changed. A whole pallet has an empty path.
    changed: BTreeSet<Barcode>,
    /// The version of the assets whose uses were last looked over.
    version: u64,
    /// The uses for which the supplier makes no texture, since the picture serves as it is.
    served: BTreeSet<Use>,
    job: Option<Task<Job>>,
    /// Whether the last change of files has drawn a warning.
    pub found_a_fault: bool,
}

impl Refresh {
    pub(crate) fn is_busy(&self) -> bool {
        self.job.is_some()
    }

    pub(crate) fn hear(&mut self, changed: impl Iterator<Item = Barcode>) {
        self.changed.extend(changed);
    }

    pub(crate) fn update(&mut self, ui: &Ui, game: &mut Game, map: &OpenMap) {
        if let Some(done) = self.job.as_ref().and_then(Task::poll) {
            self.job = None;
            match done {
                Ok(job) => self.bring_in(job, game),
                Err(stopped) => game.notify(Notice::Warning, format!("reloading: {stopped}")),
            }
        }
        let assets = game.scene().assets();
        let is_as_built = assets.tuned().len() == 0 && assets.residents().next().is_none();
        // Each cutoff that a drag passes would be a texture of its own.
        let may_lack =
            assets.version() != self.version && !is_as_built && !ui.input().any_button_down();
        if self.job.is_none() && game.is_settled() && (may_lack || !self.changed.is_empty()) {
            self.version = assets.version();
            let job = Job {
                assets: assets.clone(),
                supplier: map.unasked_supplier(game),
                workspace: map.workspace.clone(),
                source: map.source.clone(),
                served: std::mem::take(&mut self.served),
                pallets: Vec::new(),
                messages: BTreeSet::new(),
            };
            let changed = std::mem::take(&mut self.changed);
            self.found_a_fault &= changed.is_empty();
            self.job = Some(Task::start(ui.waker(), move || job.run(&changed)));
        }
    }

    fn bring_in(&mut self, job: Job, game: &mut Game) {
        self.served = job.served;
        self.found_a_fault |= !job.messages.is_empty();
        for message in job.messages {
            game.notify(Notice::Warning, message);
        }
        if !job.pallets.is_empty() {
            game.send(Request::Supply(Arc::from(job.pallets)));
        }
    }
}

struct Job {
    /// The session's, with what has been compiled so far.
    assets: Assets,
    supplier: Supplier,
    workspace: Workspace,
    source: MapSource,
    served: BTreeSet<Use>,
    pallets: Vec<Pallet>,
    messages: BTreeSet<String>,
}

impl Job {
    fn run(mut self, changed: &BTreeSet<Barcode>) -> Self {
        let held = self.held();
        for material in held.iter().filter(|it| it.extension() == Some("dh-mat")) {
            if is_among(material.as_str(), changed) {
                match (self.supplier)(&material.clone().into()) {
                    Ok(pallets) => self.take(pallets),
                    Err(why) => self.say(material, &why, "the material stays as it was"),
                }
            }
        }
        let (used, mut wanted) = self.uses();
        wanted.extend(held.iter().filter_map(|texture| {
            let (picture, purpose) = PictureUse::split(texture.as_str())?;
            is_among(picture, changed).then_some((Barcode::parse(picture, "").ok()?, purpose))
        }));
        for (picture, purpose) in wanted {
            let texture = purpose.texture_of(&picture);
            match (self.supplier)(&Need::picture(picture.clone(), purpose)) {
                Ok(pallets) => self.take(pallets),
                Err(why) => {
                    if purpose == PictureUse::Sky || used.contains(&picture) {
                        self.say(&picture, &why, "a placeholder is shown");
                    }
                    let mut writer = PalletWriter::new(picture.pallet(), Vec::new());
                    writer.add(texture.path(), Asset::Texture(Texture::placeholder()));
                    self.take(vec![writer.into_pallet()]);
                }
            }
            if !self.assets.holds(&texture) {
                self.served.insert((picture, purpose));
            }
        }
        self
    }

    /// Says what is wrong with a file, unless that was said. A folder that is gone speaks for its files.
    fn say(&mut self, asset: &Barcode, why: &str, outcome: &str) {
        if !self.workspace.note_fault(&self.source, asset) {
            return;
        }
        let root = self.workspace.root_of(&self.source, asset.pallet());
        let file = root.map(|root| root.join(asset.path())).unwrap_or_default();
        let folders = file.ancestors().skip(1).filter(|it| it.is_absolute());
        let message = match folders.take_while(|it| !it.exists()).last() {
            Some(gone) => format!(
                "{}: the folder is gone; its materials stay, and its pictures are placeholders",
                gone.display()
            ),
            None => format!("{why}; {outcome}"),
        };
        self.messages.insert(message);
    }

    fn take(&mut self, pallets: Vec<Pallet>) {
        let before = self.assets.version();
        self.assets.supply(&pallets);
        if self.assets.version() != before {
            self.pallets.extend(pallets);
        }
    }

    fn held(&self) -> BTreeSet<Barcode> {
        let built = self.assets.library().entries().map(|(barcode, _)| barcode);
        built.chain(self.assets.residents().cloned()).collect()
    }

    /// The pictures that materials name now, and the uses that have no texture yet.
    fn uses(&self) -> (BTreeSet<Barcode>, BTreeSet<Use>) {
        let (assets, mut saved) = (&self.assets, self.assets.clone());
        saved.discard();
        let (mut used, mut lacking) = (BTreeSet::new(), BTreeSet::new());
        let is_material = |it: &Barcode| assets.kind(it) == Some(AssetKind::Material);
        for barcode in self.held().into_iter().filter(is_material) {
            let Ok(material) = assets.material(&barcode) else {
                continue;
            };
            for (picture, purpose) in material.pictures() {
                used.insert(picture.clone());
                // A texture under the picture's own name was made for the use that the file states.
                let is_stated =
                    |it: dh_content::Material| it.pictures().any(|it| it == (picture, purpose));
                let is_served = assets.holds(&purpose.texture_of(picture))
                    || assets.holds(picture) && saved.material(&barcode).is_ok_and(is_stated);
                lacking.extend((!is_served).then(|| (picture.clone(), purpose)));
            }
        }
        (used, &lacking - &self.served)
    }
}

/// Whether a file has changed, or a folder above it.
fn is_among(barcode: &str, changed: &BTreeSet<Barcode>) -> bool {
    let Some((pallet, path)) = barcode.split_once(':') else {
        return false;
    };
    let mut ends = (path.match_indices('/').map(|(end, _)| end)).chain([0, path.len()]);
    !changed.is_empty() && ends.any(|end| changed.contains(&Barcode::new(pallet, &path[..end])))
}
