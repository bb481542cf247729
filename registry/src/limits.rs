//! The registry's fixed bounds. Those on a skill are in `skillpin_core::limits`, and those that an
//! operator can change are in `settings`.

use std::num::NonZeroUsize;

use crate::time::{DAY, HOUR};

pub const KIB: u64 = 1024;
pub const MIB: u64 = 1024 * KIB;

/// The largest JSON or form body.
pub const BODY_BYTES: u64 = 64 * KIB;
/// How many uploads of more than [`BODY_BYTES`] are received at once.
pub const UPLOAD_SLOTS: usize = 40;
pub const UPLOAD_SLOTS_PER_ACCOUNT: usize = 8;
/// The size of the in-memory cache of small packages and files, and of the largest entry.
pub const WARM_BYTES: NonZeroUsize = NonZeroUsize::new(6 * MIB as usize).unwrap();
pub const WARM_ITEM_BYTES: u64 = 128 * KIB;
/// Less than this is not worth compressing.
pub const COMPRESSED_BYTES: u64 = KIB;

pub const LISTINGS_PER_PAGE: u32 = 24;
pub const MOST_PER_PAGE: u32 = 100;
/// The most different words in one search.
pub const SEARCH_WORDS: usize = 32;
pub const SEARCH_CHARS: usize = skillpin_core::limits::DESCRIPTION_CHARS;

/// How much of a skill's `license` a listing shows.
pub const LICENSE_CHARS: usize = 200;
pub const MESSAGE_CHARS: usize = 2000;
pub const YANK_REASON_CHARS: usize = 500;
pub const TOKEN_NAME_CHARS: usize = 100;

/// Deleted ones aside. A listing names them all.
pub const VERSIONS_PER_SKILL: u32 = 2000;
pub const TOKENS_PER_ACCOUNT: u32 = 200;
/// Each publisher has a quota, so this bounds what one account can store.
pub const PUBLISHERS_PER_ACCOUNT: u32 = 10;

pub const AGENTS_PER_ACCOUNT: u32 = 100;
pub const SKILLS_PER_AGENT: u32 = 200;
/// Each comes with all of its skills.
pub const AGENTS_PER_PAGE: u32 = 25;
/// The most skills in an installer's index, and the most files of them all that one may name.
pub const OFFERED_SKILLS: u32 = 2000;
pub const LISTED_FILES: u32 = 20_000;
/// The `skills` CLI downloads every skill of an index.
pub const FEATURED_SKILLS: usize = 50;

/// The largest skill that the MCP skills extension lists, which is what every host must take.
pub const MCP_SKILL_BYTES: u64 = 16 * MIB;
pub const MCP_SKILL_FILES: usize = 512;
pub const MCP_SKILLS_PER_PAGE: usize = 20;
/// The largest text that goes to a model.
pub const MCP_TEXT_BYTES: u64 = skillpin_core::limits::SKILL_MD_BYTES;
/// How much of its other files comes with a skill that is only a prompt.
pub const APPENDED_BYTES: u64 = 256 * KIB;
pub const APPENDED_FILES: usize = 32;
/// The most arguments that a prompt names, and the longest name or hint.
pub const NAMED_ARGUMENTS: usize = 16;
pub const ARGUMENT_CHARS: usize = 200;

/// The shortest idempotency key. Whoever guesses one, and its request, gets the reply.
pub const KEY_CHARS: usize = 22;
/// How long a change with a key may take before it counts as cut off, and how long its reply is kept.
pub const CHANGE_SECONDS: u32 = 60;
pub const REPLY_SECONDS: u32 = HOUR;

pub const SESSION_SECONDS: u32 = 30 * DAY;
pub const INVITATION_SECONDS: u32 = 7 * DAY;
pub const LONGEST_INVITATION_SECONDS: u32 = 30 * DAY;
/// How long a stored package may wait for its version before it counts as abandoned.
pub const CLAIM_SECONDS: u32 = HOUR;
/// How long it is cached that a package is open, and for how many packages.
pub const OPEN_MEMORY_SECONDS: u32 = 5;
pub const OPEN_PACKAGES: NonZeroUsize = NonZeroUsize::new(4096).unwrap();
/// How long a shared cache may keep an open package. With the above, it is under a minute.
pub const OPEN_CACHE_SECONDS: u32 = 50;

/// The largest file whose text the viewer shows.
pub const VIEWED_BYTES: u64 = MIB;
/// The largest file that is compared, and the most lines that it may have.
pub const DIFF_FILE_BYTES: u64 = skillpin_core::limits::SKILL_MD_BYTES;
pub const DIFF_FILE_LINES: usize = 100_000;
/// What one diff may read, and how many lines it may show.
pub const DIFF_BYTES: u64 = 2 * DIFF_FILE_BYTES;
pub const DIFF_FILES: usize = 50;
pub const DIFF_LINES: usize = 20_000;
