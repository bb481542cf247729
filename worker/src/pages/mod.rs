//! The site's routes.

use skillpin_api::Problem;

use crate::http::{Cx, Reply, Route};

pub fn routes() -> Vec<Route> {
    Vec::new()
}

pub fn error_page(_: &Cx, problem: &Problem) -> Reply {
    Reply::text("text/plain; charset=utf-8", problem.detail.clone()).status(problem.status)
}
