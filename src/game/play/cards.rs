//! The row of troop and spell cards.

use bevy::prelude::{Res, ResMut};
use bevy_egui::egui::*;

use super::{army::ArmyPanel, debugger::Debugger, map::MapView, pointer::Hand};
use crate::{
    game::{
        hud::{
            RootUi, pressed,
            theme::{self, Tone},
        },
        messages::Outbox,
        playback::Playback,
        scene::{Art, CARD, CardStyle, card, describe_card},
    },
    level::Squad,
    raid::Order,
    rules::{TroopKind, Unit},
};

/// The letters are those that mean nothing else in a raid.
const KEYS: [Key; 20] = {
    use Key::*;
    [Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, Num0, Q, E, R, T, Y, U, I, O, G, J]
};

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

#[expect(clippy::too_many_arguments, reason = "a Bevy system")]
pub(super) fn show(
    ui: Res<RootUi>,
    mut playback: ResMut<Playback>,
    view: Res<MapView>,
    debugger: Res<Debugger>,
    mut hand: ResMut<Hand>,
    mut army_panel: ResMut<ArmyPanel>,
    mut art: ResMut<Art>,
    mut outbox: Outbox,
) {
    if army_panel.is_open {
        return;
    }
    let ctx = ui.ctx();
    let cards = cards(&playback);
    let rules = &playback.raid().level().rules.clone();
    let room = view.rect;
    let mut chosen = KEYS.into_iter().take(cards.len()).position(|key| pressed(ctx, key));
    if pressed(ctx, Key::H) {
        chosen = cards.iter().position(|card| ready_ability(&playback, card).is_some());
    }
    if pressed(ctx, Key::X) && !cards.is_empty() {
        chosen = Some((hand.card + 1) % cards.len());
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
                                key: KEYS.get(index).copied(),
                                is_on_offer: false,
                                is_chosen: index == hand.card,
                                has_ability: ready_ability(&playback, &squad).is_some(),
                            };
                            let response = card(ui, &mut art, squad, rules, look);
                            chosen = chosen.or(response
                                .on_hover_ui(|ui| describe_card(ui, squad, rules))
                                .clicked()
                                .then_some(index));
                        }
                    })
                })
            })
        });
    }
    if playback.offers_choice() {
        let area = Area::new("choose".into())
            .pivot(Align2::LEFT_BOTTOM)
            .fixed_pos(room.left_bottom() + vec2(8.0, if cards.len() > 8 { -116.0 } else { -8.0 }));
        army_panel.is_open =
            area.show(ctx, |ui| theme::sized_button(ui, "Choose army", Tone::Go, vec2(150.0, 46.0)).clicked()).inner;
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
