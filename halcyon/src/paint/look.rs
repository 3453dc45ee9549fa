//! A node's retained way of drawing itself: some data, and a function of it.

use std::any::Any;

use super::Painter;

pub(crate) trait Look: Any {
    fn paint(&self, painter: &mut Painter);
}

pub(crate) struct DataLook<T> {
    pub(crate) data: T,
    pub(crate) paint: fn(&mut Painter, &T),
}

impl<T: 'static> Look for DataLook<T> {
    fn paint(&self, painter: &mut Painter) {
        (self.paint)(painter, &self.data);
    }
}
