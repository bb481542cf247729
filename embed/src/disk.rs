//! Implements the core's `Tree` on Node's file system.

use std::io;

use skillpin_core::{Child, FileRef, Kind, Stat, Tree, Unresolved};
use wasm_bindgen::prelude::{JsValue, wasm_bindgen};

/// Indexed by `kindOf` in `embed/js/platform/node/disk.ts`.
const KINDS: [Kind; 4] = [Kind::File, Kind::Folder, Kind::Link, Kind::Special];

#[wasm_bindgen]
extern "C" {
    /// The `Disk` class in `embed/js/platform/node/disk.ts`, which documents each method.
    pub type Disk;

    #[wasm_bindgen(method, catch, js_name = children)]
    fn js_children(this: &Disk, folder: &[u8]) -> Result<Vec<u8>, JsValue>;

    #[wasm_bindgen(method, catch, js_name = stat)]
    fn js_stat(this: &Disk, path: &[u8]) -> Result<Vec<f64>, JsValue>;

    #[wasm_bindgen(method, js_name = resolve)]
    fn js_resolve(this: &Disk, link: &[u8]) -> Vec<u8>;

    #[wasm_bindgen(method, catch, js_name = read)]
    fn js_read(this: &Disk, path: &[u8]) -> Result<Vec<u8>, JsValue>;
}

/// The original error stays on the JavaScript side, which reports it.
fn failed(_: JsValue) -> io::Error {
    io::ErrorKind::Other.into()
}

impl Tree for Disk {
    fn children(&self, folder: &[u8]) -> io::Result<Vec<Child>> {
        let child = |listed: &[u8]| {
            let (kind, name) = listed.split_first()?;
            Some(Child { name: name.into(), kind: KINDS[usize::from(*kind)] })
        };
        Ok(self
            .js_children(folder)
            .map_err(failed)?
            .split(|&it| it == b'/')
            .filter_map(child)
            .collect())
    }

    fn stat(&self, path: &[u8]) -> io::Result<Option<Stat>> {
        let [kind, size, executable, entry] = self.js_stat(path).map_err(failed)?[..] else {
            return Ok(None);
        };
        let (kind, executable) = (KINDS[kind as usize], executable != 0.0);
        Ok(Some(Stat { kind, size: size as u64, executable, entry: entry as usize }))
    }

    fn resolve(&self, link: &[u8]) -> Result<Vec<u8>, Unresolved> {
        match &self.js_resolve(link)[..] {
            [0, path @ ..] => Ok(path.into()),
            [1] => Err(Unresolved::Dangles),
            [2] => Err(Unresolved::Loops),
            _ => Err(Unresolved::LeadsOut),
        }
    }

    fn read(&self, file: &FileRef) -> io::Result<Vec<u8>> {
        self.js_read(&file.path).map_err(failed)
    }
}
