//! QUIC: how both ends are set up, and the pump between a connection's streams and its lanes.

use std::convert::Infallible;
use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use dh_content::Digest;
use quinn::crypto::rustls::QuicClientConfig;
use quinn::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use quinn::rustls::crypto::{self, WebPkiSupportedAlgorithms};
use quinn::rustls::pki_types::{CertificateDer, PrivatePkcs8KeyDer, ServerName, UnixTime};
use quinn::rustls::{self, DigitallySignedStruct, SignatureScheme};
use quinn::{ConnectionError, RecvStream, SendStream, TransportConfig, TransportErrorCode};
use tokio::sync::Notify;

use super::{Identity, Lane, Parting, limits};

/// A certificate needs a name, which means nothing once it is pinned.
pub(super) const SERVER_NAME: &str = "digitalheaven";

/// The most of one lane that is on its way. What waits beyond it can still be thinned.
const WINDOW_BYTES: u32 = 512 << 10;

/// The codes that a connection is closed with.
const FOR_NOW: u32 = 0;
const FOR_GOOD: u32 = 1;

/// The bytes of frames that have passed, without QUIC's own.
#[derive(Debug, Default)]
pub struct Traffic {
    sent: AtomicU64,
    received: AtomicU64,
}

impl Traffic {
    /// How many have gone out.
    pub fn sent(&self) -> u64 {
        self.sent.load(Ordering::Relaxed)
    }

    /// How many have come in.
    pub fn received(&self) -> u64 {
        self.received.load(Ordering::Relaxed)
    }
}

pub(super) fn runtime() -> io::Result<tokio::runtime::Runtime> {
    (tokio::runtime::Builder::new_current_thread().enable_all()).build()
}

#[allow(
    deprecated,
    reason = "it lacks only post-quantum ciphers, and is what quinn is built with"
)]
pub(super) fn provider() -> crypto::CryptoProvider {
    crypto::ring::default_provider()
}

fn transport(streams: u32) -> Arc<TransportConfig> {
    let mut transport = TransportConfig::default();
    transport
        .max_concurrent_bidi_streams(streams.into())
        .max_concurrent_uni_streams(0_u32.into())
        .datagram_receive_buffer_size(None)
        .stream_receive_window(WINDOW_BYTES.into())
        .keep_alive_interval(Some(Duration::from_secs(1)))
        .max_idle_timeout(limits::SILENCE.try_into().ok());
    Arc::new(transport)
}

pub(super) fn server_config(identity: &Identity) -> io::Result<quinn::ServerConfig> {
    let key = PrivatePkcs8KeyDer::from(identity.key.clone());
    let chain = vec![identity.certificate.clone().into()];
    let config = quinn::ServerConfig::with_single_cert(chain, key.into());
    let mut config = config.map_err(io::Error::other)?;
    config.transport_config(transport(2));
    Ok(config)
}

pub(super) fn client_config(certificate: Digest) -> quinn::ClientConfig {
    let provider = Arc::new(provider());
    let pin = Pin(certificate, provider.signature_verification_algorithms);
    let tls = rustls::ClientConfig::builder_with_provider(provider)
        .with_protocol_versions(&[&rustls::version::TLS13])
        .expect("ring has TLS 1.3")
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(pin))
        .with_no_client_auth();
    let tls = QuicClientConfig::try_from(tls).expect("ring has QUIC's first cipher");
    let mut config = quinn::ClientConfig::new(Arc::new(tls));
    config.transport_config(transport(0));
    config
}

/// Trusts the one certificate that has this hash, and checks that the server holds its key.
#[derive(Debug)]
struct Pin(Digest, WebPkiSupportedAlgorithms);

impl ServerCertVerifier for Pin {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        _: &[CertificateDer],
        _: &ServerName,
        _: &[u8],
        _: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        match blake3::hash(certificate) == self.0 {
            true => Ok(ServerCertVerified::assertion()),
            false => Err(rustls::CertificateError::UnknownIssuer.into()),
        }
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls12_signature(message, certificate, signature, &self.1)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        crypto::verify_tls13_signature(message, certificate, signature, &self.1)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.1.supported_schemes()
    }
}

impl Parting {
    pub(super) fn code(&self) -> quinn::VarInt {
        if self.is_final { FOR_GOOD } else { FOR_NOW }.into()
    }
}

impl From<ConnectionError> for Parting {
    fn from(error: ConnectionError) -> Self {
        let unknown_issuer = TransportErrorCode::crypto(rustls::AlertDescription::UnknownCA.into());
        match error {
            ConnectionError::ApplicationClosed(close) => Self {
                // They are a stranger's words, and may reach a terminal.
                reason: String::from_utf8_lossy(&close.reason).replace(char::is_control, " "),
                is_final: close.error_code == FOR_GOOD.into(),
            },
            ConnectionError::TransportError(error) if error.code == unknown_issuer => {
                Self::for_good(
                    "the server's certificate is not the one in the invite; ask for a new invite",
                )
            }
            ConnectionError::ConnectionClosed(close)
                if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
            {
                Self::for_now("the room is full, or is closing")
            }
            ConnectionError::Reset => Self::for_now("the server has started again"),
            ConnectionError::TimedOut => Self::for_now("the other end does not answer"),
            error => Self::for_now(error.to_string().replace(char::is_control, " ")),
        }
    }
}

/// What stands at this end of a connection.
pub(super) trait End {
    fn receive(&self, lane: Lane, bytes: &[u8]) -> Result<(), Parting>;

    fn transmit(&self, lane: Lane) -> Result<Vec<u8>, Parting>;

    /// Whether it takes no more for now.
    fn is_full(&self) -> bool {
        false
    }
}

/// Rung when a lane may have something to send.
#[derive(Default)]
pub(super) struct Bells([Notify; 2]);

impl Bells {
    pub(super) fn ring(&self, has_more: impl Fn(Lane) -> bool) {
        for lane in [Lane::Messages, Lane::Freight] {
            if has_more(lane) {
                self.0[lane as usize].notify_one();
            }
        }
    }
}

pub(super) struct Pump<'a, Here> {
    pub(super) connection: &'a quinn::Connection,
    pub(super) end: &'a Here,
    pub(super) bells: &'a Bells,
    pub(super) traffic: &'a Traffic,
}

impl<Here: End> Pump<'_, Here> {
    /// Moves bytes both ways until the connection ends.
    pub(super) async fn run(&self, is_caller: bool) -> Parting {
        let lanes = async {
            let mut messages = self.stream(is_caller).await?;
            let mut freight = self.stream(is_caller).await?;
            messages.0.set_priority(1).ok();
            tokio::select! {
                ended = self.write(Lane::Messages, &mut messages.0) => ended,
                ended = self.read(Lane::Messages, &mut messages.1) => ended,
                ended = self.write(Lane::Freight, &mut freight.0) => ended,
                ended = self.read(Lane::Freight, &mut freight.1) => ended,
            }
        };
        let Err(parting) = tokio::select! {
            ended = lanes => ended,
            closed = self.connection.closed() => Err(closed.into()),
        };
        self.connection
            .close_reason()
            .map_or(parting, Parting::from)
    }

    /// The other end learns of a stream from its first byte, so the caller sends one.
    async fn stream(&self, is_caller: bool) -> Result<(SendStream, RecvStream), Parting> {
        if is_caller {
            let mut stream = self.connection.open_bi().await?;
            stream.0.write_all(&[0]).await.map_err(Parting::for_now)?;
            return Ok(stream);
        }
        let mut stream = self.connection.accept_bi().await?;
        (stream.1.read_exact(&mut [0]).await).map_err(Parting::for_now)?;
        Ok(stream)
    }

    async fn write(&self, lane: Lane, stream: &mut SendStream) -> Result<Infallible, Parting> {
        loop {
            let bytes = self.end.transmit(lane)?;
            if bytes.is_empty() {
                self.bells.0[lane as usize].notified().await;
                continue;
            }
            (self.traffic.sent).fetch_add(bytes.len() as u64, Ordering::Relaxed);
            (stream.write_chunk(bytes.into()).await).map_err(Parting::for_now)?;
        }
    }

    async fn read(&self, lane: Lane, stream: &mut RecvStream) -> Result<Infallible, Parting> {
        let mut buffer = vec![0; 64 << 10];
        loop {
            while self.end.is_full() {
                tokio::time::sleep(Duration::from_millis(50)).await;
            }
            let length = stream.read(&mut buffer).await.map_err(Parting::for_now)?;
            let length = length.ok_or_else(|| Parting::for_now("the other end hung up"))?;
            (self.traffic.received).fetch_add(length as u64, Ordering::Relaxed);
            self.end.receive(lane, &buffer[..length])?;
        }
    }
}
