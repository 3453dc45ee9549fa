//! What a DigitalHeaven game needs to load: schemas, sources and pallets.
