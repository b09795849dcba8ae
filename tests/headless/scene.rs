//! A small raid to watch: a level, some orders, and what each troop was seen to do.

use std::{collections::BTreeSet, sync::Arc};

use flowraid::{
    lattice::{BuildingId, Point, Tile},
    level::{Level, Squad},
    raid::{Activity, Event, Order, Raid, Timed, TroopId, TroopView},
    rules::{Grade, Rules, Ticks},
    source::Source,
};

#[derive(Clone, Copy, Debug)]
pub struct Seen {
    pub tick: u32,
    pub troop: u32,
    pub point: Point,
    pub activity: Activity,
}

pub struct Scene {
    pub raid: Raid,
    pub seen: Vec<Seen>,
    pub events: Vec<(u32, Event)>,
}

/// The built-in rules with some text replaced.
pub fn rules_with(old: &str, new: &str) -> Arc<Rules> {
    let text = Rules::built_in().source.text().to_owned();
    assert!(text.contains(old), "the rules no longer say {old}");
    Rules::parse(&Source::new("rules.ron", &text.replacen(old, new, 1))).unwrap()
}

impl Scene {
    /// `buildings` are kinds with tiles, at level 5, and `walls` the inside of the level's list.
    pub fn new(buildings: &[(&str, i32, i32)], walls: &str) -> Self {
        Self::seeded(buildings, walls, 0, &Rules::built_in())
    }

    pub fn seeded(buildings: &[(&str, i32, i32)], walls: &str, seed: u64, rules: &Arc<Rules>) -> Self {
        let buildings: String =
            buildings.iter().map(|(kind, x, y)| format!("(kind: {kind:?}, at: ({x}, {y}), level: 5),")).collect();
        let text = format!("(buildings: [{buildings}], walls: [{walls}])");
        Self::on(Arc::new(Level::parse(&Source::new("scene.ron", &text), rules).unwrap()), seed)
    }

    pub fn on(level: Arc<Level>, seed: u64) -> Self {
        let mut raid = Raid::recorded(level, seed).unwrap();
        raid.follow_troops(true);
        Self { raid, seen: Vec::new(), events: Vec::new() }
    }

    pub fn squad(&self, kind: &str, level: i32, count: u32) -> Squad {
        let unit = self.raid.level().rules.unit_names().find(|(name, _)| *name == kind).unwrap().1;
        Squad { unit, grade: Grade::clamped(level), count }
    }

    /// Drops level-1 troops or spells now, whatever the army holds.
    pub fn drop(self, count: u32, kind: &str, x: i32, y: i32) -> Self {
        self.drop_at(0.0, count, kind, 1, x, y)
    }

    pub fn drop_at(mut self, seconds: f64, count: u32, kind: &str, level: i32, x: i32, y: i32) -> Self {
        let order = Order::Drop(self.squad(kind, level, count), Point::new(x, y));
        self.raid.schedule(Timed { tick: Ticks::from_seconds(seconds), order }).unwrap();
        self
    }

    pub fn order(mut self, order: Order) -> Self {
        self.raid.give(order).unwrap();
        self
    }

    pub fn step(&mut self) {
        let tick = self.raid.now().0;
        self.raid.step();
        for &event in self.raid.events() {
            match event {
                Event::Decided { troop, point, activity, .. } => {
                    self.seen.push(Seen { tick, troop: troop.id.0, point, activity })
                }
                _ => self.events.push((tick, event)),
            }
        }
    }

    pub fn run(mut self, seconds: f64) -> Self {
        (0..Ticks::from_seconds(seconds).0).for_each(|_| self.step());
        self
    }

    /// Runs until something is so, which must be before the raid is over.
    #[track_caller]
    pub fn until(mut self, is_so: impl Fn(&Self) -> bool) -> Self {
        while !is_so(&self) {
            assert!(!self.raid.is_over(), "the raid ended first");
            self.step();
        }
        self
    }

    /// Runs until every troop dropped so far attacks something.
    #[track_caller]
    pub fn until_all_strike(self) -> Self {
        self.until(|it| !it.seen.is_empty() && it.raid.troops().all(|troop| troop.task.is_striking()))
    }

    pub fn troop(&self, id: u32) -> Option<TroopView<'_>> {
        self.raid.troop(TroopId(id))
    }

    /// The hit points that a building has lost.
    pub fn damage(&self, building: u32) -> f64 {
        let health = self.raid.building(BuildingId(building)).unwrap().health;
        health.full.points() - health.left.points()
    }

    /// The hit points that a living troop has lost.
    pub fn wounds(&self, id: u32) -> f64 {
        let health = self.troop(id).unwrap().health;
        health.full.points() - health.left.points()
    }

    /// The points that a troop has been on, in order.
    pub fn path(&self, troop: u32) -> Vec<Point> {
        let mut points: Vec<_> = self.seen.iter().filter(|it| it.troop == troop).map(|it| it.point).collect();
        points.dedup();
        points
    }

    pub fn walls_attacked(&self) -> BTreeSet<Tile> {
        self.seen
            .iter()
            .filter_map(|it| if let Activity::AttackWall(tile) = it.activity { Some(tile) } else { None })
            .collect()
    }

    /// The buildings that a troop has attacked, in order.
    pub fn targets(&self, troop: u32) -> Vec<u32> {
        let own = self.seen.iter().filter(|it| it.troop == troop);
        own.filter_map(|it| if let Activity::Attack(id) = it.activity { Some(id.0) } else { None }).collect()
    }
}
