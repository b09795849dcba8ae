//! The map during a raid: what the pointer does on it, and drawing it.

use bevy_egui::egui::*;

use super::{Session, cards, debugger, debugger::Tool};
use crate::{
    game::{
        hud::{
            Gestures, Touch,
            theme::{self, veil},
        },
        overlay::{self, GHOST, Subject},
        scene::{Base, Pose, Stage, Turf, draw_shots, draw_spells, spell_colour},
        shell::Shell,
    },
    inspect::Route,
    lattice::{BuildingId, Point},
    level::Squad,
    raid::{Order, Raid, Refusal},
    rules::{Hits, Unit},
};

/// Seconds that a press is held before it starts to pour, and then between troops.
const POUR: (f64, f64) = (0.28, 0.08);
/// Screen points that a drag covers between troops.
const POUR_SPACING: f32 = 22.0;
const ALARM_SECONDS: f64 = 1.2;

/// What the player is holding and doing.
#[derive(Default)]
pub(super) struct Hand {
    /// A place in the row of cards.
    pub card: usize,
    /// While a press is pouring: where the last troop went, and when the next is due.
    pour: Option<(Pos2, f64)>,
    /// Whether the press in progress began on something that takes it, so that dragging does not pan.
    is_busy: bool,
    /// When a click was last refused.
    refused_at: Option<f64>,
    pub last_drop: Option<Point>,
    /// Whether this is a screenshot, in which the pointer and the guide have no part.
    pub is_posed: bool,
}

pub(super) fn show(ui: &Ui, gestures: &Gestures, session: &mut Session, shell: &mut Shell) {
    let (size, has_cards) = (session.raid.level().layout.size, session.request().is_some());
    let inset = if session.view.flat {
        (76.0, if has_cards { 84.0 } else { 0.0 })
    } else {
        (20.0, if has_cards { 76.0 } else { 10.0 })
    };
    session.view.steer(gestures, size, inset, !session.hand.is_busy, true);
    touch(ui.ctx(), gestures, session, shell);
    let hover = gestures.hover.filter(|_| !session.hand.is_posed && !gestures.response.dragged());
    let pointed = hover.map(|at| session.view.place(at).point()).filter(|&point| size.holds(point));
    if session.debugger.is_open {
        session.debugger.overlay.probed = pointed.or(session.debugger.overlay.probed);
    }
    shell.is_dark = session.debugger.is_open;
    let mut stage = Stage::new(ui.painter(), session.view, &mut shell.art);
    let building = hover.and_then(|at| building_at(&session.raid, &stage, at)).filter(|_| !session.debugger.is_open);
    draw_ground(&mut stage, session, pointed);
    if let Some(id) = building {
        describe(&stage, &gestures.response, &session.raid, id);
    }
    draw_action(&mut stage, session);
    let is_aiming = building.is_none() && !session.is_at_end() && session.debugger.tool() == Tool::Deploy;
    if let Some(point) = pointed.filter(|_| is_aiming) {
        preview(&mut stage, session, point, shell.store.progress.settings.route_preview);
    }
}

fn touch(ctx: &Context, gestures: &Gestures, session: &mut Session, shell: &mut Shell) {
    let now = ctx.input(|input| input.time);
    for &touch in &gestures.touches {
        match (touch, session.hand.pour) {
            (Touch::Press(at), _) => {
                let is_taken = debugger::press(session, shell, at);
                session.hand.pour = (!is_taken && deploy(session, shell, at, Some(now))).then_some((at, now + POUR.0));
                session.hand.is_busy = is_taken || session.hand.pour.is_some();
            }
            (Touch::Move(at), Some((last, _))) if at.distance(last) > POUR_SPACING && gestures.hover.is_some() => {
                let drops = (at.distance(last) / POUR_SPACING).floor();
                (1..=drops as u32).for_each(|nth| _ = deploy(session, shell, last.lerp(at, nth as f32 / drops), None));
                session.hand.pour = Some((at, now + POUR.0));
            }
            (Touch::Release(_), _) => (session.hand.pour, session.hand.is_busy) = (None, false),
            (Touch::Move(_), _) => {}
        }
    }
    if let Some(((_, due), at)) = session.hand.pour.zip(gestures.hover) {
        if now >= due {
            deploy(session, shell, at, None);
            session.hand.pour = Some((at, now + POUR.1));
        }
        ctx.request_repaint();
    }
}

/// Deploys from the card in hand, and returns whether it did. `pressed_at` is the time of a fresh press; a pour has none.
fn deploy(session: &mut Session, shell: &mut Shell, at: Pos2, pressed_at: Option<f64>) -> bool {
    let (point, size) = (session.view.place(at).point(), session.raid.level().layout.size);
    // A click just off the map is meant for its edge.
    let nearest = Point::new(point.x.clamp(0, 2 * size.width), point.y.clamp(0, 2 * size.height));
    let Some(card) = cards::in_hand(session).filter(|_| nearest.distance_squared(point) <= 16 && !session.is_at_end())
    else {
        return false;
    };
    let is_spell = matches!(card.unit, Unit::Spell(_));
    if pressed_at.is_none() && (is_spell || card.count == 0) {
        return false;
    }
    // A huge army would take hours to pour one by one.
    let count = if pressed_at.is_none() && !is_spell { (card.count / 200).max(1) } else { 1 };
    let outcome = session.give(Order::Deploy(Squad { count, ..card }, nearest));
    match outcome {
        Ok(()) => session.hand.last_drop = Some(nearest),
        Err(Refusal::Forbidden(_)) if pressed_at.is_some() => {
            session.hand.refused_at = pressed_at;
            shell.notices.say("Too close to the base: deploy outside the red zone");
        }
        Err(_) if pressed_at.is_some() && card.count > 0 => shell.notices.say("The plan deploys the rest of those"),
        Err(_) if pressed_at.is_some() => shell.notices.say("None of those are left: pick another card"),
        Err(_) => {}
    }
    outcome.is_ok()
}

/// The ground and the no-deploy zone, or with the debugger open, the field and the base as a ghost on it.
fn draw_ground(stage: &mut Stage, session: &mut Session, pointed: Option<Point>) {
    let (level, time, ctx) = (session.raid.level().clone(), session.time(), stage.painter.ctx().clone());
    let (is_debugging, fraction) = (session.debugger.is_open, session.overrun.min(1.0));
    let is_covered = is_debugging && session.debugger.overlay.layers.covers_ground();
    let opacity = if !is_debugging {
        1.0
    } else if stage.view.flat && is_covered {
        0.0
    } else {
        GHOST
    };
    let shows_zone = !session.is_at_end() && cards::has_troops(session);
    let Session { raid, turf, debugger, motion, hand, version, .. } = session;
    let turf = &*turf.get_or_insert_with(|| Turf::new(&ctx, &level.layout, raid.ledger().zone()));
    if !is_covered {
        turf.draw(stage);
        Base::raided(raid, time).draw_ground(stage);
    }
    let alarm = hand
        .refused_at
        .map_or(0.0, |at| (2.0 - 2.0 * (ctx.input(|input| input.time) - at) / ALARM_SECONDS).clamp(0.0, 1.0) as f32);
    if alarm > 0.0 {
        ctx.request_repaint();
    }
    if is_debugging {
        debugger.with_subject(raid, *version, |overlay, subject, raid| {
            overlay.draw_under(stage, subject);
            if opacity > 0.0 {
                Base { opacity, shows_traps: true, ..Base::raided(raid, time) }.draw_upright(stage);
                stage.flush();
            }
            overlay.draw_over(stage, subject);
            if pointed.is_some() {
                overlay.draw_probe(stage, subject);
            }
        });
        debugger.draw_selection(stage, raid, *version, motion, fraction);
    }
    if shows_zone && (!is_debugging || alarm > 0.0) {
        turf.draw_zone(stage, alarm);
    }
}

/// All that stands, walks or flies. Over a field, only what the simulation holds.
fn draw_action(stage: &mut Stage, session: &Session) {
    let (raid, time, is_plain) = (&session.raid, session.time(), session.debugger.is_open);
    draw_spells(stage, raid, time, is_plain);
    if let Some(turf) = session.turf.as_ref().filter(|_| !is_plain) {
        turf.draw_woods(stage);
        Base::raided(raid, time).draw_upright(stage);
        session.effects.draw(stage, raid, time);
    }
    session.motion.draw(stage, raid, time, session.overrun.min(1.0));
    draw_shots(stage, raid, time);
    stage.flush();
}

/// Shows what the card in hand would do here: a spell's circle, or a troop and its route.
fn preview(stage: &mut Stage, session: &mut Session, point: Point, shows_route: bool) {
    let (level, Some(card)) = (session.raid.level().clone(), cards::in_hand(session).filter(|card| card.count > 0))
    else {
        return;
    };
    match card.unit {
        Unit::Spell(kind) => {
            let colour = spell_colour(&level.rules[kind]);
            stage.ring(point, level.rules[kind].radius, veil(colour, 0.15), (2.0, colour));
        }
        Unit::Troop(kind) if session.raid.ledger().zone().allows(point) && !session.debugger.is_open => {
            if shows_route {
                session.raid.with_lookup(level.rules[kind].aim, point, |lookup, raid| {
                    let struck = |point| raid.wall_struck_at(point).map(|wall| wall.tile);
                    let subject = Subject {
                        lookup,
                        layout: &level.layout,
                        rules: &level.rules,
                        version: 0,
                        struck: &struck,
                        changed: None,
                    };
                    // An outline drawn over the target would look like a fault in its art.
                    let route = Route { target: None, ..Route::from_point(&lookup, point, struck) };
                    overlay::route(stage, &route, &subject, 3.0, Color32::WHITE);
                });
            }
            let ghost = stage.art.of_unit(card.unit, &level.rules).graded("front-walk0", card.grade);
            stage.put(ghost, Pose::at(point).faded(0.75));
            stage.flush();
        }
        Unit::Troop(_) => {}
    }
}

/// The standing building whose footprint or lower walls are under the pointer.
fn building_at(raid: &Raid, stage: &Stage, pointer: Pos2) -> Option<BuildingId> {
    let heights: &[f32] = if stage.view.flat { &[0.0] } else { &[90.0, 45.0, 0.0] };
    heights.iter().find_map(|height| {
        match raid.terrain().ground(stage.view.place(pointer + vec2(0.0, height * stage.view.scale)).point()) {
            crate::lattice::Ground::Body(id) if !raid.ledger().zone().allows(stage.view.place(pointer).point()) => {
                Some(id)
            }
            _ => None,
        }
    })
}

/// A building's name, figures and range.
fn describe(stage: &Stage, map: &Response, raid: &Raid, id: BuildingId) {
    let Some(building) = raid.building(id) else { return };
    let (placed, rules) = (building.placed, &raid.level().rules);
    let (rule, footprint) = (&rules[placed.kind], placed.footprint(rules));
    stage.tiles(footprint.tiles(), Color32::TRANSPARENT, (2.0, Color32::WHITE));
    if let Some(weapon) = rule.weapon() {
        stage.ring(footprint.centre(), weapon.range, veil(Color32::WHITE, 0.04), (2.0, Color32::WHITE));
        stage.ring(footprint.centre(), weapon.min_range, veil(theme::BAD, 0.15), (2.0, theme::BAD));
    }
    let Some(pointer) = map.ctx.pointer_hover_pos() else { return };
    let area = Area::new("building".into())
        .order(bevy_egui::egui::Order::Tooltip)
        .fixed_pos(pointer + vec2(18.0, 18.0))
        .interactable(false);
    area.show(&map.ctx, |ui| {
        theme::card().show(ui, |ui| {
            (ui.spacing_mut().item_spacing.y, ui.style_mut().wrap_mode) = (1.0, Some(TextWrapMode::Extend));
            ui.label(
                RichText::new(format!("{}, level {}", rule.label.title(), placed.grade)).size(15.0).color(theme::GOLD),
            );
            ui.label(format!(
                "{:.0} of {:.0} hit points",
                building.health.left.points().ceil(),
                building.health.full.points().ceil()
            ));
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
