//! Editing the army, the roster and a building's garrison.

use bevy_egui::egui::*;

use crate::{
    level::{Garrison, Guards, MAX_SPELLS, MAX_TROOPS, Recruit, Squad},
    rules::{Grade, Rules, Unit},
};

/// The most rows of a list that are shown.
pub(super) const MOST_ROWS: usize = 100;

type Room<'a> = dyn Fn(&[Squad], Unit) -> u32 + 'a;

fn total(squads: &[Squad], is_counted: impl Fn(Unit) -> bool) -> u32 {
    squads.iter().filter(|squad| is_counted(squad.unit)).map(|squad| squad.count).sum()
}

pub(super) fn army(ui: &mut Ui, army: &mut Vec<Squad>, rules: &Rules) {
    let is_spell = |unit| matches!(unit, Unit::Spell(_));
    let room = |army: &[Squad], unit| match unit {
        Unit::Spell(_) => MAX_SPELLS.saturating_sub(total(army, is_spell)),
        Unit::Troop(kind) => {
            let room = MAX_TROOPS.saturating_sub(total(army, |it| !is_spell(it)));
            if rules[kind].ability.is_some() { room.min(u32::from(total(army, |it| it == unit) == 0)) } else { room }
        }
    };
    rows(ui, "army", army, rules, Some(&room));
    let choices = rules.unit_names().map(|(_, unit)| unit);
    recruit(ui, "Add a troop or spell", army, rules, choices, room);
}

pub(super) fn garrison(ui: &mut Ui, garrison: &mut Garrison, rules: &Rules) {
    let squad = |Guards { kind, grade, count }| Squad { unit: Unit::Troop(kind), grade, count: count.into() };
    let mut squads: Vec<_> = garrison.iter().map(squad).collect();
    let room = |squads: &[Squad], _| u32::from(Garrison::MAX_TROOPS) - total(squads, |_| true);
    rows(ui, "garrison", &mut squads, rules, Some(&room));
    if squads.len() < Garrison::MAX_ENTRIES {
        recruit(ui, "Add defenders", &mut squads, rules, rules.troops().map(|(kind, _)| Unit::Troop(kind)), room);
    }
    let guards = |Squad { unit, grade, count }| match unit {
        Unit::Troop(kind) => Some(Guards { kind, grade, count: count as u16 }),
        Unit::Spell(_) => None,
    };
    *garrison = squads.into_iter().filter_map(guards).collect();
}

pub(super) fn roster(ui: &mut Ui, roster: &mut Vec<Recruit>, rules: &Rules) {
    let mut squads: Vec<_> = roster.iter().map(|recruit| recruit.times(1)).collect();
    rows(ui, "roster", &mut squads, rules, None);
    recruit(ui, "Offer another kind", &mut squads, rules, rules.unit_names().map(|(_, unit)| unit), |_, _| 1);
    *roster = squads.into_iter().map(|Squad { unit, grade, .. }| Recruit { unit, grade }).collect();
}

/// `room` says how many more of a kind the list may hold. Without it, the list has no counts.
fn rows(ui: &mut Ui, name: &str, squads: &mut Vec<Squad>, rules: &Rules, room: Option<&Room<'_>>) {
    let mut removed = None;
    Grid::new(name).max_col_width(110.0).show(ui, |ui| {
        for index in 0..squads.len().min(MOST_ROWS) {
            let most = room.map(|room| squads[index].count + room(squads, squads[index].unit));
            let squad = &mut squads[index];
            let mut level = squad.grade.number();
            ui.label(rules[squad.unit].title());
            if let Some(most) = most {
                ui.add(DragValue::new(&mut squad.count).range(0..=most).prefix("×").speed(0.3));
            }
            ui.add(DragValue::new(&mut level).range(1..=5).prefix("level ").speed(0.03));
            squad.grade = Grade::clamped(level);
            if ui.small_button("×").on_hover_text("Remove").clicked() {
                removed = Some(index);
            }
            ui.end_row();
        }
    });
    if let Some(index) = removed {
        squads.remove(index);
    }
}

fn recruit(
    ui: &mut Ui,
    label: &str,
    squads: &mut Vec<Squad>,
    rules: &Rules,
    choices: impl Iterator<Item = Unit>,
    room: impl Fn(&[Squad], Unit) -> u32,
) {
    ComboBox::from_id_salt(label).selected_text(label).height(400.0).show_ui(ui, |ui| {
        for unit in choices {
            let count = room(squads, unit).min(if matches!(unit, Unit::Spell(_)) { 1 } else { 5 });
            if ui.add_enabled(count > 0, Button::selectable(false, rules[unit].title())).clicked() {
                squads.push(Squad { unit, grade: Grade::default(), count });
            }
        }
    });
}
