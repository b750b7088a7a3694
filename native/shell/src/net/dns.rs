//! The system's resolver. It blocks, so on Unix a name is the one thing that starts a thread.

use crate::failure::{Failure, Outcome};
use hyper_util::client::legacy::connect::dns::Name;
use std::net::{IpAddr, SocketAddr};
use std::pin::Pin;
use std::task::{Context, Poll};
use tower_service::Service;

/// How glibc, musl and Windows word `EAI_AGAIN`. The standard library keeps only the words.
const TEMPORARY: [&str; 3] = ["Temporary failure", "Try again", "os error 11002"];

pub async fn resolve(name: String) -> Outcome<Vec<IpAddr>> {
    match tokio::net::lookup_host((name.as_str(), 0)).await {
        Ok(found) => Ok(found.map(|address| address.ip()).collect()),
        Err(error) => {
            let is_temporary = TEMPORARY.iter().any(|words| error.to_string().contains(words));
            let code = if is_temporary { "EAI_AGAIN" } else { "ENOTFOUND" };
            Err(Failure::new(code, format!("getaddrinfo {code} {name}")))
        }
    }
}

#[derive(Clone)]
pub struct Resolver;

impl Service<Name> for Resolver {
    type Response = Box<dyn Iterator<Item = SocketAddr> + Send>;
    type Error = Failure;
    type Future = Pin<Box<dyn Future<Output = Outcome<Self::Response>> + Send>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Outcome<()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, name: Name) -> Self::Future {
        Box::pin(async move {
            let addresses = resolve(name.to_string()).await?;
            Ok(Box::new(addresses.into_iter().map(|address| SocketAddr::new(address, 0))) as Self::Response)
        })
    }
}
