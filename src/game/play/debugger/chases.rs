//! The moving fields that the debugger offers.

use crate::{
    raid::{Chase, Goal, Raid, Side},
    rules::{Ticks, TroopKind},
};

/// One for each field that a living troop follows, named after the first kind that does.
pub(super) fn in_use(raid: &Raid) -> Vec<(Chase, String)> {
    let rules = &raid.level().rules;
    let mut followers: Vec<(Chase, TroopKind, Side, Goal)> = Vec::new();
    for troop in raid.troops() {
        let Some(chase) = troop.chase(rules) else { continue };
        match followers.iter_mut().find(|(known, ..)| *known == chase) {
            Some((_, kind, ..)) => *kind = troop.troop.kind.min(*kind),
            None => followers.push((chase, troop.troop.kind, *troop.side, troop.pursuit.goal)),
        }
    }
    let name = |kind: TroopKind, side, goal| match (side, goal) {
        (Side::Defender, _) => format!("Defending {}", rules[kind].label.noun()),
        (_, Goal::Flag { at, .. }) => format!("{} to {at}", rules[kind].label.title()),
        (_, Goal::Enemies { .. }) => format!("Alerted {}", rules[kind].label.noun()),
        _ => rules[kind].label.title(),
    };
    let mut chases: Vec<_> =
        followers.into_iter().map(|(chase, kind, side, goal)| (chase, name(kind, side, goal))).collect();
    chases.sort_by(|a, b| a.1.cmp(&b.1));
    chases
}

/// Differs whenever the moving field does.
pub(super) fn version(raid: &Raid, chase: Chase, terrain_version: u64) -> u64 {
    use std::hash::BuildHasher;
    bevy::platform::hash::FixedHasher.hash_one((chase, raid.surveyed_at().unwrap_or(Ticks::NEVER), terrain_version))
}
