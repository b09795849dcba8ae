//! Orders: the only way in which anything outside affects a raid.

use std::{collections::HashMap, fmt};

use bevy::ecs::prelude::*;

use super::{
    Event, Now, Score, Setup, Spell, TerrainChanged, events::Journal, fields::Map, spells::Spells,
    structures::Structures, troops::Recruiter,
};
use crate::{
    lattice::{BuildingId, DeployZone, Grid, Point, Tile, WallCost},
    level::{Level, MAX_TROOPS, Squad},
    rules::{Grade, Hp, Ticks, Unit},
};

/// Something that the attacker, or the sandbox, does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    /// Deploys troops from the army, or casts spells.
    Deploy(Squad, Point),
    /// Gives up the rest of the army, so that the raid ends with its last troop.
    StandDown,
    /// Ends the raid.
    Surrender,
    /// Sandbox: like `Deploy`, from nowhere and at any point.
    Drop(Squad, Point),
    /// Sandbox: sets the cost of every wall, or with `None` gives each the cost of its level.
    SetWallCost(Option<WallCost>),
    /// Sandbox: puts up a wall tile.
    RaiseWall(Tile, Grade),
    /// Sandbox: knocks down the wall or building on a tile.
    KnockDown(Tile),
}

impl Order {
    /// Whether it is outside the rules of the game.
    pub fn is_sandbox(self) -> bool {
        !matches!(self, Self::Deploy(..) | Self::StandDown | Self::Surrender)
    }
}

/// An order, and the tick in which it is carried out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Timed {
    /// Counted from loading.
    pub tick: Ticks,
    /// What is done.
    pub order: Order,
}

/// Why an order cannot be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The point or tile is not on the map.
    OffMap,
    /// The point is in the no-deploy zone.
    Forbidden(Point),
    /// The army has only so many left.
    TooFew(u32),
    /// The sandbox has dropped as many as a raid may hold.
    TooMany,
    /// A building is on the point or tile.
    NoRoom,
    /// The raid has ended.
    Over,
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OffMap => out.write_str("that is off the map"),
            Self::Forbidden(point) => {
                write!(out, "troops may not be deployed at {point}, within a tile of a building or wall")
            }
            Self::TooFew(0) => out.write_str("the army has none of these left"),
            Self::TooFew(left) => write!(out, "the army has only {left} of these left"),
            Self::TooMany => out.write_str("this is past the limit of 1,000,000 troops or 1,000 spells"),
            Self::NoRoom => out.write_str("there is no room there"),
            Self::Over => out.write_str("the raid is over"),
        }
    }
}

/// Checks orders against a level and against each other, before any is carried out.
#[derive(Clone, Debug)]
pub struct Ledger {
    zone: DeployZone,
    unspent: HashMap<(Unit, Grade), u32>,
    /// What the sandbox may still drop: troops, then spells.
    droppable: [u32; 2],
    size: crate::lattice::Size,
}

impl Ledger {
    /// Nothing spent yet.
    pub fn new(level: &Level) -> Self {
        let mut unspent = HashMap::new();
        level
            .layout
            .army
            .iter()
            .for_each(|squad| *unspent.entry((squad.unit, squad.grade)).or_default() += squad.count);
        let (zone, size) = (level.layout.deploy_zone(&level.rules), level.layout.size);
        Self { zone, unspent, droppable: [MAX_TROOPS, crate::level::MAX_SPELLS], size }
    }

    /// Where troops may be deployed.
    pub fn zone(&self) -> &DeployZone {
        &self.zone
    }

    /// How many of a troop or spell no order has claimed.
    pub fn unspent(&self, unit: Unit, grade: Grade) -> u32 {
        self.unspent.get(&(unit, grade)).copied().unwrap_or(0)
    }

    /// Checks an order, and books what it uses.
    pub fn book(&mut self, order: Order) -> Result<(), Refusal> {
        let (stock, count, refusal) = match order {
            Order::Deploy(_, point) | Order::Drop(_, point) if !self.size.holds(point) => return Err(Refusal::OffMap),
            Order::RaiseWall(tile, _) | Order::KnockDown(tile) if !self.size.tiles().holds(tile) => {
                return Err(Refusal::OffMap);
            }
            Order::Deploy(Squad { unit: Unit::Troop(_), .. }, point) if !self.zone.allows(point) => {
                return Err(Refusal::Forbidden(point));
            }
            Order::Deploy(Squad { unit, grade, count }, _) => {
                let stock = self.unspent.entry((unit, grade)).or_default();
                let refusal = Refusal::TooFew(*stock);
                (stock, count, refusal)
            }
            Order::Drop(Squad { unit, count, .. }, _) => {
                (&mut self.droppable[usize::from(matches!(unit, Unit::Spell(_)))], count, Refusal::TooMany)
            }
            _ => return Ok(()),
        };
        *stock = stock.checked_sub(count).ok_or(refusal)?;
        Ok(())
    }
}

/// The orders to carry out in this tick, already checked.
#[derive(Resource, Default)]
pub(super) struct Due(pub Vec<Order>);

/// What the attacker still has.
#[derive(Resource, Hash)]
pub(super) struct Reserve {
    pub troops: u32,
    pub surrendered: bool,
}

/// The building or trap that covers each tile, whether or not it still stands.
#[derive(Resource)]
pub(super) struct Plots(Grid<Tile, Option<BuildingId>>);

impl Plots {
    pub fn new(level: &Level) -> Self {
        let mut plots = Grid::new(level.layout.size, None);
        level.layout.placed().for_each(|(id, placed)| plots.fill(placed.footprint(&level.rules).tiles(), Some(id)));
        Self(plots)
    }

    /// Whether the order would put a troop or wall inside a building that stands.
    pub fn obstruct(&self, order: Order, level: &Level, map: &Map) -> bool {
        match order {
            Order::Drop(Squad { unit: Unit::Troop(kind), .. }, point) => {
                !map.terrain.admits(level.rules[kind].aim.moves, point) && !map.terrain.is_wall(point)
            }
            Order::RaiseWall(tile, _) => {
                self.0.get(tile).flatten().is_some_and(|id| map.terrain.building(id).is_some())
            }
            _ => false,
        }
    }
}

pub(super) fn carry_out_orders(
    mut commands: Commands,
    (setup, now, plots): (Res<Setup>, Res<Now>, Res<Plots>),
    (mut due, mut reserve, mut score): (ResMut<Due>, ResMut<Reserve>, ResMut<Score>),
    (mut map, mut spells, mut journal): (ResMut<Map>, ResMut<Spells>, ResMut<Journal>),
    (mut recruiter, mut structures): (Recruiter, Structures),
    mut changes: MessageWriter<TerrainChanged>,
) {
    let rules = &*setup.level.rules;
    for order in due.0.drain(..) {
        if plots.obstruct(order, &setup.level, &map) {
            continue;
        }
        match order {
            Order::Deploy(Squad { unit, grade, count }, point) | Order::Drop(Squad { unit, grade, count }, point) => {
                score.started_at.get_or_insert(now.0);
                match unit {
                    Unit::Troop(kind) => {
                        reserve.troops = reserve.troops.saturating_sub(if order.is_sandbox() { 0 } else { count });
                        recruiter.deploy(&mut commands, kind, grade, point, count);
                        journal.note(Event::Deployed(point));
                    }
                    Unit::Spell(kind) => (0..count).for_each(|_| {
                        let spell = Spell { kind, grade, centre: point, cast_at: now.0 };
                        changes.write_batch(spell.bridge(true, rules, &mut map));
                        spells.0.push(spell);
                    }),
                }
            }
            Order::StandDown => reserve.troops = 0,
            Order::Surrender => reserve.surrendered = true,
            Order::SetWallCost(cost) => {
                structures.register.wall_cost = cost;
                for wall in structures.walls.iter().filter(|wall| wall.health.is_alive()) {
                    map.terrain.set_wall(wall.tile, Some(structures.register.cost_of(wall.grade, rules)));
                }
                changes.write(TerrainChanged::WallCostSet);
            }
            Order::RaiseWall(tile, grade) => {
                structures.register.raise_wall(&mut commands, &mut map, rules, tile, grade);
                changes.write(TerrainChanged::WallRaised(tile));
            }
            Order::KnockDown(tile) => {
                let overwhelming = Hp(i64::from(u32::MAX));
                structures.hurt_wall(tile, overwhelming);
                plots.0[tile].into_iter().for_each(|id| structures.hurt_building(id, overwhelming));
            }
        }
    }
}
