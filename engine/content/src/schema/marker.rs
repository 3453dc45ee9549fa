//! How a component marks the objects that carry it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Color;

/// The mark of a component in the viewport and the Hierarchy.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
#[non_exhaustive]
pub struct Marker {
    /// The name of a Phosphor icon, such as `lightbulb`.
    pub icon: Arc<str>,
    /// Without one, its icon has the colour of text, and its dot that of its kind.
    pub color: Option<Color>,
    /// With one, it marks a region and not a point.
    pub volume: Option<Volume>,
}

/// What sizes the box of a marker that is a region. The box is centred on its object.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Volume {
    /// The object's scale, in metres.
    Scale,
    /// The component's field with this key, times the object's scale.
    Field(Arc<str>),
    /// The object's scale, in metres, along the world's axes. The object cannot be turned.
    Region,
}

#[derive(Serialize, Deserialize)]
struct Stored(Arc<str>, Look);

/// The first two are written as an `Option<Color>` is, which is all that older pallets hold here.
#[derive(Serialize, Deserialize)]
enum Look {
    Plain,
    Colored(Color),
    Volume(Option<Color>, Volume),
}

impl From<Marker> for Stored {
    fn from(marker: Marker) -> Self {
        let look = match marker.volume {
            Some(volume) => Look::Volume(marker.color, volume),
            None => marker.color.map_or(Look::Plain, Look::Colored),
        };
        Self(marker.icon, look)
    }
}

impl From<Stored> for Marker {
    fn from(Stored(icon, look): Stored) -> Self {
        let (color, volume) = match look {
            Look::Plain => (None, None),
            Look::Colored(color) => (Some(color), None),
            Look::Volume(color, volume) => (color, Some(volume)),
        };
        Self {
            icon,
            color,
            volume,
        }
    }
}
