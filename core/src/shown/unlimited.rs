//! OpenCode and pi set no limit on the list or on a description.

use super::list::Model;
use super::offer::MANUAL;
use crate::HostId;

pub(super) const OPENCODE: Model = Model {
    host: HostId::Opencode,
    offer: |reading| {
        let is_undescribed = reading.field("description").is_none();
        let offer = reading.offer(reading.description().unwrap_or_default());
        offer.hidden_if(is_undescribed, "it has no description")
    },
    fill: |draft, _| {
        if draft.drop_namesakes() {
            let caveat =
                "Of skills that share a name it sends one, and which one changes from run to run.";
            draft.list.caveats.push(caveat);
        }
    },
};

pub(super) const PI: Model = Model {
    host: HostId::Pi,
    offer: |reading| {
        let offer = reading.offer(reading.description().unwrap_or_default());
        offer.hidden_if(reading.is_manual(), MANUAL)
    },
    fill: |draft, _| {
        draft.drop_namesakes();
    },
};
