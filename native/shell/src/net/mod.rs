//! HTTP/1.1 exchanges, over one pool of connections for each route.

mod connect;
mod dns;
mod errors;
mod stream;
mod tls;
mod trust;

use crate::convert::{Data, Text};
use crate::engine::{Exports, Object};
use crate::event_loop::promise;
use crate::failure::{Failure, Outcome};
use crate::reader::{Source, reader};
use bytes::Bytes;
use connect::{Connector, Route};
use http_body_util::{BodyExt, Full};
use hyper::body::Incoming;
use hyper::header::{CONTENT_LENGTH, HeaderValue};
use hyper::{Request, Response};
use hyper_util::rt::{TokioExecutor, TokioTimer};
use rquickjs::Result;
use rquickjs::convert::List;
use std::cell::RefCell;
use std::collections::BTreeMap;
use tokio_util::sync::CancellationToken;

type Client = hyper_util::client::legacy::Client<Connector, Full<Bytes>>;

/// The default is 100, which the cookies of some sites exceed.
const MAX_HEADERS: usize = 512;

pub fn export(shell: &Exports) -> Result<()> {
    let clients = RefCell::new(BTreeMap::<Route, Client>::new());
    shell.function("request", move |request: Object, route: Route| {
        let client = clients.borrow_mut().entry(route).or_insert_with_key(create_client).clone();
        exchange(client, prepare(&request)?)
    })?;
    shell.function("resolve", |name: Text| {
        promise(async { dns::resolve(name.0).await.map(|all| all.iter().map(ToString::to_string).collect::<Vec<_>>()) })
    })
}

fn create_client(route: &Route) -> Client {
    hyper_util::client::legacy::Client::builder(TokioExecutor::new())
        .http1_max_headers(MAX_HEADERS)
        .pool_timer(TokioTimer::new())
        .build(Connector::new(route.clone()))
}

fn prepare(description: &Object) -> Result<Request<Full<Bytes>>> {
    let text = |name| description.get::<_, Text>(name);
    let mut request = Request::builder().method(&*text("method")?).uri(text("url")?.0);
    for List((name, value)) in description.get::<_, Vec<List<(Text, Text)>>>("headers")? {
        let invalid =
            || Failure::new("ERR_INVALID_CHAR", format!("Invalid character in header content [{:?}]", &*name));
        request = request.header(&*name, to_header_value(&value).ok_or_else(invalid)?);
    }
    let body = description.get::<_, Option<Data>>("body")?.map(|body| Bytes::from(body.bytes().into_owned()));
    if let Some(body) = &body {
        request = request.header(CONTENT_LENGTH, body.len());
    }
    Ok(request.body(Full::new(body.unwrap_or_default())).map_err(Failure::plain)?)
}

/// Headers are Latin-1, in both directions.
fn to_header_value(text: &str) -> Option<HeaderValue> {
    let bytes: Option<Vec<u8>> = text.chars().map(|character| character.try_into().ok()).collect();
    HeaderValue::try_from(bytes?).ok()
}

/// `cancel` drops the connection, and settles `response` with nothing.
fn exchange(client: Client, request: Request<Full<Bytes>>) -> Result<Exports> {
    let cancelled = CancellationToken::new();
    let answer = cancelled.clone().run_until_cancelled_owned(client.request(request));
    let exchange = Exports::new()?;
    let response = async { answer.await.map(|result| describe(result.map_err(|error| errors::explain(&error))?)) };
    exchange.value("response", promise(response))?;
    exchange.function("cancel", move || cancelled.cancel())?;
    Ok(exchange)
}

fn describe(response: Response<Incoming>) -> Result<Exports> {
    let (head, body) = response.into_parts();
    let headers = Exports::new()?;
    for name in head.headers.keys() {
        let values: Vec<_> = head.headers.get_all(name).iter().map(HeaderValue::as_bytes).collect();
        headers.value(name.as_str(), &*encoding_rs::mem::decode_latin1(&values.join(&b", "[..])))?;
    }
    let description = Exports::new()?;
    description.value("status", head.status.as_u16())?;
    description.value("headers", headers)?;
    description.value("body", reader(body))?;
    Ok(description)
}

impl Source for Incoming {
    async fn next(&mut self) -> Outcome<Option<Vec<u8>>> {
        while let Some(frame) = self.frame().await {
            if let Ok(data) = frame.map_err(|error| errors::explain(&error))?.into_data() {
                return Ok(Some(data.to_vec()));
            }
        }
        Ok(None)
    }
}
