//! Callers that are not people.

use super::*;

impl App {
    /// A CI identity of `publisher`, with every scope, whose token is for a job of `repository`.
    pub fn job(&self, publisher: &str, repository: &str, commit: &str) -> Client {
        let client = self.member(publisher, "publisher");
        let job = json!({
            "repository": repository, "commit": commit, "ref": "refs/heads/main",
            "workflow": ".github/workflows/publish.yml", "run_url": format!("{repository}/runs/7"),
        });
        let account = format!("(SELECT id FROM accounts WHERE name = '{}')", client.name);
        self.sql(format!("UPDATE accounts SET machine = 1 WHERE id = {account}"));
        self.sql(format!("UPDATE credentials SET job = '{job}' WHERE account_id = {account}"));
        client
    }
}
