//! The preferences of a bake, of its picture and of the probes' dots.

use std::time::Duration;

use dh_baker::{Control, Device, Pace};
use dh_engine::{Preference, Preferences, preferences};

use super::order::Parts;

preferences! {
    pub(super) const PREFERENCES;
    /// Whether the Lighting window is open.
    pub(super) WINDOW_OPEN: bool = Preference::switch("client.editor.lightingOpen", false);
    /// Whether Render Bake and Clear Bake act on the lightmap.
    pub(super) LIGHTMAP: bool = Preference::switch("client.editor.bakeLightmap", true);
    /// Whether Render Bake and Clear Bake act on the light probes.
    pub(super) PROBES: bool = Preference::switch("client.editor.bakeProbes", true);
    /// How much of the machine a bake takes. Gentle leaves half of the cores, and pauses between short dispatches.
    PACE: str = Preference::choice("client.editor.bakePace", &["gentle", "full"]);
    /// What a bake runs on. `gpu` takes any Vulkan device, and `auto` passes software ones over.
    DEVICE: str = Preference::choice("client.editor.bakeDevice", &["auto", "gpu", "cpu"]);
    /// The most memory that Render Bake's pages may take, in MiB. A larger bake is refused, with a density that fits.
    MEMORY: f32 = Preference::number("client.editor.bakeMemoryMb", 4096.0, 64.0, 65536.0);
    /// How long one dispatch of a bake should hold the GPU at full speed, in milliseconds.
    DISPATCH: f32 = Preference::number("client.editor.lightmapBakeDispatchMs", 40.0, 1.0, 1000.0);
    /// A multiplier on the light in View Lightmap's picture. The world is not shaded with it.
    pub(super) EXPOSURE: f32 = Preference::number("client.editor.lightmapPreviewExposure", 1.0, 0.01, 64.0);
    /// Whether every light probe volume shows its probes and its cage. A selected one always shows its probes.
    pub(crate) ALL_DOTS: bool = Preference::switch("client.editor.giProbes.enabled", false);
    /// How far away a probe still has its dot, in metres.
    pub(super) DOT_DISTANCE: f32 = Preference::number("client.editor.giProbes.distance", 60.0, 1.0, 500.0);
    /// The most probes that have dots at once. The nearest get them.
    pub(super) DOT_BUDGET: f32 = Preference::number("client.editor.giProbes.budget", 2048.0, 1.0, 32768.0);
    /// Where the dots stand: as the volume is now, or as it was baked. One that was never baked shows the first.
    pub(super) DOT_SOURCE: str = Preference::choice("client.editor.giProbes.source", &["derived", "baked"]);
}

pub(super) fn parts(preferences: &Preferences) -> Parts {
    Parts {
        lightmap: preferences.on(&LIGHTMAP),
        probes: preferences.on(&PROBES),
    }
}

pub(super) fn device(preferences: &Preferences) -> Device {
    match preferences.text(&DEVICE) {
        "gpu" => Device::Gpu,
        "cpu" => Device::Cpu,
        _ => Device::Auto,
    }
}

pub(super) fn memory_bytes(preferences: &Preferences) -> u64 {
    (preferences.number(&MEMORY) as u64) << 20
}

pub(super) fn pace(preferences: &Preferences) -> Pace {
    match preferences.text(&PACE) {
        "full" => Pace::Full,
        _ => Pace::Gentle,
    }
}

pub(super) fn switch_pace(preferences: &mut Preferences) {
    match pace(preferences) {
        Pace::Gentle => preferences.set(&PACE, "full"),
        Pace::Full => preferences.set(&PACE, "gentle"),
    }
}

/// `gentle pace`, as the card and the log say it.
pub(super) fn words_for(pace: Pace) -> &'static str {
    match pace {
        Pace::Gentle => "gentle pace",
        Pace::Full => "full speed",
    }
}

pub(super) fn steer(control: &Control, preferences: &Preferences) {
    control.set_pace(pace(preferences));
    control.set_dispatch_time(Duration::from_secs_f32(preferences.number(&DISPATCH) / 1e3));
}
