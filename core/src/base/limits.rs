//! All limits on input. They are the same in every front end, and are enforced while reading.

const KIB: u64 = 1024;
const MIB: u64 = 1024 * KIB;

/// The maximum total size of one skill's files.
pub const SKILL_BYTES: u64 = 32 * MIB;
/// The most files in one skill.
pub const SKILL_FILES: usize = 4096;
/// The largest `SKILL.md`.
pub const SKILL_MD_BYTES: u64 = 4 * MIB;
/// The largest frontmatter.
pub const FRONTMATTER_BYTES: usize = 64 * KIB as usize;
/// How deeply YAML collections may nest, aliases included.
pub const YAML_DEPTH: usize = 32;
/// The most that YAML aliases may expand to, counting one for each value and each byte of text.
pub const YAML_EXPANSION: usize = 256 * KIB as usize;
/// The longest path inside a skill, in UTF-8 bytes.
pub const PATH_BYTES: usize = 512;

/// The largest upload of one skill: [`SKILL_BYTES`], and room for an archive's headers.
pub const UPLOAD_BYTES: u64 = 40 * MIB;
/// The largest archive, packed or unpacked. It may hold a whole repository of skills.
pub const ARCHIVE_BYTES: u64 = 256 * MIB;
/// The most entries in an archive.
pub const ARCHIVE_ENTRIES: usize = 100_000;
/// The maximum total length of an archive's entry names, in bytes.
pub const ARCHIVE_NAME_BYTES: usize = 16 * MIB as usize;
/// The maximum size of tar headers and padding between two files, or after the last one.
pub const ARCHIVE_HEADER_BYTES: u64 = 2 * MIB;

/// The maximum number of files and folders that a skill's symlinks may expand to, including
/// excluded ones.
pub const LINKED_ENTRIES: usize = 4 * SKILL_FILES;
/// The longest chain of symlinks that is followed, as on Linux.
pub const LINK_HOPS: usize = 40;
/// The maximum total length of the targets in that chain, in bytes.
pub const LINK_TARGET_BYTES: usize = 4096;
/// The largest `.gitignore` or `.skillignore`.
pub const IGNORE_FILE_BYTES: u64 = 256 * KIB;
/// The maximum total size of an archive's ignore files.
pub const ARCHIVE_IGNORE_BYTES: u64 = 8 * MIB;
/// The memory limit for the paths of one skill, or of all skills in an archive. A path counts again
/// each time a symlink or an enclosing skill repeats it.
pub const LISTED_BYTES: usize = 40 * MIB as usize;
/// The work limit for matching paths against ignore patterns. One step takes about a nanosecond.
pub const IGNORE_STEPS: usize = 1 << 29;

/// The most findings that one rule lists for one skill. The last one says how many more there are.
pub const FINDINGS_PER_RULE: usize = 100;
/// How many findings a rule counts before it may stop looking.
pub const FINDINGS_COUNTED: usize = 1000;
/// The most capabilities of one kind that a report lists. The last one says that there are more.
pub const CAPABILITIES_PER_KIND: usize = 100;
/// The largest non-UTF-8 file that is decoded as text. Decoding can triple its size.
pub const DECODED_BYTES: usize = 4 * MIB as usize;
/// The maximum rounds of repairs in one fix. A repair can expose another problem for the next
/// round.
pub const FIX_ROUNDS: usize = 16;
/// How many times one round may test repairs against the host models.
pub const FIX_TRIALS: usize = 24;
/// The total frontmatter bytes that those tests may parse, so large frontmatter gets fewer tests.
pub const FIX_TRIAL_BYTES: usize = 4 * FRONTMATTER_BYTES;
/// The most YAML mistakes in one field that a fix corrects.
pub const MISTAKES_PER_FIELD: usize = 32;

/// The longest `name` that the specification allows, in code points.
pub const NAME_CHARS: usize = 64;
/// The longest `description` that the specification allows, in code points.
pub const DESCRIPTION_CHARS: usize = 1024;
/// The longest `compatibility` that the specification allows, in code points.
pub const COMPATIBILITY_CHARS: usize = 500;

/// The most lines that the specification advises for a body.
pub const BODY_LINES: usize = 500;
/// The most tokens that the specification advises for a body.
pub const BODY_TOKENS: u32 = 5000;
/// The most tokens in a description before a note: twice what the specification assumes.
pub const DESCRIPTION_TOKENS: u32 = 200;
/// The most tokens in one reference before a note: twice a body's.
pub const RESOURCE_TOKENS: u32 = 2 * BODY_TOKENS;
