//! Work that no request waits for: recording fetches, and delivering to webhooks.

use std::sync::Arc;

use futures_util::future::join;

use super::{fetches, webhooks};
use crate::state::Registry;

/// Returns the work that is due or nearly so, which costs no I/O to find out. A host calls it after
/// each request or several times a second, and runs each result to its end beside the others.
///
/// The work ends within the 30 seconds that Cloudflare allows after a response, unless storage hangs.
pub fn background_work(registry: &Arc<Registry>) -> Option<impl Future<Output = ()> + use<>> {
    let now = registry.ports.runtime.now();
    let (wait, delivers) = (registry.fetches.claim(now), registry.deliveries.rings(now));
    let registry = (wait.is_some() || delivers).then(|| registry.clone())?;
    Some(async move {
        let recording = async {
            if let Some(wait) = wait {
                registry.ports.runtime.sleep(wait).await;
                fetches::write_pending(&registry).await;
            }
        };
        let delivering = async {
            if delivers {
                webhooks::deliver_due(&registry).await;
            }
        };
        join(recording, delivering).await;
    })
}
