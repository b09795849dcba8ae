//! What hovering over a card tells. It is all worked out from the rules.

use bevy_egui::egui::{RichText, Ui};

use crate::{
    field::Prefers,
    game::hud::theme,
    lattice::{Class, Moves},
    level::Squad,
    rules::{Effect, Grade, Rules, SpellRule, TroopRule, Unit},
};

pub fn describe_card(ui: &mut Ui, Squad { unit, grade, .. }: Squad, rules: &Rules) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.label(RichText::new(format!("{}, level {grade}", rules[unit].title())).size(15.0).color(theme::GOLD));
    ui.weak(format!("{} housing each", rules.housing(unit)));
    match unit {
        Unit::Troop(kind) => {
            troop(ui, &rules[kind], grade);
            if let Some(ability) = rules[kind].ability {
                theme::section(ui, "Ability: click its card again, once");
                spell(ui, &rules[ability], grade);
            }
        }
        Unit::Spell(kind) => spell(ui, &rules[kind], grade),
    }
}

fn troop(ui: &mut Ui, rule: &TroopRule, grade: Grade) {
    ui.label(match rule.aim.prefers {
        _ if rule.weapon.heals() => "Follows hurt ground troops and heals them",
        Prefers::Any => "Goes for the nearest building, and fights defenders",
        Prefers::Class(Class::Defense) => "Goes for defences first",
        Prefers::Class(Class::Resource) => "Goes for resources first",
        Prefers::Class(Class::Other) => "Goes for halls, huts and camps first",
        Prefers::Walls | Prefers::WallsOrDetours(_) => "Blows up a wall that is in the way",
    });
    match rule.aim.moves {
        Moves::Walks if rule.weapon.shot.is_some() && rule.aim.reach.points() > 1 => _ = ui.label("Shoots over walls"),
        Moves::Walks => {}
        Moves::Jumps => _ = ui.label("Jumps over walls"),
        Moves::Flies => _ = ui.label("Flies over everything"),
    }
    let rate = rule.weapon.damage_a_second(grade);
    let work = match rule.weapon.effects[..] {
        [Effect::Mend { amount, .. }] => {
            format!(", heals {:.0} a second", amount[grade].points() / rule.weapon.interval.seconds())
        }
        _ if rate > 0.0 => format!(", {rate:.0} damage a second"),
        _ => String::new(),
    };
    ui.weak(format!("{:.0} hit points{work}", rule.hit_points[grade].points()));
}

fn spell(ui: &mut Ui, rule: &SpellRule, grade: Grade) {
    for effect in rule.impact.iter().chain(&rule.effects) {
        ui.label(match effect {
            Effect::Damage(damage) => format!("Deals {:.0} damage to buildings and defenders", damage[grade].points()),
            Effect::Freeze(_) => "Stops defences and defenders".into(),
            Effect::BridgeWalls => "Lets troops cross walls".into(),
            Effect::Rally => "Calls the troops in its circle to its flag".into(),
            Effect::Haste(_) => "Makes troops faster".into(),
            Effect::Might(_) => "Makes troops hit harder".into(),
            Effect::Heal(_) => "Heals troops".into(),
            Effect::Demolish(_) | Effect::SelfDestruct | Effect::Throw(_) | Effect::Mend { .. } => continue,
        });
    }
    if !rule.effects.is_empty() || !rule.does_damage() {
        ui.weak(format!("Lasts {} seconds, within {} tiles", rule.duration[grade].seconds(), rule.radius.tiles()));
    }
}
