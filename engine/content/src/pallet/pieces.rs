//! A pallet taken apart into pieces that are named by their hashes, and put together again.

use std::sync::{Arc, Weak};

use rustc_hash::FxHashMap;

use super::stored::Stored;
use super::table::{Form, Table};
use crate::{Digest, Pallet};

/// A pallet's table or one of its entries, as it is stored. Clones share the bytes.
#[derive(Clone, Debug)]
pub struct Piece(Arc<Stored>);

impl Piece {
    /// A piece of these bytes.
    pub fn new(bytes: Vec<u8>) -> Self {
        Self(Stored::new(bytes))
    }

    /// The hash of its bytes, unless they lay in a file that is lost.
    pub fn hash(&self) -> Option<Digest> {
        self.0.hash()
    }

    /// Its bytes.
    pub fn bytes(&self) -> Result<&[u8], String> {
        self.0.bytes()
    }
}

impl Pallet {
    /// The piece that lists the others. [`Outline::read`] reads it.
    pub fn outline(&self) -> Piece {
        Piece::new(self.table().write(Form::Whole))
    }

    /// Each entry, under the hash that the table gives it.
    pub fn entry_pieces(&self) -> impl Iterator<Item = (Digest, Piece)> {
        (self.contents()).map(|(row, stored)| (row.hash, Piece(stored.clone())))
    }
}

/// A pallet without its entries.
#[derive(Debug)]
pub struct Outline(Table);

impl Outline {
    /// Reads what [`Pallet::outline`] gave.
    pub fn read(piece: &Piece) -> Result<Self, String> {
        Table::read(&mut piece.bytes()?).map(|(table, _)| Self(table))
    }

    /// The hash and the length of each entry.
    pub fn entries(&self) -> impl Iterator<Item = (Digest, u64)> {
        self.0.rows.iter().map(|row| (row.hash, row.stored_length))
    }

    /// The pallet, if `find` has every entry.
    pub fn fill(self, find: impl Fn(&Digest) -> Option<Piece>) -> Option<Pallet> {
        let stored = self.0.rows.iter().map(|row| Some(find(&row.hash)?.0));
        let stored = stored.collect::<Option<_>>()?;
        Some(Pallet::new(self.0, stored))
    }
}

/// Finds pieces by hash for as long as something else holds them.
#[derive(Debug, Default)]
pub struct PieceIndex(FxHashMap<Digest, Weak<Stored>>);

impl PieceIndex {
    /// Notes a piece.
    pub fn note(&mut self, hash: Digest, piece: &Piece) {
        if self.0.len() == self.0.capacity() {
            self.0.retain(|_, known| known.strong_count() > 0);
            self.0.reserve(self.0.len());
        }
        let known = self.0.entry(hash).or_default();
        if known.strong_count() == 0 {
            *known = Arc::downgrade(&piece.0);
        }
    }

    /// The piece whose bytes have this hash.
    pub fn find(&self, hash: &Digest) -> Option<Piece> {
        let piece = Piece(self.0.get(hash)?.upgrade()?);
        (piece.hash() == Some(*hash)).then_some(piece)
    }
}
