//! Following one troop, and saying why it does what it does.

use bevy_egui::egui::*;

use super::chases;
use crate::{
    game::{
        hud::theme::{self, veil},
        overlay,
        playback::Playback,
        scene::Stage,
    },
    inspect::{Route, explain_troop},
    lattice::Point,
    raid::{Chase, Raid, Task, TroopId},
    rules::Length,
};

const PINK: Color32 = Color32::from_rgb(255, 110, 220);

pub(super) struct Followed {
    pub id: TroopId,
    /// The moving field that it was last seen to follow.
    pub chase: Option<Chase>,
    answer: Option<Answer>,
}

/// Kept, because the reason takes a few fields to work out.
struct Answer {
    /// The troop's point and task, and its field's version.
    question: (Point, Task, u64),
    route: Route,
    reason: String,
}

impl Followed {
    pub fn new(id: TroopId) -> Self {
        Self { id, chase: None, answer: None }
    }

    /// Draws its trail and the route ahead of it, and works out why it goes that way.
    pub fn draw(&mut self, stage: &Stage, playback: &Playback) {
        let raid = playback.raid();
        let level = raid.level();
        if let Some(inspection) = playback.inspection() {
            stage.path(&inspection.trail(raid.now()), 2.0, theme::SKY);
        }
        let Some(troop) = raid.troop(self.id) else { return };
        let chase = troop.chase(&level.rules);
        let version = playback.terrain_version();
        let question = (troop.mover.point, *troop.task, chase.map_or(version, |it| chases::version(raid, it, version)));
        self.answer.take_if(|answer| answer.question != question);
        let answer = self.answer.get_or_insert_with(|| {
            let to_buildings = || raid.lookup(level.rules[troop.troop.kind].aim, troop.mover.point);
            let lookup = chase.map_or_else(to_buildings, |chase| raid.chase_lookup(chase));
            let route = Route::of_troop(&lookup, troop, raid);
            stage.painter.ctx().request_repaint();
            Answer { question, reason: explain_troop(&lookup, troop, &route, raid), route }
        });
        overlay::route(stage, &answer.route, &level.layout, &level.rules, (3.0, PINK));
        let place = playback.motion().place(troop, playback.fraction());
        stage.ring(place, Length::from_tiles(0.6), veil(Color32::WHITE, 0.5), (2.5, PINK));
    }
}

pub(super) fn section(ui: &mut Ui, choice: &mut Option<Followed>, raid: &Raid) {
    let Some(followed) = choice else {
        ui.weak("Click a troop to ask why it does what it does.");
        return;
    };
    let level = raid.level();
    let troop = raid.troop(followed.id);
    let let_go = ui.horizontal(|ui| {
        let name = troop.map_or("Troop".into(), |it| level.rules[it.troop.kind].label.title());
        theme::section(ui, &format!("{name} {}", followed.id.0));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Let go").clicked()).inner
    });
    if let Some((troop, Answer { route, reason, .. })) = troop.zip(followed.answer.as_ref()) {
        let target = match route.target.map(|id| level.layout.buildings[id.index()]) {
            _ if followed.chase.is_some() => String::new(),
            Some(it) => format!("; its target is the {} at {}", level.rules[it.kind].label.noun(), it.at),
            None => "; its target is a wall".into(),
        };
        let health = troop.health.left.points().ceil();
        ui.weak(format!("At point {} with {health:.0} hit points{target}.", troop.mover.point));
        ui.colored_label(Color32::from_rgb(255, 170, 235), reason);
    } else {
        ui.weak("It is not in the raid at this tick.");
    }
    if let_go.inner {
        *choice = None;
    }
}
