//! Saves a material in place, and writes a new one.

use dh_content::{
    Barcode, Described, Diagnostic, Diagnostics, Fields, Material, Registry, SaveError,
    SettingChange, material_text, splice_material,
};

use super::{AssetFiles, Delivery, check_place, free_name, is_picture, joined, read};

/// What a picture's name ends in, by the channel that it is for.
const ENDINGS: [(&str, &[&str]); 6] = [
    (
        "baseColor",
        &[
            "basecolor",
            "base_color",
            "albedo",
            "diffuse",
            "diff",
            "color",
            "col",
        ],
    ),
    ("normal", &["normal", "normalgl", "nor_gl", "nrm", "n"]),
    (
        "metallicRoughness",
        &[
            "metallicroughness",
            "metallic_roughness",
            "orm",
            "arm",
            "mr",
        ],
    ),
    (
        "occlusion",
        &["occlusion", "ambientocclusion", "ao", "orm", "arm"],
    ),
    ("emissive", &["emissive", "emission"]),
    ("height", &["height", "displacement", "disp"]),
];
const SEPARATORS: [char; 3] = ['_', '-', ' '];

/// A material that is now in its file.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Written {
    /// The material.
    pub material: Barcode,
    /// The pallets that joined the dependencies of its own.
    pub dependencies: Vec<String>,
}

impl AssetFiles {
    /// Writes changes into a material's file, and leaves its other bytes alone.
    pub fn save_material(
        &self,
        material: &Barcode,
        changes: &[SettingChange],
    ) -> Result<Written, SaveError> {
        let folder = self.writable(material.pallet())?;
        let (old, source) = read(&folder, material.path())?;
        let text = splice_material(&source, material.pallet(), changes)?;
        let mut stated = Fields::new();
        for change in changes {
            stated.set_at(&change.path, change.after.clone());
        }
        let mut delivery = Delivery::default();
        let dependencies = self.depend_for(material.pallet(), stated, &mut delivery)?;
        if text != source.text() {
            delivery.rewrite(source.file(), &old, &text)?;
        }
        delivery.keep();
        Ok(Written {
            material: material.clone(),
            dependencies,
        })
    }

    /// Writes a material that states `fields` into a folder, as `stem` or the first free name after it.
    pub fn new_material(
        &self,
        pallet: &str,
        folder: &str,
        stem: &str,
        fields: &Fields,
    ) -> Result<Written, Diagnostics> {
        let home = self.writable(pallet)?;
        check_place(&home, folder)?;
        let material = Barcode::new(pallet, &free_name(&home, folder, stem, ".dh-mat"));
        let mut stated = fields.clone();
        if fields.get("name").and_then(|it| it.as_str()) == Some(stem) {
            stated.set("name", Some(material.name().into()));
        }
        let mut delivery = Delivery::default();
        let text = material_text(pallet, &stated);
        let dependencies = self.depend_for(pallet, stated, &mut delivery)?;
        delivery.add(&home.file(material.path()), text.as_bytes())?;
        delivery.keep();
        Ok(Written {
            material,
            dependencies,
        })
    }

    /// Writes a material with a picture as its base colour, and with the pictures beside it that are
    /// named for its other channels: `brick_normal.png` beside `brick.png` or `brick_albedo.png`.
    pub fn material_from(
        &self,
        pallet: &str,
        folder: &str,
        picture: &Barcode,
    ) -> Result<Written, Diagnostics> {
        let source = self.folder(picture.pallet())?;
        let (file, is_inner) = match picture.path().rsplit_once('#') {
            Some((file, _)) if source.contains(file) => (file, true),
            _ => (picture.path(), false),
        };
        if !(is_inner || (is_picture(file) && source.contains(file))) {
            return Err(Diagnostic::error(picture.as_str(), "there is no such picture").into());
        }
        let file = Barcode::new(picture.pallet(), file);
        let stem = before_ending(file.name(), ENDINGS[0].1).unwrap_or(file.name());
        let beside = file.path().rsplit_once('/').map_or("", |(it, _)| it);
        let entries = std::fs::read_dir(source.file(beside)).into_iter().flatten();
        let mut siblings: Vec<Barcode> = entries
            .filter_map(|entry| entry.ok()?.file_name().into_string().ok())
            .filter(|name| !is_inner && is_picture(name))
            .map(|name| Barcode::new(picture.pallet(), &joined(beside, &name)))
            .collect();
        siblings.sort_unstable();

        let mut fields = Fields::new();
        fields.set_at("textures.baseColor", Some(picture.clone().into()));
        for (channel, endings) in &ENDINGS[1..] {
            let belongs = |it: &&Barcode| before_ending(it.name(), endings) == Some(stem);
            if let Some(sibling) = siblings.iter().find(belongs) {
                fields.set_at(&format!("textures.{channel}"), Some(sibling.clone().into()));
            }
        }
        // Each factor multiplies its texture, and these two start at nothing.
        if fields.at("textures.metallicRoughness").is_some() {
            fields.set("metallic", Some(1.0_f32.into()));
        }
        if fields.at("textures.emissive").is_some() {
            fields.set("emissive", Some(glam::Vec3::ONE.into()));
        }
        self.new_material(pallet, folder, stem, &fields)
    }

    fn depend_for(
        &self,
        pallet: &str,
        mut stated: Fields,
        delivery: &mut Delivery,
    ) -> Result<Vec<String>, Diagnostics> {
        let mut named = Vec::new();
        let mut note = |_: &str, barcode: &mut Barcode| named.push(barcode.clone());
        Registry::standard().visit_fields(Material::KIND, &mut stated, &mut note);
        self.depend(pallet, named.iter().map(Barcode::pallet), delivery)
    }
}

/// What stands before a separator and one of `endings`, in any case.
fn before_ending<'a>(name: &'a str, endings: &[&str]) -> Option<&'a str> {
    endings.iter().find_map(|ending| {
        let (stem, rest) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        (stem.strip_suffix(SEPARATORS)).filter(|_| rest.eq_ignore_ascii_case(ending))
    })
}
