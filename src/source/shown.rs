//! Users' text, made safe to show.

/// One line of at most `most` characters, none of which a terminal would obey. A cut is marked with `..`.
pub fn shown(text: &str, most: usize) -> String {
    let mut letters = text.chars().map(|letter| match letter {
        '\n' | '\r' | '\t' => ' ',
        // The marks that reverse the direction of what follows them count as control codes.
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => char::REPLACEMENT_CHARACTER,
        _ if letter.is_control() => char::REPLACEMENT_CHARACTER,
        _ => letter,
    });
    let kept: String = letters.by_ref().take(most).collect();
    if letters.next().is_some() { kept + ".." } else { kept }
}

/// The start of the text, as part of a file's name that any system allows.
pub fn slug(text: &str) -> String {
    text.chars().take(40).map(|letter| if letter.is_alphanumeric() { letter } else { '-' }).collect()
}
