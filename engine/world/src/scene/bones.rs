//! Which bones an instance has, which a name means, and whose a garment follows.

use dh_content::{ArmatureLink, Described, DocumentKind};

use super::{Handle, Object, Scene};

/// A garment on a garment on a garment ends here, and so does one that wears itself.
const MOST_LAYERS: usize = 8;

impl Object {
    /// A part's place among its instance's [parts](Self::parts).
    pub(crate) fn part_index(&self) -> Option<usize> {
        Some(self.node.as_ref()?.index)
    }

    /// Whether it has such a component, without reading it.
    pub fn carries<T: Described>(&self) -> bool {
        self.components().iter().any(|it| &*it.kind == T::KIND)
    }
}

impl Scene {
    /// The rigged instance, nested or not, that an object is, or is a bone or a skin of.
    pub fn armature(&self, handle: Handle) -> Option<Handle> {
        let object = self.get(handle)?;
        if self.rig(handle).is_some() {
            return Some(handle);
        }
        let belongs = object.is_jointed() || object.deformer().is_some();
        self.owner(object).filter(|_| belongs)
    }

    /// An armature's bones and the parts under them, parents first. Removed ones are left out.
    pub fn joints(&self, armature: Handle) -> Vec<Handle> {
        let object = self.slot(armature);
        let mut found = object.parts().to_vec();
        if let Some(parts) = object.instance().map(|it| self.slot(it).parts()) {
            let mut waiting = vec![armature];
            while let Some(owner) = waiting.pop() {
                let members = self.slot(owner).origin().into_iter();
                let members = members.flat_map(|it| &it.members);
                let known = found.len();
                found.extend(members.filter_map(|&it| parts.get(it as usize)));
                waiting.extend(&found[known..]);
            }
            found.sort_unstable_by_key(|&it| self.slot(it).part_index());
        }
        found.retain(|&it| self.get(it).is_some_and(Object::is_jointed));
        found
    }

    /// The first of some joints whose name in the model is `text`, or whose path ends with that.
    pub(crate) fn joint_named(&self, joints: &[Handle], text: &str) -> Option<Handle> {
        let text = text.trim().replace('\\', "/");
        joints.iter().copied().find(|&joint| {
            let before = self.id(joint).as_str().strip_suffix(&text);
            self.modelled_name(joint) == text || before.is_some_and(|it| it.ends_with('/'))
        })
    }

    /// The name that a part's model gives it, which no rename changes.
    pub(crate) fn modelled_name(&self, part: Handle) -> &str {
        self.slot(part).part().map_or("", |it| &it.name)
    }

    /// The armature that a garment follows, and how many garments lie between. One that leads back to
    /// itself has none.
    pub(crate) fn wearer(&self, garment: Handle) -> Option<(Handle, usize)> {
        let wearer = self.next_wearer(garment)?;
        let mut inner = wearer;
        for layer in 0..MOST_LAYERS {
            let mut owners = std::iter::successors(Some(inner), |&it| self.owner(self.slot(it)));
            let linked = owners.find(|&it| self.slot(it).carries::<ArmatureLink>());
            match linked.and_then(|it| self.next_wearer(it)) {
                Some(next) => inner = next,
                None => return Some((wearer, layer)),
            }
        }
        None
    }

    fn next_wearer(&self, garment: Handle) -> Option<Handle> {
        let link = self.get(garment)?.component::<ArmatureLink>()?;
        let own = self.armature(garment)?;
        // A prefab has the bones of all that it places, and the body is the one that is no garment.
        let body_of = |candidate: Handle| {
            let armature = self.armature(candidate)?;
            self.joints(armature).into_iter().find_map(|joint| {
                let owner = self.owner(self.slot(joint))?;
                let owners = std::iter::successors(Some(owner), |&it| self.owner(self.slot(it)));
                let mut inside = owners.clone().take_while(|&it| it != armature);
                let is_worn = inside.any(|it| self.slot(it).carries::<ArmatureLink>());
                (!is_worn && owners.clone().all(|it| it != own)).then_some(owner)
            })
        };
        if let Some(named) = link.wearer.filter(|it| !it.as_str().is_empty()) {
            return body_of(self.handle(&named)?);
        }
        // Open by itself, a prefab has no instance above its records to find the body through.
        let is_prefab = (self.barcode.document_kind()).is_some_and(|it| it != DocumentKind::Map);
        let beside = (self.roots().take_while(|_| is_prefab))
            .filter(|&it| !self.slot(it).carries::<ArmatureLink>());
        self.ancestors(garment).chain(beside).find_map(body_of)
    }
}
