//! Measures picking, the editor's frame and the renderer's passes in large levels.

mod divider;
mod frame;
mod passes;
mod pick;
mod rocks;

use measure::Report;
use session::{Outcome, ensure};

type Scene = fn(&mut Report) -> Outcome;

const SCENES: [(&str, Scene); 4] = [
    ("pick", pick::run),
    ("frame", frame::run),
    ("divider", divider::run),
    ("passes", passes::run),
];

#[global_allocator]
static ALLOCATOR: measure::Counting = measure::Counting;

fn main() -> Outcome {
    measure::settle_allocator();
    // To run some scenes alone, give their names to the program itself.
    let words = std::env::args().skip(1);
    let chosen: Vec<String> = words.filter(|word| word != "--json").collect();
    let names = SCENES.map(|(name, _)| name);
    if let Some(word) = chosen.iter().find(|word| !names.contains(&word.as_str())) {
        return Err(format!("`{word}` is not one of: {}", names.join(", ")).into());
    }
    let mut report = Report::default();
    for (name, scene) in SCENES {
        if chosen.is_empty() || chosen.iter().any(|word| word == name) {
            scene(&mut report)?;
        }
    }
    report.print();
    Ok(())
}
