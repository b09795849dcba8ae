//! A grid as text: a Moving AI `.map`, or rows of `.`, `#` and the costs `1` to `9`.

use std::path::Path;

use super::GridCosts;
use crate::source::{Error, Problem, Source, Span, shown};

/// The largest grid, in UTF-16, with room to spare.
const MAX_FILE_MIB: u64 = 40;

/// A line without the space round it, and its place.
type Line<'a> = (&'a str, Span);

impl GridCosts {
    pub fn read(path: &Path) -> Result<Self, Error> {
        Self::parse(&Source::read_up_to(path, MAX_FILE_MIB)?)
    }

    /// The first row of the text is row 0.
    pub fn parse(source: &Source) -> Result<Self, Error> {
        parse(source.text()).map_err(|problem| Error::at(source, problem))
    }

    /// Rows of `.`, `#` and digits; `None` if a cell costs more than 9.
    pub fn to_text(&self) -> Option<String> {
        let symbol = |&cost: &u8| b"#.23456789".get(usize::from(cost)).map(|&symbol| char::from(symbol));
        self.cells.chunks(self.size().x as usize).flat_map(|row| row.iter().map(symbol).chain([Some('\n')])).collect()
    }
}

fn lines(text: &str) -> impl Iterator<Item = Line<'_>> + Clone {
    let placed = text.split_inclusive('\n').scan(0, |next, line| {
        let start = *next + line.len() - line.trim_start().len();
        *next += line.len();
        Some((line.trim(), start..start + line.trim().len()))
    });
    placed.filter(|(line, _)| !line.is_empty())
}

fn parse(text: &str) -> Result<GridCosts, Problem> {
    let mut rows = lines(text);
    let (first, first_span) = rows.clone().next().ok_or_else(|| Problem::error(0..0, "the map has no rows"))?;
    let key = first.split_whitespace().next().unwrap_or_default().to_ascii_lowercase();
    let has_header = ["type", "height", "width"].contains(&key.as_str());
    let (width, height) =
        if has_header { header(&mut rows, text.len())? } else { (first.chars().count(), rows.clone().count()) };
    let mut costs = GridCosts::open(width, height)
        .map_err(|error| Problem::error(first_span.start..first_span.start, error.to_string()))?;
    for (y, cells) in costs.cells.chunks_mut(width).enumerate() {
        let (row, span) = rows.next().ok_or_else(|| {
            let end = text.trim_end().len();
            Problem::error(end..end, format!("the map ends after {y} of its {height} rows"))
        })?;
        for (x, (at, symbol)) in row.char_indices().enumerate() {
            let span = span.start + at..span.start + at + symbol.len_utf8();
            let cost = cost_of(symbol, has_header, &span)?;
            *cells
                .get_mut(x)
                .ok_or_else(|| Problem::error(span, format!("this row is longer than the map's {width} cells")))? =
                cost;
        }
        if row.len() < width {
            return Err(Problem::error(
                span.end..span.end,
                format!("this row ends after {} of the map's {width} cells", row.len()),
            ));
        }
    }
    rows.next().map_or(Ok(costs), |(_, span)| {
        Err(Problem::error(span.start..span.start, format!("the header allows for only {height} rows")))
    })
}

/// Reads up to the line `map`, and returns the width and the height.
fn header<'a>(lines: &mut impl Iterator<Item = Line<'a>>, end: usize) -> Result<(usize, usize), Problem> {
    let (mut width, mut height) = (None, None);
    for (line, span) in lines {
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let side = || {
            let side = value.trim().parse().ok().filter(|side| (1..=GridCosts::MAX_SIDE).contains(side));
            side.ok_or_else(|| {
                Problem::error(span.clone(), format!("expected a number from 1 to {}", GridCosts::MAX_SIDE))
            })
        };
        match key.to_ascii_lowercase().as_str() {
            "type" => {}
            "width" => width = Some(side()?),
            "height" => height = Some(side()?),
            "map" => {
                return width
                    .zip(height)
                    .ok_or_else(|| Problem::error(span, "a `height` and a `width` must come before this"));
            }
            _ => return Err(Problem::error(span.start..span.start, "expected `type`, `height`, `width` or `map`")),
        }
    }
    Err(Problem::error(end..end, "the header must end in a line `map`"))
}

/// With 0 for a blocked cell. Moving AI's swamp is open to walkers, and its water is not.
fn cost_of(symbol: char, has_header: bool, span: &Span) -> Result<u8, Problem> {
    match (symbol, has_header) {
        ('.', _) | ('G' | 'S', true) => Ok(1),
        ('#', _) | ('@' | 'O' | 'T' | 'W', true) => Ok(0),
        ('1'..='9', _) => Ok(symbol as u8 - b'0'),
        _ => Err(Problem::error(span.clone(), format!("`{}` is not a cell", shown(&symbol.to_string(), 4))).help(
            "a cell is `.`, `#` or a cost from `1` to `9`; after a Moving AI header, also `G`, `S`, `@`, `O`, `T` or `W`",
        )),
    }
}
