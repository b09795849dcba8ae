//! Changing a raid by hand.

use bevy_egui::egui::*;

use crate::{
    game::{
        hud::{theme, widgets},
        scene::Place,
    },
    lattice::WallCost,
    level::Squad,
    raid::{Order, Raid},
    rules::{Grade, TroopKind, Unit},
};

/// What a click on the map does, other than deploy or follow a troop.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum SandboxTool {
    Drop,
    RaiseWall,
    KnockDown,
}

#[derive(Default)]
pub(super) struct Sandbox {
    pub tool: Option<SandboxTool>,
    /// The level of what is dropped or raised.
    grade: Grade,
}

impl Sandbox {
    /// What the tool does at a place, where `kind` is the troop whose field is shown.
    pub fn order(&self, kind: TroopKind, place: Place) -> Option<Order> {
        Some(match self.tool? {
            SandboxTool::Drop => {
                Order::Drop(Squad { unit: Unit::Troop(kind), grade: self.grade, count: 1 }, place.point())
            }
            SandboxTool::RaiseWall => Order::RaiseWall(place.tile(), self.grade),
            SandboxTool::KnockDown => Order::KnockDown(place.tile()),
        })
    }

    /// Returns the order for a new wall cost, if one was chosen.
    pub fn section(&mut self, ui: &mut Ui, raid: &Raid, troop: &str) -> Option<Order> {
        let level = raid.level();
        let usual = level.layout.wall_tiles().next().map_or(Grade::default(), |(_, grade)| grade);
        let mut wanted = raid.wall_cost();
        let mut cost = wanted.unwrap_or(level.rules.wall_cost[usual]).get();
        theme::section(ui, "Wall cost");
        ui.horizontal(|ui| {
            ui.spacing_mut().slider_width = 150.0;
            if ui.add(Slider::new(&mut cost, WallCost::RANGE)).changed() {
                wanted = WallCost::new(cost);
            }
            if wanted.is_some() && ui.button("By level").clicked() {
                wanted = None;
            }
        });
        theme::section(ui, "A click on the map");
        ui.radio_value(&mut self.tool, None, "Deploys, or follows a troop");
        ui.radio_value(&mut self.tool, Some(SandboxTool::Drop), format!("Drops one {troop}, anywhere"));
        ui.radio_value(&mut self.tool, Some(SandboxTool::RaiseWall), "Puts up a wall");
        ui.radio_value(&mut self.tool, Some(SandboxTool::KnockDown), "Knocks down a wall or building");
        widgets::grade_picker(ui, &mut self.grade);
        ui.weak(
            "Each is an order that takes one tick, and is in the replay. An altered raid earns no more stars; the level \
             file is never touched.",
        );
        (wanted != raid.wall_cost()).then_some(Order::SetWallCost(wanted))
    }
}
