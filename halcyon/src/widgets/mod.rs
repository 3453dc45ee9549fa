//! The stock widgets. Each is written against the public interface alone.

mod bar;
mod button;
mod card;
mod checkbox;
mod label;
mod list;
mod menu;
mod menu_item;
mod modal;
mod picture;
mod progress;
mod row;
mod scalar_cell;
mod scroll;
mod segmented;
mod separator;
mod text_field;
mod toast;
mod tooltip;

pub use bar::{BarCloseBox, BarItem, BarMenu};
pub use button::{Button, IconButton};
pub use card::Card;
pub use checkbox::Checkbox;
pub use label::Label;
pub use list::List;
pub use menu_item::MenuItem;
pub use modal::{Modal, ModalResponse};
pub use picture::Image;
pub use row::{Mark, Row, RowResponse};
pub use scalar_cell::{Number, ScalarCell, ScalarResponse, evaluate};
pub use scroll::ScrollArea;
pub use segmented::Segmented;
pub use text_field::{TextField, TextFieldResponse};
pub use toast::Toast;
pub(crate) use toast::show_toasts;
