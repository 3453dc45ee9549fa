//! What each of the animator's windows is lent: whose animator it shows, and the way to change it.

use std::rc::Rc;

use dh_content::animator::{Animator, Named, Place};
use dh_content::{Described, Fields, Property, Value};
use dh_engine::{Game, Notice};
use dh_world::{Animation, Edit, Handle, Object, Scene};
use halcyon::{
    Align, Button, EditResponse, GraphItem, GraphState, Justify, Label, Style, TextField, Ui,
};

use super::Desk;
use super::chart::{Chart, Meaning};
use crate::editor::Editor;
use crate::history::{Act, History};
use crate::inspector::rows::notes;

/// One frame of one window.
pub(super) struct Panel<'a> {
    pub desk: &'a mut Desk,
    pub game: &'a mut Game,
    history: &'a mut History,
    pub to_raise: &'a mut Option<&'static str>,
    /// As the frame began, so that its indices hold throughout.
    pub chart: &'a Chart,
    pub may_edit: bool,
}

/// The nearest object at or above this one that has an animator, or else that could play clips.
fn owner(scene: &Scene, handle: Handle) -> Option<Handle> {
    let carriers = std::iter::successors(Some(handle), |&it| scene.carrier(it));
    let animated =
        (carriers.clone()).find(|&it| scene.get(it).is_some_and(Object::carries::<Animator>));
    animated.or_else(|| {
        carriers
            .into_iter()
            .find(|&it| !scene.playable(it).is_empty())
    })
}

impl Desk {
    /// Reads the object's animator if it may have changed. Until the server has answered, the chart
    /// stays as this session has made it.
    fn follow(&mut self, object: Option<Handle>, game: &Game) {
        let scene = game.scene();
        let is_same = self.chart.as_ref().map(|it| it.object) == object;
        let versions = Some([scene.edit_version(), scene.assets().version()]);
        if is_same && (self.versions == versions || game.awaited().is_some()) {
            return;
        }
        if !is_same && self.chart.take().is_some() {
            (self.graph, self.preview) = (GraphState::default(), None);
        }
        self.versions = versions;
        match object.and_then(|it| Some((it, scene.get(it)?.component()?))) {
            Some((object, animator)) => self.adopt(Chart::new(scene, object, animator)),
            None => self.chart = None,
        }
    }

    fn adopt(&mut self, chart: Chart) {
        let kept = self.chart.iter().flat_map(|older| {
            (self.graph.selection().iter()).filter_map(|&item| chart.find(item, older))
        });
        let kept: Vec<_> = kept.collect();
        self.graph.select(kept);
        self.chart = Some(Rc::new(chart));
    }
}

impl Panel<'_> {
    pub(super) fn show(
        ui: &mut Ui,
        editor: &mut Editor,
        game: &mut Game,
        content: fn(&mut Ui, &mut Panel),
    ) {
        let (desk, scene) = (&mut editor.animator, game.scene());
        let selected = editor.selection.active().and_then(|it| owner(scene, it));
        desk.follow(selected.or(desk.chart.as_ref().map(|it| it.object)), game);
        let Some(chart) = desk.chart.clone() else {
            return offer(ui, selected, &mut editor.history, game);
        };
        let mut panel = Panel {
            may_edit: game.authority().may_edit().is_ok(),
            desk,
            game,
            history: &mut editor.history,
            to_raise: &mut editor.to_raise,
            chart: &chart,
        };
        ui.scope(chart.object, |ui| content(ui, &mut panel));
    }

    /// What the animator is playing.
    pub(super) fn live(&self) -> Option<&Animation> {
        let object = self.game.scene().get(self.chart.object)?;
        object.played().animation.as_deref()
    }

    /// What the graph has selected, if that is one thing.
    pub(super) fn only(&self) -> Option<Meaning> {
        let &[item] = self.desk.graph.selection() else {
            return None;
        };
        // After a change in this frame, the selection is of the next chart.
        let is_current =
            (self.desk.chart.as_deref()).is_some_and(|it| std::ptr::eq(it, self.chart));
        is_current.then(|| self.chart.meaning(item))
    }

    /// Changes the animator, as one entry of the history. The indices are those of [`Self::chart`].
    pub(super) fn change(&mut self, label: &str, change: impl FnOnce(&mut Animator)) {
        let Chart {
            object, animator, ..
        } = self.chart;
        let mut changed = animator.clone();
        change(&mut changed);
        let edits = self
            .game
            .scene()
            .restate_animator(*object, [animator, &changed]);
        self.send(label, edits, changed);
    }

    /// The same for a control that is dragged. All the steps of one drag are one entry.
    pub(super) fn scrub(
        &mut self,
        label: &str,
        control: &EditResponse<f64>,
        set: impl FnOnce(&mut Animator, f32),
    ) {
        let is_over = control.committed().is_some();
        if control.cancelled() {
            if std::mem::take(&mut self.desk.is_scrubbing) {
                self.history.cancel_gesture(self.game);
            }
            return;
        }
        if control.began() && !is_over {
            self.history.begin_gesture(self.game);
            self.history.name_gesture(Act::named(label));
            self.desk.is_scrubbing = true;
        }
        if let Some(value) = control
            .changed()
            .map(|it| it as f32)
            .filter(|it| it.is_finite())
        {
            self.change(label, |animator| set(animator, value));
        }
        if is_over && std::mem::take(&mut self.desk.is_scrubbing) {
            self.history.end_gesture(self.game);
        }
    }

    /// Makes these the graph's selection. After a change, the indices are the new ones.
    pub(super) fn select(&mut self, items: impl IntoIterator<Item = GraphItem>) {
        self.desk.graph.select(items);
    }

    /// The field of a state's or a parameter's name.
    pub(super) fn name_field(
        &mut self,
        ui: &mut Ui,
        label: &str,
        item: (Named, usize),
        name: &str,
    ) {
        let takes_caret = self.desk.to_name.take_if(|it| *it == item).is_some();
        let field = TextField::new(name).label(label).select_all_on_focus();
        let style = Style::new().min_width(40.0).grow(1.0);
        let field = ui.add(field.focus(takes_caret).style(style));
        let Some(new) = field.committed().map(str::trim).filter(|new| *new != name) else {
            return;
        };
        let (kind, mut renamed) = (item.0, self.chart.animator.clone());
        let edits = renamed.rename(kind, name, new).and_then(|()| {
            let edits =
                (self.game.scene()).rename_in_animator(self.chart.object, kind, [name, new]);
            edits.map_err(|refusal| refusal.to_string())
        });
        match edits {
            Ok(edits) => self.send(&format!("Rename {name} to {new}"), edits, renamed),
            Err(why) => (self.game).notify(Notice::Warning, format!("Not renamed: {why}")),
        }
    }

    pub(super) fn problems(&self, ui: &mut Ui, place: Place) {
        (self.chart.problems_at(place)).for_each(|message| warning(ui, message));
    }

    fn send(&mut self, label: &str, edits: Vec<Edit>, animator: Animator) {
        if edits.is_empty() {
            return;
        }
        self.history.perform(Act::named(label), edits, self.game);
        (self.desk).adopt(Chart::new(self.game.scene(), self.chart.object, animator));
        self.desk.versions = None;
    }
}

/// A problem, as a sentence.
pub(super) fn warning(ui: &mut Ui, message: &str) {
    let mut rest = message.chars();
    let first = rest.next().unwrap_or(' ').to_uppercase();
    notes::warning(ui, format_args!("{first}{}.", rest.as_str()));
}

/// What a window shows while it has no animator. `model` could be given one.
fn offer(ui: &mut Ui, model: Option<Handle>, history: &mut History, game: &mut Game) {
    let middle = Style::column().grow(1.0).gap(4.0).justify(Justify::Center);
    ui.container(middle.padding(10.0), |ui| {
        let words = model.map_or(
            "Select an animated model.",
            |_| "This model has no animator.",
        );
        ui.add(Label::new(words).dim().wrap().align(Align::Center));
        let Some(model) = model else {
            return;
        };
        let button = Button::new("Add Animator").enabled(game.authority().may_edit().is_ok());
        let line = Style::row().justify(Justify::Center);
        if ui.container(line, |ui| ui.add(button).clicked()) {
            let edit = Edit::Set {
                object: game.scene().id(model).clone(),
                property: Property::Component(Animator::KIND.into()),
                value: Some(Value::Object(Fields::new())),
            };
            history.perform(Act::named("Add Animator"), vec![edit], game);
        }
    });
}
