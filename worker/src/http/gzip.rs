//! Compressing a stream with the runtime's own gzip.

use futures_util::Stream;
use wasm_bindgen::prelude::*;
use worker::web_sys::ReadableStream;
use worker::{ResponseBody, ResponseBuilder};

use crate::error::{Error, Result};

#[wasm_bindgen]
extern "C" {
    type CompressionStream;
    #[wasm_bindgen(constructor)]
    fn new(format: &str) -> CompressionStream;

    type Piped;
    #[wasm_bindgen(method, js_name = pipeThrough)]
    fn pipe_through(this: &Piped, through: &CompressionStream) -> ReadableStream;
}

pub fn gzipped(
    pieces: impl Stream<Item = worker::Result<Vec<u8>>> + 'static,
) -> Result<ReadableStream> {
    match ResponseBuilder::new().from_stream(pieces)?.into_parts().1 {
        ResponseBody::Stream(stream) => {
            Ok(stream.unchecked_into::<Piped>().pipe_through(&CompressionStream::new("gzip")))
        }
        _ => Err(Error::internal("a stream became another kind of body")),
    }
}
