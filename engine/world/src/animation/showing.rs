//! A session's side of animation: it works out each animator's blend, and hands that to the rigs.

use std::sync::Arc;

use dh_content::Playing;

use crate::{Handle, Scene};

/// One moment of a clip, which one session shows in place of what an animator plays.
#[derive(Clone, Debug, PartialEq)]
pub struct ClipPreview {
    /// The animator's object, or an instance that has none.
    pub object: Handle,
    /// The clip's name.
    pub clip: Arc<str>,
    /// Seconds into it.
    pub seconds: f32,
}

#[derive(Default)]
pub(crate) struct Showing {
    pub(crate) preview: Option<ClipPreview>,
    pub(crate) is_moving: bool,
    /// The instances that were last given clips, in order.
    posed: Vec<Handle>,
    /// Kept between frames, so that a steady one allocates nothing.
    wanted: Vec<(Handle, Playing)>,
    blend: Vec<Playing>,
}

impl Showing {
    pub(crate) fn show(&mut self, scene: &mut Scene, now: f64) {
        self.gather(scene, now);
        let Self { wanted, blend, .. } = self;
        wanted.sort_unstable_by_key(|(instance, playing)| (instance.index(), playing.clip));
        for &left in &self.posed {
            let stays = wanted.binary_search_by_key(&left.index(), |it| it.0.index());
            if stays.is_err() && scene.get(left).is_some() {
                scene.tell_clips(left, &[]);
            }
        }
        let earlier = self.posed.len();
        for group in wanted.chunk_by(|one, other| one.0 == other.0) {
            blend.clear();
            blend.extend(group.iter().map(|(_, playing)| *playing));
            scene.tell_clips(group[0].0, blend);
            self.posed.push(group[0].0);
        }
        for &instance in &self.posed {
            if scene.get(instance).is_some() {
                scene.show_clips(instance);
            }
        }
        self.posed.drain(..earlier);
    }

    fn gather(&mut self, scene: &Scene, now: f64) {
        self.wanted.clear();
        self.is_moving = false;
        let mut add = |object: Handle, name: &str, time: f32, weight: f32| {
            if let Some((clip, _)) = scene.find_clip(object, name) {
                let playing = Playing { clip, time, weight };
                self.wanted.push((object, playing));
            }
        };
        let preview = self.preview.as_ref();
        preview.inspect(|it| add(it.object, &it.clip, it.seconds, 1.0));
        for (object, animation) in scene.animations() {
            if preview.is_none_or(|it| it.object != object) {
                self.is_moving |= animation.is_moving(now);
                for (stint, weight) in animation.weights(now) {
                    add(object, &stint.clip, stint.seconds(now), weight);
                }
            }
        }
    }
}
