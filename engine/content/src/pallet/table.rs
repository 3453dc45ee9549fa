//! The start of a pallet file: its version, its header and where its entries lie.

use std::fs::File;
use std::io::Read;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::{AssetKind, Description, LoadError};

const MAGIC: &[u8; 8] = b"DHPALLET";
const VERSION: u32 = 1;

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
            .map(|table| table.header)
            .map_err(|cause| LoadError::unreadable(path, cause))
    }
}

/// One entry's line in the table.
#[derive(Clone, Debug, Serialize, Deserialize)]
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
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Table {
    pub(super) header: PalletHeader,
    pub(super) rows: Vec<Row>,
}

impl Table {
    pub(super) fn write(&self) -> Vec<u8> {
        let body =
            postcard::to_stdvec(self).expect("a table holds only types that postcard writes");
        let length = (body.len() as u64).to_le_bytes();
        let hash = blake3::hash(&body);
        [
            &MAGIC[..],
            &VERSION.to_le_bytes(),
            &length,
            hash.as_bytes(),
            &body,
        ]
        .concat()
    }

    /// Leaves `input` at the first entry.
    pub(super) fn read(input: &mut impl Read) -> Result<Self, String> {
        if next(input).ok().as_ref() != Some(MAGIC) {
            return Err("it is not a pallet".into());
        }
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
        let mut body = Vec::new();
        input
            .take(length)
            .read_to_end(&mut body)
            .map_err(|error| error.to_string())?;
        if blake3::hash(&body) != hash {
            return Err(damaged("its table fails its checksum"));
        }
        postcard::from_bytes(&body).map_err(damaged)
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
