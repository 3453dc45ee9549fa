//! Reads an accessor's numbers, whether packed, interleaved, normalised or sparse.

use super::container::Container;
use super::schema::{Accessor, lookup};
use crate::limits;

#[derive(Clone, Copy)]
enum Number {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Number {
    fn from_code(code: u32) -> Result<Self, String> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(format!("{code} is no component type")),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn unsigned(self, bytes: &[u8]) -> u32 {
        let low_last = bytes[..self.size()].iter().rev();
        low_last.fold(0, |value, &byte| value << 8 | u32::from(byte))
    }

    fn real(self, bytes: &[u8], normalized: bool) -> f32 {
        let (value, greatest) = match self {
            Self::F32 => return f32::from_le_bytes([bytes[0], bytes[1], bytes[2], bytes[3]]),
            Self::I8 => (f32::from(bytes[0].cast_signed()), 127.0),
            Self::U8 => (f32::from(bytes[0]), 255.0),
            Self::I16 => (
                f32::from(i16::from_le_bytes([bytes[0], bytes[1]])),
                32_767.0,
            ),
            Self::U16 => (self.unsigned(bytes) as f32, 65_535.0),
            Self::U32 => (self.unsigned(bytes) as f32, u32::MAX as f32),
        };
        if normalized {
            (value / greatest).max(-1.0)
        } else {
            value
        }
    }
}

impl Container<'_> {
    /// An accessor's first `N` components. Those that it lacks are 1, as a colour's alpha is.
    pub(super) fn vectors<const N: usize>(&self, index: usize) -> Result<Vec<[f32; N]>, String> {
        let accessor = lookup(&self.document.accessors, index, "accessor")?;
        self.elements(accessor, N == 16, |number, bytes| {
            let mut vector = [1.0; N];
            for (component, bytes) in vector.iter_mut().zip(bytes.chunks_exact(number.size())) {
                *component = number.real(bytes, accessor.normalized);
            }
            vector
        })
        .map_err(|cause| format!("accessor {index}: {cause}"))
    }

    /// An accessor's whole numbers.
    pub(super) fn indices(&self, index: usize) -> Result<Vec<u32>, String> {
        let accessor = lookup(&self.document.accessors, index, "accessor")?;
        self.elements(accessor, false, Number::unsigned)
            .map_err(|cause| format!("accessor {index}: {cause}"))
    }

    fn elements<T: Clone>(
        &self,
        accessor: &Accessor,
        is_matrix: bool,
        decode: impl Fn(Number, &[u8]) -> T,
    ) -> Result<Vec<T>, String> {
        let number = Number::from_code(accessor.component_type)?;
        let components = match accessor.shape.as_str() {
            "MAT4" if is_matrix => 16,
            other if is_matrix => {
                return Err(format!("its type is \"{other}\", where a matrix is needed"));
            }
            "SCALAR" => 1,
            "VEC2" => 2,
            "VEC3" => 3,
            "VEC4" => 4,
            other => return Err(format!("its type is \"{other}\", where a vector is needed")),
        };
        let (size, count) = (components * number.size(), accessor.count);
        limits::check_vertices(count)?;

        let mut elements = match accessor.buffer_view {
            Some(view) => (self.run(view, accessor.byte_offset, size, count)?)
                .map(|bytes| decode(number, bytes))
                .collect(),
            // Zeros stand beside an attribute that has data, so they cannot outnumber its bytes.
            None if count > self.size => {
                return Err(format!("it has no data for its {count} elements"));
            }
            None => vec![decode(number, &[0; 64][..size]); count],
        };
        if let Some(sparse) = &accessor.sparse {
            let (places, values) = (&sparse.indices, &sparse.values);
            let kind = Number::from_code(places.component_type)?;
            let places = self.run(
                places.buffer_view,
                places.byte_offset,
                kind.size(),
                sparse.count,
            )?;
            let values = self.run(values.buffer_view, values.byte_offset, size, sparse.count)?;
            for (place, bytes) in places.zip(values) {
                let element = elements.get_mut(kind.unsigned(place) as usize);
                *element.ok_or("a sparse index is past its end")? = decode(number, bytes);
            }
        }
        Ok(elements)
    }

    /// `count` elements of `size` bytes each, once they are known to fit in the view.
    fn run(
        &self,
        view: usize,
        offset: usize,
        size: usize,
        count: usize,
    ) -> Result<impl Iterator<Item = &[u8]>, String> {
        let (bytes, stride) = self.view(view)?;
        let stride = stride.unwrap_or(size).max(size);
        let end = count.checked_sub(1).map_or(0, |last| {
            last.saturating_mul(stride)
                .saturating_add(offset)
                .saturating_add(size)
        });
        if end > bytes.len() {
            return Err(format!("it runs past the end of buffer view {view}"));
        }
        Ok((0..count).map(move |index| &bytes[offset + index * stride..][..size]))
    }
}
