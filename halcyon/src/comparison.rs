//! Pictures in tests: drawing a harness, and comparing what it drew with what was kept.

use std::fmt;
use std::path::Path;

use image::{Rgba, RgbaImage};

use crate::{Harness, HostError, Offscreen, Ui};

/// Adapters round and filter a little differently, so a channel may be off by this much.
const CHANNEL_TOLERANCE: u8 = 8;
/// And one pixel in this many may be off by more, as happens along edges.
const PIXELS_PER_STRAY: u64 = 10_000;

/// Where two pictures differ.
#[derive(Clone, Debug)]
pub struct Difference {
    differing: u64,
    sizes: [(u32, u32); 2],
    picture: RgbaImage,
}

impl Difference {
    /// Compares two pictures, which need not have the same size.
    pub fn between(expected: &RgbaImage, actual: &RgbaImage) -> Self {
        let (width, height) = (
            expected.width().max(actual.width()),
            expected.height().max(actual.height()),
        );
        let mut differing = 0;
        let picture = RgbaImage::from_fn(width, height, |x, y| {
            match (
                expected.get_pixel_checked(x, y),
                actual.get_pixel_checked(x, y),
            ) {
                (Some(Rgba(old)), Some(Rgba(new)))
                    if (0..4).all(|at| old[at].abs_diff(new[at]) <= CHANNEL_TOLERANCE) =>
                {
                    Rgba([new[1] / 3, new[1] / 3, new[1] / 3, 255])
                }
                _ => {
                    differing += 1;
                    Rgba([255, 0, 96, 255])
                }
            }
        });
        Self {
            differing,
            sizes: [expected.dimensions(), actual.dimensions()],
            picture,
        }
    }

    /// Whether they have one size, and at most one pixel in 10,000 is off by more than 8 of 255.
    pub fn is_within_tolerance(&self) -> bool {
        let (width, height) = self.sizes[0];
        self.sizes[0] == self.sizes[1]
            && self.differing <= u64::from(width) * u64::from(height) / PIXELS_PER_STRAY
    }

    /// The second picture in grey, with each pixel that differs in red.
    pub fn picture(&self) -> &RgbaImage {
        &self.picture
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.sizes {
            [old, new] if old == new => write!(formatter, "{} pixels differ", self.differing),
            [old, new] => write!(
                formatter,
                "it is {}x{}, and was {}x{}",
                new.0, new.1, old.0, old.1
            ),
        }
    }
}

impl<State> Harness<'_, State> {
    /// Draws the last frame, on whichever adapter the machine has.
    pub fn picture(&mut self) -> Result<RgbaImage, HostError> {
        let (size, scale) = (self.ui.window_rect().size(), self.ui.scale());
        let mut host = Offscreen::new((size * scale).round().as_uvec2(), scale);
        // Once it has run a frame of its own, the host draws whatever interface it holds as it is.
        let mut nothing = |_: &mut Ui| {};
        host.frame(&mut nothing, 0.0);
        std::mem::swap(host.ui_mut(), &mut self.ui);
        let picture = host.capture(&mut nothing);
        std::mem::swap(host.ui_mut(), &mut self.ui);
        picture
    }

    /// Compares the last frame with a PNG file.
    ///
    /// # Panics
    /// If they differ, or the file is missing. `NAME.new.png` and `NAME.difference.png` are then
    /// written beside it, and renaming the first accepts the change.
    #[track_caller]
    pub fn assert_picture(&mut self, file: impl AsRef<Path>) {
        let file = file.as_ref();
        let actual = self.picture().expect("a picture needs an adapter");
        let difference =
            image::open(file).map(|kept| Difference::between(&kept.into_rgba8(), &actual));
        if difference
            .as_ref()
            .is_ok_and(Difference::is_within_tolerance)
        {
            return;
        }
        let write = |picture: &RgbaImage, ending: &str| {
            let beside = file.with_extension(ending);
            picture
                .save(&beside)
                .unwrap_or_else(|error| panic!("{}: {error}", beside.display()));
        };
        write(&actual, "new.png");
        match difference {
            Ok(difference) => {
                write(difference.picture(), "difference.png");
                panic!(
                    "{}: {difference}; see the pictures beside it",
                    file.display()
                );
            }
            Err(error) => panic!("{}: {error}; the new picture is beside it", file.display()),
        }
    }
}
