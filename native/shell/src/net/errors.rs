//! Finds the cause in a network error, and gives it the code that Node would.

use crate::failure::{Failure, code_of};
use rustls::CertificateError::*;
use std::error::Error;
use std::{io, iter};

type AnyError = dyn Error + 'static;

pub fn explain(error: &AnyError) -> Failure {
    causes(error).find_map(recognise).unwrap_or_else(|| {
        let cause = causes(error).last().unwrap_or(error);
        match causes(error).find_map(AnyError::downcast_ref::<hyper::Error>) {
            Some(http) if http.is_parse() => Failure::new("EPROTO", format!("Parse Error: {cause}")),
            Some(_) => Failure::new("ECONNRESET", "socket hang up"),
            None => Failure::plain(cause),
        }
    })
}

pub fn explain_dial(error: &AnyError, authority: &str) -> Failure {
    let code = causes(error).find_map(AnyError::downcast_ref).map(code_of);
    code.map_or_else(|| explain(error), |code| Failure::new(&code, format!("connect {code} {authority}")))
}

fn causes(error: &AnyError) -> impl Iterator<Item = &AnyError> {
    iter::successors(Some(error), |&error| match error.downcast_ref::<io::Error>() {
        // Its `source` would skip the error that it wraps.
        Some(wrapper) => wrapper.get_ref().map(|inner| inner as &AnyError),
        None => error.source(),
    })
}

fn recognise(error: &AnyError) -> Option<Failure> {
    if let Some(system) = error.downcast_ref::<io::Error>() {
        if system.kind() == io::ErrorKind::UnexpectedEof {
            return Some(Failure::new("ECONNRESET", "aborted"));
        }
        let code = system.raw_os_error().map(|_| code_of(system))?;
        return Some(Failure::new(&code, format!("read {code}")));
    }
    error.downcast_ref().map(explain_tls).or_else(|| error.downcast_ref().cloned())
}

fn explain_tls(error: &rustls::Error) -> Failure {
    let rustls::Error::InvalidCertificate(fault) = error else {
        return Failure::new("EPROTO", format!("TLS: {error}"));
    };
    match fault {
        Expired | ExpiredContext { .. } => Failure::new("CERT_HAS_EXPIRED", "certificate has expired"),
        NotValidYet | NotValidYetContext { .. } => Failure::new("CERT_NOT_YET_VALID", "certificate is not yet valid"),
        NotValidForName | NotValidForNameContext { .. } => Failure::new("ERR_TLS_CERT_ALTNAME_INVALID", fault),
        UnknownIssuer => Failure::new("UNABLE_TO_VERIFY_LEAF_SIGNATURE", "unable to verify the first certificate"),
        _ if super::trust::is_own_authority(error) => {
            Failure::new("DEPTH_ZERO_SELF_SIGNED_CERT", "self-signed certificate")
        }
        _ => Failure::new("CERT_REJECTED", error),
    }
}
