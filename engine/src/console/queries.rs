//! The game's own verbs: preferences, and questions about the world.

use dh_geometry::Aabb;
use dh_world::{Object, Scene};
use glam::{Vec2, Vec3, Vec3Swizzles};
use serde::Serialize;

use super::{Arguments, Outcome, Verb, reply};
use crate::Game;

pub(crate) type Run = fn(&mut Game, &mut Arguments) -> Outcome;

pub(crate) const VERBS: &[Verb<Run>] = &[
    Verb {
        name: "echo",
        usage: "TEXT…",
        help: "Prints the text.",
        run: |_, arguments| reply(&arguments.rest()),
    },
    Verb {
        name: "get",
        usage: "KEY",
        help: "Prints a preference.",
        run: |game, arguments| reply(&game.preferences.value(arguments.word()?)?),
    },
    Verb {
        name: "set",
        usage: "KEY VALUE…",
        help: "Stores a preference, clamped to its range.",
        run: |game, arguments| {
            let key = arguments.word()?;
            let value = format!("{} {}", arguments.word()?, arguments.rest());
            game.preferences
                .set_typed(key, value.trim_end())
                .map(|()| None)
        },
    },
    Verb {
        name: "preferences",
        usage: "",
        help: "Prints every preference, with its value and its meaning.",
        run: |game, _| {
            let described = game.preferences.declarations().into_iter().map(|declaration| {
                let value = game.preferences.value(declaration.key()).ok();
                serde_json::json!({ "key": declaration.key(), "value": value, "help": declaration.doc() })
            });
            reply(&described.collect::<Vec<serde_json::Value>>())
        },
    },
    Verb {
        name: "scene.get",
        usage: "OBJ",
        help: "Prints an object: its pose as the file would hold it, its bounds and its components.",
        run: |game, arguments| {
            let scene = game.scene();
            let object = scene.get(arguments.object(scene)?);
            reply(&object.map(|object| Details::of(object, scene)))
        },
    },
    Verb {
        name: "scene.posed",
        usage: "OBJ",
        help: "Prints where a bone or any object stands in the world now, and its blendshapes' weights.",
        run: super::rigs::posed,
    },
    Verb {
        name: "scene.clips",
        usage: "OBJ",
        help: "Prints the name and the seconds of each of an instance's clips.",
        run: super::rigs::clips,
    },
    Verb {
        name: "scene.volume",
        usage: "OBJ",
        help: "Prints a box's or a brush's volume in cubic metres.",
        run: |game, arguments| {
            let brush = game.scene().brush(arguments.object(game.scene())?);
            reply(&dh_geometry::solid::tidy(
                brush.map_err(|refusal| refusal.to_string())?.volume(),
            ))
        },
    },
    Verb {
        name: "scene.faces",
        usage: "OBJ [FACES]",
        help: "Prints each face of a box or a brush: its place in the world, its slot, its alignment and its corners' UVs.",
        run: faces,
    },
    Verb {
        name: "scene.list",
        usage: "",
        help: "Prints every record and part, in authored order.",
        run: |game, _| {
            let objects = game.scene().objects().map(|(_, object)| Summary {
                id: object.id().as_str(),
                name: object.name(),
                kind: object.kind().as_str(),
            });
            reply(&objects.collect::<Vec<Summary>>())
        },
    },
    Verb {
        name: "scene.stats",
        usage: "",
        help: "Prints the objects, triangles and bounds of the enabled geometry.",
        run: |game, _| {
            let stats = game.scene().stats();
            reply(&Totals {
                objects: stats.objects,
                triangles: stats.triangles,
                bounds: stats.bounds,
            })
        },
    },
    Verb {
        name: "terrain.height",
        usage: "OBJ x z",
        help: "Prints a terrain's height in the world over a place, or null off its edge.",
        run: |game, arguments| reply(&on_terrain(game.scene(), arguments)?.1.map(|it| it.y)),
    },
    Verb {
        name: "terrain.weights",
        usage: "OBJ x z",
        help: "Prints how much of each of a terrain's four materials shows at a place, or null.",
        run: |game, arguments| {
            let (object, point) = on_terrain(game.scene(), arguments)?;
            let local = point.map(|it| object.world().inverse().transform_point3(it).xz());
            reply(&local.and_then(|it| object.ground()?.field.weights_at(it)))
        },
    },
    Verb {
        name: "voxel.stats",
        usage: "OBJ",
        help: "Prints how many filled cells, grids, regions and chunks a voxel volume has, and how many are damaged.",
        run: crate::voxels::stats,
    },
    Verb {
        name: "lightmap.sample",
        usage: "x y z nx ny nz",
        help: "Prints the lightmap's irradiance at a point of a surface with that normal.",
        run: |game, arguments| {
            let (point, normal) = (arguments.vector()?, arguments.vector()?);
            reply(&game.scene().sample_lightmap(point, normal)?)
        },
    },
    Verb {
        name: "probes.sample",
        usage: "x y z nx ny nz",
        help: "Prints the light probes' irradiance at a point, on a surface with that normal.",
        run: |game, arguments| {
            let (point, normal) = (arguments.vector()?, arguments.vector()?);
            reply(&game.scene().sample_probes(point, normal)?)
        },
    },
    Verb {
        name: "water.sample",
        usage: "x y z",
        help: "Prints the water that a point is in or over, as it is now, or null.",
        run: |game, arguments| {
            let (scene, time) = (game.scene(), game.replica.water_time());
            let column = game.replica.waters().column(scene, arguments.vector()?);
            reply(&column.map(|column| {
                let now = column.at(time);
                Sampled {
                    id: scene.id(column.object).as_str(),
                    level: column.level,
                    depth: column.depth,
                    flow: Vec3::new(column.flow.x, 0.0, column.flow.y),
                    density: column.density,
                    time,
                    surface: now.surface,
                    immersion: now.immersion,
                    normal: now.normal,
                    velocity: now.velocity,
                }
            }))
        },
    },
    Verb {
        name: "water.counts",
        usage: "",
        help: "Prints how many zones, bodies and volumes of water there are, and how many are at fault.",
        run: |game, _| reply(&game.replica.waters().counts()),
    },
    Verb {
        name: "pawn.get",
        usage: "",
        help: "Prints where your body's feet and eye are.",
        run: |game, _| {
            let pawn = game.replica.pawn();
            reply(&Body {
                feet: pawn.feet,
                eye: pawn.eye,
            })
        },
    },
    Verb {
        name: "camera.project",
        usage: "x y z",
        help: "Prints the window pixel that shows a point, or null when it is behind the eye.",
        run: |game, arguments| reply(&game.view.window_pixel(arguments.vector()?)),
    },
];

/// The terrain that `OBJ x z` names, and its point there.
fn on_terrain<'a>(
    scene: &'a Scene,
    arguments: &mut Arguments,
) -> Result<(&'a Object, Option<Vec3>), String> {
    let handle = arguments.object(scene)?;
    let object = scene.get(handle).filter(|it| it.ground().is_some());
    let object = object.ok_or_else(|| format!("{}: it is not a terrain", scene.id(handle)))?;
    let place = Vec2::new(arguments.number()?, arguments.number()?);
    Ok((object, object.ground_at(place)))
}

#[derive(Serialize)]
struct Summary<'a> {
    id: &'a str,
    name: &'a str,
    kind: &'a str,
}

#[derive(Serialize)]
struct Totals {
    objects: usize,
    triangles: usize,
    bounds: Option<Aabb>,
}

#[derive(Serialize)]
struct Sampled<'a> {
    id: &'a str,
    level: f32,
    depth: f32,
    flow: Vec3,
    density: f32,
    time: f64,
    surface: f32,
    immersion: f32,
    normal: Vec3,
    velocity: Vec3,
}

#[derive(Serialize)]
struct Body {
    feet: Vec3,
    eye: Vec3,
}

#[derive(Serialize)]
struct Details<'a> {
    id: &'a str,
    name: &'a str,
    parent: Option<&'a str>,
    enabled: bool,
    locked: bool,
    position: Vec3,
    rotation: Vec3,
    scale: Vec3,
    bounds: Option<Aabb>,
    components: Vec<serde_json::Value>,
}

impl<'a> Details<'a> {
    fn of(object: &'a Object, scene: &'a Scene) -> Self {
        let properties = object.properties();
        let parent = object.parent().and_then(|parent| scene.get(parent));
        Self {
            id: object.id().as_str(),
            name: object.name(),
            parent: parent.map(|parent| parent.id().as_str()),
            enabled: object.is_on(),
            locked: properties.locked,
            position: properties.pose.position,
            rotation: properties.pose.rotation,
            scale: properties.pose.scale,
            bounds: object.bounds(),
            components: object
                .components()
                .iter()
                .map(|component| scene.library().registry().resolved(component))
                .collect(),
        }
    }
}

fn faces(game: &mut Game, arguments: &mut Arguments) -> Outcome {
    use dh_geometry::solid::tidy;
    let brush = game.scene().brush(arguments.object(game.scene())?);
    let brush = brush.map_err(|refusal| refusal.to_string())?;
    let word = match arguments.is_empty() {
        true => "all",
        false => arguments.word()?,
    };
    let describe = |index: usize| {
        let face = &brush.faces()[index];
        let (normal, alignment) = (face.plane.normal(), face.data.alignment);
        let (corners, projection) = (brush.polygon(index), alignment.projection(normal));
        let uvs = corners.clone().map(|it| projection.uv(it).map(tidy));
        serde_json::json!({
            "face": index,
            "normal": normal.map(tidy),
            "material": face.data.material.as_deref(),
            "shift": alignment.shift,
            "scale": alignment.scale,
            "rotation": alignment.rotation,
            "axes": alignment.axes,
            "corners": Vec::from_iter(corners.map(|it| it.map(tidy))),
            "uvs": Vec::from_iter(uvs),
        })
    };
    let named = dh_world::line::faces_named(&brush, word)?;
    reply(&Vec::from_iter(named.into_iter().map(describe)))
}
