//! The deploy tools as the page offers them: their flags, and the one that a dump points to.

use fieldlens::Tool;
use fieldlens::inspect::{Sheet, tool_of};
use fieldlens_protocol::{
    Document, Flag, FlagOffer, InputName, Op, PLACEHOLDER_MANAGER, Suggestion, Write,
};

/// A flag in the tool's own words, and whether the tool's records or settings may have it on.
type Offer = (Flag, &'static str, bool);

fn offers(tool: Tool) -> &'static [Offer] {
    match tool {
        Tool::Helm3 => &[
            (Flag::TakeOwnership, "--take-ownership", false),
            (Flag::Replace, "--force", false),
        ],
        Tool::Helm4 => &[
            (Flag::ServerSide, "--server-side", true),
            (Flag::ForceConflicts, "--force-conflicts", false),
            (Flag::TakeOwnership, "--take-ownership", false),
            (Flag::Replace, "--force-replace", false),
        ],
        Tool::ArgoCd => &[
            (Flag::ServerSide, "ServerSideApply", true),
            (Flag::Replace, "Replace", true),
            (Flag::Prune, "Prune", true),
        ],
        Tool::Flux => &[(Flag::Prune, "prune", true)],
        _ => &[
            (Flag::ServerSide, "--server-side", false),
            (Flag::ForceConflicts, "--force-conflicts", false),
            (Flag::Replace, "replace", false),
        ],
    }
}

/// A file may set a flag that its tool does not have. That is listed too, so that it can be unset.
pub(crate) fn flags(write: &Write) -> Vec<FlagOffer> {
    let Op::Deploy(tool) = write.op else {
        return Vec::new();
    };
    let own = offers(tool);
    let is_foreign =
        |flag: &Flag| write.flag(*flag).is_some() && own.iter().all(|(known, ..)| known != flag);
    let foreign = Flag::ALL.into_iter().filter(is_foreign);
    let foreign = foreign.map(|flag| (flag, plain_name(flag), true));
    let offer = |(flag, label, has_default): Offer| FlagOffer {
        flag,
        label: label.into(),
        has_default,
    };
    own.iter().copied().chain(foreign).map(offer).collect()
}

fn plain_name(flag: Flag) -> &'static str {
    match flag {
        Flag::ServerSide => "server-side",
        Flag::ForceConflicts => "force conflicts",
        Flag::TakeOwnership => "take ownership",
        Flag::Replace => "replace",
        Flag::Prune => "prune",
    }
}

/// The tool of the live objects, for a config whose user has not said who sends it.
pub(crate) fn suggestion(document: &Document, step: usize) -> Option<Suggestion> {
    let write = &document.steps[step];
    let is_undecided = write.op.body_name() == Some(InputName::Config)
        && write.manager == PLACEHOLDER_MANAGER
        && write.subresource.is_empty();
    if !is_undecided {
        return None;
    }
    let (tool, release) = tool_of(&Sheet::all(&document.live), &Sheet::all(&write.body))?;
    Some(Suggestion { tool, release })
}
