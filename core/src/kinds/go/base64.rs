//! Standard base64, as Go reads and writes `[]byte`.

use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use base64::{DecodeError, Engine, alphabet};

const GO: GeneralPurpose = GeneralPurpose::new(
    &alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

pub(crate) fn encode_base64(bytes: &[u8]) -> String {
    GO.encode(bytes)
}

/// Line breaks are skipped. The error is the offset that Go reports.
pub(crate) fn decode_base64(text: &str) -> Result<Vec<u8>, usize> {
    let is_data = |byte: &u8| !matches!(byte, b'\r' | b'\n');
    let data: Vec<u8> = text.bytes().filter(is_data).collect();
    GO.decode(&data).map_err(|error| {
        let foreign = data
            .iter()
            .position(|byte| !byte.is_ascii_alphanumeric() && !b"+/=".contains(byte));
        let at = match error {
            DecodeError::InvalidByte(at, _) => foreign.map_or(at, |foreign| foreign.min(at)),
            _ => foreign.unwrap_or(if data.ends_with(b"=") {
                data.len()
            } else {
                data.len() / 4 * 4
            }),
        };
        text.bytes()
            .enumerate()
            .filter(|(_, byte)| is_data(byte))
            .nth(at)
            .map_or(text.len(), |(offset, _)| offset)
    })
}
