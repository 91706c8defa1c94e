//! The code of each caveat, which is also that of the finding about it.

use super::code::Code;
use crate::clients::ClientCaveat;
use crate::release::Approximation;
use crate::request::InputCaveat;
use crate::server::Caveat;

pub(super) fn all(
    server: &[Caveat],
    client: &[ClientCaveat],
    inputs: &[InputCaveat],
) -> Vec<(Code, String)> {
    let server = server
        .iter()
        .map(|caveat| (of_server(caveat), caveat.to_string()));
    let client = client
        .iter()
        .map(|caveat| (of_client(caveat), caveat.to_string()));
    let inputs = inputs
        .iter()
        .map(|caveat| (of_input(caveat), caveat.to_string()));
    server.chain(client).chain(inputs).collect()
}

pub(super) fn of_server(caveat: &Caveat) -> Code {
    match caveat {
        Caveat::ManagedFieldsErased(_) => Code::ManagedFieldsErased,
        Caveat::UpdateNotTracked(_) => Code::UpdateNotTracked,
        Caveat::Deleted => Code::ObjectDeleted,
        Caveat::NoSchema(..) => Code::NoSchema,
        Caveat::KeyedWithoutSchema(_) => Code::KeyedWithoutSchema,
        Caveat::SchemaRefused => Code::SchemaRefused,
        Caveat::PartialSchema(_) | Caveat::CrdNeeded => Code::PartialSchema,
        Caveat::InvalidCaBundle(_) => Code::InvalidCaBundle,
        Caveat::NotModelled(_) => Code::NotModelled,
        Caveat::NotChecked(..) => Code::NotChecked,
        Caveat::NotAllocated(_) => Code::NotAllocated,
        Caveat::RulesNotChecked(_) | Caveat::PatternNotChecked(..) => Code::NotChecked,
        Caveat::BlindConversion(..) => Code::ConversionNotModelled,
        Caveat::RequestTooLarge(_) | Caveat::ObjectTooLarge(_) => Code::TooLarge,
        Caveat::LiveAbridged(..) => Code::LiveAbridged,
        Caveat::LaggingCache { .. } => Code::LaggingCache,
    }
}

pub(super) fn of_client(caveat: &ClientCaveat) -> Code {
    match caveat {
        ClientCaveat::PairingNotModelled(_) => Code::NotModelled,
        ClientCaveat::NoLastApplied => Code::NoLastApplied,
        ClientCaveat::MigrationFailed(_) => Code::MigrationFailed,
    }
}

pub(super) fn of_input(caveat: &InputCaveat) -> Code {
    match caveat {
        InputCaveat::ManagedFieldsMissing => Code::ManagedFieldsMissing,
        InputCaveat::DroppedFromLive(_) => Code::DroppedFromLive,
        InputCaveat::SchemaUnused(_) => Code::SchemaUnused,
        InputCaveat::LaterCopiesIgnored => Code::LaterCopiesIgnored,
        InputCaveat::InputsSwapped => Code::InputsSwapped,
        InputCaveat::Approximated(approximation) => of_approximation(approximation),
    }
}

pub(super) fn of_approximation(approximation: &Approximation) -> Code {
    match approximation {
        Approximation::Nearest { .. } => Code::OtherRelease,
        _ => Code::NotModelled,
    }
}
