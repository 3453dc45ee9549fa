//! Every editor drags a box of its own at 60 Hz, while one after another renames a box that all watch.

use std::fs;
use std::time::{Duration, Instant};

use dh_world::net::Listener;
use dh_world::{Handle, Replica, Request, TICK, line};
use measure::{OURS, Report};
use session::{Outcome, ensure};

const EDITORS: usize = 32;
const FRAMES: usize = 600;
const FRAMES_AN_EDIT: usize = 3;
const WATCHED: &str = "box90";
/// How often the editors look for news between their frames.
const GLANCE: Duration = Duration::from_millis(1);

pub(crate) fn drag(report: &mut Report, scene: &'static str, listener: &Listener) -> Outcome {
    let mut editors = gather(listener)?;
    let (bytes, processor) = (listener.traffic().sent(), listener_seconds()?);
    let began = Instant::now();
    let (mut sent, mut delays): (Vec<Instant>, Vec<f64>) = Default::default();
    for frame in 1..=FRAMES {
        for (index, editor) in editors.iter_mut().enumerate() {
            let handle = box_of(editor, index)?;
            let mut pose = editor
                .scene()
                .get(handle)
                .ok_or("a box is gone")?
                .committed()
                .pose;
            pose.position.y = frame as f32 / 100.0;
            editor.preview(handle, pose);
            editor.update(TICK);
        }
        if frame % FRAMES_AN_EDIT == 1 {
            let editor = &mut editors[sent.len() % EDITORS];
            let edits = line::parse(
                &format!("scene.rename {WATCHED} {}", sent.len() + 1),
                editor.scene(),
            )?;
            sent.push(Instant::now());
            editor.send(Request::edit(edits));
        }
        let next = began + Duration::from_secs_f32(TICK * frame as f32);
        loop {
            editors.iter_mut().for_each(|editor| editor.update(0.0));
            let everywhere = editors.iter().map(renames_seen).min().unwrap_or(0);
            let arrived = sent.get(delays.len()..everywhere).unwrap_or_default();
            delays.extend(arrived.iter().map(|at| at.elapsed().as_secs_f64()));
            if Instant::now() >= next {
                break;
            }
            std::thread::sleep(GLANCE);
        }
    }
    let seconds = began.elapsed().as_secs_f64();
    let processor = listener_seconds()? - processor;

    ensure(
        delays.len() + 2 >= sent.len(),
        "edits did not reach everybody",
    )?;
    let watcher = &editors[0];
    for index in 1..EDITORS {
        let height = watcher
            .scene()
            .get(box_of(watcher, index)?)
            .map(|it| it.pivot().y);
        ensure(
            height > Some(FRAMES as f32 / 110.0),
            "a drag was not shown to the others",
        )?;
    }
    delays.sort_by(f64::total_cmp);
    let ticks_within =
        |share: f64| delays[((delays.len() - 1) as f64 * share).ceil() as usize] / f64::from(TICK);
    report.add(scene, OURS, "frames/s", FRAMES as f64 / seconds);
    report.add(scene, OURS, "server load", processor / seconds);
    report.add(scene, OURS, "ticks, median", ticks_within(0.5));
    report.add(scene, OURS, "ticks, 99%", ticks_within(0.99));
    let bytes = (listener.traffic().sent() - bytes) as f64;
    report.add(
        scene,
        OURS,
        "bytes/s each",
        bytes / seconds / EDITORS as f64,
    );
    Ok(())
}

/// They have all joined, entered the editor and heard of one another.
fn gather(listener: &Listener) -> Outcome<Vec<Replica>> {
    let mut editors: Vec<Replica> = Vec::new();
    for _ in 0..EDITORS {
        let mut editor = crate::join(listener)?;
        editor.send(Request::Editing(true));
        editors.push(editor);
        editors.iter_mut().for_each(|editor| editor.update(0.0));
    }
    for _ in 0..60 {
        std::thread::sleep(Duration::from_secs_f32(TICK));
        editors.iter_mut().for_each(|editor| editor.update(TICK));
    }
    ensure(
        editors.iter().all(Replica::editing),
        "an editor was not let in",
    )?;
    Ok(editors)
}

fn box_of(editor: &Replica, index: usize) -> Outcome<Handle> {
    Ok(editor.scene().find(&format!("box{}", index + 2))?)
}

fn renames_seen(editor: &Replica) -> usize {
    let scene = editor.scene();
    let name = scene.handle(WATCHED).map(|handle| scene.name(handle));
    name.and_then(|name| name.parse().ok()).unwrap_or(0)
}

/// The processor time of the one thread that runs the server and its sockets, as Linux counts it.
fn listener_seconds() -> Outcome<f64> {
    for task in fs::read_dir("/proc/self/task")? {
        let stat = fs::read_to_string(task?.path().join("stat")).unwrap_or_default();
        if let Some((_, fields)) = stat.split_once("(listener) ") {
            let hundredths = fields.split(' ').skip(11).take(2).map(str::parse::<f64>);
            return Ok(hundredths.sum::<Result<f64, _>>()? / 100.0);
        }
    }
    Err("the listener's thread was not found".into())
}
