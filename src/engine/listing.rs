//! The table of options, as hosts see it.

use super::options::{Declaration, Kind, OPTIONS};

/// What an option's value is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OptionKind {
    /// `true` or `false`.
    Check,
    /// A whole number within a range.
    Spin,
    /// One of a list of names.
    Combo,
    /// Any text, such as a path.
    Text,
    /// None: setting the option acts at once.
    Button,
}

/// An option, with enough to build a settings page from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct OptionInfo {
    /// Its name.
    pub name: &'static str,
    /// What its value is.
    pub kind: OptionKind,
    /// Its value in a new engine.
    pub default: String,
    /// The least value of a spin, and otherwise 0.
    pub min: i64,
    /// The greatest value of a spin, and otherwise 0.
    pub max: i64,
    /// The values of a combo.
    pub choices: Vec<&'static str>,
    /// What it does, in English.
    pub help: &'static str,
}

pub fn engine_options() -> Vec<OptionInfo> {
    OPTIONS.iter().filter(|option| !option.id.is_of_session()).map(describe).collect()
}

fn describe(option: &Declaration) -> OptionInfo {
    let plain = |kind, default| OptionInfo {
        name: option.name(),
        kind,
        default,
        min: 0,
        max: 0,
        choices: Vec::new(),
        help: option.help,
    };
    match option.kind {
        Kind::Check(default) => plain(OptionKind::Check, default.to_string()),
        Kind::Spin { default, min, max } => {
            OptionInfo { min: min.into(), max: max.into(), ..plain(OptionKind::Spin, default.to_string()) }
        }
        Kind::Combo(choices) => {
            OptionInfo { choices: choices(), ..plain(OptionKind::Combo, choices()[0].into()) }
        }
        Kind::Path => plain(OptionKind::Text, String::new()),
        Kind::Button => plain(OptionKind::Button, String::new()),
    }
}
