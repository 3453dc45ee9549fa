//! Lets a server that crashed tell its old connections so, and they need not wait out the silence.

use std::sync::Arc;
use std::time::Duration;

use quinn::crypto::{CryptoError, HmacKey};
use quinn::{ConnectionId, ConnectionIdGenerator, EndpointConfig};

use super::{Identity, Secret};

const ID_BYTES: usize = 8;

/// QUIC's stateless reset, with a key that lasts as long as the identity does.
pub(super) fn endpoint_config(identity: &Identity) -> EndpointConfig {
    let key = blake3::derive_key("DigitalHeaven stateless reset", &identity.key);
    let mut config = EndpointConfig::new(Arc::new(ResetKey(key)));
    config.cid_generator(|| Box::new(RandomIds));
    config
}

struct ResetKey([u8; 32]);

impl HmacKey for ResetKey {
    fn sign(&self, data: &[u8], signature: &mut [u8]) {
        signature.copy_from_slice(blake3::keyed_hash(&self.0, data).as_bytes());
    }

    fn signature_len(&self) -> usize {
        blake3::OUT_LEN
    }

    fn verify(&self, data: &[u8], signature: &[u8]) -> Result<(), CryptoError> {
        let is_ours = blake3::keyed_hash(&self.0, data) == *signature;
        is_ours.then_some(()).ok_or(CryptoError)
    }
}

/// quinn's own ids are signed anew in each run, and it would ignore those of the last.
struct RandomIds;

impl ConnectionIdGenerator for RandomIds {
    fn generate_cid(&mut self) -> ConnectionId {
        ConnectionId::new(&Secret::random().0[..ID_BYTES])
    }

    fn cid_len(&self) -> usize {
        ID_BYTES
    }

    fn cid_lifetime(&self) -> Option<Duration> {
        None
    }
}
