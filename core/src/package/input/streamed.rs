//! Computes a digest without holding the package in memory.

use sha2::{Digest as _, Sha256};

use super::Found;
use crate::Digest;
use crate::package::format::{Headers, Summary};
use crate::package::tree::FileRef;

impl Found {
    /// The digest that the skill's package would have, in constant memory.
    ///
    /// `read` streams a file's content to the callback. It is called twice per file, because the
    /// CRC in a ZIP header precedes the content. Returns `None` if the skill is refused or a file
    /// changes between reads; [`Self::read`] then reports why.
    pub fn digest<E>(
        &self,
        mut read: impl FnMut(&FileRef, &mut dyn FnMut(&[u8])) -> Result<(), E>,
    ) -> Result<Option<Digest>, E> {
        let Some(files) = self.files_to_pack() else { return Ok(None) };
        let (mut hasher, mut headers) = (Sha256::new(), Headers::default());
        for file in files {
            let (mut first, mut second) = (Summary::default(), Summary::default());
            read(&file.source, &mut |piece| first.update(piece))?;
            if first.size != file.size {
                return Ok(None);
            }
            hasher.update(headers.before(file.path.as_str(), first));
            read(&file.source, &mut |piece| {
                second.update(piece);
                hasher.update(piece);
            })?;
            if second != first {
                return Ok(None);
            }
        }
        Ok(Some(Digest::finish(hasher.chain_update(headers.after()))))
    }
}
