//! The registry's response bodies, as hyper sends them.

use std::io::{self, Write};

use bytes::Bytes;
use flate2::Compression;
use flate2::write::GzEncoder;
use futures_util::stream::{self, LocalBoxStream};
use futures_util::{Stream, StreamExt, TryStreamExt};
use http::Response;
use http_body_util::{Either, Full, StreamBody};
use hyper::body::Frame;
use skillpin_registry::limits::MIB;
use skillpin_registry::ports::{Body, ByteStream};
use skillpin_registry::{Error, Result};

use crate::log::LOG;
use crate::runtime::Budget;

/// Bodies of more than [`LARGE_BYTES`] may together hold this much while their clients read them.
const SENDING_BYTES: u64 = 128 * MIB;
const LARGE_BYTES: u64 = MIB;

pub type ResponseBody =
    Either<Full<Bytes>, StreamBody<LocalBoxStream<'static, io::Result<Frame<Bytes>>>>>;

pub struct Responses(Budget);

/// Bytes, and something that is dropped when they have been sent.
struct Holding<T>(Bytes, T);

impl<T> AsRef<[u8]> for Holding<T> {
    fn as_ref(&self) -> &[u8] {
        &self.0
    }
}

impl Responses {
    pub fn new() -> Self {
        Self(Budget::new(SENDING_BYTES))
    }

    /// Fails if too many large bodies are being sent.
    pub fn convert(&self, response: Response<Body>) -> Result<Response<ResponseBody>> {
        let (head, body) = response.into_parts();
        let body = match body {
            Body::Empty => Either::Left(Full::default()),
            Body::Bytes(bytes) if bytes.len() as u64 <= LARGE_BYTES => Either::Left(bytes.into()),
            Body::Bytes(bytes) => {
                let share = self.0.take(bytes.len() as u64)?;
                Either::Left(Bytes::from_owner(Holding(bytes, share)).into())
            }
            Body::Stream(chunks) => streamed(chunks),
            Body::Gzip(chunks) => streamed(gzip(chunks)),
        };
        Ok(Response::from_parts(head, body))
    }
}

/// An error breaks the connection, so that the client cannot take a part for the whole.
fn streamed(chunks: impl Stream<Item = Result<Bytes>> + 'static) -> ResponseBody {
    let frames = chunks.map_ok(Frame::data).map_err(|error| {
        LOG.error("download", &error);
        io::Error::other(error.code())
    });
    Either::Right(StreamBody::new(frames.boxed_local()))
}

/// Compresses each chunk on a blocking thread.
fn gzip(chunks: Box<dyn ByteStream>) -> impl Stream<Item = Result<Bytes>> {
    let encoder = GzEncoder::new(Vec::new(), Compression::fast());
    stream::try_unfold(Some((chunks, encoder)), async |state| {
        let Some((mut chunks, mut encoder)) = state else { return Ok(None) };
        let chunk = chunks.try_next().await?;
        let is_last = chunk.is_none();
        let compress = move || {
            match chunk {
                Some(chunk) => encoder.write_all(&chunk),
                None => encoder.try_finish(),
            }
            .expect("writing to memory cannot fail");
            encoder
        };
        let compressed = tokio::task::spawn_blocking(compress).await;
        let mut encoder = compressed.map_err(|_| Error::internal("compression was cut off"))?;
        let output = std::mem::take(encoder.get_mut());
        Ok(Some((output.into(), (!is_last).then_some((chunks, encoder)))))
    })
}
