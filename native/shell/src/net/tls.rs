//! TLS, set up at the first connection that needs it.

use super::errors::explain;
use super::stream::Stream;
use super::trust::Trust;
use crate::failure::{Failure, Outcome};
use rustls::ClientConfig;
use rustls::pki_types::ServerName;
use std::cell::RefCell;
use std::collections::BTreeMap;
use std::sync::Arc;
use tokio_rustls::TlsConnector;

thread_local! {
    static BY_TRUSTED_FILES: RefCell<BTreeMap<Vec<String>, TlsConnector>> = const { RefCell::new(BTreeMap::new()) };
}

pub async fn connect(host: &str, stream: Stream, trusted_files: &[String]) -> Outcome<Stream> {
    let name = ServerName::try_from(host.to_owned()).map_err(Failure::plain)?;
    Ok(Box::new(connector(trusted_files)?.connect(name, stream).await.map_err(|error| explain(&error))?))
}

fn connector(trusted_files: &[String]) -> Outcome<TlsConnector> {
    if let Some(known) = BY_TRUSTED_FILES.with_borrow(|all| all.get(trusted_files).cloned()) {
        return Ok(known);
    }
    #[allow(deprecated, reason = "the other provider, which has post-quantum key exchange, is far larger")]
    let provider = rustls::crypto::ring::default_provider();
    let trust = Trust::new(trusted_files, provider.signature_verification_algorithms);
    let config = ClientConfig::builder_with_provider(provider.into())
        .with_safe_default_protocol_versions()
        .map_err(Failure::plain)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(trust))
        .with_no_client_auth();
    let connector = TlsConnector::from(Arc::new(config));
    BY_TRUSTED_FILES.with_borrow_mut(|all| all.insert(trusted_files.to_vec(), connector.clone()));
    Ok(connector)
}
