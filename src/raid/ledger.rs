//! Checks orders against a level and against each other, before any is carried out.

use std::{fmt, sync::Arc};

use super::Order;
use crate::{
    lattice::{Ban, DeployZone, Point, Size},
    level::{Level, MAX_SPELLS, MAX_TROOPS, Squad},
    rules::{Grade, TroopKind, Unit},
};

/// Why an order cannot be given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Refusal {
    /// The point or tile is not on the map.
    OffMap,
    /// The point is in the no-deploy zone.
    Forbidden(Point, Ban),
    /// The army has only so many left.
    TooFew(u32),
    /// The sandbox has dropped as many as a raid may hold.
    TooMany,
    /// A building or an obstacle is on the point or tile.
    NoRoom,
    /// The kind is no hero, or its ability has been used.
    NoAbility,
    /// The hero has not been deployed, or has fallen.
    NoHero,
    /// Whoever runs the raid allows no sandbox order.
    NoSandbox,
    Over,
}

impl fmt::Display for Refusal {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::OffMap => out.write_str("that is off the map"),
            Self::Forbidden(point, ban) => {
                let reason = match ban {
                    Ban::NearBase => "within a tile of a building or wall",
                    Ban::OnObstacle => "on rock or water",
                    Ban::OutsideBoxes => "outside the level's deployment zones",
                };
                write!(out, "troops may not be deployed at {point}, {reason}")
            }
            Self::TooFew(0) => out.write_str("the army has none of these left"),
            Self::TooFew(left) => write!(out, "the army has only {left} of these left"),
            Self::TooMany => out.write_str("this is past the limit of 1,000,000 troops or 1,000 spells"),
            Self::NoRoom => out.write_str("there is no room there"),
            Self::NoAbility => out.write_str("a hero's ability can be used only once"),
            Self::NoHero => out.write_str("the hero is not in the raid"),
            Self::NoSandbox => out.write_str("this raid is played for keeps, so the sandbox is closed"),
            Self::Over => out.write_str("the raid is over"),
        }
    }
}

/// What is left of the army once every order is counted, and where it may go.
#[derive(Clone, Debug)]
pub struct Ledger {
    size: Size,
    zone: Arc<DeployZone>,
    /// One for each kind and level in the army, in the army's order.
    unspent: Vec<Squad>,
    /// What the sandbox may still drop.
    droppable_troops: u32,
    droppable_spells: u32,
    /// The heroes whose abilities no order has claimed.
    abilities: Vec<TroopKind>,
}

impl Ledger {
    /// Nothing spent yet.
    pub fn new(level: &Level) -> Self {
        Self {
            size: level.layout.size,
            zone: Arc::new(level.layout.deploy_zone(&level.rules)),
            unspent: level.layout.cards(),
            droppable_troops: MAX_TROOPS,
            droppable_spells: MAX_SPELLS,
            abilities: level.rules.troops().filter(|(_, rule)| rule.ability.is_some()).map(|(kind, _)| kind).collect(),
        }
    }

    /// Where troops may be deployed.
    pub fn zone(&self) -> &DeployZone {
        &self.zone
    }

    /// How many of a troop or spell no order has claimed.
    pub fn unspent(&self, unit: Unit, grade: Grade) -> u32 {
        self.unspent.iter().find(|it| it.unit == unit && it.grade == grade).map_or(0, |it| it.count)
    }

    /// Adds to the army.
    pub(crate) fn enlist(&mut self, squad: Squad) {
        squad.join(&mut self.unspent);
    }

    /// Whether a hero's ability is still to be used.
    pub fn has_ability(&self, hero: TroopKind) -> bool {
        self.abilities.contains(&hero)
    }

    /// Checks an order, and books what it uses.
    pub fn book(&mut self, order: Order) -> Result<(), Refusal> {
        let take = |stock: &mut u32, count: u32, refusal: Refusal| {
            *stock = stock.checked_sub(count).ok_or(refusal)?;
            Ok(())
        };
        match order {
            Order::Deploy(_, point) | Order::Drop(_, point) if !self.size.holds(point) => Err(Refusal::OffMap),
            Order::RaiseWall(tile, _) | Order::KnockDown(tile) if !self.size.tiles().holds(tile) => {
                Err(Refusal::OffMap)
            }
            Order::Deploy(Squad { unit: Unit::Troop(_), .. }, point) if let Some(ban) = self.zone.ban_at(point) => {
                Err(Refusal::Forbidden(point, ban))
            }
            Order::Deploy(Squad { unit, grade, count }, _) => {
                let refusal = Refusal::TooFew(self.unspent(unit, grade));
                let card = self.unspent.iter_mut().find(|it| it.unit == unit && it.grade == grade);
                take(card.map_or(&mut 0, |card| &mut card.count), count, refusal)
            }
            Order::Drop(Squad { unit: Unit::Troop(_), count, .. }, _) => {
                take(&mut self.droppable_troops, count, Refusal::TooMany)
            }
            Order::Drop(Squad { count, .. }, _) => take(&mut self.droppable_spells, count, Refusal::TooMany),
            Order::Ability(hero) if !self.has_ability(hero) => Err(Refusal::NoAbility),
            Order::Ability(hero) => {
                self.abilities.retain(|&other| other != hero);
                Ok(())
            }
            _ => Ok(()),
        }
    }
}
