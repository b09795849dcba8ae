//! Following one troop: why it does what it does, and what it has done.

use bevy_egui::egui::*;

use super::{Debugger, chases};
use crate::{
    game::{
        hud::theme::{self, veil},
        overlay::Reasoning,
        playback::Playback,
        scene::Stage,
    },
    inspect::{Route, TroopLog, explain_task},
    lattice::Point,
    raid::{Chase, Task, TroopId},
    rules::{Length, Ticks},
};

pub(in crate::game::play) const PINK: Color32 = Color32::from_rgb(255, 140, 228);

pub(super) struct Followed {
    pub id: TroopId,
    /// The moving field that it was last seen to follow.
    pub chase: Option<Chase>,
    answer: Option<Answer>,
}

/// Kept, because it takes a few fields to work out.
struct Answer {
    /// The troop's point and task, and its field's version.
    question: (Point, Task, u64),
    /// About its route, if it is on one.
    reasoning: Option<Reasoning>,
}

fn log_of(playback: &Playback) -> Option<&TroopLog> {
    playback.inspection()?.troop.as_ref()
}

impl Followed {
    pub fn new(id: TroopId) -> Self {
        Self { id, chase: None, answer: None }
    }

    /// Draws its trail and the routes ahead of it, and works out why it goes that way.
    pub fn draw(&mut self, stage: &Stage, playback: &Playback) {
        let raid = playback.raid();
        let level = raid.level();
        if let Some(log) = log_of(playback) {
            stage.path(&log.trail(raid.now()), 2.0, theme::FAINT);
            for moment in log.moments().iter().filter(|moment| moment.tick <= raid.now()) {
                stage.painter.circle(stage.view.screen(moment.point), 4.5, PINK, (1.5, theme::OUTLINE));
            }
        }
        let Some(troop) = raid.troop(self.id) else { return };
        let chase = troop.chase(&level.rules);
        let version = playback.terrain_version();
        let question = (troop.mover.point, *troop.task, chase.map_or(version, |it| chases::version(raid, it, version)));
        self.answer.take_if(|answer| answer.question != question);
        let answer = self.answer.get_or_insert_with(|| {
            let to_buildings = || raid.lookup(level.rules[troop.troop.kind].aim, troop.mover.point);
            let lookup = chase.map_or_else(to_buildings, |chase| raid.chase_lookup(chase));
            let mut route = Route::of_troop(&lookup, troop, raid);
            // In mid-step it can no longer choose at the point behind it.
            route.points.drain(..usize::from(troop.mover.step.is_some() && route.points.len() > 1));
            stage.painter.ctx().request_repaint();
            let is_on_route = explain_task(troop, raid).is_none();
            Answer {
                question,
                reasoning: is_on_route.then(|| Reasoning::of(&lookup, route, &level.layout, &level.rules)).flatten(),
            }
        });
        if let Some(reasoning) = &answer.reasoning {
            reasoning.draw(stage, &level.layout, &level.rules, PINK);
        }
        let place = playback.motion().place(troop, playback.fraction());
        stage.ring(place, Length::from_tiles(0.6), veil(Color32::WHITE, 0.5), (2.5, PINK));
    }
}

/// Returns the tick of a line of the log that was clicked.
pub(super) fn section(ui: &mut Ui, debugger: &mut Debugger, playback: &Playback) -> Option<Ticks> {
    let raid = playback.raid();
    let troop = debugger.followed.as_ref().and_then(|followed| raid.troop(followed.id));
    ui.horizontal(|ui| {
        let name = troop.map_or("Troop".into(), |it| raid.level().rules[it.troop.kind].label.title());
        ui.label(RichText::new(name).color(theme::GOLD).size(14.5));
        let mut number = debugger.followed.as_ref().map_or(-1, |followed| i64::from(followed.id.0));
        let shown = |number: f64, _| if number < 0.0 { "number".into() } else { number.to_string() };
        let picker = DragValue::new(&mut number).range(-1..=i64::from(u32::MAX)).speed(0.1).custom_formatter(shown);
        if ui.add(picker.update_while_editing(false)).on_hover_text("Type a troop's number to follow it").changed() {
            let id = u32::try_from(number).ok().map(TroopId);
            debugger.followed = id.map(Followed::new);
            if let Some(troop) = id.and_then(|id| raid.troop(id)) {
                debugger.follow(*troop.troop, raid);
            }
        }
        if debugger.followed.is_some() {
            ui.checkbox(&mut debugger.fades_others, "Alone").on_hover_text("Fade the other troops");
            debugger.followed.take_if(|_| ui.button("Let go").clicked());
        }
    });
    let Some(followed) = &debugger.followed else {
        ui.weak("Click a troop to ask why it does what it does, and again for the next in a stack.");
        return None;
    };
    match troop {
        Some(troop) => {
            let place = troop.mover.step.map_or(format!("At point {}", troop.mover.point), |dir| {
                format!("Stepping to point {}", troop.mover.point.step(dir))
            });
            ui.weak(format!("{place}, with {:.0} hit points.", troop.health.left.points().ceil()));
            match (explain_task(troop, raid), followed.answer.as_ref().and_then(|it| it.reasoning.as_ref())) {
                (Some(sentence), _) => _ = ui.colored_label(PINK, sentence),
                (None, Some(reasoning)) => reasoning.show(ui, PINK),
                (None, None) => {}
            }
        }
        None => _ = ui.weak("It is not in the raid at this tick."),
    }
    let mut wanted = None;
    let moments = log_of(playback).map_or(&[][..], TroopLog::moments);
    let current = moments.iter().rposition(|moment| moment.tick <= raid.now());
    ScrollArea::vertical().id_salt("history").max_height(170.0).min_scrolled_height(170.0).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 1.0;
        for (place, moment) in moments.iter().enumerate() {
            let text = RichText::new(format!("Tick {}: {}", moment.tick.0, moment.text)).small();
            let line = ui
                .add(Button::selectable(Some(place) == current, text).wrap().min_size(vec2(ui.available_width(), 0.0)));
            if Some(place) == current
                && ui.data_mut(|data| std::mem::replace(data.get_temp_mut_or_default(ui.id()), current) != current)
            {
                line.scroll_to_me(Some(Align::Center));
            }
            wanted = wanted.or(line.clicked().then_some(moment.tick));
        }
    });
    wanted
}
