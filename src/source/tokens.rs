//! Splits RON into tokens, for what `ron` does not tell: where keys and comments are, and what is in a broken file.

use super::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum TokenKind {
    /// A name or a number.
    Word,
    /// Quoted text, with its quotes.
    Text {
        is_closed: bool,
    },
    Comment,
    /// Any other one character.
    Mark(char),
}

#[derive(Clone, Copy, Debug)]
pub struct Token<'a> {
    pub kind: TokenKind,
    pub text: &'a str,
    /// The offset of its first byte.
    pub start: usize,
}

impl Token<'_> {
    pub fn end(self) -> usize {
        self.start + self.text.len()
    }

    pub fn span(self) -> Span {
        self.start..self.end()
    }

    pub fn is(self, mark: char) -> bool {
        self.kind == TokenKind::Mark(mark)
    }
}

/// Every token of any text, sound or not.
pub fn tokens(text: &str) -> impl Iterator<Item = Token<'_>> + Clone {
    let mut rest = text;
    std::iter::from_fn(move || {
        rest = rest.trim_start();
        let (kind, length) = first_token(rest)?;
        let token = Token { kind, text: &rest[..length], start: text.len() - rest.len() };
        rest = &rest[length..];
        Some(token)
    })
}

pub fn has_comment(text: &str) -> bool {
    text.contains('/') && tokens(text).any(|token| token.kind == TokenKind::Comment)
}

fn first_token(text: &str) -> Option<(TokenKind, usize)> {
    let first = text.chars().next()?;
    let is_in_word = |letter: char| letter.is_alphanumeric() || "_.+-".contains(letter);
    let quoted = |end: Option<usize>| (TokenKind::Text { is_closed: end.is_some() }, end.unwrap_or(text.len()));
    Some(if text.starts_with("//") {
        (TokenKind::Comment, text.find('\n').unwrap_or(text.len()))
    } else if text.starts_with("/*") {
        (TokenKind::Comment, block_comment_end(text))
    } else if first == '"' {
        quoted(text_end(text))
    } else if let Some((fence, inside)) = raw_opening(text) {
        let closing = format!("\"{fence}");
        quoted(inside.find(&closing).map(|at| text.len() - inside.len() + at + closing.len()))
    } else if is_in_word(first) {
        (TokenKind::Word, text.find(|letter| !is_in_word(letter)).unwrap_or(text.len()))
    } else {
        (TokenKind::Mark(first), first.len_utf8())
    })
}

/// The `#`s of an opening `r##"`, and what follows it.
fn raw_opening(text: &str) -> Option<(&str, &str)> {
    let fenced = text.strip_prefix('r')?;
    let quoted = fenced.trim_start_matches('#');
    Some((&fenced[..fenced.len() - quoted.len()], quoted.strip_prefix('"')?))
}

fn text_end(text: &str) -> Option<usize> {
    let mut bytes = text.bytes().enumerate().skip(1);
    loop {
        match bytes.next()? {
            (at, b'"') => return Some(at + 1),
            (_, b'\\') => _ = bytes.next(),
            _ => {}
        }
    }
}

/// Block comments nest.
fn block_comment_end(text: &str) -> usize {
    let mut depth = 0;
    let mut at = 0;
    while let Some(pair) = text.as_bytes().get(at..at + 2) {
        match pair {
            b"/*" => depth += 1,
            b"*/" if depth == 1 => return at + 2,
            b"*/" => depth -= 1,
            _ => {
                at += 1;
                continue;
            }
        }
        at += 2;
    }
    text.len()
}
