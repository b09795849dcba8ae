//! Writes the entries of a level file.

use std::fmt::Write;

use super::{Garrison, Guards, Layout, Placed, Squad, read::FORMAT};
use crate::{
    lattice::{Grid, Tile, TileBox},
    rules::{Grade, Rules, Unit},
    source::quote,
};

fn level_suffix(grade: Grade) -> String {
    if grade == Grade::default() { String::new() } else { format!(", level: {grade}") }
}

pub(super) fn building(placed: &Placed, rules: &Rules) -> String {
    let kind = quote(&rules[placed.kind].label.name);
    let defenders = placed.garrison.iter().next().map(|_| format!(", garrison: {}", garrison(&placed.garrison, rules)));
    format!("(kind: {kind}, at: {}{}{})", placed.at, level_suffix(placed.grade), defenders.unwrap_or_default())
}

pub(super) fn guards(&Guards { kind, grade, count }: &Guards, rules: &Rules) -> String {
    squad(&Squad { unit: Unit::Troop(kind), grade, count: count.into() }, rules)
}

pub(super) fn garrison(garrison: &Garrison, rules: &Rules) -> String {
    format!("[{}]", garrison.iter().map(|it| guards(&it, rules)).collect::<Vec<_>>().join(", "))
}

pub(super) fn squad(squad: &Squad, rules: &Rules) -> String {
    format!("(kind: {}, count: {}{})", quote(&rules[squad.unit].name), squad.count, level_suffix(squad.grade))
}

/// The fewest obvious `Rect`, `Line` and `Gap` entries that turn the walls `from` into the walls `to`.
pub(super) fn wall_changes(from: &Grid<Tile, Option<Grade>>, to: &Grid<Tile, Option<Grade>>) -> Vec<String> {
    let mut now = from.clone();
    let mut entries = Vec::new();
    for (start, wanted) in to.iter() {
        if now[start] == wanted {
            continue;
        }
        // A wall may be drawn over tiles that are right already; a gap stays as small as what it removes.
        let fits = |tile: Tile| to.get(tile) == Some(wanted) && (wanted.is_some() || now[tile].is_some());
        let run = |x, y| (1..).take_while(|&n| fits(start.offset(n * x, n * y))).count() as i32;
        let (across, down) = (run(1, 0), run(0, 1));
        let ring = TileBox::spanning(start, start.offset(across, down));
        let is_new = |tile: Tile| now[tile] != wanted;
        let new_along = |x: i32, y: i32, length| (0..=length).filter(move |&n| is_new(start.offset(n * x, n * y)));
        let (shape, area) = if wanted.is_some() && across > 1 && down > 1 && ring.outline().all(fits) {
            ("Rect", ring)
        } else {
            let (wide, tall) = (new_along(1, 0, across).count(), new_along(0, 1, down).count());
            let (x, y, length) = if wide >= tall { (1, 0, across) } else { (0, 1, down) };
            let last = new_along(x, y, length).next_back().unwrap_or(0);
            (if wanted.is_some() { "Line" } else { "Gap" }, TileBox::spanning(start, start.offset(last * x, last * y)))
        };
        area.outline().for_each(|tile| now[tile] = wanted);
        entries.push(format!(
            "{shape}(from: {}, to: {}{})",
            area.min,
            area.max,
            level_suffix(wanted.unwrap_or_default())
        ));
    }
    entries
}

/// All the walls as one picture.
fn sketch(layout: &Layout) -> Option<String> {
    let area = layout.wall_tiles().map(|(tile, _)| TileBox::spanning(tile, tile)).reduce(TileBox::union)?;
    let mut text = format!("Sketch(at: {}, rows: [\n", area.min);
    for y in area.min.y..=area.max.y {
        let cell = |x| layout.walls[Tile::new(x, y)].map_or('.', |grade| char::from(b'0' + grade.number() as u8));
        let _ = writeln!(text, "            \"{}\",", (area.min.x..=area.max.x).map(cell).collect::<String>());
    }
    Some(text + "        ])")
}

impl Layout {
    /// The keys that hold one value, each as it is written; `None` where leaving it out says the same.
    pub(super) fn settings(&self) -> [(&'static str, Option<String>); 6] {
        let text = |text: &str| (!text.is_empty()).then(|| quote(text));
        [
            ("name", text(&self.name)),
            ("hint", text(&self.hint)),
            ("size", Some(format!("({}, {})", self.size.width, self.size.height))),
            ("border", Some(self.border.to_string())),
            ("wall_cost", self.wall_cost.map(|cost| cost.to_string())),
            (
                "time_limit",
                (self.time_limit != Self::STANDARD_TIME_LIMIT).then(|| self.time_limit.seconds().to_string()),
            ),
        ]
    }

    /// A whole new level file.
    pub fn to_ron(&self, rules: &Rules) -> String {
        let mut text = format!("(\n    format: {FORMAT},\n");
        for (key, value) in self.settings() {
            text.extend(value.map(|value| format!("    {key}: {value},\n")));
        }
        let lists: [(&str, Vec<String>); 3] = [
            ("buildings", self.buildings.iter().map(|it| building(it, rules)).collect()),
            ("walls", sketch(self).into_iter().collect()),
            ("army", self.army.iter().map(|it| squad(it, rules)).collect()),
        ];
        for (key, entries) in lists {
            let lines: String = entries.iter().map(|entry| format!("        {entry},\n")).collect();
            let _ = writeln!(text, "    {key}: [\n{lines}    ],");
        }
        text + ")\n"
    }
}
