//! Choosing the army, on a level with `housing`.

use std::sync::Arc;

use rand::{Rng, RngExt, seq::IndexedRandom};

use crate::{
    level::{Layout, Level, Squad},
    rules::Unit,
};

/// The level with as many of every choice as would fit alone, so that one raid can try any army. It is for the search only.
pub(super) fn with_every_army(level: &Arc<Level>) -> Arc<Level> {
    if level.layout.housing.is_none() {
        return level.clone();
    }
    let most = |card: Squad| Squad { count: level.layout.room_for(card.unit, &[], &level.rules), ..card };
    let army = level.layout.choices().into_iter().map(most).collect();
    Arc::new(Level { layout: Layout { army, ..level.layout.clone() }, ..Level::clone(level) })
}

/// A few kinds of troop in random shares, and perhaps some spells. `level` is [`with_every_army`].
pub(super) fn random_army(level: &Level, rng: &mut impl Rng) -> Vec<Squad> {
    let Level { layout, rules, .. } = level;
    let (troops, spells): (Vec<_>, Vec<_>) =
        layout.cards().into_iter().partition(|it| matches!(it.unit, Unit::Troop(_)));
    let mut army = Vec::new();
    let mut take = |card: Squad, share: f64| {
        let room = layout.room_for(card.unit, &army, rules);
        Squad { count: ((f64::from(room) * share).round() as u32).max(1).min(room), ..card }.join(&mut army);
    };
    let spell_kinds = rng.random_range(0..=2);
    for card in spells.sample(rng, spell_kinds).copied().collect::<Vec<_>>() {
        take(card, rng.random_range(0.0..0.2));
    }
    let kinds = rng.random_range(1..=4);
    let chosen: Vec<_> = troops.sample(rng, kinds).copied().collect();
    for (nth, &card) in chosen.iter().enumerate() {
        take(card, (rng.random_range(0.4..1.4) / (chosen.len() - nth) as f64).min(1.0));
    }
    chosen.into_iter().filter(|card| rules.does_damage(card.unit)).for_each(|card| take(card, 1.0));
    army.retain(|card| card.count > 0);
    army
}
