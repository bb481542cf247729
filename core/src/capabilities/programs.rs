//! Tells scripts and programs from other files.

use crate::PackedFile;
use crate::base::decode::{MEDIA, is_script};
use crate::base::path::has_extension;

const COMPILED: &str = "exe dll com msi scr so dylib node wasm jar class pyc pyd pyz whl scpt";
/// Windows programs, WebAssembly, and 32-bit Mach-O programs. A package marks none as executable.
const MAGIC_NUMBERS: [&[u8]; 3] = [b"MZ", b"\0asm", b"\xce\xfa\xed\xfe"];
const FOLDERS: [&str; 3] = ["scripts/", "bin/", "hooks/"];
/// Source code that a tool builds and runs in one step, and files of commands.
const SOURCES: &str = "go rs java kt kts swift cs c cc cpp dart ex exs jl mts cts ipynb awk mk";
const RECIPES: [&str; 4] = ["Makefile", "justfile", "Dockerfile", "Rakefile"];
const DATA: &str = "md txt json jsonl yaml yml toml xml xsd csv tsv html css svg lock gitkeep";

/// Whether a file that is not text is a program, to judge by its start, its name or its folder.
pub(crate) fn is_compiled(file: PackedFile<'_>) -> bool {
    file.is_executable()
        || MAGIC_NUMBERS.iter().any(|mark| file.bytes.starts_with(mark))
        || has_extension(file.path, COMPILED)
        || !name(file.path).contains('.')
        || is_among_programs(file.path)
}

pub(super) fn can_run(file: PackedFile<'_>) -> bool {
    let is_binary = || !crate::is_text(file.path, file.bytes);
    !file.bytes.is_empty()
        && (is_script(file.path, file.bytes)
            || has_extension(file.path, SOURCES)
            || RECIPES.iter().any(|recipe| recipe.eq_ignore_ascii_case(name(file.path)))
            || (is_among_programs(file.path) && !has_extension(file.path, DATA))
            || (is_compiled(file) && is_binary()))
}

fn is_among_programs(path: &str) -> bool {
    FOLDERS.iter().any(|folder| path.starts_with(folder)) && !has_extension(path, MEDIA)
}

fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}
