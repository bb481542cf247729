//! One registry, and what a test may do behind its back.

use std::cell::RefCell;
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;
use std::time::Duration;

use futures_executor::block_on;
use skillpin_registry::ports::Statement;
use skillpin_registry::{Ports, Registry, Settings, sqlite};

use super::ports::Memory;
use super::*;

const OPERATOR_TOKEN: &str = "skp_the-operator-of-a-registry-in-a-test";
/// All requests come from one address, so the limit on sign-ins is raised.
const DEFAULTS: [(&str, &str); 2] =
    [("SKILLPIN_ADMIN_TOKEN", OPERATOR_TOKEN), ("SKILLPIN_SIGN_INS_PER_MINUTE", "100000")];

/// A registry. It dereferences to its operator's [`Client`].
pub struct App {
    pub memory: Arc<Memory>,
    pub anonymous: Client,
    operator: Client,
}

impl Deref for App {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.operator
    }
}

impl App {
    pub fn new() -> Self {
        Self::with(&[])
    }

    /// An empty registry with these environment variables.
    pub fn with(variables: &[(&str, &str)]) -> Self {
        let memory = Arc::new(Memory::new());
        let anonymous = Client::new(Rc::new(RefCell::new(start(&memory, variables))));
        Self { memory, operator: anonymous.with_token(OPERATOR_TOKEN), anonymous }
    }

    /// Starts it again on the same data, with empty caches and these environment variables.
    pub fn restart(&self, variables: &[(&str, &str)]) {
        self.registry.replace(start(&self.memory, variables));
    }

    /// A new account that belongs to no publisher.
    pub fn account(&self) -> Client {
        self.invited(json!({}))
    }

    /// A new account with this role in a publisher.
    pub fn member(&self, publisher: &str, role: &str) -> Client {
        self.invited(json!({ "publisher": publisher, "role": role }))
    }

    fn invited(&self, invitation: Value) -> Client {
        let (link, name) = (self.post("invitations", invitation).ok(), unique("user"));
        let join = json!({ "invitation": link["url"], "name": name });
        let mut account = self.holder_of(&self.anonymous.post("join", join).ok());
        account.name = name;
        account
    }

    /// A client with the `token` of a reply.
    pub fn holder_of(&self, issued: &Value) -> Client {
        self.with_token(issued["token"].str())
    }

    /// Moves the clock forward.
    pub fn advance(&self, seconds: u32) {
        *self.memory.clock.lock() += Duration::from_secs(seconds.into());
    }

    /// Runs SQL on its database, and returns the array of rows.
    pub fn sql(&self, text: impl Into<String>) -> Value {
        let statement = Statement { text: text.into(), values: Vec::new(), is_condition: false };
        json!(sqlite::run(&self.memory.connection.lock(), &statement).unwrap())
    }

    /// The keys of its blobs, in order.
    pub fn objects(&self) -> Vec<String> {
        self.memory.blobs.lock().keys().cloned().collect()
    }

    /// All that it has logged, an entry a line.
    pub fn log(&self) -> String {
        self.memory.log.lock().join("\n")
    }

    /// The background work that is due, as a host would run it after a request.
    pub fn background_work(&self) -> impl Future<Output = ()> + use<> {
        let work = skillpin_registry::background_work(&self.registry.borrow());
        futures_util::FutureExt::map(futures_util::future::OptionFuture::from(work), drop)
    }

    pub fn settle(&self) {
        block_on(self.background_work());
    }

    /// Runs the hourly job, which must succeed.
    pub fn upkeep(&self) {
        block_on(self.upkeep_after(0)).unwrap();
    }

    /// Runs the hourly job when every unfinished upload counts as abandoned.
    pub async fn upkeep_much_later(&self) -> skillpin_registry::Result<()> {
        self.upkeep_after(2 * HOUR).await
    }

    async fn upkeep_after(&self, seconds: u32) -> skillpin_registry::Result<()> {
        self.advance(seconds);
        let registry = self.registry.borrow().clone();
        skillpin_registry::upkeep(&registry).await.map(drop)
    }
}

fn start(memory: &Arc<Memory>, variables: &[(&str, &str)]) -> Arc<Registry> {
    let variable = |name: &str| {
        variables.iter().chain(&DEFAULTS).find(|it| it.0 == name).map(|it| it.1.to_owned())
    };
    let ports = Ports {
        database: memory.clone(),
        blobs: memory.clone(),
        runtime: memory.clone(),
        network: memory.network.clone(),
        log: memory.clone(),
    };
    Arc::new(Registry::new(Settings::read(variable).unwrap(), ports))
}
