//! Text as widgets take it and as the tree keeps it, with no allocation in between.

use std::borrow::Cow;
use std::fmt::{self, Write};

use crate::Chord;

/// So that a number can gain digits without allocating.
const SPARE_BYTES: usize = 8;

/// Anything that a widget can show: a string, or `format_args!(…)`, which allocates nothing.
pub trait Text {
    /// Appends the text.
    fn write(&self, out: &mut String);

    /// The text itself, if it is already in memory.
    #[inline]
    fn as_str(&self) -> Option<&str> {
        None
    }

    /// A number that differs whenever the text does. While it is unchanged, `write` is not called.
    #[inline]
    fn fingerprint(&self) -> Option<u64> {
        None
    }
}

macro_rules! text_from_string {
    ($($string:ty),*) => {$(
        impl Text for $string {
            fn write(&self, out: &mut String) {
                out.push_str(self);
            }

            #[inline]
            fn as_str(&self) -> Option<&str> {
                Some(self)
            }
        }
    )*};
}

text_from_string!(str, String, Box<str>, std::sync::Arc<str>, Cow<'_, str>);

impl<T: Text + ?Sized> Text for &T {
    fn write(&self, out: &mut String) {
        T::write(self, out);
    }

    #[inline]
    fn as_str(&self) -> Option<&str> {
        T::as_str(self)
    }

    #[inline]
    fn fingerprint(&self) -> Option<u64> {
        T::fingerprint(self)
    }
}

impl Text for fmt::Arguments<'_> {
    fn write(&self, out: &mut String) {
        // A `Display` that fails leaves what it had written, which is the best there is to show.
        let _ = out.write_fmt(*self);
    }

    #[inline]
    fn as_str(&self) -> Option<&str> {
        fmt::Arguments::as_str(self)
    }
}

impl Text for Chord {
    fn write(&self, out: &mut String) {
        format_args!("{self}").write(out);
    }
}

/// A retained copy of a [`Text`].
#[derive(Default)]
pub(crate) struct Words {
    pub(crate) string: String,
    fingerprint: Option<u64>,
}

impl Words {
    /// Takes on `text`, and says whether it differs from before.
    #[inline]
    pub(crate) fn set(&mut self, text: &impl Text, scratch: &mut String) -> bool {
        let fingerprint = text.fingerprint();
        if fingerprint.is_some() && fingerprint == self.fingerprint {
            return false;
        }
        self.fingerprint = fingerprint;
        let new = text.as_str().unwrap_or_else(|| {
            scratch.clear();
            text.write(scratch);
            scratch
        });
        let changed = self.string != new;
        if changed {
            self.string.clear();
            if self.string.capacity() < new.len() {
                self.string.reserve(new.len() + SPARE_BYTES);
            }
            self.string.push_str(new);
        }
        changed
    }

    pub(crate) fn clear(&mut self) {
        self.string.clear();
        self.fingerprint = None;
    }
}
