//! The stock widgets.

mod bar;
mod button;
mod card;
mod checkbox;
mod chip;
mod color;
mod drag_drop;
mod dropdown;
mod edit;
mod graph;
mod grid;
mod hud_plate;
mod image_viewer;
mod label;
mod lines;
mod list;
mod menu;
mod menu_item;
mod modal;
mod picture;
mod plot;
mod popover;
mod progress;
mod property;
mod rail;
mod row;
mod scalar_cell;
mod scroll;
mod segmented;
mod selection;
mod separator;
mod slider;
mod split_button;
mod table;
mod text_field;
mod toast;
mod toggle;
mod tooltip;
mod transition;
mod tree;
mod vector_row;
pub(crate) mod window_frame;

pub use bar::{BarCloseBox, BarItem, BarMenu};
pub use button::{Button, IconButton};
pub use card::{Card, CardLook};
pub use checkbox::Checkbox;
pub use chip::Chip;
pub use color::{ColorPicker, ColorRow};
pub use drag_drop::Ghost;
pub use dropdown::Dropdown;
pub use edit::EditResponse;
pub use graph::{Graph, GraphEdge, GraphItem, GraphNode, GraphResponse, GraphSource, GraphState};
pub use grid::{Grid, Tile};
pub use hud_plate::HudPlate;
pub use image_viewer::{ImageViewer, ImageViewerResponse};
pub use label::Label;
pub use list::{List, ListResponse};
pub use menu_item::MenuItem;
pub use modal::{Modal, ModalResponse};
pub use picture::Image;
pub use plot::{Plot, Series};
pub use popover::Popover;
pub use progress::ProgressCard;
pub use property::Property;
pub use rail::{NavigationRail, RailItems};
pub use row::{Mark, Row, RowResponse};
pub use scalar_cell::{Number, ScalarCell, evaluate};
pub use scroll::ScrollArea;
pub use segmented::Segmented;
pub use selection::{ItemSelection, ItemsResponse};
pub use slider::Slider;
pub use split_button::{SplitButton, SplitButtonResponse};
pub use table::{Column, Sort, Table, TableCell};
pub use text_field::{TextArea, TextField, TextFieldResponse};
pub use toast::Toast;
pub use toggle::Toggle;
pub use transition::Transition;
pub use tree::{
    Tree, TreeController, TreeDrop, TreeIntent, TreeNodes, TreeNudge, TreeResponse, TreeRow,
    TreeSource,
};
pub use vector_row::VectorRow;
pub use window_frame::WindowFrame;

/// What the widgets do once the application has described its frame.
pub(crate) fn finish_frame(ui: &mut crate::Ui) {
    modal::give_focus_back(ui);
    if ui.further_window().is_none() {
        toast::show_toasts(ui);
    }
}
