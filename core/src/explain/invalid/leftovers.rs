//! What the merge keeps of the live object though the body does not have it: who holds it, and how
//! to be rid of it.

use super::{NO_FORCE, Refused};
use crate::clients::Manner;
use crate::explain::finding::Finding;
use crate::explain::sets::outline;
use crate::explain::words::{among, listed, names, tail};
use crate::fieldset::{Element, FieldSet, Path};
use crate::kinds::FieldError;
use crate::ownership::Owner;
use crate::schema::TypeRef;
use crate::server::PatchType;
use crate::typed::compare;
use crate::value::{Step, Value};

/// How many leftovers are tried as the cause of one error.
const MAX_SUSPECTS: usize = 6;

impl Refused<'_, '_> {
    /// Whether a value came from the live object or a default, and not from the body.
    pub(super) fn is_leftover(&self, path: &Path) -> bool {
        let merges = !matches!(
            self.case.manner(),
            Manner::Create | Manner::Update | Manner::Patch(PatchType::Json)
        );
        let is_unsaid = |sent: &Value| sent.is_null() && self.case.manner().is_server_side_apply();
        merges && self.in_body.value(path).is_none_or(is_unsaid) && self.in_live.get(path).is_some()
    }

    /// The other managers that own something at a path, or the atomic value around it.
    pub(super) fn holders(&self, path: &Path) -> Vec<Owner> {
        let is_atomic = |prefix: &&[Element]| {
            (self.in_live.get(prefix)).is_some_and(|found| found.ty.shape(found.value).is_leaf())
        };
        let atom = (1..path.len())
            .map(|length| &path[..length])
            .find(is_atomic);
        let owners = &self.case.owners_after;
        (self.case).others(owners.owners_where(atom.unwrap_or(path), |_| true))
    }

    pub(super) fn why_it_stays(&self, holders: &[Owner]) -> String {
        match (holders, self.case.manner().is_server_side_apply()) {
            ([], false) => "a patch leaves alone what it does not mention".into(),
            (_, false) => format!(
                "it is owned by {}, and a patch leaves alone what it does not mention",
                names(holders)
            ),
            ([], _) => "nobody owns it, as with a default, and an apply removes only what its own \
                        manager set"
                .into(),
            _ => format!(
                "it is owned by {}, and an apply removes only what its own manager alone set",
                names(holders)
            ),
        }
    }

    /// Offers to take leftovers out of the live object. Where the object would be invalid without
    /// them, or would get them back as defaults, `instead` are set in the same patch.
    pub(super) fn offer_removal(
        &self,
        finding: &mut Finding,
        leftovers: &[Path],
        instead: &[Path],
    ) {
        if self.offer_patch(finding, leftovers, instead) || !self.case.can_try() {
            return;
        }
        // The live object may need the part as a whole, which the write itself removes once others
        // hold nothing in it.
        let kept = self
            .case
            .find(Some(self.object), &leftovers.iter().cloned().collect());
        let inside = (kept.0.iter())
            .filter(|found| found.value.as_map().is_some())
            .flat_map(|found| added(&found.path, &Value::empty_map(), found.value, found.ty));
        let inside = outline(&inside.collect());
        let within = Refused::new(self.case, self.object, &inside);
        let mut held = inside.paths();
        held.retain(|path| !leftovers.contains(path) && !within.holders(path).is_empty());
        if !held.is_empty() {
            within.offer_patch(finding, &held, &[]);
        }
    }

    /// Says whether the finding has gained a fix.
    fn offer_patch(&self, finding: &mut Finding, leftovers: &[Path], instead: &[Path]) -> bool {
        let before = finding.fixes.len();
        let case = self.case;
        let removals = leftovers
            .iter()
            .filter_map(|path| Some((self.in_live.get(path)?.location.clone(), None)));
        let replacement = |path: &Path| {
            let (last, parent) = path.split_last()?;
            let (parent, name) = (self.in_live.get(parent)?, last.as_field()?);
            let value = self
                .in_body
                .value(path)
                .filter(|new| parent.value.get(name) != Some(new))?;
            Some((parent.location.key(name), Some(value.clone())))
        };
        let replacements = instead.iter().filter_map(replacement);
        let mut title = format!(
            "Remove {} from the live object",
            listed(leftovers.iter().map(|path| among(path, instead)))
        );
        let set = instead.iter().filter(|path| replacement(path).is_some());
        match listed(set.map(|path| tail(path))).as_str() {
            "" => {}
            set => {
                title += &format!(", and set {set} there as in {}", case.the_body());
                if case.manner().is_server_side_apply() {
                    title += " · \"kubectl-patch\" then shares that, so a later apply cannot \
                              remove it, and needs force to change it";
                }
            }
        }
        case.offer(
            finding,
            case.fold_predecessors(
                &leftovers
                    .iter()
                    .flat_map(|path| self.holders(path))
                    .collect::<Vec<_>>(),
            ),
        );
        case.offer(
            finding,
            case.patch_live(title, &removals.chain(replacements).collect::<Vec<_>>()),
        );
        finding.fixes.len() > before
    }

    /// A rule about several fields may fail on one that the body does not have. If the write passes
    /// without such a field, says who holds it and offers its removal.
    pub(super) fn blame_leftover(&self, finding: &mut Finding, error: &FieldError, path: &Path) {
        let case = self.case;
        if !case.can_try() || case.is_scale() {
            return;
        }
        let detail = error.detail.to_ascii_lowercase();
        let is_named = |suspect: &Path| {
            let name = suspect.last().and_then(|last| last.as_field());
            name.is_some_and(|name| detail.contains(&name.to_ascii_lowercase()))
        };
        // Those beside the field count only if the error names them.
        let around = self.added_within(&error.location[..error.location.len().saturating_sub(1)]);
        let within = Refused::new(case, self.object, &around);
        let mut suspects: Vec<Path> = (around.paths().iter())
            .filter_map(|added| within.outermost_leftover(added))
            .filter(|suspect| suspect.starts_with(path) || is_named(suspect))
            .collect();
        suspects.dedup();
        let (named, others): (Vec<Path>, Vec<Path>) = suspects.into_iter().partition(is_named);
        let held = (named.into_iter().chain(others)).filter(|one| !within.holders(one).is_empty());
        for suspect in held.take(MAX_SUSPECTS) {
            let before = finding.fixes.len();
            within.offer_removal(finding, std::slice::from_ref(&suspect), &[]);
            if finding.fixes.len() > before {
                finding.owners = within.holders(&suspect);
                finding.message += &format!(
                    " The cause is {}, which is not in {} and stays: {}. {NO_FORCE}",
                    tail(&suspect),
                    case.the_body(),
                    within.why_it_stays(&finding.owners)
                );
                if let Some(found) = within.in_live.get(&suspect) {
                    *finding =
                        (finding.clone()).see("What is left over", case.in_live(&found.location));
                }
                return;
            }
        }
    }

    /// What the refused object has under a place and the body does not, apart from its metadata.
    fn added_within(&self, location: &[Step]) -> FieldSet {
        let (ty, scope) = (self.case.kind.ty().at(location), self.path(location));
        let (Some(sent), Some(merged)) = (self.in_body_at(&scope), self.object.at(location)) else {
            return FieldSet::default();
        };
        let metadata = Path::of_fields(&["metadata"]);
        let paths = added(&scope, sent, merged, ty).into_iter();
        paths.filter(|path| !path.starts_with(&metadata)).collect()
    }

    fn in_body_at(&self, path: &Path) -> Option<&Value> {
        let root = path.is_empty().then_some(&self.case.body().value);
        root.or(self.in_body.value(path))
    }

    fn outermost_leftover(&self, path: &Path) -> Option<Path> {
        let mut prefixes = (1..=path.len()).map(|length| Path::from(&path[..length]));
        prefixes.find(|prefix| self.is_leftover(prefix))
    }
}

/// The whole paths of what `more` has and `less` does not, where both are values at `scope`.
fn added(scope: &Path, less: &Value, more: &Value, ty: TypeRef) -> Vec<Path> {
    let paths = compare(less, more, ty).added.paths().into_iter();
    let whole = |inner: Path| Path::from(&[&scope[..], &inner[..]].concat()[..]);
    paths.map(whole).collect()
}
