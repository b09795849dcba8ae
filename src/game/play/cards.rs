//! The row of troop and spell cards.

use bevy::prelude::{Res, ResMut};
use bevy_egui::egui::*;

use super::{card_text::describe, debugger::Debugger, map::MapView, pointer::Hand};
use crate::{
    game::{
        hud::{RootUi, pressed, theme},
        messages::Outbox,
        playback::Playback,
        scene::Art,
    },
    level::Squad,
    raid::Order,
    rules::{Rules, TroopKind, Unit},
};

const KEYS: [Key; 10] =
    [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5, Key::Num6, Key::Num7, Key::Num8, Key::Num9, Key::Num0];
const CARD: Vec2 = vec2(72.0, 88.0);

/// One card for each kind and level in the army, with how many have not been deployed by now.
fn cards(playback: &Playback) -> Vec<Squad> {
    let raid = playback.raid();
    let mut cards = if playback.request().is_some() { raid.level().layout.cards() } else { Vec::new() };
    cards.iter_mut().for_each(|card| card.count = raid.ledger().unspent(card.unit, card.grade));
    let is_rewound = raid.now() < playback.furthest();
    for timed in raid.orders().1.iter().filter(|it| is_rewound || it.tick > raid.now()) {
        let Order::Deploy(squad, _) = timed.order else { continue };
        cards.iter_mut().filter(|it| it.shares_card(squad)).for_each(|card| card.count += squad.count);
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
    mut playback: ResMut<Playback>,
    view: Res<MapView>,
    debugger: Res<Debugger>,
    mut hand: ResMut<Hand>,
    mut art: ResMut<Art>,
    mut outbox: Outbox,
) {
    let ctx = ui.ctx();
    let cards = cards(&playback);
    let rules = &playback.raid().level().rules.clone();
    let room = view.rect;
    let mut chosen = KEYS.into_iter().take(cards.len()).position(|key| pressed(ctx, key));
    if pressed(ctx, Key::H) {
        chosen = cards.iter().position(|card| ready_ability(&playback, card).is_some());
    }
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
                            let look = CardStyle {
                                size,
                                index,
                                is_chosen: index == hand.card,
                                has_ability: ready_ability(&playback, &squad).is_some(),
                            };
                            let response = card(ui, &mut art, squad, rules, look);
                            chosen = chosen
                                .or(response.on_hover_ui(|ui| describe(ui, squad, rules)).clicked().then_some(index));
                        }
                    })
                })
            })
        });
    }
    if let Some(hero) = chosen.and_then(|index| ready_ability(&playback, &cards[index])) {
        playback.give(Order::Ability(hero)).unwrap_or_else(|refusal| outbox.say(refusal));
    } else if let Some(index) = chosen.filter(|&index| index != hand.card) {
        hand.card = index;
        ctx.request_repaint();
    }
}

/// The hero on this card, if it is in the raid and has not used its ability by now.
fn ready_ability(playback: &Playback, card: &Squad) -> Option<TroopKind> {
    let Unit::Troop(kind) = card.unit else { return None };
    let raid = playback.raid();
    let is_used = || raid.orders().0.iter().any(|done| done.order == Order::Ability(kind));
    (card.count == 0 && raid.hero(kind).is_some() && !is_used()).then_some(kind)
}

#[derive(Clone, Copy)]
struct CardStyle {
    size: Vec2,
    /// Its place in the row.
    index: usize,
    is_chosen: bool,
    /// Whether a click on it would fire a hero's ability.
    has_ability: bool,
}

fn card(ui: &mut Ui, art: &mut Art, squad: Squad, rules: &Rules, look: CardStyle) -> Response {
    let CardStyle { size, index, is_chosen, has_ability } = look;
    let is_spent = squad.count == 0 && !has_ability;
    let (rect, response) = ui.allocate_exact_size(size, Sense::CLICK);
    let painter = ui.painter();
    let unit = size.x / CARD.x;
    let fill = match squad.unit {
        _ if is_spent => Color32::from_gray(70),
        _ if has_ability => Color32::from_rgb(255, 176, 46),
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
        if is_spent { Color32::from_gray(90) } else { Color32::WHITE },
    );
    let foot = rect.with_min_y(square.bottom() - 1.0);
    painter.rect_filled(foot, CornerRadius { sw: 9, se: 9, ..CornerRadius::ZERO }, theme::WELL);
    let count = if has_ability {
        "Use (H)".into()
    } else if squad.count < 100_000 {
        format!("×{}", squad.count)
    } else {
        format!("×{}k", squad.count / 1_000)
    };
    let ink = if is_spent { theme::FAINT } else { theme::TEXT };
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
