//! Pictures that an application holds as bytes, and that the backend uploads for it.

use std::fmt;
use std::sync::{Arc, Weak};

use super::TextureId;
use crate::{Vec2, vec2};

/// Why bytes make no [`Picture`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum PictureError {
    /// A side is zero, or more than [`Picture::LONGEST_SIDE`].
    #[error("a picture's sides are 1 to {} pixels, not {}×{}", Picture::LONGEST_SIDE, .0[0], .0[1])]
    Size([u32; 2]),
    /// There are not four bytes for each pixel.
    #[error("a picture of this size is {expected} bytes of RGBA, not {given}")]
    Length {
        /// The bytes that the size calls for.
        expected: usize,
        /// The bytes that were given.
        given: usize,
    },
}

/// An application's own pixels: sRGB bytes with straight alpha, row by row from the top.
///
/// Keep it between frames. It is uploaded when first shown and after each change, and its texture
/// is freed when it is dropped.
///
/// ```
/// let picture = halcyon::Picture::from_fn([64, 64], |x, y| [x as u8 * 4, y as u8 * 4, 0, 255])?;
/// halcyon::Harness::new(halcyon::vec2(99.0, 99.0), (), |ui, _| {
///     ui.picture(&picture, "Gradient");
/// });
/// # Ok::<(), halcyon::PictureError>(())
/// ```
#[derive(Debug)]
pub struct Picture {
    pub(crate) pixels: Pixels,
    _owner: Arc<()>,
}

impl Picture {
    /// The most pixels along either side.
    pub const LONGEST_SIDE: u32 = 16_384;

    /// A picture of this width and height.
    pub fn new(size: [u32; 2], rgba: impl Into<Vec<u8>>) -> Result<Self, PictureError> {
        let (expected, rgba) = (length(size)?, rgba.into());
        if rgba.len() != expected {
            let given = rgba.len();
            return Err(PictureError::Length { expected, given });
        }
        let owner = Arc::new(());
        let pixels = Pixels {
            texture: TextureId::unique(),
            revision: 0,
            size,
            rgba: Arc::new(rgba),
            owner: Arc::downgrade(&owner),
        };
        Ok(Self {
            pixels,
            _owner: owner,
        })
    }

    /// A picture whose pixel at each column and row is what `pixel` returns.
    pub fn from_fn(
        size: [u32; 2],
        mut pixel: impl FnMut(u32, u32) -> [u8; 4],
    ) -> Result<Self, PictureError> {
        let mut rgba = Vec::with_capacity(length(size)?);
        for y in 0..size[1] {
            rgba.extend((0..size[0]).flat_map(|x| pixel(x, y)));
        }
        Self::new(size, rgba)
    }

    /// Its width and height in pixels.
    pub fn size(&self) -> Vec2 {
        vec2(self.pixels.size[0] as f32, self.pixels.size[1] as f32)
    }

    /// Its bytes.
    pub fn rgba(&self) -> &[u8] {
        self.pixels.rgba()
    }

    /// Its bytes, to change. The next frame that shows it uploads them again.
    pub fn rgba_mut(&mut self) -> &mut [u8] {
        self.pixels.revision += 1;
        Arc::make_mut(&mut self.pixels.rgba).as_mut_slice()
    }
}

fn length(size: [u32; 2]) -> Result<usize, PictureError> {
    match size {
        [1..=Picture::LONGEST_SIDE, 1..=Picture::LONGEST_SIDE] => {
            Ok(size[0] as usize * size[1] as usize * 4)
        }
        _ => Err(PictureError::Size(size)),
    }
}

/// A [`Picture`] as a backend sees it, in a [`PaintList`](crate::PaintList).
#[derive(Clone)]
pub struct Pixels {
    /// What primitives call it.
    pub texture: TextureId,
    /// Rises whenever the bytes change.
    pub revision: u64,
    /// The width and height, which never change.
    pub size: [u32; 2],
    rgba: Arc<Vec<u8>>,
    owner: Weak<()>,
}

impl Pixels {
    /// sRGB bytes with straight alpha, row by row from the top.
    pub fn rgba(&self) -> &[u8] {
        &self.rgba
    }

    pub(super) fn has_owner(&self) -> bool {
        self.owner.strong_count() > 0
    }
}

impl PartialEq for Pixels {
    fn eq(&self, other: &Self) -> bool {
        (self.texture, self.revision) == (other.texture, other.revision)
    }
}

impl fmt::Debug for Pixels {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [width, height] = self.size;
        write!(formatter, "{:?}, {width}×{height}", self.texture)
    }
}
