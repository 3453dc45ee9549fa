//! The stock widgets. Each is written against the public interface alone.

mod button;
mod checkbox;
mod label;
mod picture;
mod progress;
mod segmented;
mod separator;
mod toast;
mod tooltip;

pub use button::{Button, IconButton};
pub use checkbox::Checkbox;
pub use label::Label;
pub use picture::Image;
pub use segmented::Segmented;
pub use toast::Toast;
pub(crate) use toast::show_toasts;
