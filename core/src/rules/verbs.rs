//! English verbs that procedures are named with.

const COMMON: &str = "accept access acknowledge acquire adapt add adjust admit advise alert align \
    allot allow amend analyze announce answer apply apportion appraise approve archive arrange ask \
    assemble assess assign attach audit author avoid award back backfill backup balance benchmark \
    bill bisect block book boost bootstrap brainstorm break brief bring browse budget build bump \
    bundle buy calculate call cancel capture catalog change charge check choose claim clean clear \
    clone close coach code collect combine comment commit compare compile complete compose \
    compress compute conduct configure confirm connect consult contact control convert copy \
    correct count crawl create credit critique cut debit debug decide decline decode decommission \
    decompose decrypt deduct define delete deliver deploy derive describe design detect develop \
    diagnose disable discover dispatch dispute distill distribute divide do document download \
    draft draw drop dump edit email embed enable encode encrypt enforce enrich enrol enroll enter \
    establish examine exchange execute expand expense explain explore export extract fetch file \
    fill filter find finish fit fix flag follow forecast format forward freeze fulfil fulfill \
    gather get give grade grant greet group guide hand handle harden help hire hold host hunt \
    identify implement import improve increase index inform ingest insert inspect install \
    interpret interview introduce invite invoice issue join keep kick label land launch learn \
    lease limit link lint list listen load lock log look lower maintain make manage map mark match \
    measure meet mentor merge message mine mock model monitor move name note obtain offboard offer \
    onboard open order outline pack package parse patch pause pay perform persist phone photograph \
    pick pin place plan play plot polish port post practice predict prepare present preview price \
    print probe process procure produce profile program promote prompt proofread propose protect \
    prove provide provision prune publish pull purchase purge push put qualify query queue quote \
    raise rank reach read reason receive recommend reconcile record recover redact redeem reduce \
    refactor refine refresh refund register reimburse reject release remember remind remove render \
    renew rent repair replace reply report represent reproduce request research reserve reset \
    resolve respond restart restore resume retire retrieve return reverse revert review revise \
    revoke reward roll rotate route run sample save scaffold scale scan schedule score scrape \
    screen search secure seed select sell send serve set settle setup share ship show sign sketch \
    solve sort source spawn speed split stage start stop store study style submit subscribe \
    substitute suggest supply support survey suspend swap switch sync tag take talk teach tell \
    test tidy time trace track trade train transcribe transfer transform transmit treat triage \
    trigger trim troubleshoot tune turn understand update upgrade upload use vet view visit void \
    waive walk warn watch weigh welcome withdraw work wrap write";
const ENDINGS: [&str; 5] = ["ize", "ise", "yse", "ify", "ate"];
const NOUNS_WITH_THOSE_ENDINGS: [&str; 8] = [
    "template",
    "certificate",
    "candidate",
    "corporate",
    "private",
    "enterprise",
    "climate",
    "exercise",
];

/// Whether the lower-case `word` is the base form of a verb.
pub(super) fn is_verb(word: &str) -> bool {
    let stems = ["", "re", "un", "de", "pre"].map(|prefix| word.strip_prefix(prefix));
    let ends_as_one = word.len() > 5 && ENDINGS.iter().any(|ending| word.ends_with(ending));
    COMMON.split(' ').any(|verb| stems.contains(&Some(verb)))
        || (ends_as_one && !NOUNS_WITH_THOSE_ENDINGS.contains(&word))
}
