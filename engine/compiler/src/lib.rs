//! Turns a pallet's sources into what a DigitalHeaven game loads.
