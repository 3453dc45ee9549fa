//! Unpacks the buffer views of `EXT_meshopt_compression` and `KHR_meshopt_compression`.

use bytemuck::{Pod, cast_slice, cast_slice_mut, pod_collect_to_vec};

use super::schema::Packing;

/// Twice what the codec can reach.
const BEST_RATIO: usize = 2048;

impl Packing {
    pub(super) fn unpacked_size(&self) -> usize {
        self.count.saturating_mul(self.byte_stride)
    }

    pub(super) fn unpack(&self, packed: &[u8]) -> Result<Vec<u8>, String> {
        let (count, stride) = (self.count, self.byte_stride);
        if self.unpacked_size() / BEST_RATIO > packed.len() {
            return Err(format!("it is too short to hold {count} elements"));
        }
        let whole_triangles = count.is_multiple_of(3);
        let mut bytes = match (self.mode.as_str(), stride) {
            ("TRIANGLES", 2) if whole_triangles => {
                flat(meshopt::decode_index_buffer::<u16>(packed, count))
            }
            ("TRIANGLES", 4) if whole_triangles => {
                flat(meshopt::decode_index_buffer::<u32>(packed, count))
            }
            ("INDICES", 2) => flat(meshopt::decode_index_sequence::<u16>(packed, count)),
            ("INDICES", 4) => flat(meshopt::decode_index_sequence::<u32>(packed, count)),
            ("ATTRIBUTES", _) => attributes(packed, count, stride),
            _ => None,
        }
        .ok_or("its compressed data is damaged")?;

        match (self.filter.as_deref().unwrap_or("NONE"), stride) {
            ("NONE", _) => {}
            ("OCTAHEDRAL", 4) => filter(&mut bytes, meshopt::decode_filter_oct::<i8>),
            ("OCTAHEDRAL", 8) => filter(&mut bytes, meshopt::decode_filter_oct::<i16>),
            ("QUATERNION", 8) => filter(&mut bytes, meshopt::decode_filter_quat),
            ("EXPONENTIAL", 4..) => filter(&mut bytes, meshopt::decode_filter_exp::<1>),
            ("COLOR", 4) => filter(&mut bytes, meshopt::decode_filter_color::<u8>),
            ("COLOR", 8) => filter(&mut bytes, meshopt::decode_filter_color::<u16>),
            (name, _) => return Err(format!("{name} is no filter for a stride of {stride}")),
        }
        Ok(bytes)
    }
}

fn flat<T: Pod>(decoded: meshopt::Result<Vec<T>>) -> Option<Vec<u8>> {
    Some(cast_slice(&decoded.ok()?).to_vec())
}

/// The copy gives the elements their alignment.
fn filter<T: Pod>(bytes: &mut [u8], decode: fn(&mut [T])) {
    let mut elements: Vec<T> = pod_collect_to_vec(bytes);
    decode(&mut elements);
    bytes.copy_from_slice(cast_slice_mut(&mut elements));
}

/// The library takes the stride as a type, so there is one for each that glTF allows.
fn attributes(packed: &[u8], count: usize, stride: usize) -> Option<Vec<u8>> {
    #[derive(Clone)]
    struct Element<const STRIDE: usize>([u8; STRIDE]);

    impl<const STRIDE: usize> Default for Element<STRIDE> {
        fn default() -> Self {
            Self([0; STRIDE])
        }
    }

    fn decode<const STRIDE: usize>(packed: &[u8], count: usize) -> Option<Vec<u8>> {
        let elements = meshopt::decode_vertex_buffer::<Element<STRIDE>>(packed, count).ok()?;
        let elements: Vec<_> = elements.into_iter().map(|element| element.0).collect();
        Some(elements.into_flattened())
    }

    macro_rules! by_stride {
        ($($stride:literal)*) => {
            match stride {
                $($stride => decode::<$stride>(packed, count),)*
                _ => None,
            }
        };
    }
    by_stride!(
        4 8 12 16 20 24 28 32 36 40 44 48 52 56 60 64 68 72 76 80 84 88 92 96 100 104 108 112 116
        120 124 128 132 136 140 144 148 152 156 160 164 168 172 176 180 184 188 192 196 200 204
        208 212 216 220 224 228 232 236 240 244 248 252 256
    )
}
