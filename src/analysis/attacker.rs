//! The automatic attacker. It picks a side, sends tanks, then breakers, then damage, and casts spells where they help.

use rand::{RngExt, SeedableRng, rngs::Xoshiro256PlusPlus, seq::IteratorRandom};

use super::casting::{best_place, needs_ability};
use crate::{
    field::Prefers,
    lattice::{Class, Moves, Point, Reach, Size},
    level::Squad,
    raid::{Order, Raid, Timed},
    rules::{Grade, SpellKind, Ticks, TroopRule, Unit},
};

/// The most separate drops for one squad. A larger squad goes in groups.
const MOST_DROPS: u32 = 24;

/// An edge of the map, as the level file and the top-down view have it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum MapSide {
    /// y = 0.
    Top,
    /// The largest x.
    Right,
    /// The largest y.
    Bottom,
    /// x = 0.
    Left,
}

impl MapSide {
    /// All four, clockwise.
    pub const ALL: [Self; 4] = [Self::Top, Self::Right, Self::Bottom, Self::Left];

    pub fn name(self) -> &'static str {
        ["top", "right", "bottom", "left"][self as usize]
    }
}

/// When and how a kind of troop goes in.
pub(super) struct Wave {
    /// The earliest and the latest start.
    pub start: (Ticks, Ticks),
    /// The time between drops.
    gap: Ticks,
    /// How much of the front it spreads over, in percent.
    pub spread: i32,
}

impl Wave {
    pub fn of(rule: &TroopRule) -> Self {
        let is_tank = rule.hit_points[Grade::default()].points() >= 200.0;
        let ((earliest, latest), gap, spread) = match (rule.aim.prefers, rule.aim.moves) {
            _ if rule.weapon.heals() => ((3, 6), 10, 25),
            _ if rule.ability.is_some() => ((5, 9), 0, 25),
            _ if rule.aim.seeks_walls() => ((3, 5), 30, 25),
            (_, Moves::Walks) if is_tank => ((0, 0), 3, 35),
            (Prefers::Class(Class::Resource), _) => ((10, 20), 3, 100),
            (_, Moves::Jumps | Moves::Flies) => ((7, 14), 4, 60),
            _ if rule.aim.reach == Reach::MELEE => ((5, 7), 3, 80),
            _ => ((7, 10), 3, 100),
        };
        Self { start: (Ticks::secs(earliest), Ticks::secs(latest)), gap: Ticks(gap), spread }
    }
}

/// Plays one raid, differently for each seed.
pub struct Attacker {
    side: MapSide,
    /// Spells not yet cast, each with the first tick at which it may be.
    spells: Vec<(SpellKind, Grade, Ticks)>,
}

impl Attacker {
    /// Chooses a side and gives a new raid its deployments.
    pub fn new(raid: &mut Raid) -> Self {
        // Its own generator, so that a replay of its orders needs no attacker.
        let mut rng = Xoshiro256PlusPlus::seed_from_u64(!raid.seed());
        let level = raid.level().clone();
        let side = MapSide::ALL[rng.random_range(0..4u32) as usize];
        let facing = level.layout.deploy.is_empty().then(|| Front::facing(raid, side, &mut rng)).flatten();
        let (front, side) = facing.map_or_else(|| Front::anywhere(raid, &mut rng), |front| (front, side));
        let mut orders = Vec::new();
        let mut spells = Vec::new();
        for &squad in &level.layout.army {
            let kind = match squad.unit {
                Unit::Troop(kind) => kind,
                Unit::Spell(kind) => {
                    spells.extend((0..squad.count).map(|_| (kind, squad.grade, Ticks::secs(rng.random_range(8..25)))));
                    continue;
                }
            };
            let wave = Wave::of(&level.rules[kind]);
            let drops = squad.count.min(MOST_DROPS);
            let start = rng.random_range(wave.start.0.0..=wave.start.1.0);
            for drop in 0..drops {
                let order =
                    front.point(wave.spread, &mut rng).map(|point| Order::Deploy(squad.part(drop, drops), point));
                orders.extend(order.map(|order| Timed { tick: Ticks(start + drop * wave.gap.0), order }));
            }
        }
        orders.sort_by_key(|it| it.tick);
        let (first, last) = orders.first().zip(orders.last()).map(|(a, b)| (a.tick, b.tick)).unwrap_or_default();
        for Timed { tick, order } in orders.into_iter().chain([Timed { tick: last, order: Order::StandDown }]) {
            raid.schedule(Timed { tick: tick - first, order }).expect("the front and the army were checked");
        }
        Self { side, spells }
    }

    /// The side that it attacks from.
    pub fn side(&self) -> MapSide {
        self.side
    }

    /// Runs one tick, first casting a spell if one would help.
    pub fn step(&mut self, raid: &mut Raid) {
        if raid.now().0.is_multiple_of(Ticks::PER_SECOND) && !raid.is_over() {
            let rules = raid.level().rules.clone();
            for (hero, _) in rules.troops().filter(|(_, rule)| rule.ability.is_some()) {
                if needs_ability(raid, hero) {
                    raid.give(Order::Ability(hero)).expect("the hero is alive and has its ability");
                }
            }
            let mut tried = Vec::new();
            self.spells.retain(|&(kind, grade, from)| {
                if raid.now() < from || tried.contains(&kind) {
                    return true;
                }
                tried.push(kind);
                let squad = Squad { unit: Unit::Spell(kind), grade, count: 1 };
                best_place(raid, kind, grade).is_none_or(|point| raid.give(Order::Deploy(squad, point)).is_err())
            });
        }
        raid.step();
    }

    /// Plays a new raid to its end.
    pub fn play(raid: &mut Raid) {
        let mut attacker = Self::new(raid);
        while !raid.is_over() {
            attacker.step(raid);
        }
    }
}

/// A stretch of places to deploy, as near to the base as is allowed.
struct Front(Vec<Point>);

impl Front {
    /// `None` if obstacles leave no way in from there.
    fn facing(raid: &Raid, side: MapSide, rng: &mut Xoshiro256PlusPlus) -> Option<Self> {
        let size = raid.level().layout.size;
        let zone = raid.ledger().zone();
        let (edge, standing): (Vec<_>, _) = (size.edge().collect(), raid.terrain().standing());
        let mean = |axis: fn(Point) -> i32| {
            standing.iter().map(|it| axis(it.body.centre)).sum::<i32>() / standing.len() as i32
        };
        let heart = Point::new(mean(|point| point.x), mean(|point| point.y));
        let Size { width, height } = size;
        let lengths = [width, height, width, height].map(|tiles| 2 * tiles);
        let middle = lengths[..side as usize].iter().sum::<i32>() + rng.random_range(0..lengths[side as usize]);
        let half = edge.len() as i32 * rng.random_range(4..=12) / 100;
        let approach = |from: Point| {
            let steps = (heart.x - from.x).abs().max((heart.y - from.y).abs()).max(1);
            let line = (0..=steps).map(|n| from.offset((heart.x - from.x) * n / steps, (heart.y - from.y) * n / steps));
            let open: Vec<_> = line.take_while(|&point| zone.allows(point)).collect();
            open.get(open.len().saturating_sub(4)).copied()
        };
        let along = (middle - half..=middle + half).map(|at| edge[at.rem_euclid(edge.len() as i32) as usize]);
        let points: Vec<_> = along.filter_map(approach).collect();
        (!points.is_empty()).then_some(Self(points))
    }

    /// A stretch round any allowed point, and the side of the map that it is nearest to.
    fn anywhere(raid: &Raid, rng: &mut Xoshiro256PlusPlus) -> (Self, MapSide) {
        let zone = raid.ledger().zone();
        let (columns, rows) = raid.level().layout.size.lattice();
        let middle = zone.points().choose(rng).unwrap_or_default();
        let margins = [middle.y, columns - 1 - middle.x, rows - 1 - middle.y, middle.x];
        let side = MapSide::ALL.into_iter().min_by_key(|&side| margins[side as usize]).unwrap_or(MapSide::Top);
        let along = |by: i32| {
            if matches!(side, MapSide::Top | MapSide::Bottom) { middle.offset(by, 0) } else { middle.offset(0, by) }
        };
        let half = rng.random_range(6..=20);
        (Self((-half..=half).map(along).filter(|&point| zone.allows(point)).collect()), side)
    }

    /// A place within `spread` percent of the front, about its middle.
    fn point(&self, spread: i32, rng: &mut Xoshiro256PlusPlus) -> Option<Point> {
        let middle = self.0.len() as i32 / 2;
        let reach = (self.0.len() as i32 - 1 - middle).max(0) * spread / 100;
        self.0.get((middle + rng.random_range(-reach..=reach)) as usize).copied()
    }
}
