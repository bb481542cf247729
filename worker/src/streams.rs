//! workerd's streams.

use std::any::Any;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use bytes::Bytes;
use futures_util::{Stream, StreamExt, TryStreamExt};
use skillpin_registry::limits::KIB;
use skillpin_registry::ports::ByteStream;
use skillpin_registry::{Error, Result};
use wasm_bindgen::prelude::*;
use worker::js_sys::{Object, Reflect, Uint8Array};
use worker::web_sys::ReadableStream;
use worker::{ResponseBody, ResponseBuilder, wasm_bindgen_futures};

use crate::fault::{describe, internal, r2_call};

/// Streams are read in pieces of this size.
pub const PIECE_BYTES: u64 = 256 * KIB;
const ZEROS_BYTES: u64 = 32 * 1024;

#[wasm_bindgen(wasm_bindgen_futures = wasm_bindgen_futures)]
extern "C" {
    type Source;
    #[wasm_bindgen(method, js_name = pipeThrough)]
    fn pipe_through(this: &Source, through: &CompressionStream) -> ReadableStream;
    #[wasm_bindgen(method, catch, js_name = getReader)]
    fn reader(this: &Source, options: &Object) -> Result<Reader, JsValue>;

    type Reader;
    #[wasm_bindgen(method, catch, js_name = readAtLeast)]
    async fn read_at_least(
        this: &Reader,
        bytes: u32,
        into: &Uint8Array,
    ) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch, js_name = releaseLock)]
    fn release(this: &Reader) -> Result<(), JsValue>;

    type FixedLengthStream;
    #[wasm_bindgen(constructor)]
    fn new(length: usize) -> FixedLengthStream;
    #[wasm_bindgen(method, getter)]
    fn readable(this: &FixedLengthStream) -> ReadableStream;
    #[wasm_bindgen(method, getter)]
    fn writable(this: &FixedLengthStream) -> Sink;

    type Sink;
    #[wasm_bindgen(method, js_name = getWriter)]
    fn writer(this: &Sink) -> Writer;

    type Writer;
    #[wasm_bindgen(method, catch)]
    async fn write(this: &Writer, piece: &Uint8Array) -> Result<JsValue, JsValue>;
    #[wasm_bindgen(method, catch)]
    async fn close(this: &Writer) -> Result<JsValue, JsValue>;

    type CompressionStream;
    #[wasm_bindgen(constructor)]
    fn new(format: &str) -> CompressionStream;
}

/// Reads a stream through one buffer, so that a large body leaves no garbage in JavaScript.
pub struct Pieces {
    reader: Reader,
    buffer: Uint8Array,
}

impl Pieces {
    /// `expected` is how long the stream probably is.
    pub fn new(stream: ReadableStream, expected: u64) -> Result<Self, JsValue> {
        let buffer = Uint8Array::new_with_length(expected.clamp(1024, PIECE_BYTES) as u32);
        Ok(Self { reader: reader_of(stream)?, buffer })
    }

    /// Continues with another stream, with the same buffer.
    pub fn switch_to(&mut self, stream: ReadableStream) -> Result<(), JsValue> {
        self.reader = reader_of(stream)?;
        Ok(())
    }

    /// The next piece, which is valid until the next call. All but the last fill the buffer. A
    /// stream that breaks off is an error.
    pub async fn next(&mut self) -> Result<Option<Piece>, JsValue> {
        let read = self.reader.read_at_least(self.buffer.length(), &self.buffer).await?;
        let Ok(piece) = Reflect::get(&read, &"value".into())?.dyn_into::<Uint8Array>() else {
            return Ok(None);
        };
        // A BYOB read detaches the buffer; reuse the one that it returns.
        self.buffer = Uint8Array::new(&piece.buffer());
        Ok((piece.length() > 0).then_some(Piece(piece)))
    }
}

impl Drop for Pieces {
    fn drop(&mut self) {
        let _ = self.reader.release();
    }
}

fn reader_of(stream: ReadableStream) -> Result<Reader, JsValue> {
    let options = Object::new();
    Reflect::set(&options, &"mode".into(), &"byob".into())?;
    stream.unchecked_into::<Source>().reader(&options)
}

pub struct Piece(Uint8Array);

impl Piece {
    pub fn size(&self) -> usize {
        self.0.length() as usize
    }

    pub fn append_to(self, bytes: &mut Vec<u8>) {
        let start = bytes.len();
        bytes.resize(start + self.size(), 0);
        self.0.copy_to(&mut bytes[start..]);
    }
}

/// The writing end of a stream of a known length, which the bucket reads.
pub struct StreamWriter {
    writer: Writer,
    /// How long each write may wait for the reader.
    timeout: Duration,
}

impl StreamWriter {
    pub fn new(length: u64, timeout: Duration) -> (Self, ReadableStream) {
        let stream = FixedLengthStream::new(length as usize);
        (Self { writer: stream.writable().writer(), timeout }, stream.readable())
    }

    pub async fn write(&self, piece: &Piece) -> Result<()> {
        r2_call(self.timeout, self.writer.write(&piece.0)).await.map(drop)
    }

    /// The bytes pass through one buffer, so JavaScript holds no copy of them, not even as garbage.
    pub async fn write_bytes(&self, bytes: &[u8]) -> Result<()> {
        let buffer = Uint8Array::new_with_length(PIECE_BYTES as u32);
        for piece in bytes.chunks(PIECE_BYTES as usize) {
            let view = buffer.subarray(0, piece.len() as u32);
            view.copy_from(piece);
            self.write(&Piece(view)).await?;
        }
        Ok(())
    }

    pub async fn write_zeros(&self, count: u64) -> Result<()> {
        let zeros = Uint8Array::new_with_length(count.min(ZEROS_BYTES) as u32);
        for done in (0..count).step_by(ZEROS_BYTES as usize) {
            self.write(&Piece(zeros.subarray(0, (count - done).min(ZEROS_BYTES) as u32))).await?;
        }
        Ok(())
    }

    pub async fn close(&self) -> Result<()> {
        r2_call(self.timeout, self.writer.close()).await.map(drop)
    }
}

/// An R2 object's body. It passes through the wasm only if Rust code polls it.
pub struct JsStream {
    stream: ReadableStream,
    reader: Option<worker::ByteStream>,
}

impl JsStream {
    pub fn new(stream: ReadableStream) -> Self {
        Self { stream, reader: None }
    }
}

impl Stream for JsStream {
    type Item = Result<Bytes>;

    fn poll_next(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Option<Self::Item>> {
        let Self { stream, reader } = self.get_mut();
        let next = reader.get_or_insert_with(|| stream.clone().into()).poll_next_unpin(context);
        next.map_ok(Bytes::from).map_err(|error| Error::storage_down(describe(error)))
    }
}

pub fn readable(stream: Box<dyn ByteStream>) -> Result<ReadableStream> {
    if let Some(JsStream { stream, reader: None }) = (&*stream as &dyn Any).downcast_ref() {
        return Ok(stream.clone());
    }
    let stream = stream.map_err(|error| worker::Error::from(error.code()));
    match ResponseBuilder::new().from_stream(stream).map_err(internal)?.into_parts().1 {
        ResponseBody::Stream(stream) => Ok(stream),
        _ => Err(Error::internal("a stream became another kind of body")),
    }
}

pub fn gzip(stream: ReadableStream) -> ReadableStream {
    stream.unchecked_into::<Source>().pipe_through(&CompressionStream::new("gzip"))
}
