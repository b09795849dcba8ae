//! The debugger: a field over the map, and a panel for a point, a troop, the log of changes and the sandbox.

mod changes;
mod chases;
mod sandbox;
mod troop;

use bevy::prelude::{App, IntoScheduleConfigs, MessageReader, Res, ResMut, Resource, Update};
use bevy_egui::egui::*;

pub(super) use self::troop::PINK;
use self::{changes::ChangeList, sandbox::Sandbox, troop::Followed};
use super::{Follow, map::MapView};
use crate::{
    game::{
        hud::{RootUi, pressed, theme},
        messages::Outbox,
        overlay::{Layers, Overlay, Subject},
        playback::{Playback, RaidOpened},
        scene::{Base, Stage, View},
    },
    lattice::Point,
    raid::{Chase, Raid, Troop, TroopId},
    rules::Unit,
};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Debugger::new(false)).add_systems(Update, reset.in_set(Follow));
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Ask,
    Changes,
    Sandbox,
}

#[derive(Resource)]
pub(super) struct Debugger {
    pub is_open: bool,
    pub overlay: Overlay,
    tab: Tab,
    sandbox: Sandbox,
    followed: Option<Followed>,
    /// Whether the troops that are not followed or highlighted are faint.
    fades_others: bool,
    changes: ChangeList,
    /// The moving fields in use, found once a frame.
    chases: Vec<(Chase, String)>,
}

fn reset(mut opened: MessageReader<RaidOpened>, playback: Res<Playback>, mut debugger: ResMut<Debugger>) {
    match opened.read().last() {
        Some(&RaidOpened::Afresh { overlay }) => {
            *debugger = Debugger::new(overlay);
            let level = playback.raid().level();
            if let Some(Unit::Troop(kind)) = level.layout.army.first().map(|squad| squad.unit) {
                debugger.overlay.set_troop(kind, &level.rules);
            }
        }
        Some(RaidOpened::Reloaded) => debugger.followed = None,
        None => {}
    }
}

impl Debugger {
    fn new(is_open: bool) -> Self {
        Self {
            is_open,
            overlay: Overlay::new(Layers::USUAL),
            tab: Tab::Ask,
            sandbox: Sandbox::default(),
            followed: None,
            fades_others: true,
            changes: ChangeList::default(),
            chases: Vec::new(),
        }
    }

    pub fn lets_clicks_deploy(&self) -> bool {
        !self.is_open || self.tab != Tab::Sandbox || self.sandbox.tool.is_none()
    }

    /// Shows the followed troop's field whenever that changes, and leaves a moving field once nobody follows it.
    fn choose_field(&mut self, raid: &Raid) {
        self.chases = chases::in_use(raid);
        if let Some(followed) = &mut self.followed
            && let Some(troop) = raid.troop(followed.id)
        {
            let chase = troop.chase(&raid.level().rules);
            if std::mem::replace(&mut followed.chase, chase) != chase {
                self.overlay.chase = chase;
            }
        }
        self.overlay.chase.take_if(|shown| !self.chases.iter().any(|(chase, _)| chase == shown));
    }

    /// Looks at the field on show, unless the rules have no troop.
    fn with_subject(&mut self, playback: &Playback, look: impl FnOnce(&mut Overlay, &Subject)) {
        let raid = playback.raid();
        let level = raid.level();
        let Some(kind) = self.overlay.troop(&level.rules) else { return };
        let followed = self.followed.as_ref().and_then(|it| raid.troop(it.id)).filter(|it| it.troop.kind == kind);
        let from = followed.map_or(self.overlay.viewpoint(&level.layout), |it| it.mover.point);
        let chase = self.overlay.chase;
        let version = playback.terrain_version();
        let subject = Subject {
            lookup: chase.map_or_else(|| raid.lookup(level.rules[kind].aim, from), |chase| raid.chase_lookup(chase)),
            layout: &level.layout,
            rules: &level.rules,
            version: chase.map_or(version, |chase| chases::version(raid, chase, version)),
            chases: &self.chases,
            struck: &|point| raid.wall_struck_at(point).map(|wall| wall.tile),
            changed: playback.inspection().filter(|_| chase.is_none()).map(|it| it.log.latest_points()),
        };
        look(&mut self.overlay, &subject);
    }

    /// Draws the field, with the base on it at this `opacity`.
    pub fn draw(&mut self, stage: &mut Stage, playback: &Playback, pointed: Option<Point>, opacity: f32) {
        self.overlay.probed = pointed.or(self.overlay.probed);
        // A followed troop has routes of its own on the map.
        let is_following = self.followed.is_some() && self.tab == Tab::Ask;
        self.with_subject(playback, |overlay, subject| {
            overlay.draw_under(stage, subject);
            if opacity > 0.0 {
                Base { opacity, shows_traps: true, ..Base::raided(playback.raid(), playback.time()) }
                    .draw_upright(stage);
                stage.flush();
            }
            if pointed.is_some() && !is_following {
                overlay.draw_probe(stage, subject);
            }
        });
        if let Some(followed) = &mut self.followed {
            followed.draw(stage, playback);
        }
        if self.tab == Tab::Changes {
            self.changes.draw(stage, playback);
        }
    }

    /// Draws what has to be read, over the routes and the troops.
    pub fn draw_over(&mut self, stage: &mut Stage, playback: &Playback) {
        self.with_subject(playback, |overlay, subject| overlay.draw_over(stage, subject));
    }

    pub fn opacity_of(&self, troop: TroopId) -> f32 {
        let is_picked = match (self.tab, &self.followed) {
            (Tab::Changes, _) => self.changes.highlights(troop),
            (_, followed) => followed.as_ref().map(|it| it.id == troop),
        };
        match is_picked {
            _ if !self.is_open => 1.0,
            Some(true) => 1.0,
            Some(false) if self.fades_others => 0.25,
            _ => 0.8,
        }
    }

    fn follow(&mut self, troop: Troop, raid: &Raid) {
        if !raid.level().rules[troop.kind].weapon.heals() {
            self.overlay.set_troop(troop.kind, &raid.level().rules);
        }
        self.followed = Some(Followed::new(troop.id));
        self.tab = Tab::Ask;
    }

    /// Uses the sandbox's tool or follows a troop where the map was pressed, and returns whether that took the press.
    pub fn press(
        &mut self,
        playback: &mut Playback,
        view: &View,
        at: Pos2,
        is_repeat: bool,
        outbox: &mut Outbox,
    ) -> bool {
        let rules = playback.raid().level().rules.clone();
        let Some(kind) = self.overlay.troop(&rules).filter(|_| self.is_open) else { return false };
        if let Some(order) = self.sandbox.order(kind, view.place(at)).filter(|_| self.tab == Tab::Sandbox) {
            playback.give(order).unwrap_or_else(|refusal| outbox.say(refusal));
            return true;
        }
        // Another click on a stack of troops goes on to the next in it.
        let stack = playback.motion().troops_at(playback.raid(), view, at);
        let followed = stack.iter().position(|troop| self.followed.as_ref().is_some_and(|it| it.id == troop.id));
        let next = followed.map_or(0, |place| (place + 1) % stack.len());
        let Some(&troop) = stack.get(next).filter(|_| !is_repeat) else { return false };
        self.follow(troop, playback.raid());
        true
    }
}

pub(super) fn panel(
    mut ui: ResMut<RootUi>,
    mut playback: ResMut<Playback>,
    mut debugger: ResMut<Debugger>,
    mut view: ResMut<MapView>,
    mut outbox: Outbox,
) {
    debugger.is_open ^= pressed(ui.ctx(), Key::F);
    let rules = playback.raid().level().rules.clone();
    let aim = debugger.overlay.troop(&rules).filter(|_| debugger.is_open).map(|kind| rules[kind].aim);
    playback.inspect(aim.map(|aim| (aim, debugger.followed.as_ref().map(|it| it.id))));
    if !debugger.is_open {
        return;
    }
    debugger.choose_field(playback.raid());
    Panel::right("debugger").frame(theme::panel()).exact_size(320.0).resizable(false).show(&mut ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.horizontal(|ui| {
                theme::section(ui, "Flow field");
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.checkbox(&mut view.flat, "Top-down (V)"));
            });
            debugger.with_subject(&playback, |overlay, subject| {
                overlay.layer_panel(ui, subject);
                overlay.tools_panel(ui, subject, &mut outbox);
            });
            ui.separator();
            ui.horizontal(|ui| {
                ui.selectable_value(&mut debugger.tab, Tab::Ask, "Ask");
                ui.selectable_value(&mut debugger.tab, Tab::Changes, "Changes");
                if playback.request().is_some() {
                    ui.selectable_value(&mut debugger.tab, Tab::Sandbox, "Sandbox");
                }
            });
            let mut wanted = None;
            match debugger.tab {
                Tab::Ask => {
                    wanted = troop::section(ui, &mut debugger, &playback);
                    theme::section(ui, "Point");
                    debugger.with_subject(&playback, |overlay, subject| overlay.probe_panel(ui, subject));
                }
                Tab::Changes => {
                    wanted = playback
                        .inspection()
                        .and_then(|it| debugger.changes.section(ui, &it.log, playback.is_retracing()));
                }
                Tab::Sandbox => {
                    let troop = debugger.overlay.troop(&rules).map(|kind| rules[kind].label.noun());
                    if let Some(order) = debugger.sandbox.section(ui, playback.raid(), &troop.unwrap_or_default()) {
                        playback.give(order).unwrap_or_else(|refusal| outbox.say(refusal));
                    }
                }
            }
            if let Some(tick) = wanted {
                playback.paused = true;
                playback.seek(tick);
            }
        });
    });
}
