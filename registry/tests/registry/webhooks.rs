//! Webhooks, their deliveries, and the header's notice of what waits.

use std::sync::Arc;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use futures_executor::block_on;
use futures_util::future::join;
use hmac::{Hmac, KeyInit, Mac};
use parking_lot::Mutex;
use sha2::Sha256;

use crate::support::network::answer;
use crate::support::*;

const HOOKS: &str = "publishers/acme/webhooks";

/// A webhook of @acme, and the fake server behind it.
struct Receiver {
    route: String,
    secret: String,
    status: Arc<Mutex<u16>>,
    /// Each request's three headers, and its body.
    requests: Arc<Mutex<Vec<[String; 4]>>>,
}

impl Receiver {
    fn new(app: &App, mut wanted: Value) -> Self {
        let host = unique("hooks") + ".test";
        let (status, requests) = (Arc::new(Mutex::new(200)), Arc::<Mutex<Vec<_>>>::default());
        let (reply, seen) = (status.clone(), requests.clone());
        app.memory.network.serve(&host, move |request| {
            let [id, time, signature] = ["id", "timestamp", "signature"]
                .map(|name| request.headers()[format!("webhook-{name}")].to_str().unwrap().into());
            seen.lock().push([
                id,
                time,
                signature,
                String::from_utf8(request.body().clone()).unwrap(),
            ]);
            answer(*reply.lock(), &json!("zqxreply"))
        });
        wanted["url"] = format!("https://{host}/zqxpath").into();
        let made = app.post(HOOKS, wanted).ok();
        let (route, secret) = (format!("{HOOKS}/{}", made["id"]), made["secret"].str().into());
        Self { route, secret, status, requests }
    }

    /// The bodies that have come since the last call. Each must have the right signature.
    fn take(&self) -> Value {
        let key = BASE64_STANDARD.decode(self.secret.strip_prefix("whsec_").unwrap()).unwrap();
        let verified = |[id, time, signature, body]: [String; 4]| {
            let mac = Hmac::<Sha256>::new_from_slice(&key).unwrap();
            let mac = mac.chain_update(format!("{id}.{time}.{body}")).finalize().into_bytes();
            assert_eq!(signature, format!("v1,{}", BASE64_STANDARD.encode(mac)));
            let mut body: Value = serde_json::from_str(&body).unwrap();
            body["message"] = id.into();
            body
        };
        self.requests.lock().drain(..).map(verified).collect()
    }

    fn deliveries(&self, app: &App) -> Value {
        app.items(format!("{}/deliveries", self.route))
    }
}

#[test]
fn each_topics_events_arrive_signed_in_order_and_without_a_skills_text() {
    let app = App::in_use();
    let all = Receiver::new(&app, json!({}));
    let some = Receiver::new(&app, json!({ "topics": ["withdrawals"] }));
    let secret =
        skill("notes").description("zqxdescription").body("zqxbody").file("zqxfile.md", "");
    let version = app.publish("acme", secret, "");
    app.publish("globex", any_skill(), "");
    let buyer = app.account();
    for decision in ["decline", "grant"] {
        let asked =
            buyer.post("skills/acme/notes/requests", json!({ "message": "zqxplease" })).ok();
        app.post(format!("requests/{}/{decision}", asked["id"]), json!({})).ok();
    }
    app.put("skills/acme/notes/versions/1/yank", json!({ "reason": "Bad", "block": true })).ok();
    app.delete("skills/acme/notes").ok();
    assert_json!(all.take(), []);

    app.settle();
    let got = all.take();
    let requests = ["request.create", "request.decline", "request.create", "request.grant"];
    let withdrawals = ["version.block", "skill.delete"];
    assert_eq!(got.each("type"), [&["version.publish"][..], &requests, &withdrawals].concat());
    assert_eq!(some.take().each("type"), withdrawals);
    assert_like!(got[0]["data"], {
        "publisher": "acme", "skill": "notes", "version": 1, "detail": version["digest"],
    });
    assert_eq!(
        got[1]["data"]["sentence"],
        format!("{} asked for access to @acme/notes.", buyer.name)
    );
    let deliveries = all.deliveries(&app);
    assert_like!(deliveries[0], { "state": "delivered", "status": 200, "attempts": 1, "next_at": null });
    for told in
        [got, deliveries, app.sql("SELECT * FROM deliveries"), app.items("publishers/acme/audit")]
    {
        assert_lacks(&told.to_string(), "zqx");
    }
}

#[test]
fn a_change_that_is_undone_queues_nothing() {
    let app = App::in_use();
    let receiver = Receiver::new(&app, json!({}));
    app.publish("acme", skill("notes"), "");
    let asked = app.account().post("skills/acme/notes/requests", json!({})).ok();
    let answer = |verb| app.post(format!("requests/{}/{verb}", asked["id"]), json!({}));
    assert_eq!(sorted(statuses(&together([answer("grant"), answer("decline")]))), [200, 409]);
    app.settle();
    assert_eq!(receiver.take().list().len(), 3);
}

#[test]
fn a_failing_receiver_is_tried_ever_more_rarely_and_delays_no_other() {
    let app = App::in_use();
    let (bad, good) = (Receiver::new(&app, json!({})), Receiver::new(&app, json!({})));
    *bad.status.lock() = 302;
    app.publish("acme", any_skill(), "");
    app.settle();
    assert_eq!(good.take().list().len(), 1);
    assert_like!(bad.deliveries(&app), [{ "state": "waiting", "attempts": 2, "status": 302 }]);
    assert_like!(app.items(HOOKS), [{ "failing": false }, { "failing": true }]);
    let first = bad.take();

    for wait in [MINUTE, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, 5 * HOUR, 10 * HOUR, DAY] {
        app.advance(wait - 1);
        app.settle();
        assert_json!(bad.take(), []);
        app.advance(1);
        app.settle();
        assert_json!(bad.take(), [first[0]]);
    }
    let failed = &bad.deliveries(&app)[0];
    assert_like!(failed, { "state": "failed", "attempts": 9, "next_at": null });

    *bad.status.lock() = 204;
    let again = |to: &Receiver| {
        app.post(format!("{}/deliveries/{}/redeliver", to.route, failed["id"]), json!({}))
    };
    again(&good).refused(404, "not_found");
    again(&bad).ok();
    app.settle();
    assert_json!(bad.take(), [first[0]]);
    assert_eq!(bad.deliveries(&app).each("state"), ["delivered", "failed"]);
    app.advance(31 * DAY);
    app.upkeep();
    assert_json!(bad.deliveries(&app), []);
}

#[test]
fn a_ping_goes_to_one_webhook_and_a_receiver_that_is_gone_gets_no_retry() {
    let app = App::in_use();
    let (gone, other) =
        (Receiver::new(&app, json!({ "topics": ["reviews"] })), Receiver::new(&app, json!({})));
    *gone.status.lock() = 410;
    let owner = app.member("acme", "owner");
    let ping = || owner.post(format!("{}/ping", gone.route), json!({}));
    assert_like!(ping().ok(), { "state": "waiting", "attempts": 0 });
    app.settle();
    assert_like!(gone.take(), [{ "type": "webhook.ping", "data": { "skill": null } }]);
    assert_json!(other.take(), []);
    assert_like!(gone.deliveries(&app), [{ "state": "failed", "attempts": 1 }]);
    assert!((0..30).map(|_| ping().status()).any(|status| status == 429));

    assert_contains(
        &owner.get(format!("/{}", gone.route)).send().text(),
        "1 attempt, and it answered 410",
    );
    owner.delete(&gone.route).ok();
    app.settle();
    assert_json!(gone.take(), []);
}

#[test]
fn two_instances_send_each_delivery_once() {
    let app = App::in_use();
    let receivers: Vec<_> = (0..7).map(|_| Receiver::new(&app, json!({}))).collect();
    for _ in 0..3 {
        app.publish("acme", any_skill(), "");
    }
    let one = app.background_work();
    app.restart(&[]);
    block_on(join(one, app.background_work()));
    for receiver in receivers {
        let ids: Vec<_> =
            receiver.take().list().iter().map(|it| it["data"]["id"].number()).collect();
        assert!(ids.len() == 3 && ids.is_sorted_by(|one, next| one < next), "{ids:?}");
    }
}

#[test]
fn a_delivery_outlives_a_failure_at_any_step() {
    for at in 0..4 {
        let app = App::in_use();
        let receiver = Receiver::new(&app, json!({}));
        app.publish("acme", any_skill(), "");
        app.with_fault(Fault::LoseReply, When::From(at), || app.settle());
        app.restart(&[]);
        app.settle();
        app.advance(3 * MINUTE);
        app.settle();
        assert_eq!(receiver.take().list().len(), 1, "{at}");
        assert_like!(receiver.deliveries(&app), [{ "state": "delivered" }]);
    }
}

#[test]
fn only_public_https_addresses_are_taken_unless_the_operator_lists_the_host() {
    let app = App::with(&[("SKILLPIN_PRIVATE_HOSTS", "chat")]);
    app.publish("acme", any_skill(), "");
    let make = |url: &str| app.post(HOOKS, json!({ "url": url }));
    let private = "https://127.0.0.1/ https://2130706433/ https://[::1]/ https://10.0.0.1/ \
        https://localhost/ https://a.localhost./ https://intranet/";
    for url in private.split(' ') {
        assert_contains(make(url).refused(400, "bad_request")["detail"].str(), "it is private");
    }
    let long = format!("https://a.test/{}", "a".repeat(1024));
    for url in ["", "a.test", "http://a.test/", "ftp://chat/", "https://me:secret@a.test/", &long] {
        make(url).refused(400, "bad_request");
    }
    app.post(HOOKS, json!({ "url": "https://a.test", "topics": [] })).refused(400, "bad_request");

    let hook = format!("{HOOKS}/{}", make("http://chat:8080/in").ok()["id"]);
    app.memory.network.serve("chat", |_| panic!("the host is no longer listed"));
    app.restart(&[]);
    app.post(format!("{hook}/ping"), json!({})).ok();
    app.settle();
    assert_like!(app.items(format!("{hook}/deliveries")), [{ "failure": "its address is private" }]);
    assert_eq!((0..10).filter(|_| make("https://a.test").status() == 409).count(), 1);
    app.get(format!("{}/deliveries", hook.replace("acme", "globex"))).refused(404, "not_found");
}

#[test]
fn the_secret_is_not_stored_and_nothing_is_sent_under_another_key() {
    let key = ("SKILLPIN_WEBHOOK_KEY", "thirty-two-characters-or-more-of-it");
    let app = App::in_use();
    let mut receiver = Receiver::new(&app, json!({}));
    let stored = format!("{}{}", app.sql("SELECT * FROM webhooks"), app.items(HOOKS));
    let bytes = BASE64_STANDARD.decode(&receiver.secret[6..]).unwrap();
    assert!(!stored.contains(&receiver.secret[6..]) && !stored.contains(&hex::encode(bytes)));

    app.restart(&[key]);
    app.publish("acme", any_skill(), "");
    app.settle();
    assert_json!(receiver.take(), []);
    assert_like!(app.items(HOOKS), [{ "needs_new_secret": true }]);
    receiver.secret =
        app.post(format!("{}/secret", receiver.route), json!({})).ok()["secret"].str().into();
    app.restart(&[key, ("SKILLPIN_ADMIN_TOKEN", "another")]);
    app.advance(MINUTE);
    app.settle();
    assert_like!(receiver.take(), [{ "type": "version.publish" }]);
}

#[test]
fn the_header_shows_waiting_requests_to_those_who_can_answer_and_costs_others_nothing() {
    let app = App::in_use();
    let (manager, reader) = (app.member("acme", "publisher"), app.member("acme", "reader"));
    let page = |viewer: &Client| viewer.get("/rules").send().text();
    assert_lacks(&page(&manager), r#"class="waiting""#);
    let asked = ["acme", "acme", "globex"].map(|publisher| {
        let name = app.publish(publisher, any_skill(), "")["name"].take();
        app.account().post(format!("skills/{publisher}/{}/requests", name.str()), json!({})).ok()
    });
    assert_regex(&page(&manager), r#"href="/publishers/acme/requests"[^>]*>2 waiting<"#);
    assert_contains(&page(&app), "3 waiting");
    assert_contains(&page(&app), "1 request for @globex");
    app.post(format!("requests/{}/decline", asked[0]["id"]), json!({})).ok();
    assert_contains(&page(&manager), "1 waiting");

    assert_lacks(&page(&reader), r#"class="waiting""#);
    assert_eq!(app.calls_of(|| drop(page(&reader))).len(), 1);
    assert!(app.calls_of(|| drop(page(&app.anonymous))).is_empty());
}

#[test]
fn a_review_is_told_to_webhooks_and_in_the_header_of_everyone_but_its_author() {
    let app = App::in_use();
    app.patch("publishers/acme/settings", json!({ "require_review": true })).ok();
    let receiver = Receiver::new(&app, json!({}));
    let (author, reviewer) = (app.member("acme", "publisher"), app.member("acme", "publisher"));
    let [good, bad, dropped] = [(); 3].map(|()| author.publish("acme", any_skill(), ""));
    let page = |viewer: &Client| viewer.get("/rules").send().text();
    assert_regex(&page(&reviewer), r#"href="/publishers/acme/reviews"[^>]*>3 waiting<"#);
    assert_lacks(&page(&author), r#"class="waiting""#);

    let route = |upload: &Value, verb| format!("reviews/{}/{verb}", upload["review"]);
    reviewer.post(route(&good, "approve"), json!({ "digest": good["digest"] })).ok();
    reviewer.post(route(&bad, "reject"), json!({ "reason": "It says: zqxquote" })).ok();
    author.post(route(&dropped, "withdraw"), json!({})).ok();
    assert_lacks(&page(&reviewer), r#"class="waiting""#);
    app.settle();
    let got = receiver.take();
    let types = sorted(got.list().iter().map(|it| it["type"].str())).join(" ");
    let requests = "review.request review.request review.request";
    assert_eq!(
        types,
        format!("review.approve review.reject {requests} review.withdraw version.publish")
    );
    assert_eq!(got[5]["data"]["detail"], format!("review {}", bad["review"]));
    assert_lacks(&got.to_string(), "zqx");
}
