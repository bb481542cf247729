//! English verbs that procedures are named with.

const COMMON: &str = "accept add adjust allow analyze announce answer apply approve archive ask \
    assemble assess assign audit back backfill backup balance benchmark bill bisect block book \
    bootstrap brief build bump bundle cancel capture change charge check choose clean clear clone \
    close collect combine commit compare compile complete compose compress compute configure confirm \
    connect convert copy count create crawl cut debug decide decommission decrypt define delete \
    deliver deploy describe design detect develop diagnose disable discover dispatch do document \
    download draft draw edit email enable encrypt enforce enrich enrol enroll explain explore export \
    extract fetch file fill filter find finish fix flag follow forecast format forward gather get \
    give grade grant greet group handle harden hire identify implement import improve index ingest \
    inspect install interview invite invoice issue label land launch lint list load lock log look \
    maintain make manage map mark match measure merge model monitor move offboard onboard open order \
    outline pack package parse patch pay perform pick pin plan plot polish post predict prepare \
    present preview print process produce profile promote proofread propose provision prune publish \
    pull purge push qualify query queue raise rank read receive recommend reconcile record recover \
    redact reduce refactor refine refund register reject release remind remove render renew repair \
    replace reply report request research reset resolve respond restore retire retrieve revert review \
    revise revoke roll route run save scaffold scale scan schedule score screen scrape search secure \
    seed select send serve set settle setup share ship show sign sort split stage start stop store \
    submit suggest suspend sync tag take teach test trace track train transcribe transfer transform \
    triage trim troubleshoot tune update upgrade upload use vet view watch write";
const ENDINGS: [&str; 5] = ["ize", "ise", "yse", "ify", "ate"];
const NOUNS_SO_ENDING: [&str; 8] = [
    "template",
    "certificate",
    "candidate",
    "corporate",
    "private",
    "enterprise",
    "climate",
    "exercise",
];

/// Whether `word`, in lower case, is the plain form of a verb.
pub(super) fn is_verb(word: &str) -> bool {
    let stems = ["", "re", "un", "de", "pre"].map(|prefix| word.strip_prefix(prefix));
    let ends_as_one = word.len() > 5 && ENDINGS.iter().any(|ending| word.ends_with(ending));
    COMMON.split(' ').any(|verb| stems.contains(&Some(verb)))
        || (ends_as_one && !NOUNS_SO_ENDING.contains(&word))
}
