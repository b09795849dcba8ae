//! What a batch of raids says about a base.

use std::{cmp::Reverse, fmt};

use serde::Serialize;

use super::{Batch, MapSide, batch::Moments};

/// Standard errors on each side of a 95% interval.
const Z: f64 = 1.96;
const LISTED_WALLS: usize = 5;
/// A defence hardly fires if it spends less than this share of the typical defence's time shooting.
const IDLE_SHARE: f64 = 0.25;

/// A mean or a share, with its 95% confidence interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Estimate {
    /// The value measured.
    pub mean: f64,
    /// The interval's lower end.
    pub low: f64,
    /// Its upper end.
    pub high: f64,
}

impl Estimate {
    /// The normal interval for a mean of values from 0 to `most`. Fewer than two values rule nothing out.
    fn mean(Moments(moments): Moments, most: f64) -> Self {
        let [count, sum, squares] = moments.map(|it| it as f64);
        let mean = sum / count.max(1.0);
        let margin =
            if count < 2.0 { most } else { Z * ((squares - sum * mean).max(0.0) / (count - 1.0) / count).sqrt() };
        Self { mean, low: (mean - margin).max(0.0), high: (mean + margin).min(most) }
    }

    /// Wilson's interval for a share, in percent.
    fn share(hits: u32, count: u32) -> Self {
        let count = f64::from(count.max(1));
        let (share, pad) = (f64::from(hits) / count, Z * Z / count);
        let margin = Z * (share * (1.0 - share) / count + pad / (4.0 * count)).sqrt();
        let end = |margin: f64| (100.0 * (share + pad / 2.0 + margin) / (1.0 + pad)).clamp(0.0, 100.0);
        Self { mean: 100.0 * share, low: end(-margin), high: end(margin) }
    }
}

/// With the formatter's precision: `61.2 (59.8 to 62.6)`.
impl fmt::Display for Estimate {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (Self { mean, low, high }, places) = (self, out.precision().unwrap_or(1));
        write!(out, "{mean:.places$} ({low:.places$} to {high:.places$})")
    }
}

/// The raids from one side.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct SideFinding {
    /// Which.
    pub side: MapSide,
    /// How many.
    pub raids: u64,
    /// In percent.
    pub destruction: Estimate,
}

/// A wall tile that is often broken.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Breach {
    /// The tile.
    pub at: (i32, i32),
    /// The percentage of raids that break it.
    pub percent: f64,
}

/// A defence that hardly fires.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct IdleDefence {
    /// Its kind.
    pub kind: String,
    /// Its top-left tile.
    pub at: (i32, i32),
    /// Its mean shots a raid.
    pub shots: f64,
}

/// The best attack found.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Best {
    /// What `sim --seed` repeats it with.
    pub seed: u64,
    /// From 0 to 3.
    pub stars: u8,
    /// In percent.
    pub destruction: u32,
    /// How long it took.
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
    /// The side from which most is destroyed.
    pub weakest_side: Option<MapSide>,
    /// Whether its interval lies wholly above that of the strongest side.
    pub sides_differ: bool,
    /// The most often broken, first.
    pub breached_walls: Vec<Breach>,
    /// The idlest, first.
    pub idle_defences: Vec<IdleDefence>,
    /// The best attack found.
    pub best: Option<Best>,
}

impl Batch {
    /// The report on the raids so far.
    pub fn findings(&self) -> Findings {
        let (raids, stars) = (self.raids(), self.stars);
        let star_moments =
            [0, 1, 2].map(|power| (0..).zip(stars).map(|(n, count): (u64, u32)| n.pow(power) * u64::from(count)).sum());
        let sides = MapSide::ALL.into_iter().zip(self.by_side).filter(|(_, moments)| moments.0[0] > 0);
        let sides: Vec<_> = sides
            .map(|(side, it)| SideFinding { side, raids: it.0[0], destruction: Estimate::mean(it, 100.0) })
            .collect();
        let mut walls: Vec<_> = self.breaches.iter().filter(|&(_, count)| count > 0).collect();
        walls.sort_by_key(|&(_, count)| Reverse(count));
        let breach = |&(tile, count): &(crate::lattice::Tile, u32)| Breach {
            at: (tile.x, tile.y),
            percent: Estimate::share(count, raids).mean,
        };
        Findings {
            raids,
            stars,
            star_percent: stars.map(|count| Estimate::share(count, raids)),
            mean_stars: Estimate::mean(Moments(star_moments), 3.0),
            destruction: Estimate::mean(self.destruction, 100.0),
            weakest_side: sides
                .iter()
                .max_by(|a, b| a.destruction.mean.total_cmp(&b.destruction.mean))
                .map(|it| it.side),
            sides_differ: sides.iter().any(|weak| sides.iter().any(|it| weak.destruction.low > it.destruction.high)),
            sides,
            breached_walls: walls.iter().take(LISTED_WALLS).map(breach).collect(),
            idle_defences: self.idle_defences(),
            best: self.best.map(|it| Best {
                seed: it.seed,
                stars: it.stars,
                destruction: it.destruction,
                ticks: it.ticks.0.0,
            }),
        }
    }

    /// Compares time spent shooting, not shots, so that slow weapons are not blamed.
    fn idle_defences(&self) -> Vec<IdleDefence> {
        let rules = &self.level.rules;
        let busy = self.level.layout.buildings.iter().zip(&self.shots).filter_map(|(placed, &shots)| {
            let shots = shots as f64 / f64::from(self.raids().max(1));
            Some((shots * rules[placed.kind].weapon()?.interval.seconds(), shots, placed))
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

impl fmt::Display for Findings {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{} automatic raids; 95% confidence intervals in brackets\n", self.raids)?;
        writeln!(out, "Stars a raid     {:.2}\nDestruction, %   {}\n", self.mean_stars, self.destruction)?;
        writeln!(out, "Stars   Raids   Percent")?;
        for (stars, (count, percent)) in self.stars.iter().zip(self.star_percent).enumerate() {
            writeln!(out, "{stars:<7} {count:<7} {percent}")?;
        }
        writeln!(out, "\nSide    Raids   Destruction, %")?;
        for SideFinding { side, raids, destruction } in &self.sides {
            writeln!(out, "{:<7} {raids:<7} {destruction}", side.name())?;
        }
        if let Some(side) = self.weakest_side {
            let doubt = if self.sides_differ { "" } else { ", though the sides are too close to tell apart" };
            writeln!(out, "The weakest side is the {}{doubt}.", side.name())?;
        }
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
        self.best.iter().try_for_each(|Best { seed, stars, destruction, ticks }| {
            write!(
                out,
                "\nBest attack: {stars} of 3 stars and {destruction}% in {}, with seed {seed}",
                crate::rules::Ticks(*ticks)
            )
        })
    }
}
