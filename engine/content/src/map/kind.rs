//! The three kinds of file that hold records.

use crate::Barcode;

/// What a file of records is for. All are read, inherited, saved and placed alike.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DocumentKind {
    /// A level.
    Map,
    /// A prefab.
    Object,
    /// A prefab that a player can appear as.
    Avatar,
}

impl DocumentKind {
    /// Every kind.
    pub const ALL: [Self; 3] = [Self::Map, Self::Object, Self::Avatar];

    /// What its files' names end in, after the dot.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Map => "dh-map",
            Self::Object => "dh-obj",
            Self::Avatar => "dh-avatar",
        }
    }

    /// The `$type` of its files.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::Map => "dh.map",
            Self::Object => "dh.object",
            Self::Avatar => "dh.avatar",
        }
    }

    /// The kind of the file with this name.
    pub fn of_path(path: &str) -> Option<Self> {
        let extension = path.rsplit_once('.')?.1;
        (Self::ALL.into_iter()).find(|kind| kind.extension() == extension)
    }
}

impl Barcode {
    /// Which kind of file of records it names, by its extension.
    pub fn document_kind(&self) -> Option<DocumentKind> {
        DocumentKind::of_path(self.path())
    }

    /// The same file of records with its extension. One that was written without is a map.
    pub fn as_document(&self) -> Self {
        let kind = self.document_kind().unwrap_or(DocumentKind::Map);
        self.with_extension(kind.extension())
    }
}
