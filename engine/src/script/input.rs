//! The verbs that stand in for a person: real input events, time, and a look at the screen.

use glam::Vec2;
use halcyon::{Chord, Event, Key, PointerButton, Touch, TouchPhase};
use serde::Serialize;

use super::{FRAME, Script, Subject};
use crate::console::suggestion;
use crate::pad::{CONTROLS, PadEvent};
use crate::{Arguments, Outcome, Verb, reply};

/// A `wait` past this is taken for a mistake.
const LONGEST_WAIT: f32 = 3600.0;

type Run = fn(&mut Script, &mut Arguments) -> Outcome;

pub(super) const VERBS: &[Verb<Run>] = &[
    Verb {
        name: "input.move",
        usage: "x y",
        help: "Moves the pointer to a window pixel.",
        run: |script, arguments| {
            let pixel = Vec2::new(arguments.number()?, arguments.number()?);
            script.send(Event::PointerMoved(pixel / script.host.scale()));
            Ok(None)
        },
    },
    Verb {
        name: "input.down",
        usage: "BUTTON",
        help: "Holds left, right, middle or a key.",
        run: |script, arguments| hold(script, arguments.word()?, true),
    },
    Verb {
        name: "input.up",
        usage: "BUTTON",
        help: "Lets go of a button or a key.",
        run: |script, arguments| hold(script, arguments.word()?, false),
    },
    Verb {
        name: "input.wheel",
        usage: "N",
        help: "Turns the wheel by that many notches, away from you when positive.",
        run: |script, arguments| {
            script.send(Event::Wheel(Vec2::Y * arguments.number()?));
            Ok(None)
        },
    },
    Verb {
        name: "input.drop",
        usage: "FILE…",
        help: "Lets go of files from the desktop where the pointer is.",
        run: |script, arguments| {
            let mut files = vec![arguments.word()?.into()];
            while !arguments.is_empty() {
                files.push(arguments.word()?.into());
            }
            for file in files {
                script.host.send(Event::FileDropped(file));
            }
            script.frame(super::FRAME);
            Ok(None)
        },
    },
    Verb {
        name: "input.key",
        usage: "CHORD",
        help: "Presses and releases a chord, such as f2 or ctrl+z.",
        run: |script, arguments| press(script, arguments.word()?),
    },
    Verb {
        name: "input.text",
        usage: "TEXT…",
        help: "Types text.",
        run: |script, arguments| {
            script.send(Event::Text(arguments.rest()));
            Ok(None)
        },
    },
    Verb {
        name: "input.touch",
        usage: "PHASE FINGER x y",
        help: "Puts a numbered finger down on a window pixel, or does move, up or cancel with it.",
        run: touch,
    },
    Verb {
        name: "input.pad",
        usage: "CONTROL [VALUE]",
        help: "Holds a gamepad's control, such as leftY or rightTrigger, at a value; or says unplug.",
        run: pad,
    },
    Verb {
        name: "input.focus",
        usage: "on|off",
        help: "Gives the window the keyboard, or takes it away as switching programs does.",
        run: |script, arguments| {
            script.send(Event::WindowFocus(match arguments.word()? {
                "on" => true,
                "off" => false,
                word => return Err(format!("`{word}` is not on or off")),
            }));
            Ok(None)
        },
    },
    Verb {
        name: "ui.click",
        usage: "LABEL…",
        help: "Clicks the topmost visible widget with that label.",
        run: |script, arguments| click(script, &arguments.rest()),
    },
    Verb {
        name: "ui.tree",
        usage: "",
        help: "Prints the visible widgets.",
        run: |script, _| tree(script),
    },
    Verb {
        name: "wait",
        usage: "SECONDS",
        help: "Runs frames for that much session time.",
        run: |script, arguments| wait(script, duration(arguments)?),
    },
    Verb {
        name: "stall",
        usage: "SECONDS",
        help: "Runs one frame that takes that much session time.",
        run: |script, arguments| {
            script.frame(duration(arguments)?);
            Ok(None)
        },
    },
    Verb {
        name: "capture",
        usage: "FILE.png",
        help: "Writes a picture of the whole window.",
        run: |script, arguments| capture_finished(script, arguments.word()?),
    },
];

fn hold(script: &mut Script, name: &str, pressed: bool) -> Outcome {
    let button = |button| Event::Button { button, pressed };
    if let Some(modifier) = Key::from_name(name).and_then(Key::modifier) {
        let held = script.host.ui().input().modifiers();
        script
            .host
            .send(Event::Modifiers(held.with(modifier, pressed)));
    }
    script.send(match name {
        "left" => button(PointerButton::Primary),
        "right" => button(PointerButton::Secondary),
        "middle" => button(PointerButton::Middle),
        _ => key(
            Key::from_name(name)
                .ok_or_else(|| format!("`{name}` is not left, right, middle or a key"))?,
            pressed,
        ),
    });
    Ok(None)
}

fn press(script: &mut Script, chord: &str) -> Outcome {
    let chord = chord.parse::<Chord>().map_err(|error| error.to_string())?;
    let held = script.host.ui().input().modifiers();
    script.host.send(Event::Modifiers(held | chord.modifiers));
    script.send(key(chord.key, true));
    script.host.send(key(chord.key, false));
    script.host.send(Event::Modifiers(held));
    Ok(None)
}

fn key(key: Key, pressed: bool) -> Event {
    Event::Key {
        key,
        pressed,
        repeat: false,
    }
}

fn touch(script: &mut Script, arguments: &mut Arguments) -> Outcome {
    let phase = match arguments.word()? {
        "down" => TouchPhase::Started,
        "move" => TouchPhase::Moved,
        "up" => TouchPhase::Ended,
        "cancel" => TouchPhase::Cancelled,
        word => return Err(format!("`{word}` is not down, move, up or cancel")),
    };
    let finger = arguments.word()?;
    let finger = (finger.parse()).map_err(|_| format!("`{finger}` is not a finger's number"))?;
    let position = Vec2::new(arguments.number()?, arguments.number()?) / script.host.scale();
    script.send(Event::Touch(Touch {
        finger,
        phase,
        position,
    }));
    Ok(None)
}

fn pad(script: &mut Script, arguments: &mut Arguments) -> Outcome {
    let name = arguments.word()?;
    let event = match CONTROLS.iter().find(|(known, _)| *known == name) {
        Some(&(_, control)) => PadEvent::Moved(control, arguments.number()?),
        None if name == "unplug" => PadEvent::Unplugged,
        None => {
            let known = CONTROLS.map(|(known, _)| known).join(", ");
            return Err(format!("`{name}` is not {known} or unplug"));
        }
    };
    let Subject::Game(client) = &mut script.subject else {
        return Err("only a game reads the gamepad".to_owned());
    };
    client.game().pad_inbox.send(event);
    script.frame(FRAME);
    Ok(None)
}

fn click(script: &mut Script, label: &str) -> Outcome {
    let ui = script.host.ui();
    let Some(widget) = ui.find(label) else {
        let hint = suggestion(label, ui.widgets().map(|widget| widget.label));
        return Err(format!("no visible widget is labelled `{label}`{hint}"));
    };
    script.send(Event::PointerMoved(widget.rect.center() * ui.zoom()));
    hold(script, "left", true)?;
    hold(script, "left", false)
}

fn tree(script: &Script) -> Outcome {
    #[derive(Serialize)]
    struct Widget<'a> {
        role: &'a str,
        label: &'a str,
        value: &'a str,
        rect: [f32; 4],
        enabled: bool,
    }
    let widgets = script.host.ui().widgets().map(|widget| {
        let (corner, size) = (
            widget.rect.min * script.host.ui().scale(),
            widget.rect.size() * script.host.ui().scale(),
        );
        Widget {
            role: widget.role.name(),
            label: widget.label,
            value: widget.value,
            rect: [corner.x, corner.y, size.x, size.y],
            enabled: widget.enabled,
        }
    });
    reply(&widgets.collect::<Vec<Widget>>())
}

fn duration(arguments: &mut Arguments) -> Result<f64, String> {
    let seconds = arguments.number()?;
    if !(0.0..=LONGEST_WAIT).contains(&seconds) {
        let verb = arguments.verb();
        return Err(format!(
            "{verb} takes 0 to {LONGEST_WAIT} seconds, not {seconds}"
        ));
    }
    Ok(seconds.into())
}

fn wait(script: &mut Script, seconds: f64) -> Outcome {
    if script.is_networked() {
        let began = std::time::Instant::now();
        while began.elapsed().as_secs_f64() < seconds {
            script.frame(FRAME);
        }
        return Ok(None);
    }
    let frames = (seconds / FRAME).ceil();
    for _ in 0..frames as u32 {
        script.frame(seconds / frames);
    }
    Ok(None)
}

/// Finishes the module's pictures first, since nothing has been drawn for them.
fn capture_finished(script: &mut Script, file: &str) -> Outcome {
    while script.subject.awaits_render() {
        let drawn = script.host.draw(script.subject.app());
        drawn.map_err(|error| error.to_string())?;
        script.settle();
    }
    capture(script, file)
}

pub(super) fn capture(script: &mut Script, file: &str) -> Outcome {
    let picture = script
        .host
        .capture(script.subject.app())
        .map_err(|error| error.to_string())?;
    let written = picture.save_with_format(file, image::ImageFormat::Png);
    written
        .map(|()| None)
        .map_err(|error| format!("{file}: {error}"))
}
