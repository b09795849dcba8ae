//! What floats along the top of a raid: stars, the clock, buttons, and a guide for the first moves.

use bevy::prelude::{App, IntoScheduleConfigs, MessageReader, Res, ResMut, Resource, Update};
use bevy_egui::egui::*;

use super::{Follow, cards, debugger::Debugger, dialogs::Dialogs, map::MapView, pointer::Hand, reset, timeline};
use crate::{
    expedition::loot_taken,
    game::{
        hud::{
            RootUi,
            theme::{self, Tone},
        },
        messages::{Go, LevelChoice, Menu, Outbox},
        playback::{Playback, RaidEvent, RaidFiles, SPEEDS},
        scene::{Art, View, icons},
        storage::SavedProgress,
    },
    lattice::Point,
    raid::{Event, Order::Surrender},
    rules::Ticks,
    source::shown,
};

/// The most characters of a level's hint that are shown.
const LONGEST_HINT: usize = 400;
/// The ticks that a star takes to reach the score.
const FLIGHT: f32 = 22.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<FlyingStars>().add_systems(Update, (reset::<FlyingStars>, note_stars).chain().in_set(Follow));
}

/// When each star that is still flying to its place was earned.
#[derive(Resource, Default)]
pub(super) struct FlyingStars(Vec<Ticks>);

fn note_stars(mut events: MessageReader<RaidEvent>, playback: Res<Playback>, mut flying: ResMut<FlyingStars>) {
    for &message in events.read() {
        match message {
            // Two stars of one tick follow each other.
            RaidEvent::Happened { tick, event: Event::Star } => {
                let start = flying.0.last().map_or(tick, |&last| tick.max(last + Ticks(5)));
                flying.0.push(start);
            }
            RaidEvent::Happened { .. } => {}
            RaidEvent::Jumped => flying.0.clear(),
        }
    }
    flying.0.retain(|start| playback.time() < start.0 as f32 + FLIGHT && !playback.paused);
}

/// A star swells over the map, and then sails to its slot. `age` is from 0 to 1.
fn fly_star(painter: &Painter, art: &mut Art, from: Pos2, slot: Pos2, age: f32) {
    let swell = (age / 0.25).min(1.0);
    let size = 170.0 * (swell + 0.35 * (swell * std::f32::consts::PI).sin());
    let way = ((age - 0.5) / 0.5).clamp(0.0, 1.0).powi(2);
    let at = |way: f32| from.lerp(slot, way) + vec2(0.0, 110.0 * (way * std::f32::consts::PI).sin());
    for spark in 1..=8_u8 {
        let out = Vec2::angled(f32::from(spark) * std::f32::consts::TAU / 8.0) * 330.0 * age;
        art.icon(painter, "star", from + out, 44.0 * (1.0 - 2.0 * age).max(0.0) + 0.01);
    }
    art.icon(painter, "star", at(way), size + (30.0 - size) * way);
}

#[expect(clippy::too_many_arguments, reason = "a Bevy system")]
pub(super) fn show(
    ui: Res<RootUi>,
    view: Res<MapView>,
    files: Res<RaidFiles>,
    hand: Res<Hand>,
    progress: Res<SavedProgress>,
    flying: Res<FlyingStars>,
    mut playback: ResMut<Playback>,
    mut debugger: ResMut<Debugger>,
    mut dialogs: ResMut<Dialogs>,
    mut art: ResMut<Art>,
    mut outbox: Outbox,
) {
    let ctx = ui.ctx();
    let teaches = is_first_raid(&playback, &progress);
    let room = view.rect.shrink(8.0);
    let float = |name: &str, pivot: Align2, down: f32| {
        Area::new(Id::new(name)).pivot(pivot).fixed_pos(pivot.pos_in_rect(&room) + vec2(0.0, down))
    };
    let landed = playback.stars().saturating_sub(flying.0.len() as u8);
    let card = float("score", Align2::LEFT_TOP, 0.0)
        .show(ctx, |ui| theme::card().show(ui, |ui| score(ui, &playback, landed, &mut art)));
    let above = ctx.layer_painter(LayerId::new(Order::Foreground, "stars".into()));
    for (nth, start) in (landed..playback.stars()).zip(&flying.0).filter(|(_, start)| playback.time() > start.0 as f32)
    {
        let slot = card.inner.inner + vec2(31.5 * (f32::from(nth) - 1.0), 0.0);
        // Clear of the middle, where the town hall is falling.
        let from = room.center_top() + vec2(150.0 * (f32::from(nth) - 1.0), 100.0);
        fly_star(&above, &mut art, from, slot, (playback.time() - start.0 as f32) / FLIGHT);
    }
    float("buttons", Align2::RIGHT_TOP, 0.0).show(ctx, |ui| {
        ui.horizontal(|ui| buttons(ui, &mut playback, &mut debugger, &mut dialogs, &mut art, &mut outbox))
    });
    if let Some(LevelChoice::Expedition(stakes)) = playback.request().map(|request| &request.level) {
        float("loot", Align2::RIGHT_TOP, 42.0)
            .interactable(false)
            .show(ctx, |ui| loot(ui, &playback, stakes.loot, &mut art));
    }
    if let Some(error) = &files.error {
        float("broken", Align2::LEFT_TOP, 84.0).show(ctx, |ui| {
            theme::card().show(ui, |ui| {
                ui.colored_label(theme::GOLD, "The saved file has errors. This is the last good version.");
                theme::error_text(ui, &error.to_string());
            })
        });
    } else if let Some((advice, colour)) = advice(&playback, &hand, debugger.is_open, teaches) {
        let is_wide = room.width() > 1_000.0;
        float("advice", Align2::CENTER_TOP, if is_wide { 0.0 } else { 84.0 }).interactable(false).show(ctx, |ui| {
            let width = (room.width() - if is_wide { 620.0 } else { 60.0 }).clamp(60.0, 520.0);
            let text = ui.painter().layout(advice, FontId::proportional(15.0), colour, width);
            theme::card().show(ui, |ui| ui.label(text))
        });
    }
    if teaches && !debugger.is_open && cards::in_hand(&playback, &hand).is_some() {
        guide(ctx, &playback, &view, &mut art);
    }
}

/// Returns the middle of its row of stars.
fn score(ui: &mut Ui, playback: &Playback, stars: u8, art: &mut Art) -> Pos2 {
    let score = playback.raid().score();
    let now = playback.raid().now();
    let (rect, _) = ui.allocate_exact_size(vec2(250.0, 58.0), Sense::hover());
    let mut name =
        text::LayoutJob::simple_singleline(playback.raid().level().title(), FontId::proportional(15.0), theme::TEXT);
    name.wrap = text::TextWrapping::truncate_at_width(rect.width());
    let painter = ui.painter();
    painter.galley(rect.min - vec2(0.0, 2.0), painter.layout_job(name), theme::TEXT);
    let row = rect.bottom() - 18.0;
    let middle = pos2(rect.left() + 46.0, row);
    icons::stars(painter, art, middle, 30.0, stars.into());
    let big = FontId::proportional(23.0);
    painter.text(
        pos2(rect.left() + 160.0, row),
        Align2::RIGHT_CENTER,
        format!("{}%", score.destruction()),
        big.clone(),
        theme::GOLD,
    );
    // Rounded up, so that the clock starts at 3:00 and the raid ends at 0:00.
    let left = score.time_left(now) + Ticks(Ticks::PER_SECOND - 1);
    art.icon(painter, "clock", pos2(rect.left() + 186.0, row), 24.0);
    painter.text(
        pos2(rect.right(), row),
        Align2::RIGHT_CENTER,
        left,
        big,
        if left < Ticks::secs(31) { theme::BAD } else { theme::TEXT },
    );
    middle
}

fn loot(ui: &mut Ui, playback: &Playback, all: u32, art: &mut Art) {
    theme::card().inner_margin(Margin::symmetric(10, 3)).show(ui, |ui| {
        ui.horizontal(|ui| {
            icons::inline(ui, art, "loot", 28.0);
            ui.label(RichText::new(loot_taken(playback.raid(), all).to_string()).size(21.0).color(theme::GOLD));
            ui.weak(format!("of {all}"));
        })
    });
}

fn buttons(
    ui: &mut Ui,
    playback: &mut Playback,
    debugger: &mut Debugger,
    dialogs: &mut Dialogs,
    art: &mut Art,
    outbox: &mut Outbox,
) {
    let text_button = |ui: &mut Ui, text: &str, width: f32, tone: Tone, tip: &str| {
        theme::sized_button(ui, text, tone, vec2(width, 34.0)).on_hover_text(tip).clicked()
    };
    ui.spacing_mut().item_spacing.x = 4.0;
    if !timeline::is_shown(playback, debugger) {
        let (icon, tone) = if playback.paused { ("play", Tone::Go) } else { ("pause", Tone::Plain) };
        playback.paused ^= icons::icon_button(ui, art, icon, tone, "Pause (Space)");
        if text_button(ui, &format!("{}×", SPEEDS[playback.speed]), 52.0, Tone::Plain, "Speed (- and +)") {
            playback.speed = if (2..4).contains(&playback.speed) { playback.speed + 1 } else { 2 };
        }
    }
    if text_button(
        ui,
        "Field",
        60.0,
        if debugger.is_open { Tone::Go } else { Tone::Plain },
        "The flow-field debugger (F)",
    ) {
        debugger.is_open = !debugger.is_open;
        ui.ctx().request_repaint();
    }
    if playback.is_playtest() && text_button(ui, "Edit", 54.0, Tone::Go, "Back to the editor (P)") {
        outbox.go(Go::Back(Menu::Title));
    }
    if playback.is_final()
        && !playback.raid().is_over()
        && playback.raid().troops_deployed() > 0
        && text_button(ui, "Retreat", 78.0, Tone::Danger, "End the raid, and keep the troops that are alive")
    {
        playback.give(Surrender).unwrap_or_else(|refusal| outbox.say(refusal));
    }
    dialogs.shows_menu |= text_button(ui, "Menu", 62.0, Tone::Plain, "Surrender, retry or leave (Esc)");
}

/// Whether to teach the controls: on a campaign's first level, to a player who has won nothing yet.
fn is_first_raid(playback: &Playback, progress: &SavedProgress) -> bool {
    progress.is_new_player() && playback.request().is_some_and(|it| matches!(it.level, LevelChoice::Campaign(_, 0)))
}

fn has_orders(playback: &Playback) -> bool {
    let (done, to_come) = playback.raid().orders();
    !done.is_empty() || !to_come.is_empty()
}

fn advice(playback: &Playback, hand: &Hand, is_debugging: bool, teaches: bool) -> Option<(String, Color32)> {
    let raid = playback.raid();
    if playback.request().is_none() {
        let divergence = playback.divergence()?;
        let tense =
            if raid.now() < divergence.0 { "From the red mark on, this will not be" } else { "This is no longer" };
        return Some((format!("{tense} the raid that was recorded: {divergence}."), theme::BAD));
    }
    let text = if is_debugging || raid.is_over() || playback.is_posed() {
        return None;
    } else if !has_orders(playback) {
        shown(&raid.level().layout.hint, LONGEST_HINT)
    } else if !teaches {
        return None;
    } else if raid.troops_deployed() < 5 {
        "Hold the button, or drag, to pour troops.".into()
    } else if hand.card == 0 && raid.level().layout.cards().len() > 1 {
        "Press 2, or click the next card, for other troops.".into()
    } else {
        "Half the base, the town hall and all of it earn a star each.".into()
    };
    (!text.is_empty()).then_some((text, theme::TEXT))
}

/// A hand that taps where the very first troop could go.
fn guide(ctx: &Context, playback: &Playback, view: &View, art: &mut Art) {
    if has_orders(playback) || playback.is_posed() {
        return;
    }
    let size = playback.raid().level().layout.size;
    let front = Point::new(size.width, 2 * size.height - 2);
    let Some(point) = playback.raid().ledger().zone().points().min_by_key(|it| it.distance_squared(front)) else {
        return;
    };
    let at = view.screen(point);
    // It taps for a while after the pointer last moved, and then lets the window rest.
    let (time, idle) =
        ctx.input(|input| (input.time as f32, input.pointer.time_since_last_movement().min(input.time as f32)));
    let painter = ctx.layer_painter(LayerId::background());
    let beat = if idle < 20.0 { (time * 0.9).fract() } else { 0.5 };
    painter.circle_stroke(at, 8.0 + 30.0 * beat, (3.0, theme::veil(Color32::WHITE, 1.0 - beat)));
    art.icon(&painter, "pointer", at + Vec2::splat(10.0 * (beat * std::f32::consts::PI).sin()), 62.0);
    theme::outlined(
        &painter,
        at + vec2(-16.0, 14.0),
        Align2::RIGHT_TOP,
        "Click to send in your troops",
        20.0,
        Color32::WHITE,
    );
    if idle < 20.0 {
        ctx.request_repaint();
    }
}
