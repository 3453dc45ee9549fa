//! Components: every one as `extras`, and lights and cameras as glTF's own too.

use dh_content::{CameraLens, Component, Described, Light, LightKind, Registry};
use serde_json::{Value, json};

use super::{ExportNode, put};
use crate::model::LUMENS_PER_WATT;

const LIGHTS: &str = "KHR_lights_punctual";

#[derive(Default)]
pub(super) struct Fixtures {
    lights: Vec<Value>,
    cameras: Vec<Value>,
}

impl Fixtures {
    pub(super) fn attach(&mut self, node: &ExportNode, registry: &Registry, entry: &mut Value) {
        entry["extras"] = json!({ "id": node.id });
        let components = node
            .components
            .iter()
            .map(|component| registry.resolved(component));
        put(&mut entry["extras"], "components", components.collect());
        node.undescribed.put_into(&mut entry["extras"]);

        let stated = |kind: &str| {
            node.components
                .iter()
                .find(|component: &&Component| &*component.kind == kind)
        };
        if let Some(source) = stated(Light::KIND).map(Light::read) {
            entry["extensions"][LIGHTS] = json!({ "light": self.lights.len() });
            self.lights.push(light(&source, &node.name));
        }
        if let Some(lens) = stated(CameraLens::KIND).map(CameraLens::read) {
            entry["camera"] = self.cameras.len().into();
            let depths = lens.depths();
            let mut perspective = json!({ "yfov": lens.fov.to_radians(), "znear": depths.start });
            if depths.end.is_finite() {
                perspective["zfar"] = depths.end.into();
            }
            self.cameras.push(
                json!({ "name": node.name, "type": "perspective", "perspective": perspective }),
            );
        }
    }

    /// Adds them to the document, and returns the extension that they use.
    pub(super) fn state(self, document: &mut Value) -> Option<&'static str> {
        put(document, "cameras", self.cameras);
        (!self.lights.is_empty()).then(|| {
            document["extensions"][LIGHTS] = json!({ "lights": self.lights });
            LIGHTS
        })
    }
}

fn light(source: &Light, name: &str) -> Value {
    let mut light = json!({
        "name": name,
        "color": source.color.linear().min(glam::Vec3::ONE),
        "intensity": (source.intensity * LUMENS_PER_WATT).min(f32::MAX),
        "type": "directional",
    });
    if source.light != LightKind::Directional {
        light["type"] = "point".into();
        light["range"] = source.range.max(1e-3).into();
    }
    if source.light == LightKind::Spot {
        // glTF wants a cone that is open, at most a half space, and wider outside than inside.
        let outer = f64::from(source.outer_angle.max(0.01))
            .to_radians()
            .min(std::f64::consts::FRAC_PI_2 - 1e-9);
        let inner = f64::from(source.inner_angle)
            .to_radians()
            .min(outer * 0.999);
        light["type"] = "spot".into();
        light["spot"] = json!({ "innerConeAngle": inner, "outerConeAngle": outer });
    }
    light
}
