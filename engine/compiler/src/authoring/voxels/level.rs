//! What a Minecraft save says of itself in `level.dat`, and by where it lies.

use std::io::Read;
use std::path::Path;

use flate2::read::GzDecoder;
use glam::Vec2;
use serde::Deserialize;

pub(super) const FILE: &str = "level.dat";
const MOST_BYTES: u64 = 32 << 20;

/// The folders that launchers keep their games under.
const LAUNCHERS: [(&str, &str); 6] = [
    ("prismlauncher", "Prism Launcher"),
    ("multimc", "MultiMC"),
    ("curseforge", "CurseForge"),
    ("modrinthapp", "Modrinth"),
    ("atlauncher", "ATLauncher"),
    (".minecraft", "Minecraft Launcher"),
];

#[derive(Deserialize)]
struct Root {
    #[serde(rename = "Data")]
    data: Level,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(super) struct Level {
    level_name: Option<String>,
    data_version: Option<i32>,
    version: Version,
    game_type: Option<i32>,
    last_played: Option<i64>,
    random_seed: Option<i64>,
    world_gen_settings: Generation,
    spawn_x: i32,
    spawn_z: i32,
}

#[derive(Default, Deserialize)]
struct Version {
    #[serde(rename = "Name")]
    name: Option<String>,
}

#[derive(Default, Deserialize)]
struct Generation {
    seed: Option<i64>,
}

impl Level {
    pub(super) fn read(save: &Path) -> Option<Self> {
        let (packed, mut bytes) = (crate::folder::read_file(&save.join(FILE)).ok()?, Vec::new());
        let mut unpacked = GzDecoder::new(&packed[..]).take(MOST_BYTES);
        unpacked.read_to_end(&mut bytes).ok()?;
        Some(super::nbt::read::<Root>(&bytes)?.data)
    }

    pub(super) fn spawn(&self) -> Vec2 {
        Vec2::new(self.spawn_x as f32, self.spawn_z as f32)
    }

    /// Of the save's path only its own name is kept, since a container is shared.
    pub(super) fn facts(self, save: &Path) -> Vec<(String, String)> {
        let version = match (self.version.name, self.data_version) {
            (Some(name), Some(data)) => Some(format!("{name} (data {data})")),
            (name, data) => name.or(data.map(|data| format!("data {data}"))),
        };
        let modes = ["Survival", "Creative", "Adventure", "Spectator"];
        let mode = self.game_type.and_then(|it| modes.get(it as usize));
        let seed = self.world_gen_settings.seed.or(self.random_seed);
        let folder = save.file_name().map(|it| it.to_string_lossy().into_owned());
        let facts = [
            ("World", self.level_name),
            ("Version", version),
            ("Game mode", mode.map(ToString::to_string)),
            ("Seed", seed.map(|it| it.to_string())),
            ("Last played", self.last_played.and_then(date)),
            ("Launcher", launcher(save)),
            ("Imported from", folder),
        ];
        let known = facts.into_iter();
        (known.filter_map(|(label, fact)| Some((label.into(), fact?)))).collect()
    }
}

fn launcher(save: &Path) -> Option<String> {
    let steps = Vec::from_iter(save.iter().map(|it| it.to_string_lossy()));
    let (place, launcher) = LAUNCHERS.iter().find_map(|(folder, launcher)| {
        let place = steps
            .iter()
            .position(|it| it.eq_ignore_ascii_case(folder))?;
        Some((place, launcher))
    })?;
    // What lies above the launcher's folder is the user's, and may well be their name.
    let lists = ["instances", "profiles"];
    let is_list = |step: &str| lists.iter().any(|it| step.eq_ignore_ascii_case(it));
    let instance = steps[place..].iter().skip_while(|it| !is_list(it)).nth(1);
    Some(match instance {
        Some(instance) => format!("{launcher}, {instance}"),
        None => launcher.to_string(),
    })
}

/// The day, in UTC, of some milliseconds since 1970.
fn date(milliseconds: i64) -> Option<String> {
    let mut days = Some(milliseconds / 86_400_000).filter(|it| (1..100_000).contains(it))?;
    for year in 1970.. {
        let is_leap = year % 4 == 0 && (year % 100 != 0 || year % 400 == 0);
        let lengths = [
            31,
            28 + i64::from(is_leap),
            31,
            30,
            31,
            30,
            31,
            31,
            30,
            31,
            30,
            31,
        ];
        for (month, length) in (1..).zip(lengths) {
            if days < length {
                return Some(format!("{year}-{month:02}-{:02}", days + 1));
            }
            days -= length;
        }
    }
    None
}
