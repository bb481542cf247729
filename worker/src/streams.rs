//! The runtime's streams.

use std::pin::pin;

use futures_util::Stream;
use futures_util::future::{Either, select};
use wasm_bindgen::prelude::*;
use worker::js_sys::{Object, Reflect, Uint8Array};
use worker::web_sys::ReadableStream;
use worker::{ResponseBody, ResponseBuilder, wasm_bindgen_futures};

use crate::error::{Error, Result};

const PIECE_BYTES: u64 = 256 * 1024;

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
    pub fn new(stream: ReadableStream, expected: u64) -> Result<Self> {
        let options = Object::new();
        Reflect::set(&options, &"mode".into(), &"byob".into())?;
        let reader = stream.unchecked_into::<Source>().reader(&options)?;
        Ok(Self {
            reader,
            buffer: Uint8Array::new_with_length(expected.clamp(1024, PIECE_BYTES) as u32),
        })
    }

    /// The next piece, which is good until the call after. A stream that breaks off is an error.
    pub async fn next(&mut self) -> Result<Option<Piece>> {
        let read = self.reader.read_at_least(self.buffer.length(), &self.buffer).await?;
        let piece = Reflect::get(&read, &"value".into())?.dyn_into::<Uint8Array>().ok();
        let Some(piece) = piece.filter(|piece| piece.length() > 0) else { return Ok(None) };
        // Each read takes the buffer away, and gives it back under another name.
        self.buffer = Uint8Array::new(&piece.buffer());
        Ok(Some(Piece(piece)))
    }
}

impl Drop for Pieces {
    fn drop(&mut self) {
        let _ = self.reader.release();
    }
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

/// Runs `consume` on a stream of `bytes`. They pass through one buffer, so that JavaScript holds no
/// copy of them, not even as garbage.
pub async fn feeding<T>(
    bytes: &[u8],
    consume: impl AsyncFnOnce(ReadableStream) -> Result<T>,
) -> Result<T> {
    let stream = FixedLengthStream::new(bytes.len());
    let writer = stream.writable().writer();
    let buffer = Uint8Array::new_with_length(PIECE_BYTES as u32);
    let write = async {
        for piece in bytes.chunks(PIECE_BYTES as usize) {
            let view = buffer.subarray(0, piece.len() as u32);
            view.copy_from(piece);
            writer.write(&view).await?;
        }
        writer.close().await
    };
    // The consumer has the last word: it may stop reading, and it fails if the stream does.
    match select(pin!(consume(stream.readable())), pin!(write)).await {
        Either::Left((outcome, _)) => outcome,
        Either::Right((_, consuming)) => consuming.await,
    }
}

pub fn gzipped(
    pieces: impl Stream<Item = worker::Result<Vec<u8>>> + 'static,
) -> Result<ReadableStream> {
    match ResponseBuilder::new().from_stream(pieces)?.into_parts().1 {
        ResponseBody::Stream(stream) => {
            Ok(stream.unchecked_into::<Source>().pipe_through(&CompressionStream::new("gzip")))
        }
        _ => Err(Error::internal("a stream became another kind of body")),
    }
}
