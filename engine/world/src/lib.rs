//! The authoritative DigitalHeaven world and its replicas.
