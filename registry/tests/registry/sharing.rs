//! Requests for access, grants, and the audit log.

use crate::support::*;

const REQUESTS: &str = "skills/acme/notes/requests";
const GRANTS: &str = "skills/acme/notes/grants";

/// The listed skill @acme/notes, a publisher of it and an outsider.
struct Offer {
    app: App,
    first: Value,
    seller: Client,
    buyer: Client,
}

fn offer() -> Offer {
    let app = App::new();
    let first = app.publish("acme", skill("notes").body("One."), "");
    Offer { first, seller: app.member("acme", "publisher"), buyer: app.account(), app }
}

fn replace(app: &App) -> Value {
    app.publish("acme", skill("notes").body("Two."), "replace=true")
}

#[test]
fn a_request_is_granted_survives_a_replace_is_revoked_and_all_of_it_is_on_record() {
    let Offer { app, first, seller, buyer } = offer();
    let ask = |message| buyer.post(REQUESTS, json!({ "message": message }));
    ask("Please.").ok();
    let id = &ask("For our <team>.").ok()["id"];
    assert_like!(seller.items("publishers/acme/requests?status=pending"), [
        { "id": id, "account": buyer.name, "message": "For our <team>." },
    ]);
    assert_eq!(buyer.fetch_status(&first), 404);

    assert_like!(seller.post(format!("requests/{id}/grant"), json!({})).ok(), {
        "status": "granted",
    });
    assert_eq!([buyer.fetch_status(&first), buyer.fetch_status(&replace(&app))], [200, 200]);
    ask("").refused(409, "already_allowed");
    seller.post(format!("requests/{id}/decline"), json!({})).refused(409, "already_decided");

    let grant = &seller.items(GRANTS)[0];
    assert_like!(grant, {
        "to": { "account": buyer.name }, "version": null, "granted_by": seller.name,
    });
    seller.delete(format!("{GRANTS}/{}", grant["id"])).ok();
    assert_eq!(buyer.fetch_status(&first), 404);
    assert_like!(buyer.items("requests"), [{ "id": id, "status": "revoked" }]);

    let again = &ask("Once more?").ok()["id"];
    seller.post(format!("requests/{again}/decline"), json!({})).ok();
    assert_eq!(buyer.fetch_status(&first), 404);
    seller.delete("skills/acme/notes").ok();

    let (mut log, mut query) = (Vec::new(), json!({ "limit": 3, "cursor": "" }));
    while !query["cursor"].is_null() {
        let page = seller.get("publishers/acme/audit").query(&query).ok();
        log.extend(page["items"].list().iter().map(|it| json!([it["actor"], it["action"]])));
        query["cursor"] = page["next_cursor"].clone();
    }
    log.reverse();
    assert_json!(
        log,
        [
            ["operator", "version.publish"],
            ["operator", "invitation.create"],
            [seller.name, "member.join"],
            [seller.name, "token.create"],
            [buyer.name, "request.create"],
            [buyer.name, "request.create"],
            [seller.name, "request.grant"],
            [seller.name, "grant.create"],
            ["operator", "version.publish"],
            [seller.name, "grant.revoke"],
            [buyer.name, "request.create"],
            [seller.name, "request.decline"],
            [seller.name, "skill.delete"],
        ]
    );
}

#[test]
fn a_grant_for_one_version_opens_that_one_alone() {
    let Offer { app, first, buyer, .. } = offer();
    let second = replace(&app);
    let id = &buyer.post(REQUESTS, json!({})).ok()["id"];
    let grant = || app.post(GRANTS, json!({ "to": { "account": buyer.name }, "version": 1 })).ok();
    assert_eq!(grant(), grant());
    assert_eq!([buyer.fetch_status(&first), buyer.fetch_status(&second)], [200, 404]);
    assert_like!(buyer.items("requests"), [{ "id": id, "status": "pending" }]);
    assert_like!(buyer.get("skills/acme/notes").ok(), {
        "readable": false, "readable_versions": [1],
    });
    buyer.get("skills/acme/notes/diff?from=1&to=2").refused(404, "not_found");
}

#[test]
fn a_grant_to_a_publisher_follows_its_members() {
    let Offer { app, first, buyer, .. } = offer();
    app.post("publishers", json!({ "name": "partner" })).ok();
    app.post(GRANTS, json!({ "to": { "publisher": "@partner" } })).ok();
    assert_eq!(buyer.fetch_status(&first), 404);
    let link = app.post("invitations", json!({ "publisher": "partner" })).ok();
    buyer.post("join", json!({ "invitation": link["url"] })).ok();
    assert_eq!(buyer.fetch_status(&first), 200);
    app.delete(format!("publishers/partner/members/{}", buyer.name)).ok();
    assert_eq!(buyer.fetch_status(&first), 404);
}

#[test]
fn a_grant_names_someone_and_something_that_exist_and_is_revoked_only_through_its_own_skill() {
    let Offer { app, seller, buyer, .. } = offer();
    let to = json!({ "account": buyer.name });
    seller.post(GRANTS, json!({ "to": { "account": "nobody" } })).refused(404, "unknown_name");
    seller.post(GRANTS, json!({ "to": to, "version": 2 })).refused(404, "not_found");
    let id = &seller.post(GRANTS, json!({ "to": to })).ok()["id"];

    app.publish("globex", skill("other"), "");
    let rival = app.member("globex", "publisher");
    rival.delete(format!("skills/globex/other/grants/{id}")).refused(404, "not_found");
}
