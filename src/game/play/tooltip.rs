//! What hovering over a building tells.

use bevy_egui::egui::*;

use crate::{
    game::{
        hud::theme,
        scene::{Stage, draw_ranges},
    },
    lattice::{BuildingId, Ground},
    level::Guards,
    raid::Raid,
    rules::Hits,
};

/// The standing building whose footprint or lower walls are under the pointer.
pub(super) fn building_at(raid: &Raid, stage: &Stage, pointer: Pos2) -> Option<BuildingId> {
    let heights: &[f32] = if stage.view.flat { &[0.0] } else { &[90.0, 45.0, 0.0] };
    heights.iter().find_map(|height| {
        match raid.terrain().ground(stage.view.place(pointer + vec2(0.0, height * stage.view.scale)).point()) {
            Ground::Body(id) if !raid.ledger().zone().allows(stage.view.place(pointer).point()) => Some(id),
            _ => None,
        }
    })
}

/// A building's range, and its name and figures in a corner, where they cover no fight.
pub(super) fn describe(stage: &Stage, raid: &Raid, id: BuildingId) {
    let Some(building) = raid.building(id) else { return };
    let placed = building.placed;
    let rules = &raid.level().rules;
    let rule = &rules[placed.kind];
    let footprint = placed.footprint(rules);
    stage.tiles(footprint.tiles(), Color32::TRANSPARENT, (2.0, Color32::WHITE));
    draw_ranges(stage, *placed, rules);
    let inside = raid.garrison(id);
    let gate = placed.gate(rules);
    let area = Area::new("building".into())
        .order(Order::Tooltip)
        .fixed_pos(stage.view.rect.min + vec2(8.0, 92.0))
        .interactable(false);
    area.show(stage.painter.ctx(), |ui| {
        theme::card().show(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 1.0;
            ui.style_mut().wrap_mode = Some(TextWrapMode::Extend);
            ui.label(
                RichText::new(format!("{}, level {}", rule.label.title(), placed.grade)).size(15.0).color(theme::GOLD),
            );
            ui.label(format!(
                "{:.0} of {:.0} hit points",
                building.health.left.points().ceil(),
                building.health.full.points().ceil()
            ));
            match gate {
                Some(gate) if inside.troops() > 0 => {
                    _ = ui.label(format!("An attacker within {} tiles brings out:", gate.range.tiles()))
                }
                Some(_) => _ = ui.label("No defender is inside"),
                None => {}
            }
            for Guards { kind, grade, count } in inside.iter().filter(|guards| guards.count > 0) {
                ui.label(format!("   {count} × {}, level {grade}", rules[kind].label.noun()));
            }
            let Some(weapon) = rule.weapon() else { return };
            let splash = if weapon.splash.0 > 0 { ", with splash" } else { "" };
            ui.label(format!("{:.0} damage a second{splash}", weapon.damage_a_second(placed.grade)));
            let from = if weapon.min_range.0 > 0 { format!("{} to ", weapon.min_range.tiles()) } else { String::new() };
            let hits = match weapon.hits {
                Hits::Ground => "ground",
                Hits::Air => "air",
                Hits::Both => "ground and air",
            };
            ui.label(format!("Range {from}{} tiles; {hits}", weapon.range.tiles()));
        })
    });
}
