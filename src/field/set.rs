//! The fields of one map, each shared by all the troops that want the same thing.

use std::sync::{
    Mutex,
    atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
};

use super::{
    Aim, Field, Lookup, Prefers, Targets, TerrainChanged, TieBreak, breakers::Enclosure, change::Upkeep,
    distances::Difference, lazy::Lazy, lookup::Ring,
};
use crate::lattice::{Costs, Point, Regions, Terrain};

/// After more changes than this, starting afresh is quicker than repairing.
const MOST_DIFFERENCES: usize = 12;
/// On a map with more tiles than this, breakers' fields are kept only round their regions.
const MOST_TILES_FOR_WHOLE_FIELDS: i32 = 64 * 64;

/// An aim's place in the [`FieldSet`] that gave it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct AimId(usize);

struct Built {
    field: Field,
    targets: Targets,
    /// What has changed since it was built.
    differences: Vec<Difference>,
    is_beyond_repair: bool,
}

impl Built {
    fn of(field: Field, targets: Targets) -> Box<Self> {
        Box::new(Self { field, targets, differences: Vec::new(), is_beyond_repair: true })
    }
}

/// A breaker's fields in one region.
#[derive(Default)]
struct Regional {
    whole: Lazy<Built>,
    nearby: Lazy<Nearby>,
}

/// A field that is right in one region and on its walls.
enum Nearby {
    Plain(Targets),
    Own(Box<Field>, Targets),
}

/// The fields of one aim.
struct Family {
    aim: Aim,
    ring: Ring,
    /// For breakers, the field to any building.
    plain: Lazy<Built>,
    /// Whether `plain` has been read since the last refresh.
    was_read: AtomicBool,
    by_region: Lazy<Vec<Regional>>,
}

/// Builds each field when it is first asked for, and brings it up to date only after it is told of a change.
///
/// It serves one terrain, and takes its size from it. Reading needs only `&`, from any number of threads.
#[derive(Default)]
pub struct FieldSet {
    families: boxcar::Vec<Family>,
    regions: Lazy<Regions>,
    breaker_costs: Mutex<Option<Costs>>,
    rebuilds: AtomicU64,
}

impl FieldSet {
    /// Notes that the terrain has changed in any way.
    pub fn invalidate(&mut self) {
        self.note(TerrainChanged::Replaced);
    }

    /// Notes one change. Fields that it cannot affect stay as they are, and most others need only be repaired.
    pub fn note(&mut self, change: TerrainChanged) {
        if change.touches_walls() {
            self.regions.expire();
        }
        for index in 0..self.families.count() {
            let Some(family) = self.families.get_mut(index) else { continue };
            family.by_region.expire();
            let Some(targets) = family.plain.peek().map(|built| built.targets) else { continue };
            let upkeep = change.upkeep(family.aim.moves, targets);
            if let Upkeep::None = upkeep {
                continue;
            }
            let Some(built) = family.plain.expire() else { continue };
            match upkeep {
                Upkeep::Repair(it) if built.differences.len() < MOST_DIFFERENCES => built.differences.push(it),
                _ => built.is_beyond_repair = true,
            }
        }
    }

    /// Brings up to date each field that was read since this was last called. Any other waits until it is.
    pub fn refresh(&self, terrain: &Terrain) {
        for (_, family) in self.families.iter() {
            if family.was_read.load(Relaxed) {
                self.plain(terrain, family);
                family.was_read.store(false, Relaxed);
            }
        }
    }

    /// How many fields have been built or repaired so far.
    pub fn rebuilds(&self) -> u64 {
        self.rebuilds.load(Relaxed)
    }

    pub fn regions(&self, terrain: &Terrain) -> &Regions {
        self.regions.get(|stale| {
            let mut regions = stale.unwrap_or_default();
            regions.refresh(terrain);
            regions
        })
    }

    /// What [`lookup_nearby`](Self::lookup_nearby) knows an aim by.
    pub fn id_of(&self, aim: Aim) -> AimId {
        let known = self.families.iter().find(|(_, family)| family.aim == aim).map(|(index, _)| index);
        AimId(known.unwrap_or_else(|| {
            let ring = Ring::new(aim.reach);
            self.families.push(Family {
                aim,
                ring,
                plain: Lazy::default(),
                was_read: false.into(),
                by_region: Lazy::default(),
            })
        }))
    }

    /// The field that a troop with this aim follows from a point on the map. Only wall breakers mind where.
    pub fn lookup<'a>(&'a self, terrain: &'a Terrain, aim: Aim, from: Point, ties: TieBreak) -> Lookup<'a> {
        self.find(terrain, self.id_of(aim), from, ties, true)
    }

    /// Like [`lookup`](Self::lookup), for moving a troop on from that point. On a large map, a breaker's field then
    /// has values only in its region and on the walls of that, so that thousands of them fit in memory.
    #[inline(always)]
    pub fn lookup_nearby<'a>(&'a self, terrain: &'a Terrain, id: AimId, from: Point, ties: TieBreak) -> Lookup<'a> {
        let id = if terrain.lands().is_some() { self.settled_for(terrain, id, from) } else { id };
        self.find(terrain, id, from, ties, false)
    }

    /// The aim that a troop has at a point. Where obstacles cut it off from all that it prefers, it takes any building.
    pub fn aim_at(&self, terrain: &Terrain, aim: Aim, from: Point) -> Aim {
        self.families[self.settled_for(terrain, self.id_of(aim), from).0].aim
    }

    #[inline(never)]
    fn settled_for(&self, terrain: &Terrain, id: AimId, from: Point) -> AimId {
        let aim = self.families[id.0].aim;
        let is_cut_off = aim.prefers != Prefers::Any
            && terrain.lands().is_some()
            && terrain.admits(aim.moves, from)
            && self.find(terrain, id, from, TieBreak::default(), false).field.distance(from).is_none();
        if is_cut_off { self.id_of(Aim { prefers: Prefers::Any, ..aim }) } else { id }
    }

    #[inline(always)]
    fn find<'a>(&'a self, terrain: &'a Terrain, id: AimId, from: Point, ties: TieBreak, is_whole: bool) -> Lookup<'a> {
        let family = &self.families[id.0];
        let Family { aim, ref ring, .. } = *family;
        let (field, targets, regions) = if aim.seeks_walls() {
            let regions = self.regions(terrain);
            let enclosure = Enclosure { terrain, regions, region: regions.at(from), aim };
            let (field, targets) = self.regional(enclosure, family, is_whole);
            (field, targets, Some(regions))
        } else {
            family.was_read.store(true, Relaxed);
            let built = self.plain(terrain, family);
            (&built.field, built.targets, None)
        };
        Lookup { terrain, field, aim, targets, regions, ring, ties }
    }

    #[inline(always)]
    fn plain<'a>(&self, terrain: &Terrain, family: &'a Family) -> &'a Built {
        family.plain.get(|stale| self.update_plain(terrain, family.aim, stale))
    }

    fn update_plain(&self, terrain: &Terrain, aim: Aim, stale: Option<Box<Built>>) -> Box<Built> {
        let targets = match aim.prefers {
            Prefers::Class(class) if terrain.standing().iter().any(|it| it.class == class) => Targets::Class(class),
            _ => Targets::Any,
        };
        let mut built = stale.unwrap_or_else(|| Built::of(Field::new(terrain.size(), aim.reach), targets));
        let bodies = terrain.standing().iter().filter(|it| targets.include(it, None)).map(|it| it.body);
        if built.is_beyond_repair || built.targets != targets {
            built.field.rebuild(terrain.costs(aim.moves), bodies);
        } else {
            built.field.repair(terrain.costs(aim.moves), bodies, &built.differences);
        }
        built.targets = targets;
        built.differences.clear();
        built.is_beyond_repair = false;
        self.rebuilds.fetch_add(1, Relaxed);
        built
    }

    fn regional<'a>(&self, enclosure: Enclosure, family: &'a Family, is_whole: bool) -> (&'a Field, Targets) {
        let Enclosure { terrain, regions, region, aim } = enclosure;
        let by_region = family.by_region.get(|stale| {
            let mut by_region = stale.unwrap_or_default();
            by_region.resize_with(regions.count(), Regional::default);
            for Regional { whole, nearby } in by_region.iter_mut() {
                whole.expire();
                nearby.expire();
            }
            by_region
        });
        let Regional { whole, nearby } = &by_region[region.0 as usize];
        let size = terrain.size();
        if !is_whole && size.width * size.height > MOST_TILES_FOR_WHOLE_FIELDS {
            let plain = &self.plain(terrain, family).field;
            return match nearby.get(|_| Box::new(self.build_nearby(enclosure, plain))) {
                Nearby::Plain(targets) => (plain, *targets),
                Nearby::Own(field, targets) => (field, *targets),
            };
        }
        let built = whole.get(|stale| {
            let mut built = stale.unwrap_or_else(|| Built::of(Field::new(size, aim.reach), Targets::Any));
            built.targets = enclosure.targets();
            self.rebuild_whole(enclosure, &mut built.field, built.targets);
            built
        });
        (&built.field, built.targets)
    }

    fn rebuild_whole(&self, enclosure: Enclosure, field: &mut Field, targets: Targets) {
        let mut costs = self.breaker_costs.lock().expect("no holder of the lock panics");
        enclosure.rebuild(field, targets, costs.get_or_insert_with(|| Costs::open(field.size())));
        self.rebuilds.fetch_add(1, Relaxed);
    }

    fn build_nearby(&self, enclosure: Enclosure, plain: &Field) -> Nearby {
        let field = match enclosure.targets() {
            Targets::Any => return Nearby::Plain(Targets::Any),
            targets @ Targets::Outside(_) if enclosure.is_bare() => return Nearby::Plain(targets),
            Targets::Outside(_) => enclosure.nearby(plain),
            // Only one region can hold every building.
            targets => {
                let mut field = Field::new(plain.size(), enclosure.aim.reach);
                self.rebuild_whole(enclosure, &mut field, targets);
                field
            }
        };
        Nearby::Own(Box::new(field), enclosure.targets())
    }
}
