//! The runtime's streams.

use std::time::Duration;

use futures_util::Stream;
use wasm_bindgen::prelude::*;
use worker::js_sys::{Object, Reflect, Uint8Array};
use worker::web_sys::ReadableStream;
use worker::{ResponseBody, ResponseBuilder, wasm_bindgen_futures};

use crate::error::{Error, Result};
use crate::limits::PIECE_BYTES;
use crate::storage::patiently;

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
    pub fn new(stream: ReadableStream, expected: u64) -> Result<Self> {
        let buffer = Uint8Array::new_with_length(expected.clamp(1024, PIECE_BYTES) as u32);
        Ok(Self { reader: reader_of(stream)?, buffer })
    }

    /// Goes on to another stream, with the same buffer.
    pub fn switch_to(&mut self, stream: ReadableStream) -> Result<()> {
        self.reader = reader_of(stream)?;
        Ok(())
    }

    /// The next piece, which is good until the call after. All but the last fill the buffer. A
    /// stream that breaks off is an error.
    pub async fn next(&mut self) -> Result<Option<Piece>> {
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

fn reader_of(stream: ReadableStream) -> Result<Reader> {
    let options = Object::new();
    Reflect::set(&options, &"mode".into(), &"byob".into())?;
    Ok(stream.unchecked_into::<Source>().reader(&options)?)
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
pub struct Outlet {
    writer: Writer,
    /// How long each write may wait for the reader.
    patience: Duration,
}

impl Outlet {
    pub fn new(length: u64, patience: Duration) -> (Self, ReadableStream) {
        let stream = FixedLengthStream::new(length as usize);
        (Self { writer: stream.writable().writer(), patience }, stream.readable())
    }

    pub async fn write(&self, piece: &Piece) -> Result<()> {
        patiently(self.patience, self.writer.write(&piece.0)).await.map(drop)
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
        patiently(self.patience, self.writer.close()).await.map(drop)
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
