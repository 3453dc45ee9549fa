//! Opens a `.gltf` or a `.glb`, and finds the bytes that its buffers and images stand for.

use std::borrow::Cow;

use data_url::DataUrl;
use percent_encoding::percent_decode_str;

use super::schema::{Document, lookup};
use crate::limits;
use crate::model::{Companions, each_in_parallel};

const SUPPORTED_EXTENSIONS: &[&str] = &[
    "EXT_mesh_gpu_instancing",
    "EXT_meshopt_compression",
    "EXT_texture_webp",
    "KHR_lights_punctual",
    "KHR_materials_emissive_strength",
    "KHR_materials_pbrSpecularGlossiness",
    "KHR_materials_unlit",
    "KHR_mesh_quantization",
    "KHR_meshopt_compression",
    "KHR_texture_transform",
];

/// The document, and a GLB's binary chunk.
pub(super) fn open(bytes: &[u8]) -> Result<(Document, Option<&[u8]>), String> {
    let (json, binary) = match bytes {
        [] => return Err("the file is empty".into()),
        [b'g', b'l', b'T', b'F', ..] => split_chunks(bytes)?,
        _ => (bytes, None),
    };
    let json = json.strip_prefix(b"\xef\xbb\xbf").unwrap_or(json);
    // Some exporters pad the chunk with zeros, where spaces are asked for.
    let end = json.iter().rposition(|&byte| byte != 0);
    let document: Document = serde_json::from_slice(&json[..end.map_or(0, |last| last + 1)])
        .map_err(|error| format!("this is not a whole glTF document: {error}"))?;

    match document.asset.version.as_str() {
        "" => return Err("this is not a glTF document: it states no asset version".into()),
        version if version.starts_with("2.") => {}
        version => return Err(format!("this is glTF {version}; export it as glTF 2.0")),
    }
    let lacking: Vec<&str> = (document.extensions_required.iter().map(String::as_str))
        .filter(|name| !SUPPORTED_EXTENSIONS.contains(name))
        .collect();
    if !lacking.is_empty() {
        let names = lacking.join(" and ");
        return Err(format!(
            "it requires {names}, which is not supported; export it without"
        ));
    }
    Ok((document, binary))
}

fn split_chunks(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), String> {
    let truncated = |needed: usize| {
        let length = bytes.len();
        format!("the file is truncated: it has {length} bytes, and needs {needed}")
    };
    let word = |at: usize| match bytes.get(at..).and_then(<[u8]>::first_chunk) {
        Some(word) => Ok(u32::from_le_bytes(*word) as usize),
        None => Err(truncated(at + 4)),
    };
    let (version, length) = (word(4)?, word(8)?);
    if version != 2 {
        return Err(format!(
            "this is GLB version {version}; export it as glTF 2.0"
        ));
    }
    if length > bytes.len() {
        return Err(truncated(length));
    }
    let (mut json, mut binary, mut at) = (None, None, 12);
    while at + 8 <= length {
        let end = (at + 8).saturating_add(word(at)?);
        let chunk = bytes.get(at + 8..end).ok_or_else(|| truncated(end))?;
        match &bytes[at + 4..at + 8] {
            b"JSON" => json = json.or(Some(chunk)),
            b"BIN\0" => binary = binary.or(Some(chunk)),
            _ => {}
        }
        at = end;
    }
    Ok((json.ok_or("the GLB has no JSON chunk")?, binary))
}

/// The file that a URI names, or none when the URI holds its own data.
pub(super) fn path_of(uri: &str) -> Option<String> {
    let inline = uri
        .get(..5)
        .is_some_and(|it| it.eq_ignore_ascii_case("data:"));
    (!inline).then(|| {
        percent_decode_str(uri)
            .decode_utf8_lossy()
            .replace('\\', "/")
    })
}

/// The bytes that a URI holds or names.
pub(super) fn fetch<'a>(uri: &str, companions: &'a Companions) -> Result<Cow<'a, [u8]>, String> {
    if let Some(path) = path_of(uri) {
        let bytes = companions.get(&path);
        return Ok(Cow::Borrowed(
            bytes.ok_or_else(|| format!("{path} is missing"))?,
        ));
    }
    let url = DataUrl::process(uri).map_err(|error| format!("a data URI is damaged: {error}"))?;
    match url.decode_to_vec() {
        Ok((bytes, _)) => Ok(Cow::Owned(bytes)),
        Err(error) => Err(format!("a data URI is damaged: {error}")),
    }
}

/// A document with its buffers at hand.
pub(super) struct Container<'a> {
    pub(super) document: Document,
    buffers: Vec<Cow<'a, [u8]>>,
    /// For each buffer view that is compressed, its bytes.
    unpacked: Vec<Option<Vec<u8>>>,
    /// The bytes in all of those together.
    pub(super) size: usize,
}

impl<'a> Container<'a> {
    pub(super) fn new(bytes: &'a [u8], companions: &'a Companions) -> Result<Self, String> {
        let (document, binary) = open(bytes)?;
        let buffers = (document.buffers.iter().enumerate())
            .map(|(index, buffer)| match buffer.needed_uri() {
                Some(uri) => fetch(uri, companions),
                None => Ok(Cow::Borrowed(
                    binary.filter(|_| index == 0).unwrap_or_default(),
                )),
            })
            .collect::<Result<_, _>>()?;
        let mut container = Self {
            document,
            buffers,
            unpacked: Vec::new(),
            size: 0,
        };
        container.unpacked = container.unpack()?;
        let unpacked = container.unpacked.iter().flatten().map(Vec::len);
        container.size = unpacked
            .chain(container.buffers.iter().map(|it| it.len()))
            .sum();
        Ok(container)
    }

    fn unpack(&self) -> Result<Vec<Option<Vec<u8>>>, String> {
        let views = self.document.buffer_views.iter();
        let packings: Vec<_> = views.map(|it| &it.extensions.packing).enumerate().collect();
        let sizes = packings
            .iter()
            .flat_map(|it| it.1)
            .map(|it| it.unpacked_size() as u64);
        let total = sizes.fold(0, u64::saturating_add);
        limits::check(total, limits::UNPACKED_BYTES, "bytes once unpacked")?;
        each_in_parallel(&packings, |&(index, packing)| {
            let Some(packing) = packing else {
                return Ok(None);
            };
            let packed = self.range(packing.buffer, packing.byte_offset, packing.byte_length)?;
            let bytes = packing.unpack(packed);
            bytes
                .map(Some)
                .map_err(|cause| format!("buffer view {index}: {cause}"))
        })
    }

    /// The bytes of a buffer view, and its stride if it states one.
    pub(super) fn view(&self, index: usize) -> Result<(&[u8], Option<usize>), String> {
        let view = lookup(&self.document.buffer_views, index, "buffer view")?;
        let bytes = match &self.unpacked[index] {
            Some(bytes) => bytes,
            None => self.range(view.buffer, view.byte_offset, view.byte_length)?,
        };
        Ok((bytes, view.byte_stride))
    }

    fn range(&self, index: usize, offset: usize, length: usize) -> Result<&[u8], String> {
        let buffer = lookup(&self.buffers, index, "buffer")?;
        let end = offset.saturating_add(length);
        buffer.get(offset..end).ok_or_else(|| {
            let uri = self.document.buffers[index].uri.as_deref();
            let name = (uri.and_then(path_of)).unwrap_or_else(|| format!("buffer {index}"));
            format!(
                "{name} is truncated: it has {} bytes, and needs {end}",
                buffer.len()
            )
        })
    }
}
