//! Publishing from a git repository.

use std::path::Path;

use anyhow::{Result, bail, ensure};
use skillpin_api::{Scope, VersionOrigin};

use super::Args;
use super::changes::{Changes, Mirrored, State};
use super::prepare::{Prepared, row};
use super::receipt::{Row, Status};
use crate::client::Client;
use crate::commands::args::Opened;
use crate::project::lock::Location;
use crate::skill::config::Config;
use crate::skill::input::{Input, InputPath};
use crate::skill::report::risks;
use crate::skill::silence::Silencer;
use crate::system::exit::{ExitStatus, fault};
use crate::system::terminal::{self, visible};
use crate::upstream::sources::{Offer, Snapshot, whole_package};
use crate::upstream::{Address, Fetcher};

pub struct Mirror<'a> {
    pub args: &'a Args,
    pub config: &'a Config,
    pub client: &'a Client,
    pub publisher: &'a str,
    pub spool: &'a Path,
}

impl Mirror<'_> {
    /// Prints what has changed upstream, and packs the chosen skills. `None` if they were only
    /// listed.
    pub fn prepare(&self, address: Address) -> Result<Option<Prepared>> {
        let Self { args, client, publisher, .. } = *self;
        ensure!(
            client.me()?.scopes.contains(&Scope::Read),
            "publishing from git needs a token that also has the `read` scope, to see what has changed"
        );
        let fetcher = Fetcher::default();
        let source = [open(&fetcher, address)?];
        let mut mirrored = Mirrored::new(client, &source[0], client.skills_of(publisher)?);
        let Some(chosen) = args.choice.choose(&source, &mirrored.names(), args.output)? else {
            return Ok(None);
        };
        let chosen: Vec<_> = chosen.into_iter().map(|(_, offer)| offer).collect();
        mirrored.find_yanked(publisher, &chosen)?;
        let changes = mirrored.changes(&fetcher, &chosen)?;
        if !args.output.is_json() {
            terminal::print(&changes.text())?;
        }

        let snapshot = &source[0].snapshot;
        let (mut prepared, silencer) = (Prepared::default(), self.config.silencer(None)?);
        for offer in chosen {
            let is_named = args.choice.names(&source[0], offer);
            let row = match mirrored.would_displace(offer).filter(|_| !is_named) {
                Some(skill) => Err(fault!(
                    "{skill} was not published from this repository; to replace it, name it with --skill"
                )),
                None => self.row(snapshot, offer, &silencer),
            };
            prepared.rows.push(row.unwrap_or_else(|error| {
                prepared.exit.worsen(ExitStatus::report(&error));
                let (path, error) = (offer.folder.clone(), Some(format!("{error:#}")));
                Row { path, status: Status::Failed, error, ..Row::default() }
            }));
        }
        prepared.review();
        if !args.dry_run {
            self.ask_consent(&changes, &mut prepared);
        }
        prepared.names = snapshot.offers.iter().map(|offer| Some(offer.name.clone())).collect();
        Ok(Some(Prepared { upstream: Some(changes), ..prepared }))
    }

    fn row(&self, snapshot: &Snapshot, offer: &Offer, silencer: &Silencer) -> Result<Row> {
        let skill = snapshot.skill(offer)?;
        whole_package(skill.clone(), &offer.name)?;
        let origin = InputPath::Commit(snapshot.location.to_string().into());
        let input = Input { skill, origin, is_named: true };
        let row = row(&input, self.config, silencer, self.args.allow_credentials, self.spool)?;
        Ok(Row { origin: origin_of(snapshot, offer), ..row })
    }

    /// Fails the skills that would newly run something by themselves, unless the user accepts them.
    fn ask_consent(&self, changes: &Changes, prepared: &mut Prepared) {
        let mut running = Vec::new();
        for row in prepared.rows.iter_mut().filter(|row| row.status == Status::Skipped) {
            let name = row.name.as_ref().map(|name| name.as_str());
            let change = changes.skills.iter().find(|it| Some(&*it.name) == name);
            let change = change.filter(|it| self.args.replace || it.state == State::New);
            if let Some(change) = change.filter(|it| it.risks.is_automatic()) {
                if self.args.output.is_json() {
                    terminal::tell(&risks::text(
                        &format!("New in {}:", change.name),
                        &change.risks,
                    ));
                }
                running.push((visible(&change.name), row));
            }
        }
        let names: Vec<_> = running.iter().map(|(name, _)| name).collect();
        if self.args.run.accepts(&names).unwrap_or(false) {
            return;
        }
        for (name, row) in running {
            let error =
                format!("{name} newly runs something by itself; pass --allow-run to accept that");
            prepared.exit.worsen(ExitStatus::report(&fault!("{error}")));
            (row.status, row.error) = (Status::Failed, Some(error));
        }
    }
}

fn open(fetcher: &Fetcher, address: Address) -> Result<Opened> {
    if let Address::Files(mut address) = address {
        address.readings.retain(|(location, _)| matches!(location, Location::Git { .. }));
        if !address.readings.is_empty() {
            return Opened::new(fetcher, &address);
        }
    }
    bail!("`publish` takes paths on this machine, or the address of a git repository")
}

fn origin_of(snapshot: &Snapshot, offer: &Offer) -> Option<VersionOrigin> {
    let Location::Git { url, reference } = &snapshot.location else { return None };
    Some(VersionOrigin {
        repository: url.to_string().replace(' ', "%20"),
        reference: reference.clone(),
        path: offer.folder.clone(),
        commit: snapshot.commit.as_ref()?.id.clone(),
    })
}
