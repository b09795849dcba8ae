//! Names as people spell them.

use super::shown;

/// The letters of a name that matter: case, spaces, hyphens and underscores do not.
pub fn fold_name(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|c| !c.is_whitespace() && !matches!(c, '-' | '_')).flat_map(char::to_lowercase)
}

/// The value that a name stands for among `choices`, however it is spelt.
pub fn find_name<'n, T>(name: &str, mut choices: impl Iterator<Item = (&'n str, T)>) -> Option<T> {
    choices.find(|(known, _)| fold_name(known).eq(fold_name(name))).map(|(_, value)| value)
}

/// The message and the help for a name that is not one of `names`.
pub fn unknown_name<'n>(what: &str, name: &str, names: impl Iterator<Item = &'n str> + Clone) -> (String, String) {
    let name = shown(name, 60);
    let help = match nearest(&name, names.clone()) {
        Some(near) => format!("did you mean \"{near}\"?"),
        None => format!("expected one of: {}", names.collect::<Vec<_>>().join(", ")),
    };
    (format!("unknown {what} \"{name}\""), help)
}

pub(super) fn nearest<'n>(name: &str, names: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    let name: String = fold_name(name).take(60).collect();
    let edits = |known: &str| strsim::osa_distance(&name, &fold_name(known).collect::<String>());
    let (edits, near) = names.map(|known| (edits(known), known)).min()?;
    (edits <= near.len().div_ceil(3)).then_some(near)
}
