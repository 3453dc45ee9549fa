//! The loaded fonts, and the choice of a font for each grapheme.

use std::sync::Arc;

use fontique::{
    Attributes, Blob, Collection, FontWeight, GenericFamily, QueryFamily, QueryFont, QueryStatus,
    ScriptExt, SourceCache,
};
use rustc_hash::FxHashMap;
use swash::proxy::CharmapProxy;
use swash::text::Codepoint;
use swash::{CacheKey, FontRef};

use super::Face;

/// An index into [`Faces`]. The bundled faces come first, in the order of [`Face`].
pub(super) type FontIndex = u16;

const EMOJI_SELECTOR: char = '\u{fe0f}';
const TEXT_SELECTOR: char = '\u{fe0e}';

/// One font of a font file.
pub(super) struct Font {
    data: Blob<u8>,
    offset: u32,
    key: CacheKey,
    charmap: CharmapProxy,
    /// The value for the weight axis, if the font has one.
    pub(super) weight: f32,
}

impl Font {
    fn new(data: Blob<u8>, index: u32, weight: f32) -> Option<Self> {
        let font = FontRef::from_index(data.data(), index as usize)?;
        Some(Self {
            offset: font.offset,
            key: font.key,
            charmap: CharmapProxy::from_font(&font),
            weight,
            data,
        })
    }

    pub(super) fn reference(&self) -> FontRef<'_> {
        FontRef {
            data: self.data.data(),
            offset: self.offset,
            key: self.key,
        }
    }

    /// The glyph for a character, or 0 if the font lacks one.
    pub(super) fn glyph(&self, character: char) -> u16 {
        self.charmap.materialize(&self.reference()).map(character)
    }
}

/// What line layout needs to know of a bundled face. Lengths are fractions of the em.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct FaceMetrics {
    pub(super) font: FontIndex,
    pub(super) cap_height: f32,
    pub(super) ellipsis: u16,
    pub(super) ellipsis_advance: f32,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Wanted {
    character: char,
    bold: bool,
    emoji: bool,
}

/// The bundled faces and the system fonts that have been needed so far.
pub(super) struct Faces {
    fonts: Vec<Font>,
    bundled: [FaceMetrics; 3],
    system: Option<(Collection, SourceCache)>,
    loaded: FxHashMap<(fontique::FamilyId, usize, bool), FontIndex>,
    fallbacks: FxHashMap<Wanted, Option<FontIndex>>,
}

impl Default for Faces {
    fn default() -> Self {
        let files = [
            halcyon_fonts::REGULAR,
            halcyon_fonts::BOLD,
            halcyon_fonts::MONO,
        ];
        let fonts = files.map(|file| {
            Font::new(Blob::new(Arc::new(file)), 0, FontWeight::NORMAL.value())
                .expect("the bundled faces are valid")
        });
        let bundled = std::array::from_fn(|index| {
            let font = fonts[index].reference();
            let ellipsis = fonts[index].glyph('…');
            FaceMetrics {
                font: index as FontIndex,
                cap_height: font.metrics(&[]).scale(1.0).cap_height,
                ellipsis,
                ellipsis_advance: font.glyph_metrics(&[]).scale(1.0).advance_width(ellipsis),
            }
        });
        Self {
            fonts: fonts.into(),
            bundled,
            system: None,
            loaded: FxHashMap::default(),
            fallbacks: FxHashMap::default(),
        }
    }
}

impl Faces {
    pub(super) fn font(&self, index: FontIndex) -> &Font {
        &self.fonts[usize::from(index)]
    }

    pub(super) fn bundled(&self, face: Face) -> FaceMetrics {
        self.bundled[face as usize]
    }

    /// The font that draws `grapheme`. If none does, `face` shows its missing-glyph box.
    pub(super) fn font_for(&mut self, grapheme: &str, face: Face) -> FontIndex {
        let own = face as FontIndex;
        let Some(character) = grapheme.chars().next().filter(|first| !first.is_control()) else {
            return own;
        };
        let pictured = character.is_extended_pictographic() || is_regional_indicator(character);
        let selected = grapheme.contains(EMOJI_SELECTOR);
        // Pictographs of the basic plane, such as arrows and ©, are text unless asked otherwise.
        let insists_on_emoji = selected || (pictured && character > '\u{ffff}');
        if !insists_on_emoji {
            let mut bundled = [own, Face::Regular as FontIndex].into_iter();
            if let Some(font) = bundled.find(|&font| self.font(font).glyph(character) != 0) {
                return font;
            }
        }
        let wanted = Wanted {
            character,
            bold: face == Face::Bold,
            emoji: (selected || pictured) && !grapheme.contains(TEXT_SELECTOR),
        };
        if let Some(known) = self.fallbacks.get(&wanted) {
            return known.unwrap_or(own);
        }
        let found = self.load_system_font(wanted);
        self.fallbacks.insert(wanted, found);
        found.unwrap_or(own)
    }

    fn load_system_font(&mut self, wanted: Wanted) -> Option<FontIndex> {
        let weight = if wanted.bold {
            FontWeight::SEMI_BOLD
        } else {
            FontWeight::NORMAL
        };
        let found = self.find_system_font(wanted, weight)?;
        let identity = (found.family.0, found.family.1, wanted.bold);
        if let Some(&index) = self.loaded.get(&identity) {
            return Some(index);
        }
        let index = FontIndex::try_from(self.fonts.len()).ok()?;
        self.fonts
            .push(Font::new(found.blob, found.index, weight.value())?);
        self.loaded.insert(identity, index);
        Some(index)
    }

    /// Tries the system's sans-serif, its choice for the character's script, then every family.
    fn find_system_font(&mut self, wanted: Wanted, weight: FontWeight) -> Option<QueryFont> {
        let (collection, sources) = self.system.get_or_insert_with(Default::default);
        let mut families = Vec::new();
        if wanted.emoji {
            families.extend(collection.generic_families(GenericFamily::Emoji));
        }
        families.extend(collection.generic_families(GenericFamily::SansSerif));
        if let Some(script) = script_of(wanted.character) {
            families.extend(collection.fallback_families(script));
        }
        let mut rest: Vec<_> = collection.family_ids().collect();
        rest.sort_by_cached_key(|&family| collection.family_name(family).map(str::to_owned));
        families.extend(rest);

        let mut query = collection.query(sources);
        query.set_families(families.into_iter().map(QueryFamily::Id));
        query.set_attributes(Attributes {
            weight,
            ..Attributes::default()
        });
        let mut found = None;
        query.matches_with(|font| {
            let glyph = font.charmap().and_then(|map| map.map(wanted.character));
            if glyph.unwrap_or(0) == 0 {
                return QueryStatus::Continue;
            }
            found = Some(font.clone());
            QueryStatus::Stop
        });
        found
    }
}

fn is_regional_indicator(character: char) -> bool {
    ('\u{1f1e6}'..='\u{1f1ff}').contains(&character)
}

/// fontique's name for a character's script, found through its sample of each script.
fn script_of(character: char) -> Option<fontique::Script> {
    let script = character.script();
    let mut samples = fontique::Script::all_samples().iter();
    samples
        .find(|(_, sample)| sample.chars().next().map(Codepoint::script) == Some(script))
        .map(|&(name, _)| name)
}
