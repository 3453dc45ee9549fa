//! Who a server is, and the line of text that lets somebody in.

use std::fmt::{self, Display, Formatter};
use std::str::FromStr;
use std::sync::Mutex;

use dh_content::Digest;
use serde::{Deserialize, Serialize};

use super::admission::Admission;
use super::lock;

/// A later form of invite has its version in the scheme, as `dh2://`.
const SCHEME: &str = "dh://";

/// 128 random bits.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Secret(pub(super) [u8; 16]);

impl Secret {
    /// A new one, from the system's generator.
    pub fn random() -> Self {
        let mut bytes = [0; 16];
        let generator = super::quic::provider().secure_random;
        (generator.fill(&mut bytes)).expect("the system has random numbers");
        Self(bytes)
    }
}

impl PartialEq for Secret {
    /// BLAKE3's hashes compare in constant time.
    fn eq(&self, other: &Self) -> bool {
        blake3::hash(&self.0) == blake3::hash(&other.0)
    }
}

/// A server's certificate, its key, and whom it lets in.
#[derive(Serialize, Deserialize)]
pub struct Identity {
    pub(super) certificate: Vec<u8>,
    pub(super) key: Vec<u8>,
    pub(super) admission: Mutex<Admission>,
}

impl Identity {
    /// A new one.
    pub fn generate() -> Self {
        let made = rcgen::generate_simple_self_signed([super::quic::SERVER_NAME.to_owned()]);
        let made = made.expect("the name is valid, and the system has random numbers");
        Self {
            certificate: made.cert.der().to_vec(),
            key: made.signing_key.serialize_der(),
            admission: Mutex::new(Admission::new()),
        }
    }

    /// The invites to this server at `HOST:PORT`.
    pub fn invites(&self, address: &str) -> Invites {
        let invite = |secret| Invite {
            address: address.to_owned(),
            certificate: blake3::hash(&self.certificate).into(),
            secret,
        };
        let admission = lock(&self.admission);
        Invites {
            admin: invite(admission.admin),
            guest: invite(admission.guest),
        }
    }
}

/// A server's two invites.
#[derive(Clone)]
#[non_exhaustive]
pub struct Invites {
    /// Gives world authority.
    pub admin: Invite,
    /// Gives none.
    pub guest: Invite,
}

/// `dh://HOST:PORT/CERTIFICATE/SECRET`.
#[derive(Clone)]
pub struct Invite {
    /// `HOST:PORT`.
    pub address: String,
    /// The hash of the only certificate that the server may show.
    pub certificate: Digest,
    /// What gives the role.
    pub secret: Secret,
}

impl Display for Invite {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let certificate = blake3::Hash::from(self.certificate);
        let secret = u128::from_be_bytes(self.secret.0);
        write!(out, "{SCHEME}{}/{certificate}/{secret:032x}", self.address)
    }
}

impl FromStr for Invite {
    type Err = String;

    /// The message does not repeat the text, which may hold a secret.
    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim().trim_matches(['"', '\'', '<', '>', '`']);
        let scheme = text.split_once("://").map_or("", |(scheme, _)| scheme);
        if let Some(Ok(version @ 2..)) = scheme.strip_prefix("dh").map(str::parse::<u32>) {
            return Err(format!(
                "that invite is version {version}, which is newer than this program: update dh"
            ));
        }
        let read = || {
            let (address, rest) = text.strip_prefix(SCHEME)?.split_once('/')?;
            let (certificate, secret) = rest.split_once('/').filter(|it| it.1.len() == 32)?;
            address.rsplit_once(':')?.1.parse::<u16>().ok()?;
            Some(Self {
                address: address.to_owned(),
                certificate: blake3::Hash::from_hex(certificate).ok()?.into(),
                secret: Secret(u128::from_str_radix(secret, 16).ok()?.to_be_bytes()),
            })
        };
        read().ok_or_else(|| {
            format!("that is not a whole invite; one reads {SCHEME}HOST:PORT/CERTIFICATE/SECRET")
        })
    }
}
