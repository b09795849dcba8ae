//! What a batch of raids says about a base.

use std::{cmp::Reverse, fmt};

use serde::Serialize;

use super::{Batch, Estimate, MapSide};
use crate::{
    lattice::Tile,
    rules::{Hits, Ticks, Unit},
};

const LISTED_WALLS: usize = 5;
/// A defence hardly fires if it spends less than this share of the typical defence's time shooting.
const IDLE_SHARE: f64 = 0.25;

/// The raids from one side.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SideFinding {
    pub side: MapSide,
    pub raids: u64,
    /// In percent.
    pub destruction: Estimate,
}

/// A wall tile that is often broken.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Breach {
    pub at: (i32, i32),
    /// The percentage of raids that break it.
    pub percent: f64,
}

/// A defence that hardly fires.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct IdleDefence {
    pub kind: String,
    /// Its top-left tile.
    pub at: (i32, i32),
    /// Its mean shots a raid.
    pub shots: f64,
}

/// The automatic attacker's best raid.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Luckiest {
    /// What `sim --seed` repeats it with.
    pub seed: u64,
    /// From 0 to 3.
    pub stars: u8,
    /// In percent.
    pub destruction: u32,
    pub ticks: u32,
}

/// A report on a base.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Findings {
    /// How many raids it rests on.
    pub raids: u32,
    /// The raids that ended with 0, 1, 2 and 3 stars.
    pub stars: [u32; 4],
    /// The same, in percent.
    pub star_percent: [Estimate; 4],
    /// Stars a raid.
    pub mean_stars: Estimate,
    /// In percent.
    pub destruction: Estimate,
    /// Each side that was tried.
    pub sides: Vec<SideFinding>,
    /// The side from which most was destroyed, if the sides differ and no other ties with it.
    pub weakest_side: Option<MapSide>,
    /// Whether any two sides differ beyond chance.
    pub sides_differ: bool,
    /// The most often broken, first.
    pub breached_walls: Vec<Breach>,
    /// The idlest, first.
    pub idle_defences: Vec<IdleDefence>,
    pub best: Option<Luckiest>,
}

impl Batch {
    /// The report on the raids so far.
    pub fn findings(&self) -> Findings {
        let raids = self.raids();
        let stars = self.stars;
        let sides = MapSide::ALL.into_iter().zip(self.by_side).filter(|(_, moments)| moments.count > 0);
        let sides: Vec<_> = sides
            .map(|(side, it)| SideFinding { side, raids: it.count, destruction: Estimate::mean(it, 100) })
            .collect();
        let sides_differ =
            self.by_side.iter().any(|weak| self.by_side.iter().any(|&other| weak.is_clearly_above(other, 100)));
        let is_weakest = |it: &&SideFinding| {
            sides.iter().all(|other| other.side == it.side || other.destruction.mean < it.destruction.mean)
        };
        let weakest = sides.iter().find(is_weakest).map(|it| it.side);
        let mut walls: Vec<_> = self.breaches.iter().filter(|&(_, count)| count > 0).collect();
        walls.sort_by_key(|&(_, count)| Reverse(count));
        let breach =
            |&(tile, count): &(Tile, u32)| Breach { at: (tile.x, tile.y), percent: Estimate::share(count, raids).mean };
        Findings {
            raids,
            stars,
            star_percent: stars.map(|count| Estimate::share(count, raids)),
            mean_stars: Estimate::mean(self.star_moments, 3),
            destruction: Estimate::mean(self.destruction, 100),
            weakest_side: weakest.filter(|_| sides_differ),
            sides_differ,
            sides,
            breached_walls: walls.iter().take(LISTED_WALLS).map(breach).collect(),
            idle_defences: self.idle_defences(),
            best: self.best.map(|it| Luckiest {
                seed: it.seed,
                stars: it.stars,
                destruction: it.destruction,
                ticks: it.ticks.0.0,
            }),
        }
    }

    /// Compares time spent shooting, not shots, so that slow weapons are not blamed. Nor is one with nobody that it could hit.
    fn idle_defences(&self) -> Vec<IdleDefence> {
        let rules = &self.level.rules;
        let layers =
            self.level.layout.army.iter().filter(|squad| squad.count > 0).filter_map(|squad| match squad.unit {
                Unit::Troop(kind) => Some(Hits::layer_of(rules[kind].aim.moves)),
                Unit::Spell(_) => None,
            });
        let busy = self.level.layout.buildings.iter().zip(&self.shots).filter_map(|(placed, &shots)| {
            let shots = shots as f64 / f64::from(self.raids().max(1));
            let weapon =
                rules[placed.kind].weapon().filter(|weapon| layers.clone().any(|layer| weapon.hits.include(layer)))?;
            Some((shots * weapon.interval.seconds(), shots, placed))
        });
        let mut busy: Vec<_> = busy.collect();
        busy.sort_by(|a, b| a.0.total_cmp(&b.0));
        let threshold = busy.get(busy.len() / 2).map_or(0.0, |median| median.0 * IDLE_SHARE);
        let idle = busy.into_iter().take_while(|&(seconds, shots, _)| seconds < threshold || shots < 0.5);
        idle.map(|(_, shots, it)| IdleDefence {
            kind: rules[it.kind].label.name.clone(),
            at: (it.at.x, it.at.y),
            shots,
        })
        .collect()
    }
}

impl Findings {
    pub fn verdict_on_sides(&self) -> String {
        match (self.sides_differ, self.weakest_side) {
            (true, Some(side)) => format!("The sides differ, and most was destroyed from the {}.", side.name()),
            (true, None) => "The sides differ, but the weakest ones tie.".into(),
            (false, _) => "These raids do not tell the sides apart.".into(),
        }
    }
}

impl fmt::Display for Findings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{} raids by a careless attacker; 95% confidence intervals in brackets\n", self.raids)?;
        writeln!(out, "Stars a raid     {:.2}\nDestruction, %   {}\n", self.mean_stars, self.destruction)?;
        writeln!(out, "Stars   Raids   Percent")?;
        for (stars, (count, percent)) in self.stars.iter().zip(self.star_percent).enumerate() {
            writeln!(out, "{stars:<7} {count:<7} {percent}")?;
        }
        writeln!(out, "\nSide    Raids   Destruction, %")?;
        for SideFinding { side, raids, destruction } in &self.sides {
            writeln!(out, "{:<7} {raids:<7} {destruction}", side.name())?;
        }
        writeln!(out, "{}", self.verdict_on_sides())?;
        writeln!(out, "\nWalls most often breached:{}", if self.breached_walls.is_empty() { " none" } else { "" })?;
        for Breach { at, percent } in &self.breached_walls {
            writeln!(out, "  tile {at:?} in {percent:.1}% of raids")?;
        }
        writeln!(out, "\nDefences that hardly fire:{}", if self.idle_defences.is_empty() { " none" } else { "" })?;
        for IdleDefence { kind, at, shots } in self.idle_defences.iter().take(10) {
            writeln!(out, "  {kind} at {at:?}, {shots:.1} shots a raid")?;
        }
        if let Some(more @ 1..) = self.idle_defences.len().checked_sub(10) {
            writeln!(out, "  and {more} more, listed by --json")?;
        }
        self.best.iter().try_for_each(|Luckiest { seed, stars, destruction, ticks }| {
            write!(
                out,
                "\nIts luckiest raid: {stars} of 3 stars and {destruction}% in {}, with seed {seed}",
                Ticks(*ticks)
            )
        })
    }
}
