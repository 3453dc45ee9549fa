//! The stock widgets. Each is written against the public interface alone.

mod button;
mod checkbox;
mod label;
mod picture;
mod progress;
mod scalar_cell;
mod segmented;
mod separator;
mod text_field;
mod toast;
mod tooltip;

pub use button::{Button, IconButton};
pub use checkbox::Checkbox;
pub use label::Label;
pub use picture::Image;
pub use scalar_cell::{Number, ScalarCell, ScalarResponse, evaluate};
pub use segmented::Segmented;
pub use text_field::{TextField, TextFieldResponse};
pub use toast::Toast;
pub(crate) use toast::show_toasts;
