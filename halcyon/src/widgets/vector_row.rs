//! The numbers of a vector, side by side.

use std::ops::RangeInclusive;

use crate::{EditResponse, Role, ScalarCell, Sense, Style, Ui, Widget};

/// One [`ScalarCell`] for each of up to four axes. An edit leaves the other axes exactly as given.
#[must_use = "show it with `ui.add`"]
pub struct VectorRow<'a, const N: usize> {
    label: &'a str,
    value: [f64; N],
    decimals: u8,
    range: RangeInclusive<f64>,
    mixed: [bool; N],
    read_only: bool,
}

impl<'a, const N: usize> VectorRow<'a, N> {
    /// A row whose cells are labelled `label` and then X, Y, Z or W, as in "Position X".
    pub fn new<T: Into<f64>>(label: &'a str, value: [T; N]) -> Self {
        const { assert!(N <= 4, "a vector row has four axes at most") };
        Self {
            label,
            value: value.map(Into::into),
            decimals: 2,
            range: f64::NEG_INFINITY..=f64::INFINITY,
            mixed: [false; N],
            read_only: false,
        }
    }

    /// Sets the decimals that are shown and scrubbed.
    pub fn decimals(mut self, decimals: u8) -> Self {
        self.decimals = decimals;
        self
    }

    /// Holds what the user enters on any axis to a range.
    pub fn range(mut self, range: RangeInclusive<f64>) -> Self {
        self.range = range;
        self
    }

    /// Shows a dash on each axis where the members of a selection disagree.
    pub fn mixed(mut self, mixed: [bool; N]) -> Self {
        self.mixed = mixed;
        self
    }

    /// With `true`, the numbers are only shown.
    pub fn read_only(mut self, read_only: bool) -> Self {
        self.read_only = read_only;
        self
    }
}

impl<const N: usize> Widget for VectorRow<'_, N> {
    /// The axis that was edited, and the whole vector.
    type Response = EditResponse<(usize, [f64; N])>;

    fn show(self, ui: &mut Ui) -> Self::Response {
        let style = Style::row().grow(f32::from(ui.is_in_row())).gap(4.0);
        let mut node = ui.node(Role::Group, style, Sense::NONE);
        let mut edit = EditResponse::new(node.response());
        node.with_state(|ui, label: &mut String| {
            for (axis, letter) in [" X", " Y", " Z", " W"].into_iter().enumerate().take(N) {
                self.label.clone_into(label);
                label.push_str(letter);
                let cell = ScalarCell::new(self.value[axis])
                    .axis(axis)
                    .label(&*label)
                    .decimals(self.decimals)
                    .range(self.range.clone())
                    .mixed(self.mixed[axis])
                    .read_only(self.read_only);
                edit.adopt(ui.add(cell), |number: f64| {
                    let mut vector = self.value;
                    vector[axis] = number;
                    (axis, vector)
                });
            }
        });
        edit
    }
}

impl Ui {
    /// A [`VectorRow`] that edits `value` in place.
    #[track_caller]
    pub fn vector<const N: usize>(
        &mut self,
        label: &str,
        value: &mut [f32; N],
    ) -> EditResponse<(usize, [f64; N])> {
        let edit = self.add(VectorRow::new(label, *value).range(f32::MIN.into()..=f32::MAX.into()));
        if let Some((axis, vector)) = edit.changed() {
            value[axis] = vector[axis] as f32;
        }
        edit
    }
}
