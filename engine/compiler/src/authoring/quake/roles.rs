//! What textures and classes mean to a Quake compiler, and so how a brush is drawn and met.

use dh_content::{Collider, Component, Described, Visibility};

const MARKERS: [&str; 10] = [
    "hint",
    "hintlocal",
    "antiportal",
    "lightgrid",
    "nodrop",
    "hintskip",
    "origin",
    "areaportal",
    "clusterportal",
    "donotenter",
];
const UNSEEN: [&str; 5] = ["skip", "null", "nodraw", "caulk", "invisible"];
const UNMET: [&str; 4] = ["nodrawnonsolid", "botclip", "monsterclip", "clip_mon"];

// Quake 2's flags of contents,
const LAVA: u32 = 0x8;
const SLIME_OR_WATER: u32 = 0x30;
const PLAYER_CLIP: u32 = 0x1_0000;
const MONSTER_CLIP: u32 = 0x2_0000;
const ORIGIN: u32 = 0x100_0000;
// and of surface.
const SKY_OR_NO_DRAW: u32 = 0x84;
const HINT: u32 = 0x100;

/// What a face's texture means.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    Seen,
    /// Seen, and swum through.
    Water,
    /// Seen, and fallen through: lava, or a teleporter's pane.
    Glow,
    /// Solid, and not drawn: a clip, a skipped face or the sky.
    Unseen,
    /// Not drawn, and no obstacle to a player.
    Unmet,
    Trigger,
    /// Only a word to the compiler: a hint, an origin or a portal.
    Marker,
}

impl Role {
    /// `path` is in lower case, and `flags` are Quake 2's.
    pub(super) fn of(path: &str, [contents, surface]: [u32; 2]) -> Self {
        let (folder, name) = path.rsplit_once('/').unwrap_or(("", path));
        let is_liquid = name.starts_with(['*', '!']) || folder.ends_with("liquids");
        let is_clip = name.starts_with("clip") || name.ends_with("clip");
        let is_sky = name.starts_with("sky") || folder.ends_with("skies");
        if ["trigger", "aaatrigger"].contains(&name) {
            Self::Trigger
        } else if MARKERS.contains(&name) || contents & ORIGIN != 0 || surface & HINT != 0 {
            Self::Marker
        } else if contents & LAVA != 0
            || (is_liquid && (name.contains("lava") || name.contains("tele")))
        {
            Self::Glow
        } else if is_liquid || contents & SLIME_OR_WATER != 0 {
            Self::Water
        } else if UNMET.contains(&name) || contents & (PLAYER_CLIP | MONSTER_CLIP) == MONSTER_CLIP {
            Self::Unmet
        } else if UNSEEN.contains(&name)
            || is_clip
            || is_sky
            || contents & PLAYER_CLIP != 0
            || surface & SKY_OR_NO_DRAW != 0
        {
            Self::Unseen
        } else {
            Self::Seen
        }
    }

    pub(super) fn is_drawn(self) -> bool {
        matches!(self, Self::Seen | Self::Water | Self::Glow)
    }

    /// Water has a look of its own.
    pub(super) fn shows_picture(self) -> bool {
        matches!(self, Self::Seen | Self::Glow)
    }

    /// The word that tells its slot apart, where flags give one texture two roles.
    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Water => "water",
            Self::Glow => "lava",
            _ => "unseen",
        }
    }
}

/// The components that make a brush unseen or no obstacle, as its entity's class and its faces say.
pub(super) fn behaviour(
    class: &str,
    roles: &[Role],
    is_open_door: bool,
) -> impl Iterator<Item = Component> + use<> {
    let is_trigger = class.starts_with("trigger_") || roles.iter().all(|it| *it == Role::Trigger);
    let is_marker = class == "func_areaportal" || roles.contains(&Role::Marker);
    let is_passable = is_marker
        || is_open_door
        || class.ends_with("_illusionary")
        || roles
            .iter()
            .any(|it| matches!(it, Role::Glow | Role::Unmet));
    let is_seen = !is_trigger && !is_marker && roles.iter().any(|it| it.is_drawn());
    let state = is_trigger
        .then_some("trigger")
        .or(is_passable.then_some("off"));
    let collider = state.map(|state| Component::new(Collider::KIND).with("state", state));
    let unseen = (!is_seen).then(|| Component::new(Visibility::KIND).with("enabled", false));
    collider.into_iter().chain(unseen)
}
