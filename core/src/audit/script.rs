//! The repairs of an audit as one shell script.

use crate::value::Quoted;

const HEAD: &str = "#!/bin/sh
# Repairs from `fieldlens audit`. Read them before you run them.
#
# Each patch first tests its object's resourceVersion, and fails if the object has been written since the dump.
# So an object takes one patch for each audit: audit again for the next.
# A command that is commented out needs a decision, which its comment names.
failed=0
";

#[derive(Default)]
pub(super) struct Script(String);

impl Script {
    /// A line break in a name or a key would make a command of what follows.
    pub fn comment(&mut self, text: &str) {
        self.0 += "# ";
        for character in text.chars() {
            self.0.push(if Quoted::is_printable(character) {
                character
            } else {
                '?'
            });
        }
        self.0 += "\n";
    }

    pub fn section(&mut self, title: &str) {
        self.0 += "\n";
        self.comment(&format!("== {title}"));
    }

    pub fn command(&mut self, command: &str, runs: bool) {
        self.0 += &format!("{}{command} || failed=1\n", if runs { "" } else { "# " });
    }

    /// Empty if there is nothing to repair.
    pub fn finish(self) -> String {
        match self.0.is_empty() {
            true => self.0,
            false => format!("{HEAD}{}\nexit $failed\n", self.0),
        }
    }
}
