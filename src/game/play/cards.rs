//! The row of troop and spell cards.

use bevy::prelude::{Res, ResMut};
use bevy_egui::egui::*;

use super::{debugger::Debugger, map::MapView, pointer::Hand};
use crate::{
    field::Prefers,
    game::{
        hud::{RootUi, pressed, theme},
        playback::Playback,
        scene::Art,
    },
    lattice::{Class, Moves},
    level::Squad,
    raid::Order::Deploy,
    rules::{Effect, Rules, Unit},
};

const KEYS: [Key; 10] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9, Key::Num0];
const CARD: Vec2 = vec2(72.0, 88.0);

/// One card for each kind and level in the army, with how many have not been deployed by now.
fn cards(playback: &Playback) -> Vec<Squad> {
    let raid = playback.raid();
    let mut cards = Vec::<Squad>::new();
    for squad in raid.level().layout.army.iter().filter(|squad| squad.count > 0 && playback.request().is_some()) {
        if !cards.iter().any(|card| (card.unit, card.grade) == (squad.unit, squad.grade)) {
            cards.push(Squad { count: raid.ledger().unspent(squad.unit, squad.grade), ..*squad });
        }
    }
    let is_rewound = raid.now() < playback.furthest();
    for timed in raid.orders().1.iter().filter(|it| is_rewound || it.tick > raid.now()) {
        let Deploy(squad, _) = timed.order else { continue };
        cards
            .iter_mut()
            .filter(|it| (it.unit, it.grade) == (squad.unit, squad.grade))
            .for_each(|card| card.count += squad.count);
    }
    cards
}

/// Whether any troop is left to deploy.
pub(super) fn has_troops(playback: &Playback) -> bool {
    cards(playback).iter().any(is_troops_left)
}

fn is_troops_left(card: &Squad) -> bool {
    card.count > 0 && matches!(card.unit, Unit::Troop(_))
}

/// The chosen card, if the raid is being played.
pub(super) fn in_hand(playback: &Playback, hand: &Hand) -> Option<Squad> {
    cards(playback).get(hand.card).copied()
}

pub(super) fn show(
    ui: Res<RootUi>,
    playback: Res<Playback>,
    view: Res<MapView>,
    debugger: Res<Debugger>,
    mut hand: ResMut<Hand>,
    mut art: ResMut<Art>,
) {
    let ctx = ui.ctx();
    let cards = cards(&playback);
    let rules = &playback.raid().level().rules;
    let room = view.rect;
    let mut chosen = KEYS.into_iter().take(cards.len()).position(|key| pressed(ctx, key));
    let is_spent = cards.get(hand.card).is_some_and(|card| card.count == 0);
    if is_spent && !ctx.input(|input| input.pointer.primary_down()) {
        // Never to a spell, which a player still clicking would waste.
        chosen = chosen.or(cards.iter().position(is_troops_left));
    }
    if !cards.is_empty() && !playback.raid().is_over() {
        let size = CARD
            * ((room.width() - 50.0) / (cards.len() as f32 * (CARD.x + 6.0)))
                .clamp(0.55, if debugger.is_open { 0.68 } else { 1.0 });
        let area =
            Area::new("cards".into()).pivot(Align2::CENTER_BOTTOM).fixed_pos(room.center_bottom() - vec2(0.0, 6.0));
        area.show(ctx, |ui| {
            theme::card().inner_margin(7).show(ui, |ui| {
                ui.set_width((cards.len() as f32 * (size.x + 6.0) - 6.0).min(room.width() - 40.0).max(1.0));
                ScrollArea::horizontal().show(ui, |ui| {
                    ui.horizontal(|ui| {
                        ui.spacing_mut().item_spacing.x = 6.0;
                        for (index, &squad) in cards.iter().enumerate() {
                            let response = card(ui, &mut art, squad, rules, size, index, index == hand.card);
                            chosen = chosen
                                .or(response.on_hover_ui(|ui| describe(ui, squad, rules)).clicked().then_some(index));
                        }
                    })
                })
            })
        });
    }
    if let Some(index) = chosen.filter(|&index| index != hand.card) {
        hand.card = index;
        ctx.request_repaint();
    }
}

fn card(
    ui: &mut Ui,
    art: &mut Art,
    squad: Squad,
    rules: &Rules,
    size: Vec2,
    index: usize,
    is_chosen: bool,
) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    let (painter, unit) = (ui.painter(), size.x / CARD.x);
    let fill = match squad.unit {
        _ if squad.count == 0 => Color32::from_gray(70),
        Unit::Troop(_) => Color32::from_rgb(118, 180, 232),
        Unit::Spell(_) => Color32::from_rgb(168, 132, 226),
    };
    let lit = if is_chosen {
        0.4
    } else if response.hovered() {
        0.2
    } else {
        0.0
    };
    painter.rect_filled(rect, 9.0, fill.lerp_to_gamma(Color32::WHITE, lit));
    let square = Rect::from_min_size(rect.min + vec2(3.0, 3.0), Vec2::splat(size.x - 6.0));
    art.portrait(
        painter,
        squad.unit,
        squad.grade,
        rules,
        square,
        if squad.count == 0 { Color32::from_gray(90) } else { Color32::WHITE },
    );
    let foot = rect.with_min_y(square.bottom() - 1.0);
    painter.rect_filled(foot, CornerRadius { sw: 9, se: 9, ..CornerRadius::ZERO }, theme::WELL);
    let count =
        if squad.count < 100_000 { format!("×{}", squad.count) } else { format!("×{}k", squad.count / 1_000) };
    let ink = if squad.count == 0 { theme::FAINT } else { theme::TEXT };
    painter.text(
        foot.center() - vec2(0.0, 1.0),
        Align2::CENTER_CENTER,
        count,
        FontId::proportional((16.0 * unit).round()),
        ink,
    );
    let edge = if is_chosen { Stroke::new(3.5, theme::GOLD) } else { Stroke::new(2.0, theme::OUTLINE) };
    painter.rect_stroke(rect, 9.0, edge, StrokeKind::Inside);
    if index < KEYS.len() {
        let badge = Rect::from_min_size(rect.min, Vec2::splat(18.0));
        painter.rect_filled(badge, CornerRadius { nw: 9, se: 7, ..CornerRadius::ZERO }, edge.color);
        let ink = if is_chosen { theme::OUTLINE } else { theme::TEXT };
        painter.text(badge.center(), Align2::CENTER_CENTER, (index + 1) % 10, FontId::proportional(12.0), ink);
    }
    response.on_hover_cursor(CursorIcon::PointingHand)
}

fn describe(ui: &mut Ui, Squad { unit, grade, .. }: Squad, rules: &Rules) {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.label(RichText::new(format!("{}, level {grade}", rules[unit].title())).size(15.0).color(theme::GOLD));
    match unit {
        Unit::Troop(kind) => {
            let rule = &rules[kind];
            ui.label(match rule.aim.prefers {
                Prefers::Any => "Goes for the nearest building",
                Prefers::Class(Class::Defense) => "Goes for defences first",
                Prefers::Class(Class::Resource) => "Goes for resources first",
                Prefers::Class(Class::Other) => "Goes for halls, huts and camps first",
                Prefers::Walls => "Blows up a wall that shuts buildings in",
            });
            match rule.aim.moves {
                Moves::Walks if rule.aim.reach.points() > 1 => _ = ui.label("Shoots over walls"),
                Moves::Walks => {}
                Moves::Jumps => _ = ui.label("Jumps over walls"),
                Moves::Flies => _ = ui.label("Flies over everything"),
            }
            let damage = Some(rule.weapon.damage_a_second(grade))
                .filter(|&rate| rate > 0.0)
                .map(|rate| format!(", {rate:.0} damage a second"));
            ui.weak(format!("{:.0} hit points{}", rule.hit_points[grade].points(), damage.unwrap_or_default()));
        }
        Unit::Spell(kind) => {
            let rule = &rules[kind];
            for effect in &rule.effects {
                ui.label(match effect {
                    Effect::BridgeWalls => "Lets troops cross walls",
                    Effect::Haste(_) => "Makes troops faster",
                    Effect::Might(_) => "Makes troops hit harder",
                    Effect::Heal(_) => "Heals troops",
                    _ => continue,
                });
            }
            ui.weak(format!("Lasts {} seconds; cast it anywhere", rule.duration[grade].seconds()));
        }
    }
}
