//! The windows' titles and their widths, measured again only when they change.

use super::DockHost;
use crate::{Shaped, TextStyle, Ui};

#[derive(Default)]
struct Title {
    text: String,
    width: f32,
    /// The style and scale in which `width` holds.
    measured: Option<(TextStyle, f32)>,
}

/// A title for each window, in the order in which the layout lists them.
#[derive(Default)]
pub(super) struct Titles {
    titles: Vec<Title>,
    fresh: String,
    shaped: Shaped,
}

impl Titles {
    /// Asks the host for the title at `index`, and returns its width.
    pub(super) fn refresh(
        &mut self,
        ui: &mut Ui,
        host: &dyn DockHost,
        index: usize,
        window: &str,
    ) -> f32 {
        if self.titles.len() <= index {
            self.titles.resize_with(index + 1, Title::default);
        }
        self.fresh.clear();
        host.title(window, &mut self.fresh);
        let (style, scale) = (ui.theme().body, ui.scale());
        let title = &mut self.titles[index];
        if title.text != self.fresh || title.measured != Some((style, scale)) {
            ui.fonts_mut()
                .shape(&self.fresh, style, scale, &mut self.shaped);
            title.text.clone_from(&self.fresh);
            title.width = self.shaped.natural_width();
            title.measured = Some((style, scale));
        }
        title.width
    }

    pub(super) fn text(&self, index: usize) -> &str {
        &self.titles[index].text
    }
}
