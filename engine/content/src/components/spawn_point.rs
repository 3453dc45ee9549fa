//! The spawn point component.

crate::component! {
    /// Where the player starts: feet at its object, facing its -Z.
    "dh.spawnPoint" => pub struct SpawnPoint {}
    marker { "person" }
}
