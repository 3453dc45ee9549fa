//! The marks and the words of the browser's rows.

use std::fmt::{self, Display};

use halcyon::{Color, Icon, Mark, Theme, icons};

use crate::assets::Kind;
use crate::assets::listing::{Entry, Listing, Marker, What};

/// The folders that are known by their names, and the sRGB ink of each.
const FOLDER_INKS: &[(&str, [u8; 3])] = &[
    ("avatars", [240, 140, 120]),
    ("maps", [232, 168, 84]),
    ("materials", [214, 140, 204]),
    ("models", [112, 168, 240]),
    ("objects", [96, 200, 216]),
    ("pallets", [200, 176, 128]),
    ("platforms", [160, 172, 232]),
    ("rigs", [216, 204, 108]),
    ("sounds", [172, 140, 236]),
    ("textures", [124, 204, 132]),
];
const BUILT: [u8; 3] = [104, 200, 120];

fn ink([red, green, blue]: [u8; 3]) -> Color {
    Color::srgb(red, green, blue)
}

/// An entry's icon and its ink. `is_open` is for a folder that is unfolded.
pub(crate) fn badge(entry: &Entry, is_open: bool, theme: &Theme) -> (Icon, Color) {
    let named = |name: &str| {
        let found = FOLDER_INKS
            .iter()
            .find(|it| it.0.eq_ignore_ascii_case(name));
        found.map_or(theme.dim, |it| ink(it.1))
    };
    match entry.what {
        _ if entry.fault.is_some() => (icons::WARNING, theme.danger),
        What::Pallet => (icons::PACKAGE, theme.dim),
        What::Folder if is_open => (icons::FOLDER_OPEN, named(&entry.name)),
        What::Folder => (icons::FOLDER, named(&entry.name)),
        What::Mesh => (icons::POLYGON, theme.dim),
        What::Asset(kind) => (kind.icon(), named(plural(kind))),
    }
}

/// [`badge`], or a warning for a folder that turns out to be unreadable.
pub(super) fn row_badge(
    entry: &Entry,
    is_open: bool,
    listing: &Listing,
    theme: &Theme,
) -> (Icon, Color) {
    match fault(entry, listing) {
        Some(_) => (icons::WARNING, theme.danger),
        None => badge(entry, is_open, theme),
    }
}

pub(crate) fn plural(kind: Kind) -> &'static str {
    match kind {
        Kind::Map => "Maps",
        Kind::Material => "Materials",
        Kind::Texture => "Textures",
        Kind::Model => "Models",
        Kind::Object => "Objects",
        Kind::Avatar => "Avatars",
        Kind::Sea => "Sea States",
        Kind::Voxels => "Voxel Containers",
        Kind::Other => "Other files",
    }
}

/// A pallet's build marker: its icon, its ink and what it means.
pub(super) fn marker(
    entry: &Entry,
    listing: &Listing,
    theme: &Theme,
) -> Option<(Icon, Color, &'static str)> {
    let square = icons::STOP.filled();
    let marker = (entry.what == What::Pallet).then(|| listing.marker(&entry.barcode));
    Some(match marker?? {
        Marker::Built => (square, ink(BUILT), "Built from its source as it is"),
        Marker::Stale => (square, theme.warning, "Changed since it was built"),
        Marker::Unbuilt => (square, theme.danger, "Never built"),
        Marker::CompiledOnly => (icons::CIRCLE, theme.faint, "Compiled, with no source"),
    })
}

/// [`marker`], for the end of a row.
pub(super) fn mark(entry: &Entry, listing: &Listing, theme: &Theme) -> Option<Mark<'static>> {
    let (icon, ink, words) = marker(entry, listing, theme)?;
    Some(Mark::new(icon).color(ink).spoken(words))
}

/// Why an entry cannot be used. Asking for it has a folder read, and the user told of a fault.
fn fault<'a>(entry: &'a Entry, listing: &'a Listing) -> Option<&'a str> {
    let inside = || {
        let folder = entry
            .is_folder()
            .then(|| listing.folder(entry.barcode.as_str()));
        folder??.fault.as_ref()
    };
    let fault = entry.fault.as_ref().or_else(inside)?;
    listing.report(fault);
    Some(fault)
}

/// What resting on a row says.
pub(super) fn tooltip<'a>(
    entry: &'a Entry,
    listing: &'a Listing,
    theme: &Theme,
) -> impl Display + use<'a> {
    let (fault, marker) = (fault(entry, listing), marker(entry, listing, theme));
    fmt::from_fn(move |out| match (fault, marker) {
        (Some(fault), _) => out.write_str(fault),
        (None, Some((_, _, words))) => {
            out.write_str(words)?;
            match listing.pallet(entry.barcode.pallet()) {
                Some(pallet) if !pallet.is_in_reach => {
                    out.write_str(". The open map can use only the pallets beside its own.")
                }
                _ => Ok(()),
            }
        }
        (None, None) => entry.barcode.fmt(out),
    })
}

pub(super) fn size(bytes: u64) -> impl Display {
    fmt::from_fn(move |out| {
        let (mut amount, mut unit) = (bytes as f64, "B");
        for larger in ["KB", "MB", "GB"] {
            if amount >= 1000.0 {
                (amount, unit) = (amount / 1000.0, larger);
            }
        }
        let decimals = usize::from(unit != "B" && amount < 10.0);
        write!(out, "{amount:.decimals$} {unit}")
    })
}
