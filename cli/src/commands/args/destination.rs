//! The `--output` option of `pack` and `export`, and writing their files.

use std::collections::HashMap;
use std::fs;
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use skillpin_core::Digest;

use crate::skill::input::{Input, InputPath, Inputs, is_standard_stream};
use crate::system::disk::{self, label, resolve};
use crate::system::exit::{ExitStatus, fault};
use crate::system::terminal;

#[derive(clap::Args)]
pub struct Destination {
    /// A file name with its extension, a folder, or `-` for standard output [default: this folder]
    #[arg(long, short, value_name = "PATH", alias = "out")]
    output: Option<PathBuf>,
}

/// The output file for one skill.
pub struct Artifact {
    pub origin: InputPath,
    /// The default file name.
    pub name: String,
    pub bytes: Vec<u8>,
}

/// Writes artifacts, and fails if two different ones would get the same path.
struct Writer<'a> {
    output: Option<&'a Path>,
    written: HashMap<PathBuf, Digest>,
}

impl Destination {
    pub fn is_stdout(&self) -> bool {
        self.output.as_deref().is_some_and(is_standard_stream)
    }

    /// Builds and writes an artifact for each skill. Returns each output path with `make`'s extra
    /// value.
    pub fn write_each<T: Send>(
        &self,
        inputs: Inputs,
        make: impl Fn(Input) -> Result<(Artifact, T)> + Sync,
    ) -> Result<(Vec<(PathBuf, T)>, ExitStatus)> {
        let output = self.output.as_deref();
        let mut writer = Writer { output, written: HashMap::new() };
        let mut written = Vec::new();
        let exit = inputs.each(make, |batch| {
            writer.expect(batch.len())?;
            for (artifact, about) in batch {
                written.push((writer.write(&artifact)?, about));
            }
            Ok(())
        })?;
        Ok((written, exit))
    }
}

impl Writer<'_> {
    /// Fails before a batch is written if several artifacts would go to one file.
    fn expect(&mut self, artifacts: usize) -> Result<()> {
        if let Some(output) = self.output.filter(|_| artifacts + self.written.len() > 1) {
            let file = is_standard_stream(output) || names_a_file(output);
            ensure!(!file, "there are several skills, so --output must be a folder");
        }
        Ok(())
    }

    /// Returns the path that was written.
    fn write(&mut self, artifact: &Artifact) -> Result<PathBuf> {
        let path = match self.output {
            Some(output) if is_standard_stream(output) => {
                let mut stdout = io::stdout();
                ensure!(!stdout.is_terminal(), "redirect standard output, or name a file");
                stdout.write_all(&artifact.bytes)?;
                stdout.flush()?;
                return Ok(output.into());
            }
            Some(file) if names_a_file(file) => file.into(),
            Some(folder) => folder.join(&artifact.name),
            None => beside(artifact)?,
        };
        let (InputPath::Folder(input)
        | InputPath::SingleFile(input)
        | InputPath::Archive(input)
        | InputPath::Commit(input)) = &artifact.origin;
        if resolve(&path)?.starts_with(resolve(input)?) {
            bail!("writing {} would change the input; choose another --output", label(&path));
        }
        if let Some((asked, made)) = format_of(&label(&path)).zip(format_of(&artifact.name)) {
            let name = &artifact.name;
            ensure!(
                asked == made,
                "{} would not be {asked}: it is {made}, as {name}",
                label(&path)
            );
        }
        let digest = Digest::of(&artifact.bytes);
        if *self.written.entry(path.clone()).or_insert(digest) != digest {
            return Err(fault!("two different skills would both be written to {}", label(&path)));
        }
        let differs = |old: fs::Metadata| {
            let is_same = || fs::read(&path).is_ok_and(|old| old == artifact.bytes);
            old.is_file() && !(old.len() == artifact.bytes.len() as u64 && is_same())
        };
        let replaces = path.metadata().is_ok_and(differs);
        disk::write(&path, &artifact.bytes)?;
        if replaces {
            terminal::tell(&format!("Replaced {}\n", terminal::visible(&label(&path))));
        }
        Ok(path)
    }
}

/// The format that a file name's extension implies, if it is a familiar one.
fn format_of(name: &str) -> Option<&'static str> {
    Some(match name.rsplit_once('.')?.1.to_ascii_lowercase().as_str() {
        "zip" | "skill" => "a ZIP",
        "gz" | "tgz" => "a gzipped tar",
        "tar" => "a plain tar",
        "md" => "Markdown",
        "json" => "JSON",
        _ => return None,
    })
}

/// Whether `path` means a file. A path that does not exist yet does if it has an extension and no
/// trailing `/`.
fn names_a_file(path: &Path) -> bool {
    match path.metadata() {
        Ok(existing) => !existing.is_dir(),
        Err(_) => !label(path).ends_with('/') && path.extension().is_some(),
    }
}

/// The default output path: in the working folder, or next to the skill if that is inside the
/// skill.
fn beside(artifact: &Artifact) -> Result<PathBuf> {
    if let InputPath::Folder(folder) = &artifact.origin {
        let folder = resolve(folder)?;
        if resolve(Path::new("."))?.starts_with(&folder) {
            return Ok(folder.with_file_name(&artifact.name));
        }
    }
    Ok(artifact.name.as_str().into())
}
