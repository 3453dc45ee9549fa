//! The DigitalHeaven scene renderer.
