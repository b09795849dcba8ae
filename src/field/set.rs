//! The fields of one map, each shared by all the troops that want the same thing.

use super::{Field, Lookup, TieBreak, lookup::Ring};
use crate::lattice::{Class, Costs, Moves, Point, Reach, Region, Regions, Standing, Terrain};

/// What a troop goes for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Prefers {
    /// The nearest building.
    Any,
    /// The nearest of a class, while one stands.
    Class(Class),
    /// The wall that shuts it off from buildings, which it blows up.
    Walls,
}

/// All that decides which field a troop follows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Aim {
    /// What it goes for.
    pub prefers: Prefers,
    /// How far it strikes.
    pub reach: Reach,
    /// How it gets there.
    pub moves: Moves,
}

/// What a field leads to, once its preference has met the terrain.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Targets {
    /// Every building.
    Any,
    /// The buildings of one class.
    Class(Class),
    /// The buildings outside a region.
    Outside(Region),
    /// Every wall.
    Walls,
}

impl Targets {
    #[inline]
    pub(super) fn include(self, building: &Standing, regions: &Regions) -> bool {
        match self {
            Self::Any => true,
            Self::Class(class) => building.class == class,
            Self::Outside(region) => regions.at(building.body.centre) != region,
            Self::Walls => false,
        }
    }
}

#[derive(Clone)]
struct Built {
    field: Field,
    targets: Targets,
}

/// The fields of one aim: one, or for wall breakers one for each region asked about.
#[derive(Clone)]
struct Family {
    aim: Aim,
    ring: Ring,
    /// Kept when they go stale, for their memory.
    built: Vec<Built>,
    /// How many of `built`, from the first, are up to date.
    fresh: usize,
    /// The place of each region's field among those.
    by_region: Vec<Option<u32>>,
}

impl Family {
    fn invalidate(&mut self) {
        self.fresh = 0;
        self.by_region.clear();
    }
}

/// Builds each field when it is first asked for, and again only after [`invalidate`](Self::invalidate).
///
/// It serves one terrain, and takes its size from it.
#[derive(Clone, Default)]
pub struct FieldSet {
    families: Vec<Family>,
    regions: Regions,
    regions_are_fresh: bool,
    breaker_costs: Option<Costs>,
    rebuilds: u64,
}

impl FieldSet {
    /// Notes that the terrain has changed.
    pub fn invalidate(&mut self) {
        self.invalidate_walls();
        self.invalidate_buildings();
    }

    /// Notes that only buildings have changed, which leaves the regions as they are.
    pub fn invalidate_buildings(&mut self) {
        self.families.iter_mut().for_each(Family::invalidate);
    }

    /// Notes that only walls have changed, which troops that jump or fly do not mind.
    pub fn invalidate_walls(&mut self) {
        self.regions_are_fresh = false;
        self.families.iter_mut().filter(|it| it.aim.moves == Moves::Walks).for_each(Family::invalidate);
    }

    /// Has one aim's fields built again when they are next asked for, so that a caller can time it.
    pub fn invalidate_aim(&mut self, aim: Aim) {
        self.families.iter_mut().filter(|it| it.aim == aim).for_each(Family::invalidate);
    }

    /// How many fields have been built so far.
    pub fn rebuilds(&self) -> u64 {
        self.rebuilds
    }

    /// The terrain's regions.
    pub fn regions(&mut self, terrain: &Terrain) -> &Regions {
        if !std::mem::replace(&mut self.regions_are_fresh, true) {
            self.regions.refresh(terrain);
        }
        &self.regions
    }

    /// The field that a troop with this aim follows from a point on the map. Only wall breakers mind where.
    #[inline(always)]
    pub fn lookup<'a>(&'a mut self, terrain: &'a Terrain, aim: Aim, from: Point, ties: TieBreak) -> Lookup<'a> {
        let region = if aim.prefers == Prefers::Walls { self.regions(terrain).at(from) } else { Region::BORDER };
        let family = self.families.iter().position(|family| family.aim == aim).unwrap_or_else(|| self.add(aim));
        let member = self.families[family].by_region.get(region.0 as usize).copied().flatten();
        let member = member.map_or_else(|| self.build(terrain, family, region), |it| it as usize);
        let Family { ring, built, .. } = &self.families[family];
        let Built { field, targets } = &built[member];
        Lookup { terrain, field, aim, targets: *targets, regions: &self.regions, ring, ties }
    }

    #[cold]
    fn add(&mut self, aim: Aim) -> usize {
        self.families.push(Family {
            aim,
            ring: Ring::new(aim.reach),
            built: Vec::new(),
            fresh: 0,
            by_region: Vec::new(),
        });
        self.families.len() - 1
    }

    #[inline(never)]
    fn build(&mut self, terrain: &Terrain, family: usize, region: Region) -> usize {
        let (Family { aim, built, fresh, by_region, .. }, regions) = (&mut self.families[family], &self.regions);
        let any_stands = |targets: Targets| terrain.standing().iter().any(|it| targets.include(it, regions));
        let targets = match aim.prefers {
            Prefers::Class(class) if any_stands(Targets::Class(class)) => Targets::Class(class),
            Prefers::Walls if any_stands(Targets::Outside(region)) => Targets::Outside(region),
            Prefers::Walls if any_stands(Targets::Any) && terrain.wall_points().next().is_some() => Targets::Walls,
            _ => Targets::Any,
        };
        let member = std::mem::replace(fresh, *fresh + 1);
        by_region.resize(by_region.len().max(region.0 as usize + 1), None);
        by_region[region.0 as usize] = Some(member as u32);
        if member == built.len() {
            built.push(Built { field: Field::new(terrain.size(), aim.reach), targets });
        }
        built[member].targets = targets;
        let field = &mut built[member].field;
        let bodies = terrain.standing().iter().filter(|it| targets.include(it, regions)).map(|it| it.body);
        match targets {
            // The nearest wall is wanted, not the cheapest, so walls cost nothing here.
            Targets::Walls => field.rebuild_to_points(terrain.costs(Moves::Jumps), terrain.wall_points()),
            Targets::Outside(_) => {
                let costs = self.breaker_costs.get_or_insert_with(|| Costs::open(terrain.size()));
                costs.copy_from(terrain.costs(Moves::Walks));
                let useless = terrain.wall_points().filter(|&wall| regions.surrounds(region, wall));
                useless.for_each(|wall| costs.set(wall, None));
                field.rebuild(costs, bodies);
            }
            Targets::Any | Targets::Class(_) => field.rebuild(terrain.costs(aim.moves), bodies),
        }
        self.rebuilds += 1;
        member
    }
}
