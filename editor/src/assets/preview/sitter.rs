//! The material in a preview: brought up off the frame thread, and laid under a hovered value.

use dh_content::{Assets, Barcode, Pallet, Shader, Value};
use dh_engine::Game;
use halcyon::Ui;

use super::contents::{Contents, compile};
use crate::building::Task;
use crate::editor::Editor;

/// What was compiled because the session lacks it.
type Loaded = Result<Vec<Pallet>, String>;

pub(super) struct Sitter {
    pub barcode: Barcode,
    /// The session's, with what it lacks and with the hovered value. None until it has come up.
    pub assets: Option<Assets>,
    pub is_water: bool,
    loading: Option<Task<Loaded>>,
    loaded: Option<Loaded>,
    /// The version of the files that was last loaded, and whether the session had the material.
    loaded_for: Option<(u64, bool)>,
    /// The version of the session's assets, and the hover, that `assets` was made of.
    made_of: Option<(u64, Option<(String, Value)>)>,
}

impl Sitter {
    pub(super) fn new(barcode: &Barcode) -> Self {
        Self {
            barcode: barcode.clone(),
            assets: None,
            is_water: false,
            loading: None,
            loaded: None,
            loaded_for: None,
            made_of: None,
        }
    }

    pub(super) fn is_busy(&self) -> bool {
        self.loading.is_some()
    }

    /// Why there is nothing to show.
    pub(super) fn problem(&self) -> Option<&str> {
        self.loaded.as_ref()?.as_ref().err().map(String::as_str)
    }

    pub(super) fn follow(
        &mut self,
        ui: &Ui,
        (editor, game): (&Editor, &Game),
        hover: Option<(&str, &Value)>,
    ) {
        let (session, thumbnails) = (game.scene().assets(), &editor.assets.thumbnails);
        if let Some(arrived) = self.loading.as_ref().and_then(Task::poll) {
            let loaded = arrived.unwrap_or_else(|cause| Err(format!("{}: {cause}", self.barcode)));
            if let Err(problem) = &loaded {
                thumbnails.say(problem);
            }
            (self.loading, self.loaded, self.made_of) = (None, Some(loaded), None);
        }
        let is_held = session.kind(&self.barcode).is_some();
        let wanted = Some((thumbnails.files_version(), is_held));
        if self.loading.is_none() && self.loaded_for != wanted {
            self.loaded_for = wanted;
            self.load(ui, editor, session.clone());
        }

        let is_current = self.made_of.as_ref().is_some_and(|(version, known)| {
            let known = known.as_ref().map(|(path, value)| (path.as_str(), value));
            *version == session.version() && known == hover
        });
        if !is_current {
            let kept = hover.map(|(path, value)| (path.to_owned(), value.clone()));
            self.made_of = Some((session.version(), kept));
            self.compose(session, is_held, hover);
        }
    }

    /// Learns whether it is water, and no more, while it has no picture on show.
    pub(super) fn follow_kind(&mut self, session: &Assets) {
        let version = session.version();
        if self.made_of.as_ref().is_none_or(|it| it.0 != version) {
            self.made_of = Some((version, None));
            self.compose(session, session.kind(&self.barcode).is_some(), None);
        }
    }

    fn compose(&mut self, session: &Assets, is_held: bool, hover: Option<(&str, &Value)>) {
        let mut assets = session.clone();
        let pallets = self.loaded.as_ref().and_then(|it| it.as_ref().ok());
        if let Some(pallets) = pallets.filter(|_| !is_held) {
            assets.supply(pallets);
        }
        if let Some((path, value)) = hover {
            // A value that would be refused shows the material as it is.
            assets.tune(&self.barcode, path, Some(value.clone())).ok();
        }
        let material = assets.material(&self.barcode).ok();
        self.is_water = material
            .as_ref()
            .is_some_and(|it| it.shader == Shader::Water);
        self.assets = material.and(pallets).map(|_| assets);
    }

    fn load(&mut self, ui: &Ui, editor: &Editor, mut assets: Assets) {
        let (workspace, origin) = (editor.map.workspace.clone(), editor.map.source.clone());
        let barcode = self.barcode.clone();
        self.loading = Some(Task::start(ui.waker(), move || {
            let mut pallets = Vec::new();
            if assets.kind(&barcode).is_none() {
                pallets = compile(&workspace, &origin, &barcode)?;
                assets.supply(&pallets);
            }
            let contents = Contents::of(&assets, &barcode, std::slice::from_ref(&barcode));
            let contents = contents.map_err(|error| error.to_string())?;
            // The studio marks a texture that cannot be had.
            contents.decode(&assets).ok();
            Ok(pallets)
        }));
    }
}
