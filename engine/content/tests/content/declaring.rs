//! A game's descriptions, written into its pallet and read back.

use std::fs;
use std::sync::Arc;

use dh_content::source::{read_manifest, read_text};
use dh_content::{
    Barcode, Color, Described, Description, Diagnostics, Fields, ObjectId, Slot, Timer, choice,
    component, declare_components,
};
use glam::{Vec2, Vec3};

choice! {
    enum Pace {
        Slow = "slow",
        Fast = "fast",
    }
}

component! {
    "port.motor" => struct Motor {
        power: f32 = 5.0,
    }
}

component! {
    /// Lifts "cargo".
    "port.towerCrane" => struct Crane {
        /// How far.
        #[range(0.1..=40.0)]
        #[label("Jib")]
        #[unit("m")]
        #[when("pace" = "slow" | "fast")]
        jib_length: f32 = 12.3,
        pace: Pace = Pace::Fast,
        hooks: u32 = 2,
        lit: bool = true,
        sign: Arc<str> = "é".into(),
        foot: Vec2 = Vec2::ONE,
        size: Vec3 = Vec3::ZERO,
        paint: Color = Color::BLACK,
        #[takes(Texture, Model)]
        loads: Vec<Barcode> = Vec::new(),
        skin: Option<Slot> = None,
        driver: Option<ObjectId> = None,
        motor: Motor = Motor::default(),
        spares: Vec<Motor> = Vec::new(),
    }
    inputs { lift, setPace: number }
    outputs { onLifted }
    marker { "crane", Scale }
}

component! {
    "port.winch" => struct Winch {
        motor: Motor = Motor { power: 9.0 },
    }
}

component! {
    "port.gauge" => struct Gauge {
        limit: Option<f32> = None,
    }
}

const MANIFEST: &str = "\u{feff}{\r\n  // Ours.\r\n  \"id\": \"port\",\r\n  \"components\": { \"port.sign\": {} },\r\n}\r\n";

/// The text and the descriptions that the manifest then has, or the refusal.
fn declared(component: Description) -> Result<(String, Vec<Description>), String> {
    let pallet = tempfile::tempdir().unwrap();
    let file = pallet.path().join("pallet.dh");
    fs::write(&file, MANIFEST).unwrap();
    let declare = || declare_components(pallet.path(), std::slice::from_ref(&component));
    if let Err(refusal) = declare() {
        assert_eq!(fs::read_to_string(&file).unwrap(), MANIFEST);
        return Err(refusal.to_string());
    }
    assert_eq!(declare(), Ok(false));
    let (source, mut problems) = (read_text(&file).unwrap(), Diagnostics::new());
    let manifest = read_manifest(&source, &mut problems).unwrap();
    assert!(problems.is_empty(), "{problems}");
    let all = manifest.components.into_iter().map(|it| it.description);
    Ok((source.into_text(), all.collect()))
}

#[test]
fn every_type_of_field_reads_back_as_it_was_described() {
    let (text, read) = declared(Crane::description()).unwrap();
    assert!(text.starts_with("\u{feff}{\r\n  // Ours.\r\n"), "{text}");
    assert_eq!(&*read[0].kind, "port.sign");
    assert_eq!(read[1], Crane::description());
}

#[test]
fn a_groups_own_default_goes_to_its_members() {
    let (_, read) = declared(Winch::description()).unwrap();
    let defaults = |it: &Description| it.with_defaults(&Fields::new());
    assert_eq!(defaults(&read[1]), defaults(&Winch::description()));
}

#[test]
fn what_a_pallet_cannot_say_is_refused_and_nothing_is_written() {
    let refusal = declared(Gauge::description()).unwrap_err();
    assert!(refusal.contains("\"port.gauge\" cannot be declared: in \"limit\""));
    let refusal = declared(Timer::description()).unwrap_err();
    assert!(refusal.contains("are the engine's"), "{refusal}");
}
