//! Keeps what someone typed into a form while they sign in again.

use super::rate::{self, Action};
use super::tickets;
use crate::auth::Cx;
use crate::error::{Error, Result};
use crate::limits::SIGN_IN_SECONDS;
use crate::model::{Seal, Secret};

/// Where a draft is kept. It opens only in the browser that sent it, so nobody can fill in a form
/// for someone else.
pub struct Place<'a> {
    pub browser: &'a Secret,
    pub path: &'a str,
    pub id: &'a str,
}

impl Place<'_> {
    pub async fn keep(&self, cx: &Cx, fields: &[(String, String)]) -> Result<()> {
        rate::count(cx, Action::SignIn).await?;
        let issuing = tickets::issuing(&self.seal(), &fields, cx.now().plus(SIGN_IN_SECONDS));
        match cx.db().batch(issuing.into()).await {
            // The same form was sent twice.
            Err(Error::Conflict) => Ok(()),
            stored => stored.map(drop),
        }
    }

    pub async fn read(&self, cx: &Cx) -> Result<Option<Vec<(String, String)>>> {
        tickets::read(cx.db(), &self.seal()).await
    }

    fn seal(&self) -> Seal {
        Seal::new(&("draft", self.browser.hash(), self.path, self.id))
    }
}
