//! What kind of asset a file is, told from its name alone.

use dh_content::{AssetKind, Barcode, DocumentKind};
use halcyon::{Icon, icons};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Kind {
    Map,
    Material,
    Texture,
    Model,
    Object,
    Avatar,
    Sea,
    Voxels,
    Other,
}

impl Kind {
    /// Of a path in a pallet. What a model holds, such as `a.glb#material/3`, has a kind too.
    pub(crate) fn of_path(path: &str) -> Self {
        match path
            .rsplit_once('#')
            .and_then(|(_, inner)| inner.split_once('/'))
        {
            Some(("material", _)) => return Self::Material,
            Some(("image" | "packed", _)) => return Self::Texture,
            _ => {}
        }
        match dh_compiler::source_kind(path) {
            Some(AssetKind::Map) => match DocumentKind::of_path(path) {
                Some(DocumentKind::Object) => Self::Object,
                Some(DocumentKind::Avatar) => Self::Avatar,
                _ => Self::Map,
            },
            Some(AssetKind::Material) => Self::Material,
            Some(AssetKind::Texture) => Self::Texture,
            Some(AssetKind::Model) => Self::Model,
            Some(AssetKind::Sea) => Self::Sea,
            Some(AssetKind::Voxels) => Self::Voxels,
            _ => Self::Other,
        }
    }

    pub(crate) fn of(barcode: &Barcode) -> Self {
        Self::of_path(barcode.path())
    }

    /// Whether its picture is of its parts.
    pub(crate) fn has_parts(self) -> bool {
        matches!(self, Self::Model | Self::Object | Self::Avatar)
    }

    pub(crate) fn label(self) -> &'static str {
        match self {
            Self::Map => "Map",
            Self::Material => "Material",
            Self::Texture => "Texture",
            Self::Model => "Model",
            Self::Object => "Object",
            Self::Avatar => "Avatar",
            Self::Sea => "Sea State",
            Self::Voxels => "Voxel Container",
            Self::Other => "File",
        }
    }

    /// `a Map`, `an Object`.
    pub(crate) fn with_article(self) -> String {
        let article = if matches!(self, Self::Object | Self::Avatar) {
            "an"
        } else {
            "a"
        };
        format!("{article} {}", self.label())
    }

    pub(crate) fn icon(self) -> Icon {
        match self {
            Self::Map => icons::MAP_TRIFOLD,
            Self::Material => icons::SPHERE,
            Self::Texture => icons::IMAGE,
            Self::Model => icons::CUBE,
            Self::Object => icons::PACKAGE,
            Self::Avatar => icons::PERSON,
            Self::Sea => icons::WAVES,
            Self::Voxels => icons::STACK,
            Self::Other => icons::FILE,
        }
    }
}
