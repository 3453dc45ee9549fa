//! The built-in shapes of blocks that are no cubes, as a few boxes each.

use super::colors::has_any;

/// A box, in sixteenths of its cell.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(super) struct Part {
    pub(super) low: [u8; 3],
    pub(super) high: [u8; 3],
    /// In place of its block's.
    pub(super) color: Option<[u8; 4]>,
}

pub(super) enum Form {
    Cube,
    /// A cube that stops nobody.
    Fluid,
    /// It is known not to be a cube, and is drawn as one.
    Unknown,
    Solid(Vec<Part>),
    Passable(Vec<Part>),
}

const STALK: [u8; 4] = [0x55, 0x8f, 0x36, 255];
const STICK: [u8; 4] = [0x6b, 0x52, 0x33, 255];
const SIDES: [&str; 4] = ["north", "east", "south", "west"];

const UNSEEN: [&str; 5] = ["air", "barrier", "light", "structure_void", "moving_piston"];
const FLOWERS: &str = "poppy dandelion tulip cornflower orchid allium bluet daisy lily_of_the_valley \
    rose lilac peony sunflower torchflower pitcher eyeblossom mushroom fungus dripleaf azalea flower";
const TUFTS: &str = "grass fern bush sapling propagule seagrass roots sprouts wheat carrots potatoes \
    beetroots nether_wart coral fire melon_stem pumpkin_stem sea_pickle bud cluster cobweb";
const STALKS: &str = "sugar_cane kelp vines chain rod pointed_dripstone dripleaf_stem banner";
const MATS: &str =
    "rail plate lily_pad petals wildflowers leaf_litter wire tripwire repeater comparator";
const TRINKETS: &str = "button lever candle pot potted skull head cocoa egg blossom";
const UNSHAPED: &str = "chest anvil cauldron hopper bell lectern grindstone stonecutter brewing_stand \
    enchanting_table composter scaffolding conduit end_portal_frame chorus_plant";

pub(super) fn of(name: &str, state: &str) -> Form {
    let (is, value) = (|words| has_any(name, words), |key| value_of(state, key));
    let last = name.rsplit('_').next().unwrap_or(name);
    let facing = SIDES.iter().position(|it| *it == value("facing"));
    let facing = facing.unwrap_or(0);
    let (is_top, is_open) = (value("half") == "top", value("open") == "true");
    let layer = |low, high| part([0, low, 0], [16, high, 16]);
    let post = |half: u8, high| part([8 - half, 0, 8 - half], [8 + half, high, 8 + half]);
    let sheet = |depth, side| turned(part([0; 3], [16, 16, depth]), side);
    let joined = || (0..4).filter(move |&it| !["", "false", "none"].contains(&value(SIDES[it])));
    let railing = |middle: Part, half: u8, [low, high]: [u8; 2]| {
        let arm = part([8 - half, low, 0], [8 + half, high, middle.low[2]]);
        let arms = joined().map(|side| turned(arm, side));
        Form::Solid(arms.chain([middle]).collect())
    };
    let colored = |part: Part, color| Part {
        color: Some(color),
        ..part
    };
    match (name, last) {
        _ if UNSEEN.contains(&name) => Form::Passable(Vec::new()),
        ("water" | "lava" | "bubble_column" | "nether_portal" | "powder_snow", _) => Form::Fluid,
        ("sea_lantern" | "jack_o_lantern" | "mushroom_stem" | "grass_path", _) => Form::Cube,
        (_, "block" | "leaves" | "planks") => Form::Cube,
        ("mangrove_roots" | "muddy_mangrove_roots", _) => Form::Cube,
        (_, "slab") => match value("type") {
            "double" => Form::Cube,
            "top" => Form::Solid(vec![layer(8, 16)]),
            _ => Form::Solid(vec![layer(0, 8)]),
        },
        (_, "stairs") => {
            let (base, step) = if is_top { (8, 0) } else { (0, 8) };
            let step = turned(part([0, step, 0], [16, step + 8, 8]), facing);
            Form::Solid(vec![layer(base, base + 8), step])
        }
        ("snow", _) => match value("layers").parse().unwrap_or(1_u8) {
            ..=1 => Form::Passable(vec![layer(0, 2)]),
            8.. => Form::Cube,
            layers => Form::Solid(vec![layer(0, 2 * layers)]),
        },
        (_, "fence") => railing(post(2, 16), 1, [9, 13]),
        (_, "wall") => railing(post(4, 16), 3, [0, 14]),
        (_, "pane" | "bars") => railing(post(1, 16), 1, [0, 16]),
        // Nothing opens a door or a gate, so neither may shut anybody out.
        (_, "door") => {
            let swing = if value("hinge") == "right" { 1 } else { 3 };
            Form::Passable(vec![sheet(3, facing + if is_open { swing } else { 2 })])
        }
        (_, "gate") => Form::Passable(vec![turned(part([0, 5, 7], [16, 14, 9]), facing)]),
        (_, "trapdoor") if is_open => Form::Passable(vec![sheet(3, facing + 2)]),
        (_, "trapdoor") if is_top => Form::Solid(vec![layer(13, 16)]),
        (_, "trapdoor") => Form::Solid(vec![layer(0, 3)]),
        (_, "bed" | "campfire" | "cake" | "detector" | "sensor" | "shrieker") => {
            Form::Solid(vec![layer(0, 8)])
        }
        (_, "carpet") => Form::Passable(vec![layer(0, 1)]),
        ("ladder", _) => Form::Passable(vec![turned(part([2, 0, 0], [14, 16, 1]), facing + 2)]),
        (_, "vine" | "lichen" | "vein") => {
            let flat = [("down", layer(0, 1)), ("up", layer(15, 16))].into_iter();
            let flat = flat.filter(|it| value(it.0) == "true").map(|it| it.1);
            Form::Passable(joined().map(|side| sheet(1, side)).chain(flat).collect())
        }
        (_, "torch") => {
            let (z, y) = if is("wall") { (13, 3) } else { (7, 0) };
            let stick = colored(part([7, y, z], [9, y + 8, z + 2]), STICK);
            let flame = part([7, y + 8, z], [9, y + 11, z + 2]);
            Form::Passable([stick, flame].map(|it| turned(it, facing)).into())
        }
        (_, "lantern") if value("hanging") == "true" => {
            Form::Passable(vec![part([5, 8, 5], [11, 16, 11])])
        }
        (_, "lantern") => Form::Passable(vec![post(3, 8)]),
        (_, "sign") => Form::Passable(vec![turned(part([0, 4, 14], [16, 12, 16]), facing)]),
        ("bamboo", _) => Form::Solid(vec![post(2, 16)]),
        _ if is(UNSHAPED) => Form::Unknown,
        _ if is(MATS) => Form::Passable(vec![part([1, 0, 1], [15, 1, 15])]),
        _ if is(TRINKETS) => Form::Passable(vec![post(3, 5)]),
        _ if is(STALKS) => Form::Passable(vec![post(2, 16)]),
        _ if is(FLOWERS) => {
            let stalk = colored(post(1, 7), STALK);
            Form::Passable(vec![stalk, part([6, 7, 6], [10, 10, 10])])
        }
        _ if is(TUFTS) => Form::Passable(vec![
            part([4, 0, 5], [6, 9, 7]),
            part([9, 0, 9], [11, 6, 11]),
        ]),
        _ => Form::Cube,
    }
}

/// Whether it stands for a thing that is used. Of a door's two cells, the lower does.
pub(super) fn is_placement(name: &str, state: &str) -> bool {
    has_any(name, "door trapdoor gate button lever") && value_of(state, "half") != "upper"
}

/// Whether the rest of its cell is water.
pub(super) fn is_soaked(name: &str, state: &str) -> bool {
    has_any(name, "kelp seagrass") || value_of(state, "waterlogged") == "true"
}

fn value_of<'a>(state: &'a str, key: &str) -> &'a str {
    let mut pairs = state.split(',').filter_map(|pair| pair.split_once('='));
    pairs.find(|pair| pair.0 == key).map_or("", |pair| pair.1)
}

fn part(low: [u8; 3], high: [u8; 3]) -> Part {
    let color = None;
    Part { low, high, color }
}

/// Each quarter turn takes what is at the north, which is -Z, to the east.
fn turned(part: Part, quarters: usize) -> Part {
    (0..quarters).fold(part, |Part { low, high, color }, _| Part {
        low: [16 - high[2], low[1], low[0]],
        high: [16 - low[2], high[1], high[0]],
        color,
    })
}
