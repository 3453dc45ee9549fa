//! Times one editor in Halcyon, egui and Dear ImGui. `docs/performance.md` gives the method.
//!
//! Naming scenes or subjects as arguments runs only those, which suits a profiler.

mod editor;
mod in_egui;
mod in_halcyon;
mod in_imgui;
mod scene;

use std::process::ExitCode;

use editor::Subject;
use measure::{Counting, OURS, Report, Samples};
use scene::{Player, Scene};

#[global_allocator]
static ALLOCATOR: Counting = Counting;

const WARM_UP_FRAMES: u32 = 400;
/// The subjects take turns, so that a busy moment on the machine falls on all of them.
const TURNS: u32 = 40;
const FRAMES_PER_TURN: u32 = 25;

type Start = fn() -> Box<dyn Subject>;

const SUBJECTS: [(Start, &str); 3] = [
    (|| Box::new(in_halcyon::Editor::new()), OURS),
    (|| Box::new(in_egui::Editor::new()), "egui"),
    (|| Box::new(in_imgui::Editor::new()), "imgui"),
];

fn main() -> ExitCode {
    measure::settle_allocator();
    let mut report = Report::default();
    for (scene, name) in chosen(&Scene::ALL) {
        if let Err(fault) = run(scene, name, &mut report) {
            eprintln!("{name}: {fault}");
            return ExitCode::FAILURE;
        }
    }
    report.print();
    ExitCode::SUCCESS
}

fn run(scene: Scene, name: &'static str, report: &mut Report) -> Result<(), String> {
    let mut players = Vec::new();
    for (start, subject) in chosen(&SUBJECTS) {
        let mut player = Player::new(scene, start());
        player.play(WARM_UP_FRAMES, &mut Samples::default());
        players.push((subject, player, Samples::default()));
    }
    for _ in 0..TURNS {
        for (_, player, samples) in &mut players {
            player.play(FRAMES_PER_TURN, samples);
        }
    }
    for (subject, mut player, samples) in players {
        let census = (player.check()).map_err(|fault| format!("in {subject}, {fault}"))?;
        report.add(name, subject, "seconds", samples.seconds(0.5));
        report.add(name, subject, "seconds-p95", samples.seconds(0.95));
        report.add(name, subject, "allocations", samples.allocations());
        report.add(name, subject, "widgets", census.widgets as f64);
        report.add(name, subject, "vertices", census.vertices as f64);
    }
    Ok(())
}

/// Those that the command line names, or all if it names none.
fn chosen<T: Copy>(all: &[(T, &'static str)]) -> Vec<(T, &'static str)> {
    let is_named = |name: &str| std::env::args_os().any(|argument| argument == name);
    let mut chosen = all.to_vec();
    if all.iter().any(|(_, name)| is_named(name)) {
        chosen.retain(|(_, name)| is_named(name));
    }
    chosen
}
