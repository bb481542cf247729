//! Exports the core as the component world in `skillpin.wit`.

#![cfg(target_arch = "wasm32")]

mod input;
mod report;

#[allow(unsafe_code, reason = "the canonical ABI passes raw pointers")]
mod bindings {
    use super::Component;

    wit_bindgen::generate!({ path: "skillpin.wit", world: "skillpin" });
    export!(Component);
}

use bindings::exports::skillpin::skills::validator as wit;
use skillpin_core::{Options, Skill, SkillSet};
use wit::Failure;

struct Component;

impl wit::Guest for Component {
    fn check(input: wit::Input, options: wit::Options) -> Result<wit::Report, Failure> {
        let options = options.try_into()?;
        let (mut set, mut index) = (SkillSet::default(), 0);
        let skills = input.map(|skill| {
            let mut report = skill.check(&options);
            set.add(index, &skill, &mut report, &options);
            index += 1;
            report.into()
        });
        Ok(wit::Report { skills })
    }

    fn pack(input: wit::Input, options: wit::Options) -> Result<wit::Packed, Failure> {
        let options = options.try_into()?;
        let skill = input.only_skill()?;
        let report = skill.check(&options).into();
        let is_meant = skill.git_ignored().next().is_none();
        let Some(package) = skill.into_package().filter(|_| is_meant) else {
            return Err(Failure::NoPackage(report));
        };
        Ok(wit::Packed {
            digest: package.digest().to_string(),
            bytes: package.into_bytes(),
            report,
        })
    }

    fn digest(input: wit::Input) -> Result<String, Failure> {
        let skill = input.only_skill()?;
        match skill.package() {
            Some(package) => Ok(package.digest().to_string()),
            None => Err(Failure::NoPackage(skill.check(&Options::default()).into())),
        }
    }

    fn fix(input: wit::Input, options: wit::Options) -> Result<wit::Fixed, Failure> {
        let options = options.try_into()?;
        let skill = input.only_skill()?;
        let (skill, repaired, changed): (Skill, _, _) = match skill.fix(&options) {
            Some(fix) => (fix.skill, report::each(fix.fixed), report::each(fix.files)),
            None => (skill, Vec::new(), Vec::new()),
        };
        let report = skill.check(&options).into();
        let package = skill.into_package().map(|package| package.into_bytes());
        Ok(wit::Fixed { repaired, changed, package, report })
    }
}
