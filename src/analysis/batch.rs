//! Many automatic raids on one level. Every total is a whole number, so the result is the same on any number of threads.

use std::{
    cmp::Reverse,
    ops::{AddAssign, Range},
    sync::{
        Arc,
        atomic::{AtomicU32, Ordering},
    },
};

use super::{Attacker, Moments};
use crate::{
    field::TerrainChanged,
    lattice::{Grid, Point, Tile},
    level::Level,
    raid::{Blow, Cause, Event, Raid, Side},
    replay::Replay,
    rules::Ticks,
    source::Error,
};

/// How often the troops' places are counted for the traffic map.
const TRAFFIC_PERIOD: Ticks = Ticks(4);

/// How one raid ended. A better attack compares greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Outcome {
    /// From 0 to 3.
    pub stars: u8,
    /// In percent.
    pub destruction: u32,
    pub ticks: Reverse<Ticks>,
    /// What `sim --seed` repeats it with.
    pub seed: u64,
}

/// One of a batch's heat maps.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heat {
    /// Where troops walk.
    Traffic,
    /// Where they are lost.
    Deaths,
    /// Which walls they break.
    Breaches,
}

impl Heat {
    pub const ALL: [Self; 3] = [Self::Traffic, Self::Deaths, Self::Breaches];

    pub fn name(self) -> &'static str {
        ["traffic", "deaths", "breaches"][self as usize]
    }

    /// What its amounts count.
    pub fn unit(self) -> &'static str {
        ["Seconds of troops walking, a raid", "Troops lost, a raid", "Share of raids that break the wall"]
            [self as usize]
    }
}

/// The totals of some raids.
#[derive(Clone, Debug)]
pub struct Batch {
    pub(super) level: Arc<Level>,
    seed: u64,
    pub(super) stars: [u32; 4],
    pub(super) star_moments: Moments,
    pub(super) destruction: Moments,
    /// The destruction in the raids from each side.
    pub(super) by_side: [Moments; 4],
    /// Shots fired, by building.
    pub(super) shots: Vec<u64>,
    pub(super) breaches: Grid<Tile, u32>,
    traffic: Grid<Point, u64>,
    deaths: Grid<Point, u64>,
    pub(super) best: Option<Outcome>,
}

impl Batch {
    /// No raids yet. `seed` decides the seed of each.
    pub fn new(level: Arc<Level>, seed: u64) -> Self {
        let size = level.layout.size;
        Self {
            seed,
            stars: [0; 4],
            star_moments: Moments::default(),
            destruction: Moments::default(),
            by_side: Default::default(),
            shots: vec![0; level.layout.buildings.len()],
            breaches: Grid::new(size, 0),
            traffic: Grid::new(size, 0),
            deaths: Grid::new(size, 0),
            best: None,
            level,
        }
    }

    /// How many raids it holds.
    pub fn raids(&self) -> u32 {
        self.stars.iter().sum()
    }

    /// Adds the raids with these numbers, on every thread of the current pool.
    ///
    /// `done` is called after each raid. A raid is abandoned, and no more are started, once `stop` says so.
    pub fn run(
        &mut self,
        numbers: Range<u32>,
        done: impl Fn() + Sync,
        stop: impl Fn() -> bool + Sync,
    ) -> Result<(), Error> {
        let next = AtomicU32::new(numbers.start);
        let take = || {
            next.fetch_update(Ordering::Relaxed, Ordering::Relaxed, |it| (it < numbers.end && !stop()).then(|| it + 1))
        };
        let parts = rayon::broadcast(|_| {
            let mut part = Self::new(self.level.clone(), self.seed);
            while let Ok(number) = take() {
                part.play(number, &stop)?;
                done();
            }
            Ok(part)
        });
        parts.into_iter().try_for_each(|part| part.map(|part| self.absorb(&part)))
    }

    fn play(&mut self, number: u32, stop: impl Fn() -> bool) -> Result<(), Error> {
        // Few enough bits to survive JSON readers that know only doubles.
        let seed = xxhash_rust::xxh3::xxh3_64_with_seed(&number.to_le_bytes(), self.seed) >> 16;
        let mut raid = Raid::new(self.level.clone(), seed)?;
        let mut attacker = Attacker::new(&mut raid);
        while !raid.is_over() {
            if stop() {
                return Ok(());
            }
            attacker.step(&mut raid);
            for event in raid.events() {
                match *event {
                    Event::Struck(Blow { by: Cause::Building(id), .. }) => self.shots[id.index()] += 1,
                    Event::TroopLost { at, side: Side::Attacker, .. } => self.deaths[at.point()] += 1,
                    Event::Terrain(TerrainChanged::WallFell(tile)) => self.breaches[tile] += 1,
                    _ => {}
                }
            }
            if raid.now().0.is_multiple_of(TRAFFIC_PERIOD.0) {
                raid.attackers().filter(|it| it.mover.step.is_some()).for_each(|it| self.traffic[it.mover.point] += 1);
            }
        }
        let stars = raid.score().stars();
        let destruction = raid.score().destruction();
        self.stars[usize::from(stars)] += 1;
        self.star_moments += Moments::of(stars.into());
        self.destruction += Moments::of(destruction);
        self.by_side[attacker.side() as usize] += Moments::of(destruction);
        self.best = self.best.max(Some(Outcome { stars, destruction, ticks: Reverse(raid.now()), seed }));
        Ok(())
    }

    fn absorb(&mut self, part: &Self) {
        add_each(&mut self.stars, &part.stars);
        add_each(&mut self.by_side, &part.by_side);
        add_each(&mut self.shots, &part.shots);
        add_each(self.breaches.values_mut(), part.breaches.values());
        add_each(self.traffic.values_mut(), part.traffic.values());
        add_each(self.deaths.values_mut(), part.deaths.values());
        self.star_moments += part.star_moments;
        self.destruction += part.destruction;
        self.best = self.best.max(part.best);
    }

    /// A heat map, in its [`unit`](Heat::unit).
    pub fn heat(&self, heat: Heat) -> Grid<Point, f32> {
        let raids = self.raids().max(1) as f32;
        Grid::from_fn(self.level.layout.size, |point: Point| match heat {
            Heat::Traffic => self.traffic[point] as f32 * TRAFFIC_PERIOD.seconds() as f32 / raids,
            Heat::Deaths => self.deaths[point] as f32 / raids,
            Heat::Breaches if point.x % 2 == 0 && point.y % 2 == 0 => 0.0,
            Heat::Breaches => {
                let [a, b] = point.tiles().map(|tile| self.breaches.get(tile).unwrap_or(0));
                a.min(b) as f32 / raids
            }
        })
    }

    /// Plays the best attack found once more, recording it.
    pub fn best_replay(&self) -> Result<Replay, Error> {
        let best = self.best.ok_or_else(|| Error::new("no raid has been run yet"))?;
        let mut raid = Raid::recorded(self.level.clone(), best.seed)?;
        Attacker::play(&mut raid);
        Ok(Replay::of(&raid))
    }
}

fn add_each<T: AddAssign + Copy>(totals: &mut [T], more: &[T]) {
    totals.iter_mut().zip(more).for_each(|(total, &more)| *total += more);
}
