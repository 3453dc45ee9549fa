//! The GLB's binary chunk, its views and accessors, and the container around it all.

use bytemuck::Pod;
use serde_json::{Value, json};

use super::put;

pub(super) const UNSIGNED_BYTE: u32 = 5121;
pub(super) const UNSIGNED_INT: u32 = 5125;
pub(super) const FLOAT: u32 = 5126;
const ARRAY_BUFFER: u32 = 34962;
const ELEMENT_ARRAY_BUFFER: u32 = 34963;

#[derive(Default)]
pub(super) struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    pub(super) accessors: Vec<Value>,
}

impl Buffer {
    pub(super) fn view(&mut self, bytes: &[u8]) -> usize {
        self.views.push(
            json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": bytes.len() }),
        );
        self.bytes.extend_from_slice(bytes);
        self.bytes.resize(self.bytes.len().next_multiple_of(4), 0);
        self.views.len() - 1
    }

    /// An accessor over a view of its own. Scalars are indices, and all else is a vertex attribute.
    pub(super) fn accessor<T: Pod>(
        &mut self,
        elements: &[T],
        shape: &str,
        component: u32,
    ) -> usize {
        let view = self.view(bytemuck::cast_slice(elements));
        self.views[view]["target"] = if shape == "SCALAR" {
            ELEMENT_ARRAY_BUFFER
        } else {
            ARRAY_BUFFER
        }
        .into();
        let accessor = json!({ "bufferView": view, "componentType": component, "count": elements.len(), "type": shape });
        self.accessors.push(accessor);
        self.accessors.len() - 1
    }

    pub(super) fn finish(self, mut document: Value) -> Result<Vec<u8>, String> {
        if !self.bytes.is_empty() {
            document["buffers"] = json!([{ "byteLength": self.bytes.len() }]);
        }
        put(&mut document, "bufferViews", self.views);
        put(&mut document, "accessors", self.accessors);
        let mut text = document.to_string().into_bytes();
        text.resize(text.len().next_multiple_of(4), b' ');

        let chunks = [(b"JSON", &text), (b"BIN\0", &self.bytes)]
            .into_iter()
            .filter(|(_, bytes)| !bytes.is_empty());
        let length = 12
            + chunks
                .clone()
                .map(|(_, bytes)| 8 + bytes.len())
                .sum::<usize>();
        let length = u32::try_from(length)
            .map_err(|_| "the map is more than the 4 GiB that a GLB file can hold")?;
        let mut file = [*b"glTF", 2_u32.to_le_bytes(), length.to_le_bytes()].concat();
        for (kind, bytes) in chunks {
            file.extend([(bytes.len() as u32).to_le_bytes(), *kind].concat());
            file.extend_from_slice(bytes);
        }
        Ok(file)
    }
}
