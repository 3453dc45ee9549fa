//! What a dedicated server keeps across its own restart: its identity, its port and its room.

use std::fs::{self, DirBuilder, File};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use dh_content::{Digest, Library, Outline, Pallet, Piece, write_atomically};
use rustc_hash::FxHashSet;

use super::store::name_of;
use super::{Identity, freight};
use crate::{Scene, SceneSnapshot};

/// What both files begin with, before their versions. It tells a newer file from a damaged one.
const MAGIC: &[u8; 8] = b"DHSERVER";

/// The version of the room's file, which changes with a [`SceneSnapshot`]'s form.
const VERSION: u32 = 1;

/// The version of the identity's file.
const IDENTITY_VERSION: u32 = 1;

/// The folder of one server, which only its user can read and no second server can use meanwhile.
pub struct Keep {
    folder: PathBuf,
    _lock: File,
    /// The hash of the build that the server's own sources gave at its start.
    build: Digest,
    /// The hash of the room's file.
    written: Option<blake3::Hash>,
    /// The identity's file, as it was last written.
    identity: Vec<u8>,
}

impl Keep {
    /// Opens or makes the folder, unless another server has it. One that a newer program has used is refused.
    pub fn open(folder: PathBuf) -> Result<Option<Self>, String> {
        let mut builder = DirBuilder::new();
        #[cfg(unix)]
        std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
        let made = builder.recursive(true).create(folder.join("pieces"));
        let lock = made.and_then(|()| File::create(folder.join("lock")));
        let lock = lock.map_err(|cause| blame(&folder, cause))?;
        match lock.try_lock() {
            Ok(()) => {}
            Err(fs::TryLockError::WouldBlock) => return Ok(None),
            Err(cause) => return Err(blame(&folder, cause)),
        }
        spare_newer(&folder.join("identity"), IDENTITY_VERSION)?;
        spare_newer(&folder.join("room"), VERSION)?;
        Ok(Some(Self {
            folder,
            _lock: lock,
            build: Digest::default(),
            written: None,
            identity: Vec::new(),
        }))
    }

    /// The identity and the port that were last kept.
    pub fn identity(&self) -> Option<(Identity, u16)> {
        let bytes = fs::read(self.folder.join("identity")).ok()?;
        match postcard::from_bytes(bytes.strip_prefix(MAGIC)?) {
            Ok((IDENTITY_VERSION, identity, port)) => Some((identity, port)),
            _ => None,
        }
    }

    /// Keeps an identity and a port, unless they are kept already.
    pub fn keep_identity(&mut self, identity: &Identity, port: u16) -> Result<(), String> {
        let (bytes, _) = freight::encode(&(MAGIC, IDENTITY_VERSION, identity, port));
        if bytes != self.identity {
            self.write("identity", &bytes)?;
            self.identity = bytes;
        }
        Ok(())
    }

    /// The room as it was kept, given the map as the server's sources have it now. If those have
    /// changed, the unsaved edits are laid over them. A file that cannot be used is set aside.
    pub fn resume(&mut self, fresh: Scene) -> Scene {
        self.build = hash_of(fresh.library());
        let file = self.folder.join("room");
        if !file.exists() {
            return fresh;
        }
        match self.restore(&file, &fresh) {
            Ok(kept) => kept.unwrap_or(fresh),
            Err(cause) => {
                let aside = file.with_extension("unreadable");
                fs::rename(&file, &aside).ok();
                log::warn!(
                    "{}; starting without its unsaved edits",
                    blame(&aside, cause)
                );
                fresh
            }
        }
    }

    fn restore(&self, file: &Path, fresh: &Scene) -> Result<Option<Scene>, String> {
        let bytes = fs::read(file).map_err(|cause| cause.to_string())?;
        let contents = bytes.strip_prefix(MAGIC).unwrap_or_default();
        let read = postcard::from_bytes::<(u32, Digest, Vec<Digest>, Vec<u8>)>(contents);
        let Ok((VERSION, build, tables, snapshot)) = read else {
            return Err("it is damaged, or of another version".to_owned());
        };
        let find = |hash: &Digest| {
            let file = self.folder.join("pieces").join(name_of(hash));
            Some(Piece::new(fs::read(file).ok()?)).filter(|it| it.hash() == Some(*hash))
        };
        let pallet = |hash| Outline::read(&find(hash)?).ok()?.fill(find);
        let pallets: Option<Vec<Pallet>> = tables.iter().map(pallet).collect();
        let snapshot = freight::decode(&snapshot, pallets.ok_or("one of its pallets is lost")?)?;
        let mut kept = Scene::from_snapshot(&snapshot).map_err(|cause| cause.to_string())?;
        if kept.barcode() != fresh.barcode() {
            return Ok((kept.unsaved_count() > 0).then_some(kept));
        }
        if build != self.build {
            (kept.revise(fresh.library().clone())).map_err(|cause| cause.to_string())?;
        }
        Ok(Some(kept))
    }

    /// Keeps the room, unless it is kept already. Only the pieces that are new are written.
    pub fn keep_room(&mut self, snapshot: &SceneSnapshot) -> Result<(), String> {
        let (snapshot, pallets) = freight::encode(snapshot);
        let outlines: Vec<_> = pallets.iter().map(Pallet::outline).collect();
        let tables: Vec<_> = outlines.iter().filter_map(Piece::hash).collect();
        let (bytes, _) = freight::encode(&(MAGIC, VERSION, self.build, &tables, snapshot));
        let hash = Some(blake3::hash(&bytes));
        if hash == self.written {
            return Ok(());
        }
        let entries = pallets.iter().flat_map(Pallet::entry_pieces);
        let (folder, mut wanted) = (self.folder.join("pieces"), FxHashSet::default());
        for (hash, piece) in entries.chain(tables.into_iter().zip(outlines)) {
            let (file, bytes) = (folder.join(name_of(&hash)), piece.bytes()?);
            if !(file.metadata()).is_ok_and(|facts| facts.len() == bytes.len() as u64) {
                fs::write(&file, bytes).map_err(|cause| blame(&file, cause))?;
            }
            wanted.insert(file);
        }
        self.write("room", &bytes)?;
        self.written = hash;
        for file in fs::read_dir(folder).into_iter().flatten().flatten() {
            if !wanted.contains(&file.path()) {
                // One that stays costs only space.
                fs::remove_file(file.path()).ok();
            }
        }
        Ok(())
    }

    fn write(&self, name: &str, bytes: &[u8]) -> Result<(), String> {
        let file = self.folder.join(name);
        write_atomically(&file, bytes).map_err(|cause| cause.to_string())?;
        #[cfg(unix)]
        fs::set_permissions(&file, std::os::unix::fs::PermissionsExt::from_mode(0o600))
            .map_err(|cause| blame(&file, cause))?;
        Ok(())
    }
}

fn spare_newer(file: &Path, known: u32) -> Result<(), String> {
    let bytes = fs::read(file).unwrap_or_default();
    match bytes.strip_prefix(MAGIC).map(postcard::from_bytes::<u32>) {
        Some(Ok(version)) if version > known => Err(blame(
            file,
            format_args!(
                "version {version} is newer than this program, which reads version {known}: \
                 update dh, or delete the file's folder to start afresh"
            ),
        )),
        _ => Ok(()),
    }
}

fn hash_of(library: &Arc<Library>) -> Digest {
    let tables = library
        .pallets()
        .iter()
        .filter_map(|it| it.outline().hash());
    blake3::hash(tables.collect::<Vec<_>>().as_flattened()).into()
}

fn blame(file: &Path, cause: impl std::fmt::Display) -> String {
    format!("{}: {cause}", file.display())
}
