//! The requests and responses of a Skillpin registry, shared by the registry, the site and the
//! command.
//!
//! Types that hold a secret do not implement `Debug`, so they cannot be logged by accident.

mod access;
mod account;
mod admin;
mod agent;
mod audit;
mod capabilities;
mod ci;
mod contents;
mod diff;
mod fetch;
mod form;
mod grant;
#[cfg(feature = "diff")]
mod hunks;
mod identity;
mod listing;
mod log;
mod oauth;
mod origin;
mod page;
mod pieces;
mod problem;
mod provenance;
mod publish;
mod publisher;
mod query;
mod registry;
#[cfg(feature = "diff")]
mod renames;
mod review;
mod session;
mod set;
mod setup;
mod token;
mod webhook;
#[cfg(feature = "diff")]
mod words;

pub use access::Access;
pub use account::{
    Account, AccountUpdate, Invitation, InvitationLink, InvitationQuery, Join, Joined,
    NewInvitation,
};
pub use admin::{
    BACKUP_FORMAT, Defect, DefectState, Fsck, NewRestore, Record, RecordBatch, RecordPage, Restore,
    StoredPackage,
};
pub use agent::{
    Agent, AgentMove, AgentQuery, AgentSkill, AgentUsage, IssuedAgent, LinkState, Load, NewAgent,
    NewLink, NewLinks, Release, VersionUsage,
};
pub use audit::{AuditEvent, AuditFormat, AuditQuery};
pub use capabilities::{CapabilityPolicy, ListedCapability};
pub use ci::{CiIdentity, CiJob, JobToken, NewCiIdentity};
pub use contents::{Contents, FileGroup, PackageFile};
pub use diff::{Change, Diff, DiffLine, DiffQuery, FileDiff, Hunk, LineKind, Omitted, Rename};
pub use fetch::{Fetch, FetchCounts, FetchQuery, FetchSummary, FetcherKind, VersionFetches};
pub use grant::{
    AccessRequest, Approval, Grant, Grantee, NewAccessRequest, NewGrant, OtherAccess, RequestQuery,
    RequestStatus, StillAllowed,
};
pub use identity::{Identity, IdentityProvider, Newcomer};
pub use listing::{Correction, Listing, ListingDetail, ListingPage, Marks, SearchSummary, Version};
pub use log::{LogAction, LogLine};
pub use oauth::{
    AgentChoice, Applicant, Connection, Destination, DeviceCodes, DeviceLogin, DeviceRequest,
    GrantedTokens, TokenRequest,
};
pub use origin::VersionOrigin;
pub use page::{Page, PageQuery};
pub use pieces::{Piece, PieceKind};
pub use problem::Problem;
pub use provenance::{Binding, Provenance, VersionSource, repository_address};
pub use publish::{
    Candidates, PublishOptions, Published, SkillSettings, SkillUpdate, Unchanged, Yank,
};
pub use publisher::{
    Member, MemberUpdate, Membership, NewPublisher, Publisher, PublisherSettings, PublisherUpdate,
    Role, Storage,
};
pub use query::{ListingQuery, Shelf, Sort};
pub use registry::RegistryInfo;
#[cfg(feature = "diff")]
pub use renames::{Unpaired, find_renames};
pub use review::{
    Rejection, Review, ReviewApproval, ReviewChanges, ReviewChangesQuery, ReviewQuery, ReviewStatus,
};
pub use session::{Session, SignIn, Viewer, Waiting};
pub use set::{NewSet, NewSetGrant, Set, SetGrant, SetGrantQuery, SetRef, SetSkill};
pub use setup::ClientSetup;
pub use token::{Dependents, IssuedToken, NewToken, Revocation, Scope, Token};
pub use webhook::{
    Delivery, DeliveryState, IssuedWebhook, NewWebhook, PayloadData, Topic, Webhook, WebhookPayload,
};

/// The header, and the form field, that makes a request safe to retry.
pub const IDEMPOTENCY_KEY: &str = "Idempotency-Key";
