//! Times the editor's frames while a build that moved one box of 100,000 comes in, with no GPU.

use std::error::Error;
use std::fs;
use std::sync::Arc;
use std::time::{Duration, Instant};

use dh_compiler::{Progress, Workspace};
use dh_engine::{Client, Preferences};
use dh_world::{Replica, Request};
use halcyon::Offscreen;

const BOXES: usize = 100_000;

fn map(height: u8) -> String {
    let records = (0..BOXES).map(|at| {
        let (x, y, z) = (at % 300 * 2, if at == 0 { height } else { 0 }, at / 300 * 2);
        format!(r#"{{ "$type": "boxBrush", "id": "b{at}", "position": [{x}, {y}, {z}] }}"#)
    });
    let records = records.collect::<Vec<_>>().join(",\n");
    format!(r#"{{ "$type": "dh.map", "objects": [{records}] }}"#)
}

/// Prints the frame in which the first box arrives at `height`, and the longest one before it.
fn watch(name: &str, host: &mut Offscreen, client: &mut Client, height: f32) {
    let mut longest = Duration::ZERO;
    loop {
        let began = Instant::now();
        host.frame(client, 1.0 / 60.0);
        let (took, scene) = (began.elapsed(), client.game().scene());
        let first = scene.handle("b0").and_then(|handle| scene.get(handle));
        if first.is_some_and(|it| it.pivot().y == height) {
            return println!("{name}: {took:.1?}, after frames of up to {longest:.1?}");
        }
        longest = longest.max(took);
        std::thread::sleep(Duration::from_millis(16));
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let folder = tempfile::tempdir()?;
    let root = folder.path().join("grid");
    let file = root.join("grid.dh-map");
    fs::create_dir(&root)?;
    fs::write(root.join("pallet.dh"), r#"{ "id": "grid" }"#)?;
    fs::write(&file, map(0))?;
    let workspace = Workspace::new(root.join(".cache"), root.join(".workspace"));
    let source = workspace.locate(&file.to_string_lossy())?;
    let load = || workspace.load(&source, &Progress::new());
    let replica = Replica::local(source.barcode.clone(), Arc::new(load()?.library))?;
    let editor = dh_editor::plug(workspace.clone(), source.clone());
    let mut client = Client::new(replica, Preferences::default()).with_module(editor);
    let mut host = Offscreen::new([1600, 900], 1.0);
    client.run("editor")?;
    for _ in 0..5 {
        host.frame(&mut client, 1.0 / 60.0);
    }
    watch("a frame at rest", &mut host, &mut client, 0.0);

    fs::write(&file, map(1))?;
    client.run("editor.build")?;
    watch("swapped in", &mut host, &mut client, 1.0);

    fs::write(&file, map(2))?;
    let library = load()?.library;
    library.map(&source.barcode)?;
    client.game().send(Request::Revise(Arc::new(library)));
    watch("loaded in the frame", &mut host, &mut client, 2.0);
    Ok(())
}
