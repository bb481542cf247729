//! Checks that the database and the blobs agree, for the tests of faults and races.

use futures_executor::block_on;

use super::*;

impl App {
    /// A registry that already has the publisher @acme and a package.
    pub fn in_use() -> Self {
        let app = Self::new();
        app.publish("acme", any_skill(), "");
        // The first request that finds data makes one call more than later ones do.
        app.get("me").ok();
        app
    }

    /// The numbers of the versions of a skill of @acme. Each package is checked in the blob store,
    /// past every cache, and then fetched.
    #[track_caller]
    pub fn sound_versions(&self, name: &str) -> Vec<u64> {
        let reply = self.get(format!("skills/acme/{name}")).send();
        if [404, 410].contains(&reply.status) {
            return Vec::new();
        }
        let versions = &reply.ok()["versions"];
        for version in versions.list() {
            assert_json!(self.get(format!("admin/packages/{}/defect", hex_of(version))).ok(), null);
            self.assert_fetches(version);
        }
        versions.each("version").iter().map(Json::number).collect()
    }

    /// Asserts that after upkeep the blobs are exactly the packages of the versions.
    #[track_caller]
    pub fn assert_stores_just_what_is_listed(&self) {
        block_on(self.upkeep_much_later()).unwrap();
        let listed = self.sql(
            "SELECT DISTINCT 'packages/' || substr(digest, 8) || '/' || package_id || '.zip' AS key
             FROM versions WHERE package_id IS NOT NULL ORDER BY key",
        );
        assert_eq!(listed.each("key"), self.objects());
    }

    /// Leaves a package in the blobs with no version, as an upload does that dies before its end.
    pub fn abandon(&self, skill: &Skill) {
        let calls = self.calls_of(|| drop(self.publish("acme", any_skill(), "")));
        let after_put = calls.iter().position(|call| *call == "blobs.put").unwrap() + 1;
        let before = self.objects().len();
        let upload = || self.upload("acme", skill, "").status();
        assert_eq!(self.with_fault(Fault::Fail, When::From(after_put), upload).0, 503);
        assert_eq!(self.objects().len(), before + 1);
    }
}
