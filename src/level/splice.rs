//! Small changes to a RON file's text that leave every other byte alone.

use crate::source::{Node, Record, Span, TokenKind, has_comment, tokens};

/// A set of changes to one text. No two may overlap.
pub(super) struct Splices<'a> {
    text: &'a str,
    newline: &'static str,
    changes: Vec<(Span, String)>,
}

impl<'a> Splices<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, newline: if text.contains("\r\n") { "\r\n" } else { "\n" }, changes: Vec::new() }
    }

    pub fn replace(&mut self, span: Span, with: impl Into<String>) {
        self.changes.push((span, with.into()));
    }

    /// Gives a key another value. Comments inside the old one stay.
    pub fn set_value(&mut self, node: Node, value: &str) {
        if !has_comment(&self.text[node.outer_span()]) {
            return self.replace(node.outer_span(), value);
        }
        let numbers = tokens(value).filter(|token| token.kind == TokenKind::Word);
        match node.items().filter(|_| node.text().starts_with('(')) {
            Some(pair) => pair.into_iter().zip(numbers).for_each(|(old, new)| self.replace(old.span(), new.text)),
            None => self.replace(node.span(), value),
        }
    }

    fn insert(&mut self, at: usize, text: impl Into<String>) {
        self.replace(at..at, text);
    }

    /// The blanks before `at`, if nothing else is before it on its line.
    fn indent(&self, at: usize) -> Option<&'a str> {
        let before = self.text[..at].trim_end_matches([' ', '\t']);
        (before.is_empty() || before.ends_with('\n')).then(|| &self.text[before.len()..at])
    }

    /// Removes an entry of a list or record, with its line if that leaves it empty. Comments stay.
    pub fn remove(&mut self, entry: Span, comma: Option<usize>) {
        let written = &self.text[entry.clone()];
        let mut end = entry.end;
        if has_comment(written) {
            // The comments inside it stay too, so all of it becomes one.
            if let Some(comma) = comma {
                self.replace(comma..comma + 1, "");
            }
            return self.replace(entry, format!("// {}{}", written.replace('\n', "\n// "), self.newline));
        }
        match comma {
            Some(comma) if self.text[end..comma].trim().is_empty() => end = comma + 1,
            Some(comma) => self.replace(comma..comma + 1, ""),
            None => {}
        }
        let rest = self.text[end..].trim_start_matches([' ', '\t']);
        let next_line = rest.strip_prefix("\r\n").or(rest.strip_prefix('\n'));
        match self.indent(entry.start).zip(next_line) {
            Some((indent, next_line)) => {
                self.replace(entry.start - indent.len()..self.text.len() - next_line.len(), "")
            }
            None => self.replace(entry.start..self.text.len() - rest.len(), ""),
        }
    }

    /// Adds entries before the bracket at `close`, after the entry `last`, laid out as the text around them is.
    fn append(&mut self, close: usize, last: Option<Node>, sibling: Option<usize>, entries: &[String]) {
        if entries.is_empty() {
            return;
        }
        let bare_end = last.filter(|last| last.comma().is_none()).map(|last| last.outer_span().end);
        if let Some(end) = bare_end {
            self.insert(end, ",");
        }
        let newline = self.newline;
        match self.indent(close) {
            Some(outer) => {
                let inner = sibling.and_then(|at| self.indent(at)).map_or(format!("{outer}    "), String::from);
                self.insert(close - outer.len(), self.lines(&inner, entries));
            }
            None => {
                let line = &self.text[self.text[..close].rfind('\n').map_or(0, |at| at + 1)..close];
                let outer = &line[..line.len() - line.trim_start_matches([' ', '\t']).len()];
                self.insert(close, format!("{newline}{}{outer}", self.lines(&format!("{outer}    "), entries)));
            }
        }
    }

    /// Adds entries to the end of a list, of whose old entries `last` is the last to stay.
    pub fn extend_list(&mut self, list: Node, last: Option<Node>, entries: &[String]) {
        let close = list.span().end - 1;
        let kept_end = last.map_or(list.span().start + 1, |it| it.comma().map_or(it.outer_span().end, |at| at + 1));
        let sibling = last.map(|last| last.outer_span().start);
        // Beneath the comments that removed entries leave behind, new ones would seem to be what those describe.
        let first_removed = tokens(&self.text[kept_end..close]).find(|token| token.kind != TokenKind::Comment);
        let next_line = self.text[kept_end..close].find('\n').map(|at| kept_end + at + 1);
        match first_removed.map(|token| kept_end + token.start).zip(next_line) {
            Some((removed, line)) if line <= removed && !self.text[kept_end..line].contains("/*") => {
                let indent = self.indent(sibling.unwrap_or(removed)).or(self.indent(removed)).unwrap_or_default();
                self.insert(line, self.lines(indent, entries));
            }
            _ => self.append(close, last, sibling, entries),
        }
    }

    /// Adds an entry on a line of its own, after the line that ends with the mark at `after`: a comma, or the list's
    /// opening bracket. Returns false, and does nothing, if more than a comment follows that mark.
    pub fn insert_line(&mut self, after: usize, sibling: Node, entry: &str) -> bool {
        let Some((rest, _)) = self.text[after + 1..].split_once('\n') else { return false };
        let indent = self.indent(sibling.outer_span().start);
        let Some(indent) = indent.filter(|_| rest.trim().is_empty() || rest.trim().starts_with("//")) else {
            return false;
        };
        self.insert(after + rest.len() + 2, self.lines(indent, &[entry.into()]));
        true
    }

    fn lines(&self, indent: &str, entries: &[String]) -> String {
        let line_break = format!("{}{indent}", self.newline);
        entries.iter().map(|it| format!("{indent}{},{}", it.replace('\n', &line_break), self.newline)).collect()
    }

    /// Adds a key to the end of a one-line record.
    pub fn extend_entry(&mut self, record: &Record, key: &str, value: &str) {
        if let Some((_, last)) = record.written().last() {
            self.insert(last.outer_span().end, format!(", {key}: {value}"));
        }
    }

    /// Adds `key: value` entries before the key at `place`.
    pub fn prepend_keys(&mut self, place: usize, entries: &[String]) {
        let gap = self.indent(place).map_or(" ".into(), |indent| format!("{}{indent}", self.newline));
        self.insert(place, entries.iter().map(|entry| format!("{entry},{gap}")).collect::<String>());
    }

    /// Adds `key: value` entries to the end of the file's outermost record.
    pub fn extend_root(&mut self, root: &Record, entries: &[String]) {
        if let Some((key, last)) = root.written().last() {
            let close = last.closing_bracket();
            self.append(close, Some(last), Some(key.start), entries);
        }
    }

    pub fn apply(mut self) -> String {
        self.changes.sort_by_key(|(span, _)| (span.start, span.end));
        let mut text = String::with_capacity(self.text.len());
        let mut done = 0;
        for (span, with) in &self.changes {
            text += &self.text[done..span.start.max(done)];
            text += with;
            done = span.end.max(done);
        }
        text + &self.text[done..]
    }
}
