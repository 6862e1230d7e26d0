//! The optional parts of the libraries.

/// They come from the environment, since `pip` builds the wheel with no arguments of ours.
const VARIABLE: &str = "CHUHE_FEATURES";

/// The arguments that give cargo, or uniffi's generator, the features that were asked for.
pub fn arguments() -> Vec<String> {
    let asked = std::env::var(VARIABLE).unwrap_or_default();
    let names = asked.split([',', ' ']).filter(|name| !name.is_empty());
    names.flat_map(|name| ["--features".into(), name.into()]).collect()
}
