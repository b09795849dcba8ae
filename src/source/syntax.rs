//! Says what slip made a file fail to parse. `ron` knows only where it gave up, which may be well past the slip.

use ron::error::SpannedError;

use super::{FileKind, Problem, Span, Token, TokenKind, shown, tokens};

const CURLY_QUOTES: [char; 7] = ['“', '”', '„', '‘', '’', '«', '»'];
const PLAIN_QUOTES: &str = "text goes between plain double quotes: \"..\"";

/// The problem behind an error of `ron`'s.
pub(super) fn explain(text: &str, expected: FileKind, error: &SpannedError) -> Problem {
    let span = place_of(text, error);
    if tokens(text).next().is_none() {
        return Problem::error(span, format!("the file is empty; {expected} is written as `( key: value, .. )`"));
    }
    let cause = match &error.code {
        ron::Error::ExceededRecursionLimit => "brackets are nested too deeply".into(),
        ron::Error::UnclosedBlockComment => {
            let opening = tokens(text).last().map_or(span, |comment| comment.start..comment.start + 1);
            return Problem::error(opening, "this comment is never closed").help("end it with `*/`");
        }
        ron::Error::SuggestRawIdentifier(key) => {
            format!("`{key}` is not a key: a key is one word, such as `wall_cost`")
        }
        ron::Error::InvalidEscape(_) => "a backslash in text is written twice, `\\\\`".into(),
        code => code.to_string(),
    };
    first_slip(text, span.start).unwrap_or_else(|| {
        let problem = Problem::error(span.clone(), format!("cannot read this as {expected}: {}", shown(&cause, 200)));
        if span.is_empty() {
            problem.help("the file ends too early: it is cut short, or a bracket is not closed")
        } else {
            problem
        }
    })
}

/// The character at which `ron` gave up; empty at the end of the file.
pub(super) fn place_of(text: &str, error: &SpannedError) -> Span {
    let text = text.trim_end();
    let start = offset_of(text, error.span.end.line, error.span.end.col);
    start..start + text[start..].chars().next().map_or(0, char::len_utf8)
}

/// The byte at a line and column that count from 1, or the end if there is none.
pub fn offset_of(text: &str, line: usize, column: usize) -> usize {
    let line: usize = text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    line + text[line..].chars().take(column.saturating_sub(1)).map(char::len_utf8).sum::<usize>()
}

/// A token with its neighbours, comments aside.
#[derive(Clone, Copy)]
struct Surroundings<'a> {
    text: &'a str,
    before: Option<Token<'a>>,
    token: Token<'a>,
    after: Option<Token<'a>>,
}

/// The first familiar slip that starts no later than where `ron` gave up.
fn first_slip(text: &str, gave_up_at: usize) -> Option<Problem> {
    let mut code = tokens(text).filter(|token| token.kind != TokenKind::Comment).peekable();
    let mut before = None;
    let mut brackets = Vec::new();
    while let Some(token) = code.next().filter(|token| token.start <= gave_up_at) {
        let here = Surroundings { text, before, token, after: code.peek().copied() };
        let slip = match token.kind {
            TokenKind::Text { is_closed } => here.quote_slip(is_closed),
            TokenKind::Word => here.word_slip(),
            TokenKind::Mark(mark) => bracket_slip(token, &mut brackets).or_else(|| here.mark_slip(mark)),
            TokenKind::Comment => None,
        };
        if slip.is_some() {
            return slip;
        }
        before = Some(token);
    }
    None
}

fn bracket_slip<'a>(token: Token<'a>, open: &mut Vec<Token<'a>>) -> Option<Problem> {
    if "([{".contains(token.text) {
        open.push(token);
    }
    let partner = [(")", "("), ("]", "["), ("}", "{")].into_iter().find(|(closing, _)| *closing == token.text)?.1;
    match open.pop() {
        None => Some(Problem::error(token.span(), format!("this `{}` has nothing to close", token.text))),
        Some(opening) if opening.text != partner => {
            let message = format!("this `{}` does not match the `{}` that is open", token.text, opening.text);
            Some(Problem::error(token.span(), message).related(opening.span(), "it opens here"))
        }
        Some(_) => None,
    }
}

impl Surroundings<'_> {
    fn slip(self, message: impl Into<String>, help: impl Into<String>) -> Option<Problem> {
        let first = self.token.text.chars().next().map_or(0, char::len_utf8);
        Some(Problem::error(self.token.start..self.token.start + first, message).help(help))
    }

    /// Text that lacks its closing quote runs on to the next opening one, and so seems to have a word stuck to it.
    fn quote_slip(self, is_closed: bool) -> Option<Problem> {
        let Self { text, token, .. } = self;
        if self.before.is_some_and(|word| word.kind == TokenKind::Word && word.end() == token.start) {
            return self.slip("this quote closes text that no quote opens", PLAIN_QUOTES);
        }
        let first_line = token.text.lines().next().unwrap_or_default();
        let spans_lines = first_line.len() < token.text.len();
        let runs_on = self.after.is_some_and(|next| {
            let gap = &text[token.end()..next.start];
            !",:)]};".contains(next.text) && (gap.is_empty() || (spans_lines && !gap.contains('\n')))
        });
        if is_closed && !runs_on {
            return None;
        }
        if token.text.starts_with('r') {
            return self.slip("this text is never closed", "the file ends too early, or the closing quote is missing");
        }
        match first_line.char_indices().rfind(|(_, letter)| CURLY_QUOTES.contains(letter)) {
            Some((at, curly)) => {
                let span = token.start + at..token.start + at + curly.len_utf8();
                Some(Problem::error(span, "a curly quote does not close text").help(PLAIN_QUOTES))
            }
            None if !is_closed && !spans_lines => {
                self.slip("this text is never closed", "the file ends too early, or the closing quote is missing")
            }
            None => self.slip("this text is not closed", "end it with `\"`; a quote inside text is written `\\\"`"),
        }
    }

    fn word_slip(self) -> Option<Problem> {
        let Self { text, token, .. } = self;
        let next = self.after.filter(|_| self.before.is_some_and(|it| it.is(':')))?;
        let is_number = |word: &str| word.trim_start_matches(['-', '+']).starts_with(|it: char| it.is_ascii_digit());
        let mut rest = tokens(&text[next.start..]).skip(usize::from(next.is(',') || next.is('\'')));
        let second = rest.next().filter(|it| it.kind == TokenKind::Word)?;
        let whole = token.start..next.start + second.end();
        if rest.next().is_some_and(|it| it.is(':')) || text[whole.clone()].contains('\n') {
            return None;
        }
        if is_number(token.text) && is_number(second.text) {
            let [first, second] = [token.text, second.text].map(|part| shown(part, 20));
            let help = match second.len() {
                3 if next.is(',') => format!("write {first}{second}, or {first}.{second} for a fraction"),
                _ if next.is(',') => {
                    format!("write {first}.{second} for a fraction, or ({first}, {second}) for a pair")
                }
                _ => format!("write {first}{second}"),
            };
            return Some(Problem::error(whole, "a number has no comma or space in it").help(help));
        }
        let message =
            if is_number(token.text) { "a number takes no unit" } else { "text of several words needs quotes" };
        (next.kind == TokenKind::Word).then(|| Problem::error(whole, message))
    }

    fn mark_slip(self, mark: char) -> Option<Problem> {
        let Self { text, token, .. } = self;
        let starts_line = text[..token.start].trim_end_matches([' ', '\t']).rsplit('\n').next() == Some("");
        match mark {
            '#' if text[token.end()..].trim_start().starts_with("![") => None,
            '#' | ';' if mark == '#' || starts_line => {
                self.slip(format!("`{mark}` does not start a comment"), "a comment starts with `//`")
            }
            ';' => self.slip("`;` does not end an entry", "entries are separated by commas"),
            '=' => self.slip("a key is followed by `:`, not `=`", "write `key: value`"),
            '%' => self.slip("a number takes no unit", "leave the `%` out"),
            ',' if self.before.is_some_and(|it| ",([{:".contains(it.text)) => {
                self.slip("there is no value before this comma", "add one, or remove the comma")
            }
            '\'' => self.slip("single quotes do not mark text", PLAIN_QUOTES),
            _ if CURLY_QUOTES.contains(&mark) => self.slip("curly quotes do not mark text", PLAIN_QUOTES),
            _ if !mark.is_ascii() => {
                let message = format!("U+{:04X} belongs only in text and comments", u32::from(mark));
                Some(Problem::error(token.span(), message))
            }
            _ => None,
        }
    }
}
