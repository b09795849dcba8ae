//! Problems found in a file, shown as a compiler would show them.

use std::{fmt, io, ops::Range, path::Path};

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use super::{Source, shown};

/// A range of bytes in a [`Source`]'s text.
pub type Span = Range<usize>;

/// Longer lines are located but not quoted, so that a report stays small whatever the file holds.
const MAX_QUOTED_LINE: usize = 2_000;

/// In characters: room for any real path, and a sentence about it.
const MAX_MESSAGE_LINE: usize = 1_000;

/// Whether a problem stops the file from loading.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// The file cannot be used.
    Error,
    /// The file loads, but may not be what its author meant.
    Warning,
}

/// One thing wrong at one place.
#[derive(Clone, Debug)]
pub struct Problem {
    severity: Severity,
    span: Span,
    message: String,
    related: Option<(Span, String)>,
    help: Option<String>,
}

impl Problem {
    /// A problem that stops the file from loading.
    pub fn error(span: Span, message: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            span,
            message: shown(&message.into(), MAX_MESSAGE_LINE),
            related: None,
            help: None,
        }
    }

    /// A likely slip.
    pub fn warning(span: Span, message: impl Into<String>) -> Self {
        Self { severity: Severity::Warning, ..Self::error(span, message) }
    }

    /// Adds how to fix it.
    pub fn help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Points at a second place.
    pub fn related(self, span: Span, label: impl Into<String>) -> Self {
        Self { related: Some((span, label.into())), ..self }
    }

    /// With what it is a part of put before its message.
    pub fn within(self, whole: &str) -> Self {
        Self { message: format!("{whole}: {}", self.message), ..self }
    }

    /// The same as a warning, with one more sentence of help.
    pub fn into_warning(self, help: &str) -> Self {
        let help = self.help.iter().map(String::as_str).chain([help]).collect::<Vec<_>>().join("; ");
        Self { severity: Severity::Warning, help: Some(help), ..self }
    }

    pub fn severity(&self) -> Severity {
        self.severity
    }

    /// The cause, in one line.
    pub fn message(&self) -> &str {
        &self.message
    }
}

/// Everything found wrong with one file, in file order.
#[derive(Clone, Debug)]
pub struct Report {
    source: Source,
    problems: Vec<Problem>,
    /// How many more there were than are worth listing.
    unlisted: usize,
}

impl Report {
    pub(super) fn new(source: Source, mut problems: Vec<Problem>, unlisted: usize) -> Self {
        problems.sort_by_key(|problem| problem.span.start);
        Self { source, problems, unlisted }
    }

    pub fn problems(&self) -> &[Problem] {
        &self.problems
    }

    /// With more problems of the same file.
    pub fn with(mut self, more: impl IntoIterator<Item = Problem>) -> Self {
        self.problems.extend(more);
        Self::new(self.source, self.problems, self.unlisted)
    }

    /// The report on a text that was put together from `original`, with each place as it is there.
    pub(crate) fn traced_to(mut self, original: &Source, place: impl Fn(&Span) -> Span) -> Self {
        for problem in &mut self.problems {
            problem.span = place(&problem.span);
            problem.related.iter_mut().for_each(|(span, _)| *span = place(span));
        }
        Self::new(original.clone(), self.problems, self.unlisted)
    }

    /// How many of the listed problems have this severity.
    pub fn count(&self, severity: Severity) -> usize {
        self.problems.iter().filter(|problem| problem.severity == severity).count()
    }

    /// The report with terminal colours.
    pub fn styled(&self) -> String {
        self.render(&Renderer::styled())
    }

    fn render(&self, renderer: &Renderer) -> String {
        let text = self.source.text();
        let starts: Vec<_> = [0].into_iter().chain(text.match_indices('\n').map(|(at, _)| at + 1)).collect();
        let mut parts: Vec<_> = self.problems.iter().map(|it| renderer.render(&[self.group(it, &starts)])).collect();
        if self.unlisted > 0 {
            parts.push(format!("{}: {} more problems are not listed", self.source.name(), self.unlisted));
        }
        parts.join("\n\n")
    }

    fn group<'a>(&'a self, problem: &'a Problem, line_starts: &[usize]) -> Group<'a> {
        let level = match problem.severity {
            Severity::Error => Level::ERROR,
            Severity::Warning => Level::WARNING,
        };
        let mut group = Group::with_title(level.primary_title(&problem.message));
        let related = problem.related.iter().map(|(span, label)| (span, AnnotationKind::Context, Some(label)));
        for (span, kind, label) in [(&problem.span, AnnotationKind::Primary, None)].into_iter().chain(related) {
            let text = self.source.text();
            let name = self.source.name();
            let number = line_starts.partition_point(|&start| start <= span.start);
            let start = line_starts[number - 1];
            let line = &text[start..line_starts.get(number).copied().unwrap_or(text.len())];
            group = if line.len() > MAX_QUOTED_LINE || line.trim().is_empty() {
                let column = text[start..span.start].chars().count() + 1;
                group.element(Origin::path(name).line(number).char_column(column))
            } else {
                // The renderer disarms the one-byte control codes. These take two bytes, as their stand-in does.
                let line = line.trim_end_matches(['\r', '\n']).replace(|it| ('\u{80}'..='\u{9f}').contains(&it), "¿");
                let marked = (span.start - start).min(line.len())..(span.end - start).min(line.len());
                let annotation = kind.span(marked).label(label.map(String::as_str));
                group.element(Snippet::source(line).line_start(number).path(name).annotation(annotation))
            };
        }
        group.elements(problem.help.iter().map(|help| Level::HELP.message(help)))
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.render(&Renderer::plain()))
    }
}

/// Why something that a user asked for could not be done.
#[derive(Clone)]
pub enum Error {
    /// A file has mistakes in it.
    Invalid(Box<Report>),
    /// Anything else, in a sentence.
    Other(String),
}

impl Error {
    /// An error with no place in a file.
    pub fn new(message: impl Into<String>) -> Self {
        let lines: Vec<_> = message.into().lines().map(|line| shown(line, MAX_MESSAGE_LINE)).collect();
        Self::Other(lines.join("\n"))
    }

    /// One problem in a file.
    pub fn at(source: &Source, problem: Problem) -> Self {
        Report::new(source.clone(), vec![problem], 0).into()
    }

    /// Gives an error that has no place one: where `source` names the file that it is about.
    pub fn named_in(self, source: &Source, span: Span) -> Self {
        match self {
            Self::Other(message) => Self::at(source, Problem::error(span, message)),
            located => located,
        }
    }

    /// A failure to `verb` the file at `path`.
    pub fn io(verb: &str, path: &Path, cause: &io::Error) -> Self {
        Self::new(format!("cannot {verb} {}: {cause}", path.display()))
    }
}

impl From<Report> for Error {
    fn from(report: Report) -> Self {
        Self::Invalid(Box::new(report))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Invalid(report) => report.fmt(out),
            Self::Other(message) => write!(out, "error: {message}"),
        }
    }
}

// `main` and `unwrap` print errors with `Debug`.
impl fmt::Debug for Error {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, out)
    }
}

impl std::error::Error for Error {}
