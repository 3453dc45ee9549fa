//! The start of a pallet file: its version, its header and where its entries lie.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{AssetKind, Description, FieldKind, Hints, LoadError, limits};

pub(super) const VERSION: u32 = 1;

/// How a pallet lies on disk.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    /// In one file.
    Whole,
    /// With each large entry in a file of its own, so that a Build need not write it again.
    Spread,
}

impl Form {
    pub(super) fn magic(self) -> &'static [u8; 8] {
        match self {
            Self::Whole => b"DHPALLET",
            Self::Spread => b"DHSPREAD",
        }
    }

    /// Whether the entry has a file of its own.
    pub(super) fn sets_apart(self, row: &Row) -> bool {
        self == Self::Spread && row.stored_length >= 64 << 10
    }
}

/// A BLAKE3 hash.
pub type Digest = [u8; 32];

/// A file that a pallet was built from.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct SourceFile {
    /// Its path in the pallet's folder, with `/`.
    pub path: String,
    /// The hash of its bytes.
    pub hash: Digest,
}

/// What a pallet says of itself.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct PalletHeader {
    /// The name before the colon in its barcodes.
    pub id: String,
    /// The pallets that it refers to.
    pub dependencies: Vec<String>,
    /// The files that it was built from, by path.
    pub sources: Vec<SourceFile>,
    /// The components that it declares.
    pub descriptions: Vec<Description>,
}

impl PalletHeader {
    /// Reads the header of a pallet file and none of its entries.
    pub fn read(path: &Path) -> Result<Self, LoadError> {
        let file = File::open(path).map_err(|error| error.to_string());
        let table = file.and_then(|mut file| Table::read(&mut file));
        table
            .map(|(table, _)| table.header)
            .map_err(|cause| LoadError::unreadable(path, cause))
    }
}

/// One entry's line in the table.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Row {
    pub(super) path: String,
    pub(super) kind: AssetKind,
    /// The hash of whatever the compiler made it from.
    pub(super) input: Option<Digest>,
    /// The hash of the stored bytes.
    pub(super) hash: Digest,
    pub(super) stored_length: u64,
    pub(super) plain_length: u64,
}

/// The entries follow the table back to back, in the order of its rows, which is by path.
#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Table {
    pub(super) header: PalletHeader,
    pub(super) rows: Vec<Row>,
}

impl Table {
    pub(super) fn write(&self, form: Form) -> Vec<u8> {
        let (mut descriptions, mut hints) = (self.header.descriptions.clone(), Vec::new());
        each_hints(&mut descriptions, |each| hints.push(std::mem::take(each)));
        let takes: Vec<_> = hints.iter().map(|each| &each.takes).collect();
        let body = postcard::to_stdvec(&(self, &hints, takes));
        let body = body.expect("a table holds only types that postcard writes");
        let length = (body.len() as u64).to_le_bytes();
        let hash = blake3::hash(&body);
        [
            &form.magic()[..],
            &VERSION.to_le_bytes(),
            &length,
            hash.as_bytes(),
            &body,
        ]
        .concat()
    }

    /// Leaves `input` at the first entry.
    pub(super) fn read(input: &mut impl Read) -> Result<(Self, Form), String> {
        let magic = next(input).ok();
        let form = [Form::Whole, Form::Spread]
            .into_iter()
            .find(|form| magic.as_ref() == Some(form.magic()))
            .ok_or("it is not a pallet")?;
        let version = u32::from_le_bytes(next(input)?);
        if version != VERSION {
            let advice = if version > VERSION {
                "update dh"
            } else {
                "build it again"
            };
            return Err(format!(
                "its format is version {version} and this program reads {VERSION}; {advice}"
            ));
        }
        let length = u64::from_le_bytes(next(input)?);
        let hash: Digest = next(input)?;
        if length > limits::TABLE_BYTES {
            return Err(damaged("its table is too large"));
        }
        let mut body = Vec::new();
        input
            .take(length)
            .read_to_end(&mut body)
            .map_err(|error| error.to_string())?;
        if blake3::hash(&body) != hash {
            return Err(damaged("its table fails its checksum"));
        }
        let (mut table, rest): (Self, _) = postcard::take_from_bytes(&body).map_err(damaged)?;
        // Older pallets end here.
        if !rest.is_empty() {
            let (mut hints, rest): (Vec<Hints>, _) =
                postcard::take_from_bytes(rest).map_err(damaged)?;
            // Or here.
            if !rest.is_empty() {
                let takes: Vec<Vec<AssetKind>> = postcard::from_bytes(rest).map_err(damaged)?;
                (hints.iter_mut().zip(takes)).for_each(|(each, takes)| each.takes = takes);
            }
            let mut hints = hints.into_iter();
            let descriptions = &mut table.header.descriptions;
            each_hints(descriptions, |each| {
                *each = hints.next().unwrap_or_default()
            });
        }
        if !table.rows.is_sorted_by(|a, b| a.path < b.path) {
            return Err(damaged("its entries are out of order"));
        }
        Ok((table, form))
    }
}

/// Visits the hints of every field, in the order that they follow the table.
fn each_hints(descriptions: &mut [Description], mut visit: impl FnMut(&mut Hints)) {
    let mut waiting: Vec<_> = descriptions
        .iter_mut()
        .flat_map(|it| &mut it.fields)
        .collect();
    while let Some(field) = waiting.pop() {
        visit(&mut field.hints);
        let mut kind = &mut field.kind;
        while let FieldKind::List(element) = kind {
            kind = element;
        }
        if let FieldKind::Group(members) = kind {
            waiting.extend(members);
        }
    }
}

pub(super) fn damaged(how: impl std::fmt::Display) -> String {
    format!("the pallet is damaged ({how}); build it again")
}

fn next<const LENGTH: usize>(input: &mut impl Read) -> Result<[u8; LENGTH], String> {
    let mut bytes = [0; LENGTH];
    input
        .read_exact(&mut bytes)
        .map_err(|_| damaged("it is cut short"))?;
    Ok(bytes)
}
