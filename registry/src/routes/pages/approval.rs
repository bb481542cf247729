//! The pages on which a person approves a `skillpin login` or an MCP client.

use serde::Deserialize;
use skillpin_api::NewAgent;
use skillpin_web::pages::approval as pages;
use skillpin_web::{Done, FormResult, Visit, paths};

use super::form::{Fields, Next};
use super::handler::render;
use crate::error::{Error, Result};
use crate::http::{Reply, Request, policy};
use crate::service::agents;
use crate::service::oauth::authorization::Authorization;
use crate::service::oauth::device;

#[derive(Default, Deserialize)]
#[serde(default)]
struct UserCode {
    user_code: String,
}

pub async fn device(req: &Request, mut visit: Visit) -> Result<Reply> {
    device::approver(req)?;
    let UserCode { user_code } = req.query()?;
    if user_code.is_empty() {
        return render(&visit, |visit| pages::enter_code(visit, ""));
    }
    match device::find(req, &user_code).await {
        Ok(login) => render(&visit, |visit| pages::device(visit, &login)),
        Err(error @ Error::InvalidUserCode) => {
            let problem = Box::new(error.problem());
            visit.outcome = Some(FormResult::Refused { problem, fields: Vec::new() });
            Ok(render(&visit, |visit| pages::enter_code(visit, &user_code))?.failed(&error))
        }
        Err(error) => Err(error),
    }
}

pub async fn answer_device(req: &Request, fields: &Fields) -> Result<Next> {
    device::approver(req)?;
    let UserCode { user_code } = req.query()?;
    if fields.has("deny") {
        device::deny(req, &user_code).await?;
        return Ok(Next::done(Done::LoginDenied, paths::DEVICE));
    } else if fields.get("confirmed") != "true" {
        return Err(Error::bad_request("Compare the code with your terminal's, and tick the box."));
    }
    device::approve(req, &user_code, &fields.scopes()).await?;
    Ok(Next::done(Done::LoginApproved, paths::DEVICE))
}

pub async fn client(req: &Request, visit: Visit) -> Result<Reply> {
    let asked = Authorization::read(req, req.query()?).await?;
    let applicant = asked.applicant();
    // Anyone can register a redirect URI, so nothing leads there until the person clicks.
    if let Err(error) = asked.check() {
        let (problem, back) = (error.problem(), asked.refusal(&error));
        let page = render(&visit, |visit| pages::refused(visit, &applicant, &problem, &back))?;
        return Ok(page.failed(&error));
    }
    let agents = agents::choices(req).await?;
    render(&visit, |visit| pages::client(visit, &applicant, &agents)).map(policy::leading_elsewhere)
}

pub async fn answer_client(req: &Request, fields: &Fields) -> Result<Next> {
    let asked = Authorization::read(req, req.query()?).await?;
    asked.check()?;
    let answer = match (fields.get("name"), fields.get("agent")) {
        _ if fields.has("deny") => asked.refusal(&Error::AccessDenied),
        ("", "") => return Err(Error::bad_request("Pick an agent, or name a new one.")),
        ("", agent) => asked.approve(agent).await?,
        (name, _) => {
            let wanted = NewAgent { name: name.into(), ..NewAgent::default() };
            asked.approve(&agents::create(req, &wanted).await?.details.id()).await?
        }
    };
    Ok(Next::Reply(Reply::redirect(answer)))
}
