//! How every barcode and path is spelled: a quiet prefix, then a bright name.

use std::sync::Arc;

use dh_content::{AssetKind, Assets, Barcode};
use halcyon::{
    Align, Color, Face, Painter, Response, Role, Sense, Style, Text, TextStyle, Ui, Widget, vec2,
};

/// Where it does not fit, the prefix gives way from the left, and only then the name is cut.
#[must_use = "show it with `ui.add`"]
pub(crate) struct BarcodeLabel<P, N> {
    prefix: P,
    name: N,
    inks: Option<(Color, Color)>,
    title_size: Option<f32>,
}

/// A pallet's id and its colon, or a model's file and its `#`.
pub(crate) struct Owner<'a>(&'a str, char);

impl std::fmt::Display for Owner<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(out, "{}{}", self.0, self.1)
    }
}

/// What an asset is called. A material inside a model goes by its name there, not by its number.
pub(crate) enum AssetName<'a> {
    Spelled(&'a str),
    Stated(Arc<str>),
}

impl<'a> AssetName<'a> {
    pub(crate) fn of(barcode: &'a Barcode, assets: &Assets) -> Self {
        let Some((_, inner)) = inside(barcode) else {
            return Self::Spelled(barcode.name());
        };
        let is_material = assets.kind(barcode) == Some(AssetKind::Material);
        let stated = is_material.then(|| assets.stated(barcode).ok()).flatten();
        match stated.as_ref().and_then(|it| it.get("name")) {
            Some(dh_content::Value::Text(name)) => Self::Stated(name.clone()),
            _ => Self::Spelled(inner),
        }
    }

    pub(crate) fn as_str(&self) -> &str {
        match self {
            Self::Spelled(name) => name,
            Self::Stated(name) => name,
        }
    }
}

impl Text for AssetName<'_> {
    fn write(&self, out: &mut String) {
        out.push_str(self.as_str());
    }
}

impl std::fmt::Display for AssetName<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(self.as_str())
    }
}

/// The name of the model's file that an asset lies inside, and its path there.
fn inside(barcode: &Barcode) -> Option<(&str, &str)> {
    let (file, inner) = barcode.path().rsplit_once('#')?;
    let file = file.rsplit('/').next().unwrap_or(file);
    (!inner.contains('.')).then_some((file, inner))
}

impl<'a> BarcodeLabel<Owner<'a>, AssetName<'a>> {
    /// Like [`BarcodeLabel::new`], but what lies inside a model reads `shed.glb#Plank`.
    pub(crate) fn of_asset(barcode: &'a Barcode, assets: &Assets) -> Self {
        let owner = match inside(barcode) {
            Some((file, _)) => Owner(file, '#'),
            None => Owner(barcode.pallet(), ':'),
        };
        Self::parts(owner, AssetName::of(barcode, assets))
    }
}

impl<'a> BarcodeLabel<Owner<'a>, &'a str> {
    /// `demo:courtyard`, with neither folder nor extension.
    pub(crate) fn new(barcode: &'a Barcode) -> Self {
        Self::parts(Owner(barcode.pallet(), ':'), barcode.name())
    }
}

impl<P: std::fmt::Display, N: Text> BarcodeLabel<P, N> {
    /// Any other split, such as a folder and a file.
    pub(crate) fn parts(prefix: P, name: N) -> Self {
        Self {
            prefix,
            name,
            inks: None,
            title_size: None,
        }
    }

    pub(crate) fn inks(mut self, prefix: Color, name: Color) -> Self {
        self.inks = Some((prefix, name));
        self
    }

    /// Sets the size of the type, and the name in bold.
    pub(crate) fn title(mut self, size: f32) -> Self {
        self.title_size = Some(size);
        self
    }
}

const PREFIX: usize = 0;
const NAME: usize = 1;
const ELLIPSIS: usize = 2;

impl<P: std::fmt::Display, N: Text + std::fmt::Display> Widget for BarcodeLabel<P, N> {
    type Response = Response;

    fn show(self, ui: &mut Ui) -> Response {
        let theme = ui.theme();
        let inks = self.inks.unwrap_or((theme.dim, theme.bright));
        let (quiet, bright) = match self.title_size {
            Some(size) => (
                TextStyle::new(size, theme.body.face),
                TextStyle::new(size, Face::Bold),
            ),
            None => (theme.body, theme.body),
        };
        let style = Style::new().shrink().min_width(0.0);
        let mut node = ui.node(Role::Label, style, Sense::NONE);
        node.text(format_args!("{}", self.prefix), quiet);
        node.text(&self.name, bright);
        node.text("…", quiet);
        node.set_label(format_args!("{}{}", self.prefix, self.name));
        let width = node.shaped(PREFIX).natural_width() + node.shaped(NAME).natural_width();
        node.set_content_size(vec2(width.ceil(), node.shaped(NAME).line_height()));
        node.paint(inks, paint);
        node.response()
    }
}

fn paint(painter: &mut Painter, &(quiet, bright): &(Color, Color)) {
    let mut room = painter.content();
    let [prefix, name, ellipsis] =
        [PREFIX, NAME, ELLIPSIS].map(|slot| painter.shaped(slot).natural_width());
    let top = room.center().y - painter.shaped(PREFIX).line_height() / 2.0;
    let spare = room.width() - name;
    if spare + 1.0 >= prefix {
        painter.text_at(PREFIX, vec2(room.cut_left(prefix).min.x, top), quiet);
    } else if spare >= ellipsis {
        painter.text_at(ELLIPSIS, vec2(room.cut_left(ellipsis).min.x, top), quiet);
        let dropped = letters_covering(painter, prefix - (spare - ellipsis));
        let tail = room.cut_left(prefix - dropped);
        painter.clipped(tail, |painter| {
            painter.text_at(PREFIX, vec2(tail.min.x - dropped, top), quiet);
        });
    }
    painter.text(NAME, room, Align::Start, bright);
}

/// The width of the fewest whole letters, from the prefix's start, that are at least this wide.
fn letters_covering(painter: &Painter, width: f32) -> f32 {
    let shaped = painter.shaped(PREFIX);
    let whole = shaped.natural_width();
    let edges = (width as u32..=whole as u32).map(|x| {
        let mut edge = 0.0;
        let end = shaped.byte_at(vec2(x as f32, 1.0));
        shaped.selection(0..end, |_, max| edge = max.x.max(edge));
        edge
    });
    let mut covering = edges.filter(|edge| *edge >= width);
    covering.next().unwrap_or(whole)
}
