//! Measures reading, saving and building, each beside its peer and at two sizes.

mod building;
mod contest;
mod inputs;
mod maps;
mod memory;

use measure::Report;

use contest::Outcome;

#[global_allocator]
static ALLOCATOR: memory::Weighing = memory::Weighing;

fn main() -> Outcome {
    if let [_, word, folder] = &std::env::args_os().collect::<Vec<_>>()[..]
        && word == building::ONCE
    {
        return building::once(folder.as_ref());
    }
    measure::settle_allocator();
    let mut report = Report::default();
    // To profile one scene, give its name to the program itself.
    let chosen = std::env::args().skip(1).find(|word| word != "--json");
    let scenes = [
        ("read", maps::read as fn(&mut Report) -> Outcome),
        ("save", maps::save),
        ("build", building::build),
    ];
    for (name, scene) in scenes {
        if chosen.as_ref().is_none_or(|chosen| chosen == name) {
            scene(&mut report)?;
        }
    }
    report.print();
    Ok(())
}
