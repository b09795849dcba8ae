//! The debugger's panel: the field, a point, a troop, the log of changes and the sandbox.

use bevy_egui::egui::*;
use egui_plot::{Plot, Points};

use super::Session;
use crate::{
    game::{
        hud::{
            theme::{self, veil},
            widgets,
        },
        overlay::{self, Layers, Overlay, Subject},
        scene::{Motion, Stage},
        shell::Shell,
    },
    inspect::{Change, ChangeLog, Route, explain_troop},
    lattice::{Point, WallCost},
    level::Squad,
    raid::{Order, Raid, TroopId, TroopView},
    rules::{Grade, Length, Ticks, Unit},
};

/// What a click on the map does.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Tool {
    /// Follows a troop if one is there, and otherwise deploys.
    Deploy,
    Drop,
    RaiseWall,
    KnockDown,
}

#[derive(Clone, Copy, PartialEq)]
enum Tab {
    Ask,
    Changes,
    Sandbox,
}

/// The troop being followed.
struct Followed {
    id: TroopId,
    trail: Vec<Point>,
    /// Its route and the reason for it, with the point, task and terrain that they are for.
    answer: Option<(Question, Route, String)>,
}

type Question = (Point, std::mem::Discriminant<crate::raid::Task>, u64);

pub(super) struct Debugger {
    pub is_open: bool,
    pub overlay: Overlay,
    tab: Tab,
    tool: Tool,
    /// The level of what the sandbox drops or raises.
    grade: Grade,
    log: Option<ChangeLog>,
    followed: Option<Followed>,
}

fn find(raid: &Raid, id: TroopId) -> Option<TroopView<'_>> {
    raid.troops().find(|it| it.troop.id == id)
}

impl Debugger {
    pub fn new(raid: &Raid) -> Self {
        let (level, mut overlay) = (raid.level(), Overlay::new(Layers::USUAL));
        if let Some(Unit::Troop(kind)) = level.layout.army.first().map(|squad| squad.unit) {
            overlay.set_troop(kind, &level.rules);
        }
        Self {
            is_open: false,
            overlay,
            tab: Tab::Ask,
            tool: Tool::Deploy,
            grade: Grade::default(),
            log: None,
            followed: None,
        }
    }

    pub fn tool(&self) -> Tool {
        if self.is_open && self.tab == Tab::Sandbox { self.tool } else { Tool::Deploy }
    }

    pub fn changes(&self) -> &[Change] {
        self.log.as_ref().map_or(&[], ChangeLog::entries)
    }

    /// Drops what it has seen of the raid's past.
    pub fn forget(&mut self) {
        self.log = None;
        self.followed.iter_mut().for_each(|followed| followed.trail.clear());
    }

    /// Notes the raid's latest tick, while the debugger is open.
    pub fn observe(&mut self, raid: &mut Raid) {
        let rules = raid.level().rules.clone();
        let Some(aim) = self.overlay.troop(&rules).map(|kind| rules[kind].aim).filter(|_| self.is_open) else { return };
        match self.log.as_mut().filter(|log| log.aim() == aim) {
            Some(log) => log.observe(raid),
            None => self.log = Some(ChangeLog::new(raid, aim)),
        }
        if let Some(Followed { id, trail, .. }) = &mut self.followed {
            trail.extend(find(raid, *id).map(|it| it.mover.point).filter(|point| trail.last() != Some(point)));
        }
    }

    /// Looks at the field on show, unless the rules have no troop.
    pub fn with_subject(&mut self, raid: &mut Raid, version: u64, look: impl FnOnce(&mut Overlay, &Subject, &Raid)) {
        let level = raid.level().clone();
        let Some(kind) = self.overlay.troop(&level.rules) else { return };
        let followed = self.followed.as_ref().and_then(|it| find(raid, it.id)).filter(|it| it.troop.kind == kind);
        let from = followed.map_or(self.overlay.viewpoint(&level.layout), |it| it.mover.point);
        let changed = self.log.as_ref().map(ChangeLog::latest_points);
        raid.with_lookup(level.rules[kind].aim, from, |lookup, raid| {
            let struck = |point| raid.wall_struck_at(point).map(|wall| wall.tile);
            look(
                &mut self.overlay,
                &Subject { lookup, layout: &level.layout, rules: &level.rules, version, struck: &struck, changed },
                raid,
            );
        });
    }

    /// Draws the followed troop's trail and the route ahead of it, and works out why it goes that way.
    pub fn draw_selection(&mut self, stage: &Stage, raid: &mut Raid, version: u64, motion: &Motion, fraction: f32) {
        let Some(followed) = &mut self.followed else { return };
        stage.path(&followed.trail, 2.0, theme::SKY);
        let level = raid.level().clone();
        let Some((aim, point)) = find(raid, followed.id).map(|it| (level.rules[it.troop.kind].aim, it.mover.point))
        else {
            return;
        };
        raid.with_lookup(aim, point, |lookup, raid| {
            let Some(troop) = find(raid, followed.id) else { return };
            let question = (point, std::mem::discriminant(troop.task), version);
            followed.answer.take_if(|(asked, ..)| *asked != question);
            let (_, route, _) = followed.answer.get_or_insert_with(|| {
                let route = Route::of_troop(&lookup, troop, raid);
                let reason = explain_troop(&lookup, troop, &route, raid);
                (question, route, reason)
            });
            let subject = Subject {
                lookup,
                layout: &level.layout,
                rules: &level.rules,
                version,
                struck: &|_| None,
                changed: None,
            };
            overlay::route(stage, route, &subject, 3.0, Color32::from_rgb(255, 110, 220));
            stage.ring(
                motion.place(troop, fraction),
                Length::from_tiles(0.6),
                veil(Color32::WHITE, 0.5),
                (2.5, Color32::from_rgb(255, 110, 220)),
            );
        });
    }
}

/// Uses the debugger's tool where the map was pressed, and returns whether that took the press.
pub(super) fn press(session: &mut Session, shell: &mut Shell, at: Pos2) -> bool {
    let (place, rules) = (session.view.place(at), session.raid.level().rules.clone());
    let Some(kind) = session.debugger.overlay.troop(&rules).filter(|_| session.debugger.is_open) else { return false };
    let grade = session.debugger.grade;
    let order = match session.debugger.tool() {
        Tool::Drop => Order::Drop(Squad { unit: Unit::Troop(kind), grade, count: 1 }, place.point()),
        Tool::RaiseWall => Order::RaiseWall(place.tile(), grade),
        Tool::KnockDown => Order::KnockDown(place.tile()),
        Tool::Deploy => {
            // Clicking again where troops were just deployed means more of them.
            let is_repeat =
                !session.paused && session.hand.last_drop.is_some_and(|last| last.distance_squared(place.point()) <= 8);
            let picked = session.motion.troop_at(&session.raid, &session.view, at).filter(|_| !is_repeat);
            let Some(troop) = picked.and_then(|id| find(&session.raid, id)).map(|it| *it.troop) else { return false };
            session.debugger.overlay.set_troop(troop.kind, &rules);
            (session.debugger.followed, session.debugger.tab) =
                (Some(Followed { id: troop.id, trail: Vec::new(), answer: None }), Tab::Ask);
            session.retrace();
            return true;
        }
    };
    session.give(order).unwrap_or_else(|refusal| shell.notices.say(refusal));
    true
}

pub(super) fn panel(ui: &mut Ui, session: &mut Session, shell: &mut Shell) {
    if !session.debugger.is_open {
        return;
    }
    let (rules, version) = (session.raid.level().rules.clone(), session.version);
    let shown = session.debugger.overlay.troop(&rules);
    if session.debugger.log.is_none() {
        session.debugger.observe(&mut session.raid);
    }
    Panel::right("debugger").frame(theme::panel()).exact_size(320.0).resizable(false).show(ui, |ui| {
        ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            ui.horizontal(|ui| {
                theme::section(ui, "Flow field");
                ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
                    ui.checkbox(&mut session.view.flat, "Top-down (V)")
                });
            });
            session.debugger.with_subject(&mut session.raid, version, |overlay, subject, _| {
                overlay.layer_panel(ui, subject);
                overlay.tools_panel(ui, subject, &mut shell.notices);
            });
            ui.separator();
            ui.horizontal(|ui| {
                let tabs = [(Tab::Ask, "Ask"), (Tab::Changes, "Changes"), (Tab::Sandbox, "Sandbox")];
                let count = if session.request().is_some() { 3 } else { 2 };
                tabs.into_iter()
                    .take(count)
                    .for_each(|(tab, name)| _ = ui.selectable_value(&mut session.debugger.tab, tab, name));
            });
            match session.debugger.tab {
                Tab::Ask => {
                    troop_section(ui, session);
                    theme::section(ui, "Point");
                    session.debugger.with_subject(&mut session.raid, version, |overlay, subject, _| {
                        overlay.probe_panel(ui, subject)
                    });
                }
                Tab::Changes => changes_section(ui, session),
                Tab::Sandbox => sandbox_section(ui, session, shell),
            }
        });
    });
    if session.debugger.overlay.troop(&rules) != shown {
        session.debugger.forget();
        session.retrace();
    }
}

fn troop_section(ui: &mut Ui, session: &mut Session) {
    let Some(followed) = &session.debugger.followed else {
        ui.weak("Click a troop to ask why it does what it does.");
        return;
    };
    let (level, troop) = (session.raid.level(), find(&session.raid, followed.id));
    let header = ui.horizontal(|ui| {
        let name = troop.map_or("Troop".into(), |it| level.rules[it.troop.kind].label.title());
        theme::section(ui, &format!("{name} {}", followed.id.0));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| ui.button("Let go").clicked()).inner
    });
    match troop.zip(followed.answer.as_ref()) {
        Some((TroopView { health, mover, .. }, (_, route, reason))) => {
            let target = route.target.map(|id| level.layout.buildings[id.index()]);
            let target =
                target.map_or("a wall".into(), |it| format!("the {} at {}", level.rules[it.kind].label.noun(), it.at));
            ui.weak(format!(
                "At point {} with {:.0} hit points; its target is {target}.",
                mover.point,
                health.left.points().ceil()
            ));
            ui.colored_label(Color32::from_rgb(255, 170, 235), reason);
        }
        None => _ = ui.weak("It is not in the raid at this tick."),
    }
    session.debugger.followed.take_if(|_| header.inner);
}

fn changes_section(ui: &mut Ui, session: &mut Session) {
    let changes = session.debugger.changes();
    if let Some(since) = session.debugger.log.as_ref().map(ChangeLog::since).filter(|since| since.0 > 0) {
        ui.weak(format!("This raid is too large to rerun at once, so the log starts at tick {}.", since.0));
    }
    if changes.is_empty() {
        ui.weak("Each change of the terrain is listed here with what it did to this field.");
        return;
    }
    let micros = |change: &Change| change.rebuild.as_secs_f64() * 1e6;
    let series = [("Points changed", false, theme::GOLD), ("Rebuild time, µs", true, theme::SKY)];
    for (name, is_time, colour) in series {
        let value = |change: &Change| if is_time { micros(change) } else { change.points as f64 };
        let points: Vec<_> = changes.iter().map(|it| [it.tick.seconds(), value(it)]).collect();
        let most = changes.iter().map(value).fold(0.0, f64::max);
        ui.label(RichText::new(format!("{name}, by second of the raid; at most {most:.0}")).small().color(colour));
        let plot = Plot::new(name).height(66.0).include_x(0.0).include_y(0.0).show_axes([true, false]).show_grid(false);
        let plot = plot.allow_drag(false).allow_zoom(false).allow_scroll(false).allow_boxed_zoom(false);
        plot.show(ui, |plot| plot.points(Points::new(name, points).stems(0.0f32).radius(1.8f32).color(colour)));
    }
    let mut wanted: Option<Ticks> = None;
    ScrollArea::vertical().id_salt("log").auto_shrink(false).min_scrolled_height(120.0).show_rows(
        ui,
        36.0,
        changes.len(),
        |ui, rows| {
            for change in rows.map(|row| &changes[changes.len() - 1 - row]) {
                let text = format!(
                    "{}\nTick {}: {} points changed, in {:.1} µs",
                    change.cause,
                    change.tick.0,
                    change.points,
                    micros(change)
                );
                let row = Button::new(RichText::new(text).small())
                    .frame_when_inactive(false)
                    .min_size(vec2(ui.available_width(), 36.0));
                wanted = wanted.or(ui
                    .add(row.wrap_mode(TextWrapMode::Extend))
                    .on_hover_text("Go back to this change")
                    .clicked()
                    .then_some(change.tick));
            }
        },
    );
    if let Some(tick) = wanted {
        (session.paused, session.debugger.overlay.layers.changes) = (true, true);
        session.seek(tick);
    }
}

fn sandbox_section(ui: &mut Ui, session: &mut Session, shell: &mut Shell) {
    let level = session.raid.level().clone();
    let usual = level.layout.wall_tiles().next().map_or(Grade::default(), |(_, grade)| grade);
    let (now, mut wanted) = (session.raid.wall_cost(), session.raid.wall_cost());
    let mut cost = now.unwrap_or(level.rules.wall_cost[usual]).get();
    theme::section(ui, "Wall cost");
    ui.horizontal(|ui| {
        ui.spacing_mut().slider_width = 150.0;
        if ui.add(Slider::new(&mut cost, WallCost::RANGE)).changed() {
            wanted = WallCost::new(cost);
        }
        wanted.take_if(|_| ui.button("By level").clicked());
    });
    if wanted != now {
        session.give(Order::SetWallCost(wanted)).unwrap_or_else(|refusal| shell.notices.say(refusal));
    }
    theme::section(ui, "A click on the map");
    let troop =
        session.debugger.overlay.troop(&level.rules).map(|kind| level.rules[kind].label.noun()).unwrap_or_default();
    let tools = [
        (Tool::Deploy, "Deploys, or follows a troop".into()),
        (Tool::Drop, format!("Drops one {troop}, anywhere")),
        (Tool::RaiseWall, "Puts up a wall".into()),
        (Tool::KnockDown, "Knocks down a wall or building".into()),
    ];
    tools.into_iter().for_each(|(tool, name): (_, String)| _ = ui.radio_value(&mut session.debugger.tool, tool, name));
    widgets::grade_picker(ui, &mut session.debugger.grade);
    ui.weak("Each is an order that takes one tick, and is in the replay. An altered raid earns no stars; the level file is never touched.");
}
