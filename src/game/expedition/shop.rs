//! The army, and what loot can add to it.

use bevy_egui::egui::*;

use super::Journey;
use crate::{
    expedition::{Expedition, Purchase, strength},
    game::{
        hud::theme,
        scene::{Art, CARD, CardStyle, card, describe_card, icons},
    },
    level::Squad,
    rules::{Grade, Rules},
};

pub(super) fn show(ui: &mut Ui, run: &Expedition, journey: &mut Journey, art: &mut Art) {
    ui.horizontal_top(|ui| {
        ui.allocate_ui_with_layout(vec2(130.0, 0.0), Layout::top_down(Align::Min), |ui| purse(ui, run, journey, art));
        ui.separator();
        ScrollArea::horizontal().show(ui, |ui| {
            ui.spacing_mut().item_spacing = vec2(6.0, 3.0);
            let mut counter = Counter { run, journey, art };
            run.army().iter().for_each(|&squad| _ = ui.vertical(|ui| counter.own(ui, squad)));
            ui.separator();
            run.offers().into_iter().for_each(|squad| _ = ui.vertical(|ui| counter.offer(ui, squad)));
        });
    });
}

fn purse(ui: &mut Ui, run: &Expedition, journey: &mut Journey, art: &mut Art) {
    ui.set_width(130.0);
    ui.horizontal(|ui| {
        icons::inline(ui, art, "loot", 40.0);
        ui.label(RichText::new(run.loot().to_string()).size(30.0).color(theme::GOLD));
    });
    ui.label(format!("Strength {:.0}", strength(run.army(), &Rules::built_in())))
        .on_hover_text("Your army's housing, counted higher for higher levels. Compare it with a base's skull.");
    ui.label(RichText::new("Shift-click recruits ten. Loot that you keep is not lost.").small().weak());
    if ui.add_enabled(journey.can_undo(), Button::new("Undo purchase")).clicked() {
        journey.undo();
    }
}

struct Counter<'a> {
    run: &'a Expedition,
    journey: &'a mut Journey,
    art: &'a mut Art,
}

impl Counter<'_> {
    fn own(&mut self, ui: &mut Ui, squad: Squad) {
        let count = if ui.input(|input| input.modifiers.shift) { 10 } else { 1 };
        let recruit = Purchase::Recruit(squad.unit);
        if self.card(ui, squad).clicked() | self.button(ui, "+1", recruit).clicked() {
            self.journey.buy(recruit, count);
        }
        let promote = Purchase::Promote(squad.unit);
        let next = Grade::clamped(squad.grade.number() + 1);
        let preview = |ui: &mut Ui| {
            ui.weak("All of them, and later recruits, become:");
            describe_card(ui, Squad { grade: next, ..squad }, &Rules::built_in());
        };
        if next != squad.grade
            && self
                .button(ui, &format!("L{next}"), promote)
                .on_hover_ui(preview)
                .on_disabled_hover_ui(preview)
                .clicked()
        {
            self.journey.buy(promote, 1);
        }
    }

    fn offer(&mut self, ui: &mut Ui, squad: Squad) {
        let learn = Purchase::Learn(squad.unit);
        let face = self.card(ui, squad);
        theme::outlined(ui.painter(), face.rect.min + vec2(5.0, 3.0), Align2::LEFT_TOP, "New", 14.0, theme::GOLD);
        if face.clicked() | self.button(ui, "Hire", learn).clicked() {
            self.journey.buy(learn, 1);
        }
    }

    fn card(&mut self, ui: &mut Ui, squad: Squad) -> Response {
        let rules = Rules::built_in();
        card(ui, self.art, squad, &rules, CardStyle { is_on_offer: true, ..CardStyle::default() })
            .on_hover_ui(|ui| describe_card(ui, squad, &rules))
    }

    /// A button with its price, which is dead when that cannot be paid.
    fn button(&mut self, ui: &mut Ui, text: &str, purchase: Purchase) -> Response {
        let price = self.run.price(purchase);
        let tag = RichText::new(price.map_or("max".into(), |price| price.to_string())).color(theme::GOLD).size(13.0);
        ui.spacing_mut().button_padding.x = 5.0;
        let button = Button::new(RichText::new(text).size(13.0)).right_text(tag).min_size(vec2(CARD.x, 26.0));
        ui.add_enabled(price.is_some_and(|price| price <= self.run.loot()), button)
    }
}
