//! Between raids: the bases to choose from, above the shop.

use bevy::prelude::{Local, Res, ResMut};
use bevy_egui::egui::*;

use super::{
    Journey,
    journey::Page,
    road::{road, summary},
    scouts::{Place, Scouts},
    shop,
};
use crate::{
    expedition::{Expedition, Target, strength},
    game::{
        hud::{
            RootUi, WindowTitle,
            page::{body, header},
            theme::{self, Tone},
        },
        messages::Outbox,
        scene::{Art, Exhibit, icons},
    },
    level::{AirCover, Level, Shape},
    rules::{BuildingRule, Rules},
};

const GAP: f32 = 12.0;
/// The part of a base's card below its picture.
const CAPTION: f32 = 96.0;

#[derive(Default)]
pub(super) struct Camp {
    /// The pictures of a stage's bases.
    exhibits: Option<(Place, Vec<Exhibit>)>,
    asks_to_give_up: bool,
}

pub(super) fn show(
    mut ui: ResMut<RootUi>,
    scouts: Res<Scouts>,
    mut journey: ResMut<Journey>,
    mut art: ResMut<Art>,
    mut title: ResMut<WindowTitle>,
    mut outbox: Outbox,
    mut camp: Local<Camp>,
) {
    let Some(run) = journey.run().filter(|_| journey.page == Page::Camp).cloned() else { return };
    let bar = header(&mut ui, &mut title, &mut outbox, &format!("Expedition {}", run.seed()));
    title.0 = format!("Expedition {}: raid {}, {} loot", run.seed(), run.stage() + 1, run.loot());
    camp.corner_buttons(ui.ctx(), bar, &mut journey, run.seed());
    Panel::bottom("shop")
        .frame(theme::panel())
        .resizable(false)
        .show(&mut ui, |ui| shop::show(ui, &run, &mut journey, &mut art));
    body(&mut ui, |ui| {
        status(ui, &run, &mut art);
        match scouts.report(Place::of(&run)) {
            None => _ = ui.centered_and_justified(|ui| ui.heading("The scouts are out..")),
            Some(Err(error)) => theme::error_text(ui, &error.to_string()),
            Some(Ok(targets)) => match camp.bases(ui, &run, targets, &mut art).map(|target| journey.attack(target)) {
                Some(Ok(Some(go))) => outbox.go(go),
                Some(Err(error)) => outbox.error(error),
                _ => {}
            },
        }
    });
}

fn status(ui: &mut Ui, run: &Expedition, art: &mut Art) {
    ui.horizontal(|ui| {
        road(ui, run, (ui.available_width() * 0.5).min(640.0), art);
        ui.vertical(|ui| {
            ui.spacing_mut().item_spacing.y = 2.0;
            let last = run.reports().last().map_or("Spend your loot, and choose a base.".into(), summary);
            ui.add(Label::new(last).truncate());
            let left = run.defeats_left();
            let warning = if run.stage() + 1 == run.terms.stages.len() {
                "Take the fortress's town hall to win.".into()
            } else if left == 1 {
                "One more raid without a star will end the run.".into()
            } else {
                format!("{left} more raids without a star would end the run.")
            };
            ui.colored_label(if left == 1 { theme::BAD } else { theme::FAINT }, warning);
        });
    });
}

impl Camp {
    fn corner_buttons(&mut self, ctx: &Context, bar: Rect, journey: &mut Journey, seed: u64) {
        let corner =
            Area::new("corner".into()).pivot(Align2::RIGHT_CENTER).fixed_pos(bar.right_center() - vec2(10.0, 0.0));
        corner.show(ctx, |ui| {
            ui.horizontal(|ui| {
                if theme::button(ui, "Copy seed", Tone::Plain)
                    .on_hover_text("For a friend to meet the same bases")
                    .clicked()
                {
                    ctx.copy_text(seed.to_string());
                }
                self.asks_to_give_up |= theme::button(ui, "Start over", Tone::Plain).clicked();
            })
        });
        let ask =
            || theme::confirm(ctx, "Start over?", "This run is lost once you set out on another.", "Choose another");
        if let Some(is_sure) = self.asks_to_give_up.then(ask).flatten() {
            self.asks_to_give_up = false;
            if is_sure {
                journey.put_aside();
            }
        }
    }

    /// Returns the one to attack.
    fn bases<'a>(&mut self, ui: &mut Ui, run: &Expedition, targets: &'a [Target], art: &mut Art) -> Option<&'a Target> {
        self.exhibits.take_if(|(place, _)| *place != Place::of(run));
        let (_, exhibits) = self.exhibits.get_or_insert_with(|| {
            (Place::of(run), targets.iter().map(|it| Exhibit::new(ui.ctx(), it.level.clone())).collect())
        });
        let room = ui.available_rect_before_wrap();
        let count = targets.len() as f32;
        let size =
            vec2(((room.width() + GAP) / count - GAP).min(room.height() * 1.8), room.height().max(CAPTION + 30.0));
        let left = room.center().x - ((size.x + GAP) * count - GAP) / 2.0;
        let mut chosen = None;
        for (nth, (target, exhibit)) in targets.iter().zip(exhibits.iter()).enumerate() {
            let card = Rect::from_min_size(pos2(left + nth as f32 * (size.x + GAP), room.top()), size);
            ui.painter().rect(card, 12.0, theme::PANEL, (3.0, theme::OUTLINE), StrokeKind::Inside);
            let picture = card.shrink(6.0).with_max_y(card.bottom() - CAPTION);
            exhibit.draw(ui.painter(), picture, 1.4, art);
            theme::outlined(
                ui.painter(),
                picture.min + vec2(10.0, 6.0),
                Align2::LEFT_TOP,
                &target.level.title(),
                21.0,
                theme::TEXT,
            );
            defences(ui, &target.level, picture, art);
            let below = UiBuilder::new().max_rect(card.shrink(12.0).with_min_y(picture.bottom() + 6.0));
            if caption(&mut ui.new_child(below), run, target, art) {
                chosen = Some(target);
            }
        }
        chosen
    }
}

/// Counts each kind along the foot of a picture, in which they are too small to tell apart.
fn defences(ui: &Ui, level: &Level, picture: Rect, art: &mut Art) {
    let is_armed = |rule: &BuildingRule| rule.structure().is_some_and(|it| it.weapon.is_some() || it.gate.is_some());
    let mut square = Rect::from_min_size(picture.left_bottom() + vec2(4.0, -46.0), Vec2::splat(42.0));
    for (kind, rule) in level.rules.buildings().filter(|(_, rule)| is_armed(rule)) {
        let grades = level.layout.buildings.iter().filter(|it| it.kind == kind).map(|it| it.grade);
        let Some(best) = grades.clone().max() else { continue };
        let count = grades.count();
        ui.painter().rect_filled(square, 6.0, theme::veil(theme::WELL, 0.9));
        art.miniature(ui.painter(), rule, best, square.shrink(2.0));
        theme::outlined(
            ui.painter(),
            square.max - vec2(2.0, 0.0),
            Align2::RIGHT_BOTTOM,
            &count.to_string(),
            15.0,
            theme::TEXT,
        );
        ui.interact(square, ui.id().with((picture.left() as i32, kind)), Sense::hover())
            .on_hover_text(format!("{}: {count}, of level {best} at most", rule.label.title()));
        square = square.translate(vec2(45.0, 0.0));
    }
}

/// Returns whether Attack was clicked.
fn caption(ui: &mut Ui, run: &Expedition, target: &Target, art: &mut Art) -> bool {
    ui.spacing_mut().item_spacing.y = 1.0;
    ui.add(Label::new(trait_of(target.style.shape)).truncate());
    match target.style.air {
        AirCover::Usual => ui.weak("Some defences hit flyers."),
        AirCover::Strong => ui.colored_label(theme::BAD, "Every defence hits flyers."),
        AirCover::Weak => ui.colored_label(theme::GOOD, "No defence hits flyers."),
    };
    ui.add_space(4.0);
    let own = strength(run.army(), &Rules::built_in());
    let (odds, colour) = match target.threat / own.max(1.0) {
        ..0.7 => ("Easy", theme::GOOD),
        ..1.0 => ("Fair", theme::GOLD),
        ..1.4 => ("Hard", Color32::from_rgb(255, 150, 60)),
        _ => ("Deadly", theme::BAD),
    };
    let row = ui.horizontal(|ui| {
        icons::inline(ui, art, "loot", 28.0);
        ui.label(RichText::new(target.loot.to_string()).size(20.0).color(theme::GOLD));
        icons::inline(ui, art, "skull", 26.0);
        ui.label(RichText::new(format!("{:.0} {odds}", target.threat)).size(18.0).color(colour)).on_hover_text(
            format!(
                "Sent in without a plan, an army of strength {:.0} destroys most of it. Yours is {own:.0}.",
                target.threat
            ),
        );
        let attack = |ui: &mut Ui| theme::sized_button(ui, "Attack", Tone::Go, vec2(92.0, 38.0));
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            ui.add_enabled_ui(run.can_raid(), attack)
                .inner
                .on_disabled_hover_text("Recruit some troops first.")
                .clicked()
        })
    });
    row.inner.inner
}

fn trait_of(shape: Shape) -> &'static str {
    match shape {
        Shape::Compartments => "Compartments: many walls to get through.",
        Shape::Rings => "Rings: walls within walls.",
        Shape::Islands => "Islands: water keeps walkers to the causeways.",
        Shape::Maze => "Maze: hard walls, and a long way in by the gates.",
        Shape::Village => "Open village: no walls at all.",
        Shape::Garrisons => "Garrisons: defenders come out to fight.",
    }
}
