//! Pausing, stepping, speed and scrubbing.

use bevy::prelude::{MessageWriter, Res, ResMut};
use bevy_egui::egui::*;

use super::debugger::{Debugger, PINK};
use crate::{
    game::{
        hud::{
            RootUi, pressed,
            theme::{self, Tone},
            times_pressed,
        },
        playback::{Playback, SPEEDS, TakeOver},
        scene::{Art, icons::icon_button},
    },
    rules::Ticks,
};

pub(super) fn is_shown(playback: &Playback, debugger: &Debugger) -> bool {
    debugger.is_open || playback.request().is_none()
}

pub(super) fn keys(ui: Res<RootUi>, mut playback: ResMut<Playback>, debugger: Res<Debugger>) {
    let times = |key| times_pressed(ui.ctx(), key);
    playback.paused ^= pressed(ui.ctx(), Key::Space);
    playback.change_speed((times(Key::Plus) + times(Key::Equals)) as isize - times(Key::Minus) as isize);
    if is_shown(&playback, &debugger) {
        (0..times(Key::Comma)).for_each(|_| playback.step_back());
        (0..times(Key::Period)).for_each(|_| playback.step_forward());
        (0..times(Key::N)).for_each(|_| playback.skip_to_change());
    }
}

pub(super) fn panel(
    mut ui: ResMut<RootUi>,
    mut playback: ResMut<Playback>,
    debugger: Res<Debugger>,
    mut art: ResMut<Art>,
    mut take_over: MessageWriter<TakeOver>,
) {
    if !is_shown(&playback, &debugger) {
        return;
    }
    let bar = Panel::bottom("timeline").frame(theme::panel()).resizable(false).show(&mut ui, |ui| {
        ui.horizontal(|ui| {
            ui.spacing_mut().item_spacing.x = 4.0;
            let art = &mut *art;
            if icon_button(ui, art, "step-back", Tone::Plain, "One tick back (,)") {
                playback.step_back();
            }
            playback.paused ^=
                icon_button(ui, art, if playback.paused { "play" } else { "pause" }, Tone::Go, "Pause (Space)");
            if icon_button(ui, art, "step", Tone::Plain, "One tick on (.)") {
                playback.step_forward();
            }
            if icon_button(ui, art, "skip", Tone::Plain, "Run to the next change of terrain (N)") {
                playback.skip_to_change();
            }
            let name = |speed: usize| format!("{}×", SPEEDS[speed]);
            ComboBox::from_id_salt("speed").width(66.0).height(400.0).show_index(
                ui,
                &mut playback.speed,
                SPEEDS.len(),
                name,
            );
            let now = playback.raid().now();
            let mut tick = now.0;
            let field = DragValue::new(&mut tick).range(0..=playback.furthest().0).prefix(format!("{now}, tick "));
            if ui
                .add_sized([112.0, 30.0], field.update_while_editing(false))
                .on_hover_text("Type a tick to go to it")
                .changed()
            {
                playback.paused = true;
                playback.seek(Ticks(tick));
            }
            track(ui, &mut playback);
        });
    });
    if playback.request().is_none() && !playback.raid().is_over() {
        let corner = bar.response.rect.right_top() - Vec2::splat(8.0);
        Area::new("take over".into()).pivot(Align2::RIGHT_BOTTOM).fixed_pos(corner).show(ui.ctx(), |ui| {
            let button = theme::sized_button(ui, "Try from here", Tone::Go, vec2(140.0, 38.0));
            if button.on_hover_text("Take over at this moment, as practice that earns no stars (T)").clicked()
                || pressed(ui.ctx(), Key::T)
            {
                take_over.write(TakeOver);
                ui.ctx().request_repaint();
            }
        });
    }
}

/// The bar to scrub, with a mark for each change of terrain that the debugger has seen.
fn track(ui: &mut Ui, playback: &mut Playback) {
    let (rect, response) =
        ui.allocate_exact_size(vec2(ui.available_width().max(30.0), 34.0), Sense::CLICK | Sense::DRAG);
    let bar = rect.shrink2(vec2(9.0, 12.0));
    let end = playback.furthest().0.max(1) as f32;
    if let Some(pointer) = response.interact_pointer_pos() {
        let tick = Ticks((((pointer.x - bar.left()) / bar.width()).clamp(0.0, 1.0) * end).round() as u32)
            .min(playback.furthest());
        playback.paused = true;
        if tick != playback.cursor() {
            playback.seek(tick);
        }
    }
    let painter = ui.painter();
    let x = |tick: Ticks| bar.left() + bar.width() * (tick.0 as f32 / end).min(1.0);
    let now = x(playback.raid().now());
    painter.rect_filled(bar, 5.0, theme::WELL);
    painter.rect_filled(bar.with_max_x(now), 5.0, theme::SKY);
    for change in playback.inspection().map_or(&[][..], |it| it.log.entries()) {
        painter.vline(x(change.tick), bar.top() - 6.0..=bar.top() - 1.0, (1.0, theme::GOLD));
    }
    for moment in playback.inspection().and_then(|it| it.troop.as_ref()).map_or(&[][..], |log| log.moments()) {
        painter.vline(x(moment.tick), bar.bottom() + 1.0..=bar.bottom() + 8.0, (2.0, PINK));
    }
    if let Some(divergence) = playback.divergence() {
        painter.rect_filled(bar.with_min_x(x(divergence.0)).with_min_y(bar.center().y), 0.0, theme::BAD);
        painter.vline(x(divergence.0), rect.y_range(), (3.0, theme::BAD));
    }
    painter.circle(pos2(x(playback.cursor()), bar.center().y), 8.0, theme::TEXT, (2.0, theme::OUTLINE));
}
