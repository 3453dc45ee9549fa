//! The DigitalHeaven level editor and the dh command.
