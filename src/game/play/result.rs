//! The result of a raid: its stars and medals, what it cost, and what to do next.

use bevy_egui::egui::*;

use super::dialogs::Exits;
use crate::{
    game::{
        hud::theme::{self, Tone},
        messages::{Go, RaidRequest},
        playback::Playback,
        scene::{Art, icons},
    },
    inspect::Killer,
    level::Squad,
    progress::Feat,
    raid::Ending,
    replay::Replay,
    rules::{Grade, Unit},
    source::shown,
};

/// Ticks from the end of a raid until its result shows, and then between its stars.
pub(super) const DELAY: f32 = 32.0;
const STAR_DELAY: f32 = 8.0;
const WIDTH: f32 = 501.0;
/// The most characters of a level's ending that are shown.
const LONGEST_ENDING: usize = 600;

pub(super) fn show(ui: &mut Ui, playback: &Playback, afterglow: f32, art: &mut Art, exits: &mut Exits) {
    ui.set_width(WIDTH);
    let room = ui.ctx().content_rect().height() - 170.0;
    ScrollArea::vertical().max_height(room).min_scrolled_height(room).show(ui, |ui| {
        ui.vertical_centered(|ui| verdict(ui, playback, afterglow, art));
        medals(ui, playback, art);
        ui.separator();
        ui.columns(2, |columns| {
            spent(&mut columns[0], playback, art);
            killers(&mut columns[1], playback, art);
        });
    });
    ui.add_space(6.0);
    buttons(ui, playback, exits);
}

fn verdict(ui: &mut Ui, playback: &Playback, afterglow: f32, art: &mut Art) {
    let raid = playback.raid();
    let score = raid.score();
    let (rect, _) = ui.allocate_exact_size(vec2(WIDTH, 138.0), Sense::hover());
    let (verdict, colour) = match score.stars() {
        _ if playback.is_altered() => ("Practice", theme::SKY),
        0 => ("Defeat", theme::BAD),
        3 => ("Total victory!", theme::GOLD),
        _ => ("Victory!", theme::GOLD),
    };
    theme::outlined(ui.painter(), rect.center_top(), Align2::CENTER_TOP, verdict, 38.0, colour);
    let earned = ((afterglow - DELAY) / STAR_DELAY).min(playback.stars().into());
    icons::stars(ui.painter(), art, rect.center_bottom() - vec2(0.0, 44.0), 80.0, earned);
    ui.heading(format!("{}% destroyed in {}", score.destruction(), raid.time_taken()));
    ui.weak(match score.ending {
        _ if playback.is_altered() => "A raid that is rewound, altered or taken over earns no more stars.",
        _ if !playback.stars_count() && playback.request().is_some_and(|it| it.campaign_key().is_some()) => {
            "With a plan, other rules or another wall cost, stars are not kept."
        }
        Some(Ending::OutOfTime) => "Time ran out.",
        Some(Ending::OutOfTroops) => "No troop that can fight is left.",
        Some(Ending::Surrendered) if playback.is_final() => "You retreated.",
        Some(Ending::Surrendered) => "You surrendered.",
        Some(Ending::CutOff) => "Your troops cannot reach what is left.",
        _ => "Not a building stands.",
    });
    let ending = &raid.level().layout.ending;
    if playback.stars() > 0 && !ending.is_empty() {
        ui.label(RichText::new(shown(ending, LONGEST_ENDING)).size(15.0).color(theme::GOLD));
    }
}

fn medals(ui: &mut Ui, playback: &Playback, art: &mut Art) {
    let par = playback.raid().level().layout.par;
    let feat = playback.feat();
    let [is_quick, is_thrifty] = Feat::medals(feat, par).map(|medal| medal == Some(true));
    let yours = |figure: Option<String>| figure.map(|figure| format!(" (you: {figure})")).unwrap_or_default();
    let time = par.time.map(|time| format!("3 stars within {time}{}", yours(feat.map(|it| it.time.to_string()))));
    let housing =
        par.housing.map(|housing| format!("With {housing} housing{}", yours(feat.map(|it| it.housing.to_string()))));
    if time.is_none() && housing.is_none() {
        return;
    }
    ui.columns(2, |columns| {
        for (ui, (text, icon, is_won)) in
            columns.iter_mut().zip([(time, "medal-time", is_quick), (housing, "medal-army", is_thrifty)])
        {
            let Some(text) = text else { continue };
            ui.horizontal(|ui| {
                icons::inline(ui, art, if is_won { icon } else { "medal-empty" }, 30.0);
                ui.colored_label(if is_won { theme::GOLD } else { theme::FAINT }, text);
            });
        }
    });
}

/// Each kind that was deployed, with how many of it were lost.
fn spent(ui: &mut Ui, playback: &Playback, art: &mut Art) {
    let raid = playback.raid();
    let mut kinds = Vec::new();
    raid.deployed().into_iter().for_each(|squad| Squad { grade: Grade::default(), ..squad }.join(&mut kinds));
    theme::section(ui, "Lost, of those sent in");
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing = vec2(3.0, 3.0);
        for Squad { unit, grade, count } in kinds {
            let losses = playback.debrief().losses(raid.now()).iter().filter(|loss| Unit::Troop(loss.kind) == unit);
            let text =
                if matches!(unit, Unit::Troop(_)) { format!("{}/{count}", losses.count()) } else { count.to_string() };
            let (rect, response) = ui.allocate_exact_size(vec2(45.0, 54.0), Sense::hover());
            ui.painter().rect_filled(rect, 6.0, theme::WELL);
            let square = Rect::from_center_size(rect.center() - vec2(0.0, 7.0), Vec2::splat(38.0));
            art.portrait(ui.painter(), unit, grade, &raid.level().rules, square, Color32::WHITE);
            ui.painter().text(
                rect.center_bottom(),
                Align2::CENTER_BOTTOM,
                text,
                FontId::proportional(12.0),
                theme::TEXT,
            );
            response.on_hover_text(raid.level().rules[unit].title());
        }
    });
}

fn killers(ui: &mut Ui, playback: &Playback, art: &mut Art) {
    let level = playback.raid().level();
    let killers = playback.debrief().killers(playback.raid().now());
    theme::section(ui, if killers.is_empty() { "The base killed nobody" } else { "What killed most" });
    for (killer, count) in killers.into_iter().take(3) {
        ui.horizontal(|ui| {
            let (square, _) = ui.allocate_exact_size(Vec2::splat(30.0), Sense::hover());
            let name = match killer {
                Killer::Building(id) => {
                    let placed = level.layout.buildings[id.index()];
                    art.miniature(ui.painter(), &level.rules[placed.kind], placed.grade, square);
                    format!("{}, level {}", level.rules[placed.kind].label.title(), placed.grade)
                }
                Killer::Defenders(kind) => {
                    art.portrait(
                        ui.painter(),
                        Unit::Troop(kind),
                        Grade::default(),
                        &level.rules,
                        square,
                        Color32::WHITE,
                    );
                    format!("Defending {}", level.rules[kind].label.noun())
                }
            };
            ui.add(Label::new(format!("{name}: {count}")).truncate());
        });
    }
}

fn buttons(ui: &mut Ui, playback: &Playback, exits: &mut Exits) {
    let whole = vec2(WIDTH, 44.0);
    let Some(retry) = playback.retry() else {
        if theme::sized_button(ui, "March on", Tone::Go, whole).clicked() || theme::answered(ui, Key::Enter) {
            exits.leave(playback);
        }
        return;
    };
    if playback.is_playtest()
        && playback.stars() == 3
        && theme::sized_button(ui, "Keep as the solution", Tone::Go, whole).clicked()
    {
        match Replay::of(playback.raid()).to_plan() {
            Ok(plan) => exits.outbox.keep_solution(plan),
            Err(error) => exits.outbox.error(error),
        }
        exits.leave(playback);
    }
    exits.offer_a_way(ui, playback, whole);
    let next = retry.level.next().filter(|_| playback.stars() > 0);
    let count = if next.is_some() { 4.0 } else { 3.0 };
    let size = vec2((WIDTH + 7.0) / count - 7.0, 44.0);
    ui.horizontal(|ui| {
        let item = |ui: &mut Ui, text, tone, key| {
            theme::sized_button(ui, text, tone, size).clicked() || theme::answered(ui, key)
        };
        let (text, key) = if playback.is_playtest() { ("Edit", Key::P) } else { ("Leave", Key::M) };
        if item(ui, text, Tone::Plain, key) {
            exits.leave(playback);
        }
        if item(ui, "Replay", Tone::Plain, Key::W) {
            exits.outbox.go(Go::watch(Replay::of(playback.raid())));
        }
        if item(ui, "Retry", if next.is_some() { Tone::Plain } else { Tone::Go }, Key::R) {
            exits.retry(retry);
        }
        if let Some(next) = next.filter(|_| item(ui, "Next level", Tone::Go, Key::Enter)) {
            exits.outbox.go(Go::Play(RaidRequest::of(next)));
        }
    });
}
