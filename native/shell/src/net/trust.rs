//! Whom TLS believes: the user's certificates, then the system's roots, or the bundled ones if the system has none.

use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use rustls::crypto::{WebPkiSupportedAlgorithms, verify_tls12_signature, verify_tls13_signature};
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::server::ParsedCertificate;
use rustls::{CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme};
use std::fs;
use std::sync::LazyLock;

static SYSTEM_ROOTS: LazyLock<RootCertStore> = LazyLock::new(|| {
    let roots = to_roots(system_certificates());
    if roots.is_empty() { webpki_roots::TLS_SERVER_ROOTS.iter().cloned().collect() } else { roots }
});

fn system_certificates() -> Vec<CertificateDer<'static>> {
    // The folder beside this file holds the same certificates twice more.
    #[cfg(target_os = "linux")]
    if let Some(file) = openssl_probe::probe().cert_file {
        return rustls_native_certs::load_certs_from_paths(Some(&file), None).certs;
    }
    rustls_native_certs::load_native_certs().certs
}

fn to_roots(certificates: Vec<CertificateDer>) -> RootCertStore {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(certificates);
    roots
}

#[derive(Debug)]
pub struct Trust {
    certificates: Vec<CertificateDer<'static>>,
    roots: RootCertStore,
    algorithms: WebPkiSupportedAlgorithms,
}

impl Trust {
    /// A file that cannot be read is ignored, as OpenSSL ignores it.
    pub fn new(files: &[String], algorithms: WebPkiSupportedAlgorithms) -> Self {
        let mut certificates = Vec::new();
        for pem in files.iter().flat_map(fs::read) {
            certificates.extend(CertificateDer::pem_slice_iter(&pem).flatten());
        }
        Self { roots: to_roots(certificates.clone()), certificates, algorithms }
    }
}

/// The server showed an authority's certificate, which is what `openssl req -x509` makes. Its dates are good.
pub fn is_own_authority(error: &Error) -> bool {
    let Error::InvalidCertificate(CertificateError::Other(other)) = error else { return false };
    matches!(other.0.downcast_ref(), Some(webpki::Error::CaUsedAsEndEntity))
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer,
        chain: &[CertificateDer],
        name: &ServerName,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let parsed = ParsedCertificate::try_from(certificate)?;
        let verify = |roots| verify_server_cert_signed_by_trust_anchor(&parsed, roots, chain, now, self.algorithms.all);
        match verify(&self.roots) {
            Ok(()) => {}
            // OpenSSL accepts such a certificate when it is itself trusted, and so do curl and Node.
            Err(error) if is_own_authority(&error) && self.certificates.iter().any(|own| own == certificate) => {}
            Err(_) => verify(&SYSTEM_ROOTS)?,
        }
        verify_server_name(&parsed, name).map(|()| ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.algorithms.supported_schemes()
    }
}
