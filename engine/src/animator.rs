//! Driving an animator by hand, and asking what it plays.

use dh_content::Value;
use dh_content::animator::{self, Animator, Named, ParameterKind};
use dh_content::wiring::Argument;
use dh_world::{ClipPreview, Handle};
use serde_json::json;

use crate::console::queries::Run;
use crate::{Arguments, Game, Outcome, Verb, reply};

pub(crate) const VERBS: &[Verb<Run>] = &[
    Verb {
        name: "animator.play",
        usage: "OBJ STATE [SECONDS]",
        help: "Cuts to a state, or cross-fades to it. It is play, and no edit.",
        run: |game, arguments| {
            let (object, state) = (arguments.object(game.scene())?, arguments.word()?);
            let fade = (!arguments.is_empty()).then(|| arguments.number());
            game.play_state(object, state, fade.transpose()?);
            Ok(None)
        },
    },
    Verb {
        name: "animator.set",
        usage: "OBJ PARAMETER [VALUE]",
        help: "Sets a number or a switch, or pulls a trigger. It is play, and no edit.",
        run: |game, arguments| {
            let (object, parameter) = (arguments.object(game.scene())?, arguments.word()?);
            let value = match arguments.rest().as_str() {
                "" => None,
                word => Some(argument(word)?),
            };
            game.set_parameter(object, parameter, value);
            Ok(None)
        },
    },
    Verb {
        name: "animator.rename",
        usage: "OBJ state|parameter OLD NEW",
        help: "Renames a state or a parameter, with the transitions and wires that name it.",
        run: rename,
    },
    Verb {
        name: "animator.get",
        usage: "OBJ",
        help: "Prints an animator's state, its blend of clips, its parameters and its problems.",
        run: get,
    },
];

impl Game {
    /// The [logic clock](dh_world::Replica::logic_time), which animations are timed by.
    pub fn logic_time(&self) -> f64 {
        self.replica.logic_time()
    }

    /// Asks an animator to cut to a state, or to cross-fade to it in some seconds.
    pub fn play_state(&mut self, object: Handle, state: &str, fade: Option<f32>) {
        let input = fade.map_or(animator::PLAY, |_| animator::FADE);
        let seconds = fade.map(Argument::Number);
        self.call(object, &format!("{input}.{state}"), seconds);
    }

    /// Asks an animator to set a number or a switch, or with no value to pull a trigger.
    pub fn set_parameter(&mut self, object: Handle, parameter: &str, value: Option<Argument>) {
        self.call(object, &format!("{}.{parameter}", animator::SET), value);
    }

    /// Shows a moment of a clip here alone, or with `None` what the animator plays again.
    pub fn preview_clip(&mut self, preview: Option<ClipPreview>) {
        self.replica.preview_clip(preview);
    }
}

fn argument(word: &str) -> Result<Argument, String> {
    let value = Value::parse(word).ok();
    (value.as_ref().and_then(dh_content::FieldType::from_value))
        .ok_or_else(|| format!("`{word}` is not true, false or a number"))
}

fn rename(game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let (object, word) = (arguments.object(game.scene())?, arguments.word()?);
    let mut kinds = [Named::State, Named::Parameter].into_iter();
    let kind = kinds.find(|kind| kind.word() == word);
    let kind = kind.ok_or_else(|| format!("`{word}` is neither `state` nor `parameter`"))?;
    let names = [arguments.word()?, arguments.word()?];
    let edits = game.scene().rename_in_animator(object, kind, names);
    game.edit(edits.map_err(|refusal| refusal.to_string())?);
    Ok(None)
}

fn get(game: &mut Game, arguments: &mut Arguments) -> Outcome {
    let (scene, now) = (game.scene(), game.logic_time());
    let handle = arguments.object(scene)?;
    let object = scene.get(handle).ok_or("it is deleted")?;
    let animator: Animator = object.component().ok_or("it has no animator")?;
    let animation = object.played().animation.clone().unwrap_or_default();
    let blend = animation.weights(now).map(|(it, weight)| {
        json!({ "state": *it.state, "clip": *it.clip, "seconds": it.seconds(now), "weight": weight })
    });
    let values = animator.parameters.iter().zip(&animation.parameters);
    let parameters = values.map(|(parameter, &value)| match parameter.kind {
        ParameterKind::Number => (parameter.name.to_string(), json!(value)),
        _ => (parameter.name.to_string(), json!(value != 0.0)),
    });
    let problems = scene.animator_problems(handle, &animator).into_iter();
    reply(&json!({
        "state": animation.current().map(|it| &*it.state).filter(|it| !it.is_empty()),
        "progress": animation.current().map(|it| it.progress(now)),
        "moving": animation.is_moving(now),
        "blend": blend.collect::<Vec<_>>(),
        "parameters": parameters.collect::<serde_json::Map<_, _>>(),
        "problems": problems.map(|it| it.message).collect::<Vec<_>>(),
    }))
}
