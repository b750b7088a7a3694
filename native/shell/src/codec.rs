//! Hashes, random bytes and decompression.

use crate::convert::{Bytes, Data};
use crate::engine::Exports;
use crate::failure::{Failure, Outcome};
use flate2::bufread::{GzDecoder, ZlibDecoder};
use ring::rand::{SecureRandom, SystemRandom};
use ring::{digest, hmac};
use rquickjs::Result;
use std::io::{self, ErrorKind, Read};

const GZIP_MAGIC: [u8; 2] = [0x1F, 0x8B];

pub fn export(shell: &Exports) -> Result<()> {
    shell.function("sha256", |data: Data| Bytes(digest::digest(&digest::SHA256, &data.bytes()).as_ref().into()))?;
    shell.function("hmacSha256", |key: Data, data: Data| {
        Bytes(hmac::sign(&hmac::Key::new(hmac::HMAC_SHA256, &key.bytes()), &data.bytes()).as_ref().into())
    })?;
    shell.function("randomBytes", random_bytes)?;
    shell.function("decompress", decompress)
}

fn random_bytes(count: usize) -> Outcome<Bytes> {
    let mut bytes = vec![0; count];
    SystemRandom::new().fill(&mut bytes).map_err(|_| Failure::plain("the system gave no random bytes"))?;
    Ok(Bytes(bytes))
}

fn decompress(format: String, data: Data, limit: f64) -> Outcome<Bytes> {
    let (input, mut output) = (data.bytes(), Vec::new());
    let result = match format.as_str() {
        "gzip" => gunzip(&input, limit as u64, &mut output),
        _ => ZlibDecoder::new(&*input).take(limit as u64).read_to_end(&mut output).map(drop),
    };
    match result {
        Err(error) if error.kind() != ErrorKind::UnexpectedEof => Err(Failure::new("Z_DATA_ERROR", error)),
        _ => Ok(Bytes(output)),
    }
}

/// Like zlib, it reads every member and ignores the padding after the last.
fn gunzip(mut input: &[u8], limit: u64, output: &mut Vec<u8>) -> io::Result<()> {
    loop {
        GzDecoder::new(&mut input).take(limit - output.len() as u64).read_to_end(output)?;
        if output.len() as u64 == limit || !input.starts_with(&GZIP_MAGIC) {
            return Ok(());
        }
    }
}
