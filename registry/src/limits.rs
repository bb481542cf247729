//! The registry's fixed limits. Limits on a skill are in `skillpin_core::limits`, and configurable
//! ones are in `settings`.

use std::num::NonZeroUsize;

use crate::time::{DAY, HOUR, MINUTE};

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
/// The smallest download that is gzipped.
pub const MIN_GZIP_BYTES: u64 = KIB;

pub const LISTINGS_PER_PAGE: u32 = 24;
pub const MOST_PER_PAGE: u32 = 100;
/// How many audit events an export reads at once, and how many old ones one upkeep removes.
pub const EXPORTED_EVENTS: usize = 250;
pub const EXPIRED_EVENTS: u32 = 5000;
/// The most distinct words in one search.
pub const SEARCH_WORDS: usize = 32;
/// How many of the newest matches a search scores and counts. Older ones follow by age, unless they
/// match in their name.
pub const SCORED_MATCHES: usize = 200;
pub const SEARCH_CHARS: usize = skillpin_core::limits::DESCRIPTION_CHARS;

/// How much of a skill's `license` a listing shows.
pub const LICENSE_CHARS: usize = 200;
pub const MESSAGE_CHARS: usize = 2000;
pub const NOTE_CHARS: usize = 1000;
pub const PUBLISHER_DESCRIPTION_CHARS: usize = 500;
pub const TAGS_PER_SKILL: usize = 8;
pub const TAG_CHARS: usize = 32;
pub const YANK_REASON_CHARS: usize = 500;
/// The longest repository, ref or path in a version's origin.
pub const ORIGIN_BYTES: usize = 1024;
pub const TOKEN_NAME_CHARS: usize = 100;

/// Deleted versions do not count. The limit exists because a listing includes every version.
pub const VERSIONS_PER_SKILL: u32 = 2000;
pub const TOKENS_PER_ACCOUNT: u32 = 200;
/// Each publisher has a quota, so this bounds what one account can store.
pub const PUBLISHERS_PER_ACCOUNT: u32 = 10;

pub const AGENTS_PER_ACCOUNT: u32 = 100;
pub const CI_IDENTITIES_PER_PUBLISHER: u32 = 200;
pub const SETS_PER_PUBLISHER: u32 = 100;
/// The most skills of an agent or a set.
pub const LINKS_PER_HOLDER: u32 = 200;
/// Small, because each agent or set is returned with all of its skills.
pub const HOLDERS_PER_PAGE: u32 = 25;
/// The most skills in an installer's index, and the most files across all of them.
pub const OFFERED_SKILLS: u32 = 2000;
pub const LISTED_FILES: u32 = 20_000;
/// Small, because the `skills` CLI downloads every skill in an index.
pub const FEATURED_SKILLS: usize = 50;

/// The largest skill that `skills/list` includes: the size that every MCP client must accept.
pub const MCP_SKILL_BYTES: u64 = 16 * MIB;
pub const MCP_SKILL_FILES: usize = 512;
pub const MCP_SKILLS_PER_PAGE: usize = 20;
/// The largest text that is sent to a model.
pub const MCP_TEXT_BYTES: u64 = skillpin_core::limits::SKILL_MD_BYTES;
/// The most text in one page of a tool's result, counted as JSON writes it. The tightest host is
/// Codex, which cuts at 12,000 bytes for some models. That must also hold its heading and our note.
pub const MCP_PAGE_BYTES: usize = 11_000;
/// Limits on the other files that are appended to a prompt-only skill.
pub const APPENDED_BYTES: u64 = 256 * KIB;
pub const APPENDED_FILES: usize = 32;
/// The most named arguments of a prompt, and the longest name or hint.
pub const NAMED_ARGUMENTS: usize = 16;
pub const ARGUMENT_CHARS: usize = 200;

/// The shortest idempotency key. Anyone who guesses a key and its request can read the reply.
pub const KEY_CHARS: usize = 22;
/// How long an unfinished request holds its idempotency key, and how long a reply is stored.
pub const KEY_LOCK_SECONDS: u32 = 60;
pub const REPLY_SECONDS: u32 = HOUR;

pub const SESSION_SECONDS: u32 = 30 * DAY;
/// How long a person may take at their identity provider, and then to choose a name.
pub const SIGN_IN_SECONDS: u32 = 30 * MINUTE;
/// The lifetime of the token that a CI job gets.
pub const JOB_TOKEN_SECONDS: u32 = 30 * MINUTE;
pub const INVITATION_SECONDS: u32 = 7 * DAY;
pub const LONGEST_INVITATION_SECONDS: u32 = 30 * DAY;
/// How long an uploaded package may go without a version before upkeep deletes it.
pub const CLAIM_SECONDS: u32 = HOUR;
/// The most packages and bytes of earlier versions that one upkeep reads for their capabilities. A
/// package takes two of the 1,000 calls to storage that a Worker's invocation may make.
pub const READ_BY_UPKEEP: (usize, u64) = (300, 256 * MIB);
/// The same for a request that depends on all listings.
pub const READ_BY_REQUEST: (usize, u64) = (20, 4 * MIB);
/// The lifetime of an entry in the cache of open packages, and that cache's capacity.
pub const OPEN_PACKAGE_TTL_SECONDS: u32 = 5;
pub const OPEN_PACKAGES: NonZeroUsize = NonZeroUsize::new(4096).unwrap();
/// The `max-age` of an open package. With [`OPEN_PACKAGE_TTL_SECONDS`], it must stay under a minute.
pub const OPEN_CACHE_SECONDS: u32 = 50;

/// The largest file whose text the viewer shows.
pub const VIEWED_BYTES: u64 = MIB;
/// The largest file that is compared, and the most lines that it may have.
pub const DIFF_FILE_BYTES: u64 = skillpin_core::limits::SKILL_MD_BYTES;
pub const DIFF_FILE_LINES: usize = 100_000;
/// The most bytes and files that one diff reads, and the most lines that it shows.
pub const DIFF_BYTES: u64 = 2 * DIFF_FILE_BYTES;
pub const DIFF_FILES: usize = 50;
pub const DIFF_LINES: usize = 20_000;

/// The largest reply that is read from another server.
pub const OUTGOING_REPLY_BYTES: u64 = 512 * KIB;

/// How long a person has to approve a `skillpin login`, and how often the command may ask.
pub const DEVICE_LOGIN_SECONDS: u32 = 10 * MINUTE;
pub const DEVICE_POLL_SECONDS: u32 = 2;
/// How often an account may look up a user code, and have a client's document fetched.
pub const USER_CODES_PER_MINUTE: u32 = 10;
pub const CLIENT_DOCUMENTS_PER_MINUTE: u32 = 20;
/// The lifetimes of an authorization code, an access token and an unused refresh token.
pub const CODE_SECONDS: u32 = 5 * MINUTE;
pub const ACCESS_TOKEN_SECONDS: u32 = HOUR;
pub const REFRESH_TOKEN_SECONDS: u32 = 30 * DAY;
/// How long the answer to a refresh is held back, for copies of the request to join it.
pub const REFRESH_HOLD_SECONDS: u32 = 1;
pub const CONNECTIONS_PER_AGENT: u32 = 100;
/// The most agents that the approval page offers.
pub const AGENT_CHOICES: u32 = 500;
/// The most redirect URIs of a client, and the longest one or client ID.
pub const REDIRECT_URIS: usize = 10;
pub const CLIENT_URL_BYTES: usize = 512;
/// How much of a client's or a device's name is kept.
pub const CLIENT_NAME_CHARS: usize = 60;
/// A registration that nobody has approved lasts this long, or until this many more have come.
pub const NEW_CLIENT_SECONDS: u32 = 30 * DAY;
pub const NEW_CLIENTS: u32 = 10_000;
/// How long an approved registration outlasts its last use.
pub const USED_CLIENT_SECONDS: u32 = 365 * DAY;

/// How many fetchers of versions wait in memory to be written, and how many are remembered as known.
pub const PENDING_FETCHES: usize = 10_000;
pub const KNOWN_FETCHES: NonZeroUsize = NonZeroUsize::new(4096).unwrap();
/// How long a fetcher's first fetch of a version waits to be written, and how long a repeat does.
pub const FIRST_FETCH_SECONDS: u32 = 1;
pub const REPEATED_FETCH_SECONDS: u32 = 15;

/// How many entries or earlier versions the log takes in one step at most, and how many steps a request and
/// an upkeep take. Cloudflare allows either 1,000 queries.
pub const LOG_STEP: u64 = 256;
pub const LOG_STEPS_BY_REQUEST: u32 = 12;
pub const LOG_STEPS_BY_UPKEEP: u32 = 50;

pub const WEBHOOKS_PER_PUBLISHER: u32 = 10;
pub const WEBHOOK_URL_BYTES: usize = 1024;
/// Pings and redeliveries, from one account.
pub const MANUAL_DELIVERIES_PER_MINUTE: u32 = 30;
/// The wait before each further attempt at a delivery.
pub const RETRY_SECONDS: [u32; 8] = [5, 60, 300, HOUR / 2, 2 * HOUR, 5 * HOUR, 10 * HOUR, DAY];
