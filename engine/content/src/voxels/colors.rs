//! The built-in colours of blocks, found by the words of their ids.

use super::{Finish, Paint};

/// The first row that has a run of the id's words wins, so the particular comes before the general.
#[rustfmt::skip]
const COLORS: &[(&str, u32)] = &[
    ("light_weighted", 0xf2c94a), ("dead", 0x8a7a62), ("fire_coral", 0xcf3a30),
    ("air barrier light structure_void moving_piston", 0xffffff),
    ("water bubble_column", 0x1670b4), ("lava fire campfire magma", 0xf2701d),
    ("soul_torch soul_wall_torch soul_lantern", 0x6fd8e0), ("sea_lantern beacon conduit", 0xc4ece4),
    ("redstone_torch redstone_wall_torch redstone_wire redstone_block", 0xc2271c),
    ("torch lantern glowstone shroomlight froglight end_rod candle", 0xffcf7a),
    ("coal_ore", 0x55565a), ("iron_ore", 0x9c8878), ("copper_ore", 0x8d8a6e),
    ("gold_ore", 0xa79560), ("redstone_ore", 0x94605c), ("lapis_ore", 0x5f7099),
    ("diamond_ore", 0x74a3a3), ("emerald_ore", 0x68a07a), ("quartz_ore", 0x8f5a52),
    ("cherry_leaves pink_petals", 0xe9a9c4), ("spruce_leaves", 0x3a6242), ("birch_leaves", 0x7ba14e),
    ("pale_oak_leaves pale_moss pale_hanging_moss eyeblossom", 0x8b9584),
    ("flowering_azalea", 0x7f8f4e), ("leaves azalea", 0x47852f),
    ("leaf_litter dry_grass hanging_roots", 0x8a6d45),
    ("poppy red_tulip rose_bush red_mushroom", 0xcf3a30),
    ("dandelion sunflower horn_coral wildflowers sponge", 0xecd04a),
    ("cornflower blue_orchid tube_coral pitcher", 0x5481dd),
    ("allium lilac peony pink_tulip brain_coral bubble_coral spore_blossom cactus_flower", 0xd38ad0),
    ("oxeye_daisy azure_bluet white_tulip lily_of_the_valley cobweb", 0xe9ebe4),
    ("orange_tulip torchflower pumpkin", 0xdb8423), ("wither_rose", 0x2e2b26),
    ("grass_block podzol mycelium dirt farmland grass_path", 0x82603f),
    ("seagrass kelp lily_pad sea_pickle cactus", 0x3f7d3a),
    ("grass fern sapling bush propagule sugar_cane moss dripleaf vine vines melon carrots potatoes beetroots slime", 0x63a03c),
    ("lichen", 0x7a9484), ("wheat hay honey honeycomb bee_nest beehive", 0xcfa93f),
    ("brown_mushroom cocoa", 0x97704f), ("mushroom_stem bone", 0xdad5c2),
    ("birch_log birch_wood", 0xd5d2c6), ("spruce_log spruce_wood dark_oak_log dark_oak_wood cherry_log", 0x48331f),
    ("log wood mangrove_roots", 0x6b5233), ("dark_oak", 0x4b3420), ("pale_oak", 0xdfd6d0),
    ("spruce barrel", 0x765636), ("birch", 0xcbb980), ("jungle", 0xa87a54), ("acacia", 0xb0602f),
    ("mangrove", 0x7b3a33), ("cherry", 0xdfb0a8), ("bamboo scaffolding", 0xbdae54),
    ("crimson nether_wart", 0x872c38), ("warped nether_sprouts", 0x2c7f78),
    ("oak planks chest bookshelf table ladder composter lectern loom note_block jukebox sign lever daylight_detector", 0xad8850),
    ("red_sand red_sandstone resin", 0xbb6a2c), ("soul", 0x524033),
    ("end_stone end_portal_frame", 0xdcdfa4), ("sand sandstone egg", 0xe0d2a0),
    ("gravel", 0x878280), ("clay", 0xa0a6b2), ("mud_brick mud_bricks packed_mud", 0x90704f), ("mud", 0x3f3b3c),
    ("ice", 0x9cc0ee), ("snow quartz calcite cake target", 0xeef1f2),
    ("nether_brick nether_bricks", 0x3a1f24), ("netherrack", 0x743432), ("nether_portal amethyst", 0x8a5cc8),
    ("purpur chorus shulker_box", 0xa57ca5), ("obsidian end_portal end_gateway respawn_anchor", 0x1d1730),
    ("sculk", 0x12303a), ("prismarine", 0x5da294), ("blackstone coal netherite ancient_debris", 0x302c31),
    ("deepslate basalt bedrock anvil cauldron hopper chain spawner vault", 0x505055),
    ("mossy", 0x6f7d5e), ("granite dripstone", 0x977060), ("diorite", 0xbfbfc0), ("tuff", 0x6d6f67),
    ("stone cobblestone andesite furnace smoker dispenser dropper observer piston repeater comparator rail stonecutter grindstone lodestone crafter brewing_stand tripwire", 0x858688),
    ("brick bricks terracotta pot potted tnt", 0xa25c48),
    ("oxidized weathered", 0x58a488), ("copper lightning_rod", 0xc4704e),
    ("gold bell", 0xf2c94a), ("iron heavy_weighted", 0xd2d3d6),
    ("diamond", 0x6fe0da), ("emerald", 0x3cc66a), ("lapis", 0x27489b),
    ("redstone_lamp", 0xb9814a), ("glass", 0xcfe6ec), ("skull head", 0xb5b0a3),
];

#[rustfmt::skip]
const DYES: [(&str, u32); 16] = [
    ("light_blue", 0x54aede), ("light_gray", 0x96968f), ("white", 0xe8eaea), ("orange", 0xe97c1e),
    ("magenta", 0xb94ab2), ("yellow", 0xf0c431), ("lime", 0x76b72a), ("pink", 0xe88eac),
    ("gray", 0x44494d), ("cyan", 0x1d8a93), ("purple", 0x7733a8), ("blue", 0x3742a0),
    ("brown", 0x734a2c), ("green", 0x566e22), ("red", 0xa32b26), ("black", 0x1b1c20),
];

const DYED: &str = "wool carpet concrete terracotta glass bed banner candle shulker_box";
const TOPS: [(&str, u32); 4] = [
    ("grass_block", 0x6fa844),
    ("podzol", 0x6a4a22),
    ("mycelium", 0x756570),
    ("dirt_path grass_path", 0xa98d54),
];
const GLOWING: &str =
    "lava fire torch lantern glowstone shroomlight froglight end_rod beacon nether_portal";
const SMOULDERING: &str = "magma glow_lichen crying_obsidian";
const METALS: &str = "gold_block iron_block copper_block netherite_block";

/// A block's paint, and the colour of its top.
pub(super) fn of(name: &str, state: &str) -> Option<(Paint, [u8; 4])> {
    // Another namespace's block may share words with one of these, and look nothing like it.
    if name.contains(':') {
        return None;
    }
    let is = |words: &str| has_any(name, words);
    let found = |table: &[(&str, u32)]| Some(table.iter().find(|row| is(row.0))?.1);
    let dye = DYES.iter().find(|dye| name.starts_with(dye.0) && is(DYED));
    let color = match dye {
        Some(dye) if is("terracotta") => (dye.1 >> 1 & 0x7f7f7f) + 0x4a3024,
        Some(dye) => dye.1,
        None => found(COLORS)?,
    };
    let (finish, opacity) = match name {
        "water" | "bubble_column" => (Finish::Clear, 220),
        "ice" | "slime_block" | "honey_block" | "nether_portal" => (Finish::Clear, 200),
        _ if is("glass") => (Finish::Clear, if dye.is_some() { 140 } else { 70 }),
        _ if is(METALS) && !is("raw") => (Finish::Metal, 255),
        _ => (Finish::Matt, 255),
    };
    let is_lit = state.contains("lit=true");
    let glow = match name {
        _ if is("coral") || state.contains("lit=false") => 0,
        _ if is(GLOWING) || (is_lit && is("campfire lamp bulb candle")) => 40,
        _ if is(SMOULDERING) => 8,
        _ => 0,
    };
    let top = match state.contains("snowy=true") {
        true => Some(0xeef1f2),
        false => found(&TOPS),
    };
    let [color, top] = [color, top.unwrap_or(color)].map(|it| (it << 8 | opacity).to_be_bytes());
    let paint = Paint {
        color,
        finish,
        glow,
    };
    Some((paint, top))
}

/// Whether one of some phrases, which have spaces between, is a run of whole words of a name.
pub(super) fn has_any(name: &str, phrases: &str) -> bool {
    let is_edge = |letter: Option<&u8>| letter.is_none_or(|it| *it == b'_');
    let letters = name.as_bytes();
    phrases.split(' ').any(|phrase| {
        name.match_indices(phrase)
            .any(|(at, _)| is_edge(letters[..at].last()) && is_edge(letters.get(at + phrase.len())))
    })
}
