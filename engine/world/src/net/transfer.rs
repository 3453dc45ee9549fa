//! The two ends of a transfer of pallets: an offer of hashes, and the pieces that the receiver lacks.

use std::collections::VecDeque;

use dh_content::{Digest, Outline, Pallet, Piece};
use rustc_hash::{FxHashMap, FxHashSet};
use serde::{Deserialize, Serialize};

use super::{Store, limits};

const CHUNK_BYTES: usize = 64 << 10;

/// A frame of the freight lane.
#[derive(Serialize, Deserialize)]
pub(super) enum Step<'a> {
    /// The hash and the length of each pallet's table.
    Offer(Vec<(Digest, u64)>),
    Want(Vec<Digest>),
    /// More of the first piece that is wanted.
    Chunk(#[serde(serialize_with = "as_bytes")] &'a [u8]),
    /// The pallets are whole, and their message may come.
    Ready,
    /// The sender has no authority to bring pallets.
    Declined,
}

fn as_bytes<S: serde::Serializer>(bytes: &&[u8], out: S) -> Result<S::Ok, S::Error> {
    out.serialize_bytes(bytes)
}

/// How far a transfer has come, in bytes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Progress {
    /// What has arrived.
    pub done: u64,
    /// What this machine lacked.
    pub total: u64,
}

impl std::fmt::Display for Progress {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let [done, total] = [self.done, self.total].map(|bytes| bytes as f64 / 1e6);
        write!(out, "{done:.1} of {total:.1} MB")
    }
}

pub(super) struct Sending {
    /// All that may be asked for, once each.
    offered: FxHashMap<Digest, Piece>,
    wanted: VecDeque<Piece>,
    /// How much of the first wanted piece has gone.
    sent: usize,
}

impl Sending {
    pub(super) fn offer(pallets: &[Pallet], store: &Store) -> (Self, Step<'static>) {
        let (mut offered, mut outlines) = (FxHashMap::default(), Vec::new());
        for pallet in pallets {
            let outline = pallet.outline();
            let bytes = outline.bytes().expect("a table is in memory");
            let hash = blake3::hash(bytes).into();
            outlines.push((hash, bytes.len() as u64));
            store.note(pallet);
            store.note_outline(hash, &outline);
            offered.extend(pallet.entry_pieces().chain([(hash, outline)]));
        }
        let sending = Self {
            offered,
            wanted: VecDeque::new(),
            sent: 0,
        };
        (sending, Step::Offer(outlines))
    }

    pub(super) fn want(&mut self, hashes: &[Digest]) -> Result<(), String> {
        for hash in hashes {
            let piece = self.offered.remove(hash);
            (self.wanted).push_back(piece.ok_or("a piece was asked for that is not on offer")?);
        }
        Ok(())
    }

    pub(super) fn has_chunks(&self) -> bool {
        !self.wanted.is_empty()
    }

    /// Writes the next chunk, if any is wanted.
    pub(super) fn chunk(&mut self, write: impl FnOnce(&Step)) -> Result<(), String> {
        if let Some(piece) = self.wanted.front() {
            let rest = &piece.bytes()?[self.sent..];
            write(&Step::Chunk(&rest[..rest.len().min(CHUNK_BYTES)]));
            self.sent += CHUNK_BYTES;
            if rest.len() <= CHUNK_BYTES {
                self.wanted.pop_front();
                self.sent = 0;
            }
        }
        Ok(())
    }
}

#[derive(Default)]
pub(super) struct Receiving {
    tables: Vec<Digest>,
    /// Read once every table is here.
    outlines: Option<Vec<Outline>>,
    pieces: FxHashMap<Digest, Piece>,
    awaited: VecDeque<(Digest, u64)>,
    partial: Vec<u8>,
    pub(super) progress: Progress,
}

/// What a receiver does next.
pub(super) enum Next {
    Wait,
    Ask(Vec<Digest>),
    Done(Vec<Pallet>),
}

impl Receiving {
    pub(super) fn offered(
        &mut self,
        tables: Vec<(Digest, u64)>,
        store: &Store,
    ) -> Result<Next, String> {
        if tables.len() > limits::PALLETS {
            return Err(format!(
                "a message brings more than {} pallets",
                limits::PALLETS
            ));
        }
        self.tables = tables.iter().map(|(hash, _)| *hash).collect();
        self.seek(tables, store)
    }

    pub(super) fn chunk(&mut self, bytes: &[u8], store: &Store) -> Result<Next, String> {
        let &(hash, length) = (self.awaited.front()).ok_or("a piece came unasked")?;
        self.partial.extend_from_slice(bytes);
        self.progress.done += bytes.len() as u64;
        if (self.partial.len() as u64) < length {
            return Ok(Next::Wait);
        }
        self.partial.shrink_to_fit();
        let piece = Piece::new(std::mem::take(&mut self.partial));
        if piece.hash() != Some(hash) {
            return Err("a piece of a pallet does not match its hash".to_owned());
        }
        store.keep(&hash, piece.bytes()?);
        self.pieces.insert(hash, piece);
        self.awaited.pop_front();
        match self.awaited.is_empty() {
            true => self.go_on(store),
            false => Ok(Next::Wait),
        }
    }

    fn seek(&mut self, pieces: Vec<(Digest, u64)>, store: &Store) -> Result<Next, String> {
        let mut seen = FxHashSet::default();
        for (hash, length) in pieces {
            if !seen.insert(hash) || self.pieces.contains_key(&hash) {
                continue;
            }
            if let Some(piece) = store.find(&hash) {
                self.pieces.insert(hash, piece);
            } else {
                self.awaited.push_back((hash, length));
                self.progress.total = self.progress.total.saturating_add(length);
            }
        }
        if self.progress.total > limits::FREIGHT_BYTES {
            let most = limits::FREIGHT_BYTES >> 30;
            return Err(format!("a message brings more than {most} GiB of pallets"));
        }
        match self.awaited.is_empty() {
            true => self.go_on(store),
            false => Ok(Next::Ask(self.awaited.iter().map(|it| it.0).collect())),
        }
    }

    /// From the tables to the entries, and from those to the pallets.
    fn go_on(&mut self, store: &Store) -> Result<Next, String> {
        if let Some(outlines) = self.outlines.take() {
            let fill = |outline: Outline| outline.fill(|hash| self.pieces.get(hash).cloned());
            let pallets: Option<Vec<_>> = outlines.into_iter().map(fill).collect();
            let pallets = pallets.expect("every piece was found or awaited");
            pallets.iter().for_each(|pallet| store.note(pallet));
            return Ok(Next::Done(pallets));
        }
        let read = |hash: &Digest| {
            store.note_outline(*hash, &self.pieces[hash]);
            Outline::read(&self.pieces[hash])
        };
        let outlines: Vec<_> = self.tables.iter().map(read).collect::<Result<_, _>>()?;
        let entries = outlines.iter().flat_map(Outline::entries).collect();
        self.outlines = Some(outlines);
        self.seek(entries, store)
    }
}
