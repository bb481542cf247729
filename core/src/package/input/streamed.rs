//! The digest of a package that is never in memory.

use sha2::{Digest as _, Sha256};

use super::Found;
use crate::Digest;
use crate::package::format::{Headers, Summary};
use crate::package::tree::FileRef;

impl Found {
    /// The digest that the skill's package would have, in constant memory.
    ///
    /// `read` gets a file, and hands its content to the callback piece by piece. It is
    /// called twice for each file, since a header holds the checksum of what follows it. The result
    /// is `None` if the skill is refused or a file changes meanwhile: [`Self::read`] then says why.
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
