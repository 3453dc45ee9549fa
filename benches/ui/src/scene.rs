//! What the user does in each scene, and the proof that a subject followed.

use measure::Samples;

use crate::editor::{Census, Document, INSPECTOR_ROWS, Input, ROW_PITCH, Subject, WINDOW};

/// The divider goes this far each way, in steps, and the list this far in a frame.
const DRAG_REACH: u32 = 150;
const DRAG_STEP: u32 = 3;
const SCROLL_STEP: f32 = 47.0;
const MIDDLE: f32 = WINDOW[1] / 2.0;
const CHECKED_FRAMES: u32 = 40;

#[derive(Clone, Copy)]
pub(crate) enum Scene {
    Pointer,
    Values,
    Divider,
    Scroll,
}

impl Scene {
    pub(crate) const ALL: [(Self, &str); 4] = [
        (Self::Pointer, "pointer"),
        (Self::Values, "values"),
        (Self::Divider, "divider"),
        (Self::Scroll, "scroll"),
    ];
}

/// One subject playing one scene.
pub(crate) struct Player {
    scene: Scene,
    subject: Box<dyn Subject>,
    document: Document,
    frame: u32,
    /// Where the divider began.
    grip: f32,
}

impl Player {
    pub(crate) fn new(scene: Scene, mut subject: Box<dyn Subject>) -> Self {
        let mut document = Document::new();
        let mut census = Census::default();
        for _ in 0..10 {
            subject.frame(Input::None, &mut document, Some(&mut census));
        }
        let grip = [census.divider, MIDDLE];
        let opening: &[Input] = match scene {
            Scene::Pointer | Scene::Values => &[],
            Scene::Divider => &[Input::Move(grip), Input::Button(grip, true)],
            Scene::Scroll => &[Input::Move([100.0, MIDDLE])],
        };
        for &input in opening {
            subject.frame(input, &mut document, None);
            for _ in 0..10 {
                subject.frame(Input::None, &mut document, None);
            }
        }
        Self {
            scene,
            subject,
            document,
            frame: 0,
            grip: grip[0],
        }
    }

    pub(crate) fn play(&mut self, frames: u32, samples: &mut Samples) {
        for _ in 0..frames {
            let input = self.advance();
            samples.take(|| self.subject.frame(input, &mut self.document, None));
        }
    }

    /// Plays on untimed, and says how the drawing falls short of the scene, if it does.
    pub(crate) fn check(&mut self) -> Result<Census, String> {
        let mut last = self.census();
        let mut changes = 0;
        for _ in 0..CHECKED_FRAMES {
            let census = self.census();
            self.check_frame(&last, &census)?;
            changes += u32::from(!census.looks_like(&last));
            last = census;
        }
        // The pointer sometimes goes from one gap or label to another.
        let least = match self.scene {
            Scene::Pointer => CHECKED_FRAMES * 3 / 4,
            _ => CHECKED_FRAMES,
        };
        if changes < least {
            return Err(format!(
                "only {changes} of {CHECKED_FRAMES} frames changed the picture"
            ));
        }
        Ok(last)
    }

    fn check_frame(&self, last: &Census, census: &Census) -> Result<(), String> {
        let Census {
            widgets,
            vertices,
            first_row,
            divider,
            row_end,
            ..
        } = *census;
        // The toolkits' bars and tabs differ in height, so the list may show a row or two fewer.
        let most = 2 * INSPECTOR_ROWS * 5 + 4 + (WINDOW[1] / ROW_PITCH) as usize + 1;
        if !(most - 4..=most).contains(&widgets) {
            return Err(format!("{widgets} widgets are visible, not about {most}"));
        }
        if vertices < self.document.glyphs() * 4 {
            return Err(format!("{vertices} vertices are too few for the text"));
        }
        let (mut wanted_divider, mut wanted_row) = (self.grip, 0.0);
        match self.scene {
            Scene::Divider => wanted_divider += self.drag(),
            Scene::Scroll => wanted_row = self.frame as f32 * SCROLL_STEP / ROW_PITCH,
            Scene::Pointer | Scene::Values => {}
        }
        if (divider - wanted_divider).abs() > 2.0 * DRAG_STEP as f32 {
            return Err(format!("the divider is at {divider}, not {wanted_divider}"));
        }
        if !(0.0..30.0).contains(&(divider - row_end)) {
            return Err(format!("a row ends at {row_end}, its pane at {divider}"));
        }
        let stalled = wanted_row > 0.0 && first_row <= last.first_row;
        if stalled || (first_row as f32 - wanted_row).abs() > wanted_row * 0.02 {
            return Err(format!("the list is at row {first_row}, not {wanted_row}"));
        }
        Ok(())
    }

    fn census(&mut self) -> Census {
        let mut census = Census::default();
        let input = self.advance();
        self.subject
            .frame(input, &mut self.document, Some(&mut census));
        census
    }

    fn advance(&mut self) -> Input {
        self.frame += 1;
        match self.scene {
            Scene::Pointer => {
                // Far enough to be over another widget in each frame.
                let (x, y) = (self.frame * 67 % 1900, self.frame * 23 % 960);
                Input::Move([x as f32 + 10.0, y as f32 + 70.0])
            }
            Scene::Values => {
                self.document.set_numbers(self.frame);
                Input::None
            }
            Scene::Divider => Input::Move([self.grip + self.drag(), MIDDLE]),
            Scene::Scroll => Input::Scroll(SCROLL_STEP),
        }
    }

    /// Back and forth from zero.
    fn drag(&self) -> f32 {
        let travel = (self.frame * DRAG_STEP + 3 * DRAG_REACH) % (4 * DRAG_REACH);
        travel.abs_diff(2 * DRAG_REACH) as f32 - DRAG_REACH as f32
    }
}
