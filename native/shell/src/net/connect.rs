//! Opens a connection along a route: TCP, then the proxy's TLS and tunnel, then the server's TLS.

use super::dns::Resolver;
use super::errors::{explain, explain_dial};
use super::stream::{Link, Stream};
use super::tls;
use crate::convert::Text;
use crate::engine::{Ctx, Object, Value};
use crate::failure::{Failure, Outcome};
use bytes::Bytes;
use http_body_util::Empty;
use hyper::header::{HOST, PROXY_AUTHORIZATION};
use hyper::{Request, Uri};
use hyper_util::client::legacy::connect::HttpConnector;
use hyper_util::rt::TokioIo;
use rquickjs::FromJs;
use std::pin::Pin;
use std::sync::Arc;
use std::task::{Context, Poll};
use std::time::Duration;
use tower_service::Service;

/// Probes keep a router from forgetting a connection while a model thinks.
const KEEP_ALIVE: Duration = Duration::from_secs(60);

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Route {
    proxy: Option<String>,
    proxy_authorization: Option<String>,
    address: Option<String>,
    trusted_files: Vec<String>,
}

impl FromJs<'static> for Route {
    fn from_js(ctx: &Ctx, value: Value) -> rquickjs::Result<Self> {
        let route = Object::from_js(ctx, value)?;
        Ok(Self {
            proxy: route.get("proxy")?,
            proxy_authorization: route.get("proxyAuthorization")?,
            address: route.get("address")?,
            trusted_files: route.get::<_, Vec<Text>>("trustedFiles")?.into_iter().map(|file| file.0).collect(),
        })
    }
}

#[derive(Clone)]
pub struct Connector(Arc<Route>);

impl Connector {
    pub fn new(route: Route) -> Self {
        Self(Arc::new(route))
    }
}

impl Service<Uri> for Connector {
    type Response = Link;
    type Error = Failure;
    type Future = Pin<Box<dyn Future<Output = Outcome<Self::Response>> + Send>>;

    fn poll_ready(&mut self, _: &mut Context) -> Poll<Outcome<()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, server: Uri) -> Self::Future {
        let route = self.0.clone();
        Box::pin(async move { route.connect(&server).await })
    }
}

impl Route {
    async fn connect(&self, server: &Uri) -> Outcome<Link> {
        let target = authority(server, self.address.as_deref());
        let stream = match &self.proxy {
            None => dial(&target).await?,
            Some(proxy) => {
                let proxy: Uri = proxy.parse().map_err(Failure::plain)?;
                let to_proxy = self.secure(&proxy, dial(&authority(&proxy, None)).await?).await?;
                if !is_https(server) && self.address.is_none() {
                    return Ok(Link { stream: TokioIo::new(to_proxy), is_forwarded: true });
                }
                self.tunnel(to_proxy, &proxy, &target).await?
            }
        };
        Ok(Link { stream: TokioIo::new(self.secure(server, stream).await?), is_forwarded: false })
    }

    async fn secure(&self, peer: &Uri, stream: Stream) -> Outcome<Stream> {
        if !is_https(peer) {
            return Ok(stream);
        }
        let name = peer.host().unwrap_or_default().trim_matches(['[', ']']);
        tls::connect(name, stream, &self.trusted_files).await
    }

    async fn tunnel(&self, to_proxy: Stream, proxy: &Uri, target: &str) -> Outcome<Stream> {
        let mut request = Request::connect(target).header(HOST, target);
        if let Some(credentials) = &self.proxy_authorization {
            request = request.header(PROXY_AUTHORIZATION, credentials);
        }
        let request = request.body(Empty::<Bytes>::new()).map_err(Failure::plain)?;
        let failed = |error: hyper::Error| explain(&error);
        let (mut sender, connection) =
            hyper::client::conn::http1::handshake(TokioIo::new(to_proxy)).await.map_err(failed)?;
        tokio::spawn(connection.with_upgrades());
        let response = sender.send_request(request).await.map_err(failed)?;
        if !response.status().is_success() {
            let (place, status) = (authority(proxy, None), response.status().as_u16());
            return Err(Failure::plain(format!("the proxy at {place} refused the tunnel with status {status}")));
        }
        Ok(Box::new(TokioIo::new(hyper::upgrade::on(response).await.map_err(failed)?)))
    }
}

fn is_https(uri: &Uri) -> bool {
    uri.scheme_str() == Some("https")
}

fn authority(uri: &Uri, address: Option<&str>) -> String {
    let port = uri.port_u16().unwrap_or(if is_https(uri) { 443 } else { 80 });
    match address {
        Some(address) if address.contains(':') => format!("[{address}]:{port}"),
        _ => format!("{}:{port}", address.or(uri.host()).unwrap_or_default()),
    }
}

/// `HttpConnector` races a name's IPv6 and IPv4 addresses.
async fn dial(authority: &str) -> Outcome<Stream> {
    let mut tcp = HttpConnector::new_with_resolver(Resolver);
    tcp.set_nodelay(true);
    tcp.set_keepalive(Some(KEEP_ALIVE));
    match tcp.call(format!("http://{authority}").parse().map_err(Failure::plain)?).await {
        Ok(stream) => Ok(Box::new(stream.into_inner())),
        Err(error) => Err(explain_dial(&error, authority)),
    }
}
