//! What the tests of the lab's commands share.

use std::path::Path;
use std::process::Command;

/// What the command printed, or its error.
pub fn lab(folder: &Path, arguments: &str) -> Result<String, String> {
    let output = Command::new(env!("CARGO_BIN_EXE_lab"))
        .args(arguments.split(' '))
        .current_dir(folder)
        .output()
        .unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    if output.status.success() { Ok(text(output.stdout)) } else { Err(text(output.stderr)) }
}

/// The count of positions in a net's header.
pub fn positions_of(net: &Path) -> u64 {
    u64::from_le_bytes(std::fs::read(net).unwrap()[32..40].try_into().unwrap())
}
