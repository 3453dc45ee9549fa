//! The DigitalHeaven game client.
