//! A fingerprint of what can be observed of a raid, the same on every platform and however the state is stored.
//!
//! Each thing is a [`Fact`] followed by whole numbers. The hash is the sum of the things' XXH3 hashes, so their order
//! does not matter, and a new kind of thing changes only the hashes of raids that have one.

use std::fmt;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{Cause, Raid, Side, TrapState};

/// Equal for two raids that look the same.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct StateHash(pub u64);

/// Saved replays depend on these numbers.
#[derive(Clone, Copy)]
enum Fact {
    Raid = 1,
    Troop = 2,
    Building = 3,
    Wall = 4,
    Trap = 5,
    Shot = 6,
    Spell = 7,
    Defender = 8,
    Frozen = 9,
}

impl StateHash {
    fn add<const N: usize>(&mut self, fact: Fact, numbers: [i64; N]) {
        self.0 = self.0.wrapping_add(xxh3_64_with_seed(numbers.map(i64::to_le_bytes).as_flattened(), fact as u64));
    }

    pub(super) fn of(raid: &Raid) -> Self {
        let mut hash = Self::default();
        let wall_cost = raid.wall_cost().map_or(0, |cost| cost.get().into());
        hash.add(
            Fact::Raid,
            [raid.now().0.into(), raid.is_over().into(), raid.strength_in_reserve().into(), wall_cost],
        );
        for it in raid.troops() {
            let at = it.spot();
            let kind = it.troop.kind.index() as i64;
            let grade = it.troop.grade.number().into();
            if it.condition.is_frozen(raid.now()) {
                hash.add(Fact::Frozen, [!i64::from(it.troop.id.0)]);
            }
            let fact = if *it.side == Side::Attacker { Fact::Troop } else { Fact::Defender };
            hash.add(fact, [it.troop.id.0.into(), kind, grade, at.x.into(), at.y.into(), it.health.left.0]);
        }
        for building in raid.buildings() {
            hash.add(Fact::Building, [building.id.0.into(), building.health.left.0]);
            if building.is_frozen {
                hash.add(Fact::Frozen, [building.id.0.into()]);
            }
        }
        for wall in raid.walls() {
            hash.add(
                Fact::Wall,
                [wall.tile.x.into(), wall.tile.y.into(), wall.grade.number().into(), wall.health.left.0],
            );
        }
        for trap in raid.traps() {
            let stage = match trap.state {
                TrapState::Hidden => 0,
                TrapState::Lit(_) => 1,
                TrapState::Spent(_) => 2,
            };
            hash.add(Fact::Trap, [trap.id.0.into(), stage]);
        }
        for shot in raid.shots() {
            let source = match shot.by {
                Cause::Building(id) => id.0.into(),
                Cause::Troop(troop) => !i64::from(troop.id.0),
                Cause::Spell(..) | Cause::Sandbox => 0,
            };
            hash.add(Fact::Shot, [source, shot.to.x.into(), shot.to.y.into(), shot.lands_at.0.into()]);
        }
        for spell in raid.spells() {
            let at = spell.centre;
            let kind = spell.kind.index() as i64;
            hash.add(
                Fact::Spell,
                [kind, spell.grade.number().into(), at.x.into(), at.y.into(), spell.cast_at.0.into()],
            );
        }
        hash
    }
}

impl fmt::Display for StateHash {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{:016x}", self.0)
    }
}
