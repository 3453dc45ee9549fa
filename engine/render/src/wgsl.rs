//! The shader files that are built into the program.

/// A part of a shader module's text.
#[derive(Clone, Copy)]
pub(crate) enum Wgsl {
    One(File),
    Several(&'static [Wgsl]),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct File {
    pub text: &'static str,
    /// The Rust file that includes it, and its path from there.
    #[cfg(debug_assertions)]
    pub origin: (&'static str, &'static str),
}

/// Includes a shader file, by its path from the calling file.
macro_rules! wgsl {
    ($path:literal) => {
        $crate::wgsl::Wgsl::One($crate::wgsl::File {
            text: include_str!($path),
            #[cfg(debug_assertions)]
            origin: (file!(), $path),
        })
    };
}
pub(crate) use wgsl;

impl Wgsl {
    /// The text of the module that the parts make.
    pub(crate) fn join(parts: &[Self]) -> String {
        let mut files = Vec::new();
        Self::list(parts, &mut files);
        #[cfg(debug_assertions)]
        return crate::live::text_of(files);
        #[cfg(not(debug_assertions))]
        files.iter().map(|file| file.text).collect()
    }

    fn list(parts: &[Self], files: &mut Vec<File>) {
        for part in parts {
            match part {
                Self::One(file) => files.push(*file),
                Self::Several(parts) => Self::list(parts, files),
            }
        }
    }
}
