//! Reads RON a value at a time, so that every mistake gets its own place and none hides the next.
//!
//! `ron` does all the parsing. A borrowed `RawValue` is a slice of the source, so its address is its place.

use std::{
    cell::{Cell, RefCell},
    fmt::{self, Display},
    ops::RangeInclusive,
};

use ron::value::RawValue;
use serde::{Deserialize, Deserializer, de};

use super::{
    Error, FileKind, Problem, Report, Severity, Source, Span, TokenKind, find_name, has_comment, names::nearest, shown,
    syntax, tokens, unknown_name,
};

const MAX_LISTED_PROBLEMS: usize = 1_000;

/// Collects the problems of one file while its values are read.
pub struct Reader<'a> {
    source: &'a Source,
    problems: RefCell<Vec<Problem>>,
    unlisted: Cell<usize>,
    failed: Cell<bool>,
}

impl<'a> Reader<'a> {
    pub fn new(source: &'a Source) -> Self {
        Self { source, problems: RefCell::default(), unlisted: Cell::new(0), failed: Cell::new(false) }
    }

    pub fn source(&self) -> &'a Source {
        self.source
    }

    /// The file's outermost `( .. )`. Its `format` key, if any, may be at most `newest_format`.
    pub fn root(&'a self, kind: FileKind, newest_format: u32, keys: &[&'static str]) -> Option<Record<'a>> {
        let entries = self.check_header(kind, newest_format)?;
        let text = self.source.text();
        let start = entries.0.first().map_or(0, |(_, raw)| self.key_span(0, raw.get_ron()).start);
        let node = Node { reader: self, text: &text[start..], written: text, padded: text, what: "the file" };
        Some(node.checked_record(entries, keys))
    }

    /// Reports what would make every other message beside the point: bad syntax, another kind of file, a newer format.
    pub(super) fn check_header(&'a self, kind: FileKind, newest_format: u32) -> Option<Entries<'a>> {
        let text = self.source.text();
        let entries = ron::from_str::<Entries>(text);
        if let Some(other) = FileKind::of(text).filter(|&other| other != kind && entries.is_ok()) {
            let opening = tokens(text).find(|it| it.kind != TokenKind::Comment).map_or(0..0, |it| it.span());
            self.report(Problem::error(opening, format!("this is {other}, not {kind}")));
            return None;
        }
        let entries = entries.map_err(|error| self.report(syntax::explain(text, kind, &error))).ok()?;
        if let Some((_, raw)) = entries.0.iter().find(|(key, _)| key == "format") {
            let format = self.node(raw, "format");
            let number = format.int(1..=u32::MAX)?;
            if number > newest_format {
                let message = format!("format {number} is newer than this Flowraid reads (up to {newest_format})");
                return format.reject(format.problem(message).help("update Flowraid"));
            }
        }
        Some(entries)
    }

    pub fn report(&self, problem: Problem) {
        // The first error is listed even behind a flood of warnings.
        let first_error = problem.severity() == Severity::Error && !self.failed.replace(true);
        if self.is_full() && !first_error {
            self.unlisted.set(self.unlisted.get() + 1);
        } else {
            self.problems.borrow_mut().push(problem);
        }
    }

    fn is_full(&self) -> bool {
        self.problems.borrow().len() >= MAX_LISTED_PROBLEMS
    }

    /// Whether any error has been noted.
    pub fn failed(&self) -> bool {
        self.failed.get()
    }

    /// The value and its warnings, or every problem if any is an error.
    pub fn finish<T>(&self, value: Option<T>) -> Result<(T, Report), Error> {
        value.filter(|_| !self.failed()).map(|value| (value, self.take_report())).ok_or_else(|| self.error())
    }

    /// Every problem, once reading has failed.
    pub fn error(&self) -> Error {
        self.take_report().into()
    }

    fn take_report(&self) -> Report {
        Report::new(self.source.clone(), self.problems.take(), self.unlisted.get())
    }

    fn span(&self, part: &str) -> Span {
        let start = part.as_ptr().addr() - self.source.text().as_ptr().addr();
        start..start + part.len()
    }

    /// The key before a value. `from` is any earlier place that is between two tokens.
    fn key_span(&self, from: usize, padded_value: &str) -> Span {
        let end = self.span(padded_value).start;
        let lead_in = tokens(&self.source.text()[from..end]);
        let key = lead_in.filter(|it| it.kind != TokenKind::Comment && !it.is(':')).last();
        key.map_or(end..end, |key| from + key.start..from + key.end())
    }

    /// Looks through `Some(..)`.
    pub fn node(&'a self, raw: &'a RawValue, what: &'static str) -> Node<'a> {
        let padded = raw.get_ron();
        let written = if has_comment(padded) { without_outer_comments(padded) } else { padded.trim() };
        let wrapped = written.starts_with("Some").then(|| ron::from_str::<Option<&RawValue>>(written).ok()).flatten();
        let text = wrapped.flatten().map_or(written, |inner| self.node(inner, what).text);
        Node { reader: self, text, written, padded, what }
    }
}

fn without_outer_comments(text: &str) -> &str {
    let mut code = tokens(text).filter(|token| token.kind != TokenKind::Comment);
    code.next().map_or(text, |first| &text[first.start..code.last().unwrap_or(first).end()])
}

/// One value of the file. A reading method that returns `None` has reported why.
#[derive(Clone, Copy)]
pub struct Node<'a> {
    reader: &'a Reader<'a>,
    text: &'a str,
    /// With any `Some(..)` round it.
    written: &'a str,
    /// With the comments round that.
    padded: &'a str,
    /// What messages call it: its key, or the key of the list that it is in.
    what: &'static str,
}

impl<'a> Node<'a> {
    /// Where the value stands.
    pub fn span(self) -> Span {
        self.reader.span(self.text)
    }

    /// Where it stands with any `Some(..)` round it.
    pub fn outer_span(self) -> Span {
        self.reader.span(self.written)
    }

    /// Where the comma after this entry stands, if it has one.
    pub fn comma(self) -> Option<usize> {
        let rest = self.reader.source.text()[self.reader.span(self.padded).end..].trim_start();
        rest.starts_with(',').then(|| self.reader.span(rest).start)
    }

    /// Where the bracket after this entry stands, given that it is the last.
    pub fn closing_bracket(self) -> usize {
        let from = self.comma().map_or(self.reader.span(self.padded).end, |comma| comma + 1);
        let rest = &self.reader.source.text()[from..];
        from + tokens(rest).find(|token| token.kind != TokenKind::Comment).map_or(0, |bracket| bracket.start)
    }

    /// The word that the value starts with: `Rect` in `Rect(..)`.
    pub fn name(self) -> &'a str {
        &self.text[..self.text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(self.text.len())]
    }

    /// An error at this value, not yet reported.
    pub fn problem(self, message: impl Into<String>) -> Problem {
        Problem::error(self.span(), message)
    }

    /// Reports a problem and gives no value.
    pub fn reject<T>(self, problem: Problem) -> Option<T> {
        self.reader.report(problem);
        None
    }

    /// Reports an error at this value.
    pub fn fail<T>(self, message: impl Into<String>) -> Option<T> {
        self.reject(self.problem(message))
    }

    /// Reports that the value should have been something else.
    pub fn expected<T>(self, wanted: impl Display) -> Option<T> {
        self.fail(format!("`{}` must be {wanted}, not `{}`", self.what, shown(self.text, 40)))
    }

    /// A whole number in `range`, which holds no negative ones.
    pub fn int<T: TryFrom<u64> + PartialOrd + Display>(self, range: RangeInclusive<T>) -> Option<T> {
        let number = ron::from_str::<u64>(self.text).ok().and_then(|number| T::try_from(number).ok());
        let number = number.filter(|number| range.contains(number));
        number.or_else(|| self.expected(format_args!("a whole number from {} to {}", range.start(), range.end())))
    }

    /// A number in `range`.
    pub fn number(self, range: RangeInclusive<f64>) -> Option<f64> {
        let number = ron::from_str::<f64>(self.text).ok().filter(|number| range.contains(number));
        number.or_else(|| self.expected(format_args!("a number from {} to {}", range.start(), range.end())))
    }

    /// `true` or `false`.
    pub fn flag(self) -> Option<bool> {
        ron::from_str(self.text).ok().or_else(|| self.expected("true or false"))
    }

    /// Quoted text.
    pub fn string(self) -> Option<String> {
        ron::from_str(self.text).ok().or_else(|| self.expected("text in double quotes"))
    }

    /// A name, with or without quotes.
    pub fn word(self) -> Option<String> {
        if self.name() == self.text { Some(self.text.into()) } else { self.string() }
    }

    /// The value that this name stands for among `choices`, however it is spelt.
    pub fn choice<'n, T>(self, choices: impl Iterator<Item = (&'n str, T)> + Clone) -> Option<T> {
        self.choose(&self.word()?, self.what, choices)
    }

    /// Like [`choice`](Self::choice), for the word before `( .. )`.
    pub fn variant<'n, T>(self, what: &str, choices: impl Iterator<Item = (&'n str, T)> + Clone) -> Option<T> {
        self.choose(self.name(), what, choices)
    }

    fn choose<'n, T>(self, word: &str, what: &str, choices: impl Iterator<Item = (&'n str, T)> + Clone) -> Option<T> {
        find_name(word, choices.clone()).or_else(|| {
            let names = choices.map(|(name, _)| name).take_while(|_| !self.reader.is_full());
            let (message, help) = unknown_name(what, word, names);
            self.reject(self.problem(message).help(help))
        })
    }

    /// The entries of `[ .. ]`; none if it is not a list.
    pub fn list(self) -> Vec<Self> {
        let items = if self.text.starts_with('[') { self.items() } else { None };
        items.or_else(|| self.expected("a list in square brackets")).unwrap_or_default()
    }

    /// The entries of `[ .. ]` or `(a, b, ..)`, reporting nothing if it is neither.
    pub fn items(self) -> Option<Vec<Self>> {
        let Items(items) = ron::from_str(self.text).ok()?;
        Some(items.into_iter().map(|raw| self.reader.node(raw, self.what)).collect())
    }

    /// `(x, y)`, each a whole number in `range`.
    pub fn pair(self, range: RangeInclusive<i32>) -> Option<(i32, i32)> {
        let Some(&[x, y]) = self.items().as_deref() else { return self.expected("two numbers, `(x, y)`") };
        x.int(range.clone()).zip(y.int(range))
    }

    /// `(key: value, ..)`, whose keys must be among `keys`.
    pub fn record(self, keys: &[&'static str]) -> Option<Record<'a>> {
        match ron::from_str(self.text) {
            Ok(entries) if self.text.ends_with(')') => Some(self.checked_record(entries, keys)),
            _ => self.fail(format!("expected `({}: .., ..)` in `{}`", keys[0], self.what)),
        }
    }

    /// Each key of `(key: value, ..)` with its place and its value, unchecked; `None` if it is no record.
    pub fn entries(self) -> Option<Vec<(String, Span, Self)>> {
        let Entries(entries) = ron::from_str(self.text).ok().filter(|_| self.text.ends_with(')'))?;
        let mut previous_end = self.span().start;
        let entry = |(key, raw): (String, &'a RawValue)| {
            let from = std::mem::replace(&mut previous_end, self.reader.span(raw.get_ron()).end);
            (key, self.reader.key_span(from, raw.get_ron()), self.reader.node(raw, self.what))
        };
        Some(entries.into_iter().map(entry).collect())
    }

    /// The value as it is written.
    pub fn text(self) -> &'a str {
        self.text
    }

    fn checked_record(self, entries: Entries<'a>, keys: &[&'static str]) -> Record<'a> {
        let reader = self.reader;
        let mut record = Record { node: self, fields: Vec::with_capacity(keys.len()), misspelt: Vec::new() };
        let mut previous_end = reader.span(self.written).start;
        for (key, raw) in entries.0 {
            let from = std::mem::replace(&mut previous_end, reader.span(raw.get_ron()).end);
            let span = || reader.key_span(from, raw.get_ron());
            match keys.iter().find(|known| **known == key) {
                Some(known) if record.fields.iter().any(|field| field.value.what == *known) => {
                    reader.report(Problem::error(span(), format!("`{key}` is given twice")));
                }
                Some(known) => record.fields.push(Field { value: reader.node(raw, known), from }),
                None => {
                    let names = || keys.iter().copied().take_while(|_| !reader.is_full());
                    record.misspelt.extend(nearest(&key, names()));
                    let (message, help) = unknown_name("key", &key, names());
                    reader.report(Problem::error(span(), message).help(help));
                }
            }
        }
        record
    }
}

/// A `(key: value, ..)` whose keys have been checked.
pub struct Record<'a> {
    /// The whole of it.
    pub node: Node<'a>,
    fields: Vec<Field<'a>>,
    /// Keys already suggested for a misspelling, which need not be reported missing too.
    misspelt: Vec<&'static str>,
}

struct Field<'a> {
    value: Node<'a>,
    /// Where the value before it ends, from which its key can be found.
    from: usize,
}

impl<'a> Record<'a> {
    /// The value of an optional key. `None` in the file reads as if the key were left out.
    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.fields.iter().map(|field| field.value).find(|value| value.what == key && value.text != "None")
    }

    /// Each key's place and its value, in the file's order, a `None` included.
    pub fn written(&self) -> impl Iterator<Item = (Span, Node<'a>)> {
        self.fields.iter().map(|&Field { value, from }| (value.reader.key_span(from, value.padded), value))
    }

    /// One of [`written`](Self::written).
    pub fn as_written(&self, key: &str) -> Option<(Span, Node<'a>)> {
        self.written().find(|(_, node)| node.what == key)
    }

    /// The value of a required key.
    pub fn need(&self, key: &str) -> Option<Node<'a>> {
        let value = self.get(key);
        if value.is_none() && !self.misspelt.contains(&key) {
            return self.node.fail(format!("`{key}` is missing"));
        }
        value
    }

    /// Reads an optional key, or gives `default` if it is left out.
    pub fn or<T>(&self, key: &str, default: T, read: impl FnOnce(Node<'a>) -> Option<T>) -> Option<T> {
        self.get(key).map_or(Some(default), read)
    }

    /// The entries of an optional list.
    pub fn list(&self, key: &str) -> Vec<Node<'a>> {
        self.get(key).map(Node::list).unwrap_or_default()
    }
}

/// `text` as a RON string.
pub fn quote(text: &str) -> String {
    ron::to_string(text).expect("every string can be written as RON")
}

/// The keys and unparsed values of `(key: value, ..)`.
#[derive(Default)]
pub(super) struct Entries<'a>(Vec<(String, &'a RawValue)>);

/// The unparsed values of a list or tuple.
#[derive(Default)]
struct Items<'a>(Vec<&'a RawValue>);

impl<'a> Deserialize<'a> for Entries<'a> {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self::default())
    }
}

impl<'a> Deserialize<'a> for Items<'a> {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        from.deserialize_any(Self::default())
    }
}

impl<'a> de::Visitor<'a> for Entries<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("`( key: value, .. )`")
    }

    fn visit_unit<E>(self) -> Result<Self, E> {
        Ok(self)
    }

    fn visit_map<M: de::MapAccess<'a>>(mut self, mut map: M) -> Result<Self, M::Error> {
        while let Some(entry) = map.next_entry()? {
            self.0.push(entry);
        }
        Ok(self)
    }
}

impl<'a> de::Visitor<'a> for Items<'a> {
    type Value = Self;

    fn expecting(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str("a list")
    }

    fn visit_seq<S: de::SeqAccess<'a>>(mut self, mut items: S) -> Result<Self, S::Error> {
        while let Some(item) = items.next_element()? {
            self.0.push(item);
        }
        Ok(self)
    }
}
