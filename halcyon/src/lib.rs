//! A UI toolkit for tools: immediate-mode calls over a retained tree.

pub mod text;
