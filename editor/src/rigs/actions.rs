//! Show bones, Reset Pose, Look From Eye and Set View Position.

use dh_content::{Described, HumanBone, Property, Skeleton};
use dh_engine::{Arguments, Game, Outcome};
use dh_geometry::{Camera, Pose};
use dh_world::{Edit, FieldAddress, Handle, Object, Scene};
use glam::Vec3;

use crate::actions::{Action, Obstacle};
use crate::editing::needs_authority;
use crate::editor::Editor;
use crate::history::Act;
use crate::viewport::manipulators::FieldPoint;
use crate::viewport::markers::SHOWS_BONES;

const NO_PREFAB: &str = "A view position is set in its prefab's tab";
const NO_RIG: &str = "Select one object that has a Rig card";

pub(crate) const VIEW_POSITION: FieldPoint = FieldPoint {
    kind: Skeleton::KIND,
    path: "viewPosition",
    frame: Object::world,
};

pub(super) const SHOW_BONES: Action = Action {
    verb: "rig.showBones",
    label: "Show bones",
    help: "Switches the dots on the bones of a selected rig.",
    checked: Some(|_, game| game.preferences.on(&SHOWS_BONES)),
    run: |_, game| crate::actions::view::flip(game, &SHOWS_BONES),
    ..Action::PLAIN
};

pub(super) const RESET_POSE: Action = Action {
    verb: "rig.resetPose",
    label: "Reset Pose",
    help: "Puts the selected bones and all under them back at rest, or every bone of a selected rig.",
    obstacle: |editor, game| {
        let mut members = editor.selection.members().iter();
        let has_rig = members.any(|&it| game.scene().armature(it).is_some());
        needs_authority(editor, game)
            .or((!has_rig).then_some(Obstacle::Refused("Select a rig or a bone")))
    },
    run: |editor, game| {
        let scene = game.scene();
        let members = editor.selection.members().iter();
        let mut joints = Vec::from_iter(members.flat_map(|&it| posed_under(scene, it)));
        joints.sort_unstable();
        joints.dedup();
        let edits = joints.into_iter().flat_map(|joint| {
            [Property::Position, Property::Rotation, Property::Scale].map(|property| Edit::Set {
                object: scene.id(joint).clone(),
                property,
                value: None,
            })
        });
        let edits: Vec<Edit> = edits.collect();
        if !edits.is_empty() {
            let act = Act::named("Reset Pose");
            editor.history.perform(act, edits, game);
        }
    },
    ..Action::PLAIN
};

pub(super) const LOOK_FROM_EYE: Action = Action {
    verb: "rig.lookFromEye",
    label: "Look From Eye",
    help: "Glides the camera to the rig's view position, facing the way that the rig does.",
    obstacle: |editor, game| {
        selected_rig(editor, game)
            .is_none()
            .then_some(Obstacle::Refused(NO_RIG))
    },
    run: |editor, game| {
        if let Some(view) = selected_rig(editor, game).and_then(|it| view_of(game.scene(), it)) {
            (editor.viewport.navigation.camera).glide_to(view.eye, view.rotation);
        }
    },
    ..Action::PLAIN
};

pub(super) const SET_VIEW_POSITION: Action = Action {
    verb: "prefab.setViewPosition",
    label: "Set View Position",
    help: "Stands the move handles on the rig's eye, or back on the rig.",
    checked: Some(|editor, _| is_setting_view(editor)),
    obstacle: |editor, game| {
        let reason = match editor.map.is_prefab() {
            true => selected_rig(editor, game).is_none().then_some(NO_RIG),
            false => Some(NO_PREFAB),
        };
        needs_authority(editor, game).or(reason.map(Obstacle::Refused))
    },
    run: toggle,
    ..Action::PLAIN
};

pub(super) const END_VIEW_POSITION: Action = Action {
    verb: "prefab.endViewPosition",
    label: "Done",
    help: "Ends Set View Position, and stands the handles back on the rig.",
    checked: Some(|editor, _| is_setting_view(editor)),
    obstacle: |editor, _| {
        (!is_setting_view(editor)).then_some(Obstacle::Idle("No view position is being set"))
    },
    run: toggle,
    ..Action::PLAIN
};

pub(super) fn is_setting_view(editor: &Editor) -> bool {
    editor.viewport.manipulator.point.is_on(&VIEW_POSITION)
}

pub(super) fn state_view_position(
    editor: &mut Editor,
    game: &mut Game,
    arguments: &mut Arguments,
) -> Outcome {
    let scene = game.scene();
    let (rig, point) = (arguments.object(scene)?, arguments.vector()?);
    if !editor.map.is_prefab() {
        return Err(format!("{NO_PREFAB}; open that with prefab.open"));
    }
    if !is_rig(scene, rig) {
        return Err(format!("{} has no {}", scene.name(rig), Skeleton::KIND));
    }
    let address = FieldAddress::new(Some(rig), VIEW_POSITION.kind, VIEW_POSITION.path);
    let edit = address.edit(scene, Some(point.into()));
    game.edit(vec![edit]);
    Ok(None)
}

fn toggle(editor: &mut Editor, _: &mut Game) {
    (editor.viewport.manipulator).toggle_point(&editor.selection, &VIEW_POSITION);
}

fn selected_rig(editor: &Editor, game: &Game) -> Option<Handle> {
    match *editor.selection.members() {
        [only] => is_rig(game.scene(), only).then_some(only),
        _ => None,
    }
}

/// Models face either way along Z, so the legs say where ahead is.
fn view_of(scene: &Scene, rig: Handle) -> Option<Camera> {
    let (object, humanoid) = (scene.get(rig)?, scene.humanoid(rig));
    let eye = (object.world()).transform_point3(object.component::<Skeleton>()?.view_position);
    let place = |role| {
        Some(
            scene
                .get(humanoid.mapped().find(|it| it.0 == role)?.1)?
                .pivot(),
        )
    };
    let legs = place(HumanBone::LeftUpperLeg).zip(place(HumanBone::RightUpperLeg));
    let handedness = object.world().matrix3.determinant().signum();
    let ahead =
        legs.and_then(|(left, right)| Vec3::Y.cross((right - left) * handedness).try_normalize());
    let ahead = ahead.unwrap_or(object.world().transform_vector3(Vec3::NEG_Z));
    Some(Camera::looking(eye, eye + ahead))
}

fn is_rig(scene: &Scene, handle: Handle) -> bool {
    scene.get(handle).is_some_and(Object::carries::<Skeleton>)
}

/// The joints that are off their rest: a bone and those under it, or all of anything else's rig.
fn posed_under(scene: &Scene, member: Handle) -> Vec<Handle> {
    let mut joints = (scene.armature(member)).map_or(Vec::new(), |it| scene.joints(it));
    if joints.contains(&member) {
        joints.retain(|&it| it == member || scene.hangs_from(it).any(|above| above == member));
    }
    joints.retain(|&it| (scene.get(it)).is_some_and(|it| it.committed().pose != Pose::IDENTITY));
    joints
}
