//! Takes each object of a dump through every check, and places what is found.

use super::dump::Dump;
use super::mend::{Edit, Issue, Mend};
use super::report::{AuditResult, Tally};
use super::script::Script;
use super::subject::Subject;
use super::{by_hand, definition, deployers, records, stored, unowned};
use crate::cluster::{Address, ObjectKey};
use crate::explain::{About, Code, Finding, Fix, about_server};
use crate::fieldset::FieldSet;
use crate::kinds::Kind;
use crate::manifests::{InputError, InputName, Manifest};
use crate::ownership::Managers;
use crate::request::Amendment;
use crate::schema::Origin;
use crate::typed::locate;
use crate::value::{Location, Value};

/// Whom an audit is for. The playground's has none of this, and so links no masking or excerpts.
pub(super) trait Reader {
    /// `done` of `total` objects have been audited.
    fn progress(&mut self, _done: usize, _total: usize) {}

    /// Whether a finding's repairs are to stay out of the script.
    fn ignores(&mut self, _finding: &Finding, _object: &Manifest) -> bool {
        false
    }

    /// A text without the values of Secrets, if they are not to be shown.
    fn masked(&self, text: &str) -> String {
        text.into()
    }

    /// Whether a fix is to hold the object that it leaves.
    fn wants_objects(&self) -> bool {
        true
    }
}

impl Reader for () {}

pub(super) fn run(dump: &Dump, reader: &mut dyn Reader) -> Result<AuditResult, InputError> {
    let has_list = |live: &Manifest| !live.value["metadata"]["managedFields"].items().is_empty();
    let mut auditor = Auditor {
        dump,
        reader,
        has_owners: dump.objects.iter().any(has_list),
        doubted: Vec::new(),
        tally: Tally::default(),
        script: Script::default(),
    };
    auditor.inputs()?;
    for (index, live) in dump.objects.iter().enumerate() {
        auditor.object(live)?;
        auditor.reader.progress(index + 1, dump.objects.len());
    }
    let Auditor { tally, script, .. } = auditor;
    let keys = dump.objects.iter().map(Manifest::key).collect();
    Ok(tally.finish(script.finish(), keys, dump.workspace.cluster.release))
}

struct Auditor<'a> {
    dump: &'a Dump,
    reader: &'a mut dyn Reader,
    /// Whether any object has managedFields.
    has_owners: bool,
    /// The kinds of which it has been said that the answer may be incomplete, sorted.
    doubted: Vec<ObjectKey>,
    tally: Tally,
    script: Script,
}

impl Auditor<'_> {
    /// The findings that are about no one live object.
    fn inputs(&mut self) -> Result<(), InputError> {
        let dump = self.dump;
        let mut findings = about_server(&dump.workspace.approximations);
        findings.extend((!self.has_owners).then(records::none_at_all));
        self.add(findings, None);
        for copy in &dump.copies {
            let message = "The dump has it twice, and the two differ. The first was audited.";
            let finding = Finding::warning(Code::DefinedTwice, message);
            self.add(vec![finding.at((InputName::Live, None))], Some(copy));
        }
        for new in &dump.new_crds {
            let found =
                definition::findings(dump.workspace.cluster.release, dump.old_crd(new), new)?;
            let locator = new.locator();
            let placed = found
                .into_iter()
                .map(|(finding, at)| finding.at((new.name, locator.nearest(new, &at))));
            self.add(placed.collect(), Some(new));
        }
        Ok(())
    }

    fn object(&mut self, live: &Manifest) -> Result<(), InputError> {
        let (key, mut issues) = (live.key(), Vec::new());
        let subject = match self.dump.kind(live) {
            Err(error) if error.input == InputName::Schema => return Err(error),
            Err(error) => Err((Code::ApiNotServed, error.message)),
            Ok(kind) => match kind.why_absent() {
                Some(why) => Err((Code::ApiNotServed, why)),
                None => self.subject(
                    Address {
                        kind,
                        key: key.clone(),
                    },
                    live,
                    &mut issues,
                ),
            },
        };
        let subject = subject.unwrap_or_else(|(code, why)| {
            issues.push(Issue::of(Finding::warning(
                code,
                format!("It was not audited. {why}"),
            )));
            None
        });
        if let Some(subject) = &subject {
            self.tally.add_owners(subject);
            issues.extend(deployers::issues(subject));
            issues.extend(by_hand::issues(subject));
            issues.extend(unowned::issues(subject, self.dump.has_new_crd(&key)));
        }
        if !issues.is_empty() {
            self.report(live, subject.as_ref(), issues);
        }
        Ok(())
    }

    /// Reads an object as the server would, and adds what is wrong with that to `issues`. `None` if
    /// it has no owners to audit.
    fn subject(
        &mut self,
        mut address: Address,
        live: &Manifest,
        issues: &mut Vec<Issue>,
    ) -> Result<Option<Subject>, (Code, String)> {
        address.kind.infer_status(Some(&live.value));
        let (kind, key) = (&address.kind, &address.key);
        let mut managers = Managers::of(&live.value).map_err(|error| {
            (
                Code::InvalidManagedFields,
                format!("The server could not read its managedFields: {error}."),
            )
        })?;
        let mut pruned = Vec::new();
        let object = (kind.codec().stored(&live.value, &mut pruned)).map_err(|error| {
            (
                Code::WrongType,
                format!("The server could not read it: {error}."),
            )
        })?;
        if !kind.is_builtin() && kind.version().structural.is_some() {
            issues.extend(self.conversion(kind, live));
            issues.extend(stored::issues(
                kind,
                &object,
                &pruned,
                self.dump.has_new_crd(key),
            ));
        }
        let manifest = self.dump.config(key).map(|manifest| &manifest.value);
        if managers.0.is_empty() {
            issues.extend(
                records::missing(&live.value, manifest.is_some()).filter(|_| self.has_owners),
            );
            return Ok(None);
        }
        if kind.resource().origin == Origin::Deduced && self.is_first_doubt(key) {
            let message = format!(
                "There is no schema for {}, so its objects were not checked for invalid values, fields \
                 with no owner or owners in versions that are gone. Add its CRD.",
                kind.name
            );
            issues.push(Issue::of(Finding::note(Code::NoSchema, message)));
        }
        issues.extend(records::oversized(&live.value));
        if managers.0.len() > records::MAX_ENTRIES {
            return Ok(None);
        }
        let stranded = records::move_stranded(kind, &object, &mut managers);
        let mut subject = Subject::new(address, object, managers, manifest);
        subject.has_moved = !stranded.is_empty();
        issues.extend(stranded);
        Ok(Some(subject))
    }

    /// Only the cluster can run a conversion webhook.
    fn conversion(&mut self, kind: &Kind, live: &Manifest) -> Option<Issue> {
        let is_converted = live.value["apiVersion"].text() != kind.api_version.as_str();
        let message = format!(
            "The objects of this kind were read in {} as they stand, though its CRD has a conversion \
             webhook. Dump them in that version for an exact answer.",
            kind.api_version
        );
        (is_converted && kind.resource().webhook && self.is_first_doubt(&live.key()))
            .then(|| Issue::of(Finding::warning(Code::ConversionNotModelled, message)))
    }

    fn is_first_doubt(&mut self, key: &ObjectKey) -> bool {
        let kind = ObjectKey::first_of(&key.group, &key.kind);
        let place = self.doubted.binary_search(&kind);
        place
            .map_err(|place| self.doubted.insert(place, kind))
            .is_err()
    }

    /// Gives each issue its place and its fixes.
    fn report(&mut self, live: &Manifest, subject: Option<&Subject>, issues: Vec<Issue>) {
        let (locator, mut findings, mut tried) = (live.locator(), Vec::new(), Vec::new());
        for Issue { mut finding, mends } in issues {
            let at = match (&finding.about, subject) {
                (Some(About::Place(at)), _) => at.clone(),
                (Some(About::Field(path)), Some(subject)) => {
                    let found = locate(&live.value, &FieldSet::of_path(path), subject.ty());
                    Location(found.nearest(path).to_vec())
                }
                _ => Location::default(),
            };
            let mut working = Vec::new();
            for mend in mends {
                if let Some(fix) = subject.and_then(|subject| self.fix(subject, &mend)) {
                    finding.fixes.push(fix);
                    working.push(mend);
                }
            }
            findings.push(finding.at((InputName::Live, locator.nearest(live, &at))));
            tried.push(working);
        }
        let mut repairs: Vec<(&Finding, &Fix, &Mend)> = Vec::new();
        for (finding, mends) in findings.iter().zip(&tried) {
            if !mends.is_empty() && !self.reader.ignores(finding, live) {
                let each = finding.fixes.iter().zip(mends);
                repairs.extend(each.map(|(fix, mend)| (finding, fix, mend)));
            }
        }
        if let Some(subject) = subject.filter(|_| !repairs.is_empty()) {
            self.write_script(subject, &repairs);
        }
        self.add(findings, Some(live));
    }

    /// The command for some edits, and the object that it leaves.
    fn command(&self, subject: &Subject, edits: &[&Edit]) -> Option<(String, Value)> {
        let (repair, repaired) = subject.repair(edits)?;
        let command = repair.command(subject.kind(), &subject.object)?;
        // A key that managedFields name may be a copy of a Secret's value.
        (self.reader.masked(&command) == command).then_some((command, repaired))
    }

    fn fix(&self, subject: &Subject, mend: &Mend) -> Option<Fix> {
        let (command, repaired) = self.command(subject, &mend.edits.iter().collect::<Vec<_>>())?;
        let mut title = mend.title.clone();
        if subject.has_moved && !mend.edits.is_empty() {
            title += &format!(
                " · also records stranded owners in {}",
                subject.kind().api_version
            );
        }
        Some(Fix {
            title,
            request: Amendment {
                live: self.reader.wants_objects().then(|| repaired.into()),
                ..Amendment::default()
            },
            command: Some(command),
        })
    }

    /// The first patch changes the resourceVersion, so all that needs no decision goes into one.
    fn write_script(&mut self, subject: &Subject, repairs: &[(&Finding, &Fix, &Mend)]) {
        let plain = repairs.iter().filter(|(.., mend)| mend.is_plain);
        let edits: Vec<&Edit> = plain.clone().flat_map(|(.., mend)| &mend.edits).collect();
        let together = match plain.clone().collect::<Vec<_>>()[..] {
            [] => None,
            [(_, only, _)] => only.command.clone(),
            _ => self.command(subject, &edits).map(|(command, _)| command),
        };
        let (script, reader) = (&mut self.script, &self.reader);
        let caption = |finding: &Finding, condition: &str, fix: &Fix| {
            let code = <&str>::from(finding.code);
            format!("{code}{condition}: {}", reader.masked(&fix.title))
        };
        script.section(&reader.masked(&subject.address.key.to_string()));
        if subject.object["metadata"]["resourceVersion"]
            .text()
            .is_empty()
        {
            return script
                .comment("It has no resourceVersion to guard a patch with. Dump it whole.");
        }
        if let Some(command) = together {
            for (finding, fix, _) in plain {
                script.comment(&caption(finding, "", fix));
            }
            script.command(&command, true);
        }
        for (finding, fix, _) in repairs.iter().filter(|(.., mend)| !mend.is_plain) {
            script.comment(&caption(finding, ", if you so decide", fix));
            script.command(fix.command.as_deref().unwrap_or_default(), false);
        }
    }

    fn add(&mut self, findings: Vec<Finding>, object: Option<&Manifest>) {
        for finding in findings {
            self.tally.add_finding(finding, object);
        }
    }
}
