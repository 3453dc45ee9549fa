//! The map that is being edited: where its source is, and what builds it.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use dh_compiler::{MapSource, Workspace};
use dh_engine::{Game, Preference, preferences};

preferences! {
    pub(crate) const PREFERENCES;
    /// A checkout of the engine, in which core's maps are edited. Empty looks above the program.
    CORE_SOURCE: str = Preference::text("client.dev.coreSourceDir", "");
}

/// How far above the program a checkout is looked for.
const LEVELS_UP: usize = 6;

/// Whether a new build of the open map is brought into the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum MapReload {
    /// It is, whoever built it.
    #[default]
    Follow,
    /// The world stays on the build that it started with.
    Never,
}

/// Tells a host where the open map comes from, as the session goes from one map to the next.
#[derive(Clone, Debug, Default)]
pub struct Whereabouts(Rc<RefCell<Option<PathBuf>>>);

impl Whereabouts {
    /// The map's source, or the compiled pallet that it came in. A built-in map has neither.
    pub fn file(&self) -> Option<PathBuf> {
        self.0.borrow().clone()
    }

    /// Says which map is open.
    pub fn set(&self, map: &MapSource) {
        self.0.replace(map.file.clone().or(map.pallet.clone()));
    }
}

/// Whether a document is an object or an avatar, and no map.
pub(crate) fn is_prefab(file: &dh_content::Barcode) -> bool {
    (file.document_kind()).is_some_and(|kind| kind != dh_content::DocumentKind::Map)
}

/// Whether a tab can hold it. A map may be named without its extension.
pub(crate) fn is_document(file: &dh_content::Barcode) -> bool {
    file.document_kind().is_some() || file.extension().is_none()
}

#[derive(Clone)]
pub(crate) struct OpenMap {
    pub workspace: Workspace,
    pub source: MapSource,
    pub reload: MapReload,
    pub whereabouts: Whereabouts,
    /// The folder of pallets that the user named when joining a room.
    pub sources: Option<PathBuf>,
    /// For a map that is built into the program: that map, and what `CORE_SOURCE` last was.
    built_in: Option<(MapSource, Option<String>)>,
}

impl OpenMap {
    pub(crate) fn new(
        workspace: Workspace,
        source: MapSource,
        reload: MapReload,
        whereabouts: Whereabouts,
    ) -> Self {
        Self {
            built_in: source.pallet.is_none().then(|| (source.clone(), None)),
            workspace,
            source,
            reload,
            whereabouts,
            sources: None,
        }
    }

    /// Another map, in the same session.
    pub(crate) fn switched_to(&self, source: MapSource) -> Self {
        let (workspace, whereabouts) = (self.workspace.clone(), self.whereabouts.clone());
        Self {
            sources: self.sources.clone(),
            ..Self::new(workspace, source, self.reload, whereabouts)
        }
    }

    /// The room's map on this machine, for when a colleague has opened it. It is looked for only in
    /// the folder named on joining, or in the open map's pallet, so nobody else can aim Save elsewhere.
    pub(crate) fn locate_rooms(&self, game: &Game) -> MapSource {
        let own = self.source.pallet.as_deref().filter(|_| self.has_source());
        let folder = self.sources.as_deref().or(own);
        self.workspace.source_in(folder, game.scene().barcode())
    }

    /// Compiles any asset of the map's workspace.
    pub(crate) fn supplier(&self) -> dh_world::Supplier {
        let (workspace, source) = (self.workspace.clone(), self.source.clone());
        std::sync::Arc::new(move |need| {
            let supplied = workspace.supply(&source, &need.barcode, need.purpose);
            supplied.map_err(|problems| problems.to_string())
        })
    }

    /// The same for work that nobody here asked for. In a room that others are in, any of them may
    /// have named the asset, so it compiles nothing beyond the map's pallet and what that depends on.
    pub(crate) fn unasked_supplier(&self, game: &Game) -> dh_world::Supplier {
        let (workspace, source) = (self.workspace.clone(), self.source.clone());
        let (supplier, may_supply) = (self.supplier(), game.authority().may_edit().is_ok());
        if !game.is_networked() {
            return supplier;
        }
        std::sync::Arc::new(move |need| {
            let root = workspace.root_of(&source, need.barcode.pallet());
            let is_ours = |root| workspace.places(&source).sources.contains(&root);
            match may_supply && source.file.is_some() && root.is_some_and(is_ours) {
                true => supplier(need),
                false => Ok(Vec::new()),
            }
        })
    }

    pub(crate) fn is_prefab(&self) -> bool {
        is_prefab(&self.source.barcode)
    }

    pub(crate) fn has_source(&self) -> bool {
        self.source.file.is_some()
    }

    /// Whether it is a built-in map whose source was found in a checkout of the engine.
    pub(crate) fn is_in_checkout(&self) -> bool {
        self.built_in.is_some() && self.has_source()
    }

    /// Looks for a built-in map's source whenever the preference is new, and says whether it did.
    pub(crate) fn find_core(&mut self, game: &Game) -> bool {
        let named = game.preferences.text(&CORE_SOURCE);
        let is_new = |(_, last): &&mut (_, Option<String>)| last.as_deref() != Some(named);
        let Some((built_in, last)) = self.built_in.as_mut().filter(is_new) else {
            return false;
        };
        *last = Some(named.to_owned());
        let found = match named {
            // What a script does must not depend on where the program lies.
            "" if game.is_scripted() => None,
            "" => std::env::current_exe().ok().and_then(|program| {
                let mut above = program.ancestors().skip(1).take(LEVELS_UP);
                above.find_map(|folder| built_in.in_checkout(folder))
            }),
            named => built_in.in_checkout(Path::new(named)),
        };
        self.source = found.unwrap_or_else(|| built_in.clone());
        true
    }
}
