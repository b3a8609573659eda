//! The serving certificate, which follows its files.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, ensure};
use rustls::ServerConfig;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::TlsAcceptor;
use tracing::{info, warn};

/// The files of a certificate.
#[derive(Clone, Debug, clap::Args)]
pub struct CertificateFiles {
    /// The certificate chain, as PEM; it is read again when it changes
    #[arg(long, value_name = "FILE")]
    tls_cert: PathBuf,
    /// Its private key, as PEM
    #[arg(long, value_name = "FILE")]
    tls_key: PathBuf,
}

/// The last usable pair that the files held.
pub struct Certificate {
    files: CertificateFiles,
    /// What the files held when last read, usable or not.
    contents: [Vec<u8>; 2],
    acceptor: TlsAcceptor,
}

impl Certificate {
    pub fn load(files: CertificateFiles) -> anyhow::Result<Self> {
        let contents = files.read()?;
        Ok(Self { acceptor: files.acceptor(&contents)?, files, contents })
    }

    /// The acceptor for a new connection. Reading two small files costs less than the handshake,
    /// and unlike a file watch it sees the links that the kubelet swaps.
    pub fn acceptor(&mut self) -> TlsAcceptor {
        let contents = self.files.read().unwrap_or_default();
        if contents != self.contents {
            match self.files.acceptor(&contents) {
                Ok(acceptor) => {
                    info!("loaded a new certificate");
                    self.acceptor = acceptor;
                }
                // A rotation may have written only one of the files so far.
                Err(error) => warn!("keeping the old certificate: {error:#}"),
            }
            self.contents = contents;
        }
        self.acceptor.clone()
    }
}

impl CertificateFiles {
    fn read(&self) -> anyhow::Result<[Vec<u8>; 2]> {
        let read =
            |path: &PathBuf| std::fs::read(path).with_context(|| format!("cannot read {}", path.display()));
        Ok([read(&self.tls_cert)?, read(&self.tls_key)?])
    }

    fn acceptor(&self, [chain, key]: &[Vec<u8>; 2]) -> anyhow::Result<TlsAcceptor> {
        let (chain_file, key_file) = (self.tls_cert.display(), self.tls_key.display());
        let chain: Vec<_> =
            CertificateDer::pem_slice_iter(chain).collect::<Result<_, _>>().unwrap_or_default();
        ensure!(!chain.is_empty(), "{chain_file} holds no PEM certificate");
        let key = PrivateKeyDer::from_pem_slice(key)
            .with_context(|| format!("{key_file} holds no PEM private key"))?;
        #[allow(deprecated, reason = "ring lacks post-quantum key exchange, but the client uses it too")]
        let provider = Arc::new(rustls::crypto::ring::default_provider());
        let config = ServerConfig::builder_with_provider(provider)
            .with_safe_default_protocol_versions()?
            .with_no_client_auth()
            .with_single_cert(chain, key)
            .with_context(|| format!("{chain_file} and {key_file} are not a usable pair"))?;
        Ok(TlsAcceptor::from(Arc::new(config)))
    }
}
