//! The WHATWG URL parser behind `URL` and `URLSearchParams`.

use crate::convert::Text;
use crate::engine::Exports;
use rquickjs::Result;
use url::{Url, form_urlencoded, quirks};

pub fn export(shell: &Exports) -> Result<()> {
    shell.function("parseUrl", |input: Text, base: Option<Text>| parse(&input, base).as_ref().map(parts))?;
    shell.function("changeUrl", |href: Text, part: String, value: Text| {
        change(&href, &part, &value).as_ref().map(parts)
    })?;
    shell.function("parseQuery", |query: Text| {
        let pairs = form_urlencoded::parse(query.as_bytes()).into_owned();
        pairs.map(|(name, value)| vec![name, value]).collect::<Vec<_>>()
    })?;
    shell.function("encodeQueryPart", |text: Text| form_urlencoded::byte_serialize(text.as_bytes()).collect::<String>())
}

fn parse(input: &str, base: Option<Text>) -> Option<Url> {
    match base {
        Some(base) => Url::parse(&base).ok()?.join(input).ok(),
        None => Url::parse(input).ok(),
    }
}

/// A value that does not fit its part is ignored, as the standard says.
fn change(href: &str, part: &str, value: &str) -> Option<Url> {
    let mut url = Url::parse(href).ok()?;
    match part {
        "href" => quirks::set_href(&mut url, value).ok()?,
        "protocol" => quirks::set_protocol(&mut url, value).unwrap_or_default(),
        "username" => quirks::set_username(&mut url, value).unwrap_or_default(),
        "password" => quirks::set_password(&mut url, value).unwrap_or_default(),
        "host" => quirks::set_host(&mut url, value).unwrap_or_default(),
        "hostname" => quirks::set_hostname(&mut url, value).unwrap_or_default(),
        "port" => quirks::set_port(&mut url, value).unwrap_or_default(),
        "pathname" => quirks::set_pathname(&mut url, value),
        "search" => quirks::set_search(&mut url, value),
        "hash" => quirks::set_hash(&mut url, value),
        _ => {}
    }
    Some(url)
}

/// In the order of `PARTS` in src/host/native/globals/url.ts.
fn parts(url: &Url) -> Vec<String> {
    use quirks::*;
    let getters = [href, protocol, username, password, host, hostname, port, pathname, search, hash];
    getters.iter().map(|get| get(url).into()).chain([origin(url)]).collect()
}
